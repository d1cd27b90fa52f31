// SPDX-License-Identifier: MIT
/* malloc() as an allocator. It needs only ISO C, so the generator links it too. */
#include <stdlib.h>

#include <pmutab.h>

static void *heap_alloc(void *ctx, size_t size)
{
	(void)ctx;
	return malloc(size);
}

static void heap_free(void *ctx, void *ptr)
{
	(void)ctx;
	free(ptr);
}

const struct pmutab_allocator *pmutab_allocator_malloc(void)
{
	static const struct pmutab_allocator heap = { heap_alloc, heap_free,
						      NULL };

	return &heap;
}
