/* SPDX-License-Identifier: MIT */
/*
 * An image open in either mode, with memory that is counted, can be made to
 * run out, and has no slack for a stray access to hide in.
 */
#ifndef READER_H
#define READER_H

#include <stdlib.h>

#include "modes.h"

/* Zeroed has no limit. For one thread. */
struct reader {
	struct pmutab pt;
	void *buffer;
	size_t fail_at; /* the number of the allocation that fails, from 1 */
	size_t allocations, frees, failures;
	size_t bytes; /* asked for in all */
};

static inline void *reader_alloc(void *ctx, size_t size)
{
	struct reader *reader = ctx;

	if (reader->allocations + reader->failures + 1 == reader->fail_at) {
		reader->failures++;
		return NULL;
	}
	reader->allocations++;
	reader->bytes += size;
	return malloc(size);
}

static inline void reader_free(void *ctx, void *ptr)
{
	struct reader *reader = ctx;

	reader->frees++;
	free(ptr);
}

/* The fixed mode gets the least buffer. Close @reader even after an error. */
static inline int reader_open(struct reader *reader, const void *image,
			      size_t size, bool shared)
{
	struct pmutab_allocator heap = { reader_alloc, reader_free, reader };
	int least = pmutab_image_query(image, size, PMUTAB_IMAGE_LEAST_BUFFER);

	if (shared)
		return pmutab_open_shared(&reader->pt, image, size, &heap);
	if (least < 0)
		least = 0;
	reader->buffer = least ? reader_alloc(reader, (size_t)least) : NULL;
	return pmutab_open_fixed(&reader->pt, image, size, reader->buffer,
				 (size_t)least);
}

/* Whether all memory came back. */
static inline bool reader_close(struct reader *reader)
{
	pmutab_close(&reader->pt);
	if (reader->buffer)
		reader_free(reader, reader->buffer);
	reader->buffer = NULL;
	return reader->frees == reader->allocations;
}

static inline size_t reader_blocks(const struct reader *reader)
{
	return pmutab_counter_read(&reader->pt, PMUTAB_BLOCKS_DECODED);
}

#endif /* READER_H */
