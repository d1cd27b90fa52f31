/* SPDX-License-Identifier: MIT */
/* A malloc() that counts its blocks and can fail, for the sources included later. */
#ifndef SELFTESTS_LINUX_SCARCE_H
#define SELFTESTS_LINUX_SCARCE_H

#include <stdlib.h>
#include <string.h>

static int countdown; /* the allocation that makes it 0 fails */
static int live_blocks;

#ifndef __clang_analyzer__
static void *scarce_realloc(void *old, size_t size)
{
	void *block = --countdown ? realloc(old, size) : NULL;

	live_blocks += block && !old;
	return block;
}

static void *scarce_calloc(size_t count, size_t size)
{
	void *block = scarce_realloc(NULL, count * size);

	return block ? memset(block, 0, count * size) : NULL;
}

static void scarce_free(void *block)
{
	live_blocks -= block != NULL;
	free(block);
}

#define malloc(size) scarce_realloc(NULL, size)
#define calloc(count, size) scarce_calloc(count, size)
#define realloc(old, size) scarce_realloc(old, size)
#define free(block) scarce_free(block)
#endif

#endif /* SELFTESTS_LINUX_SCARCE_H */
