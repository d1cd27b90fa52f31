// SPDX-License-Identifier: MIT
/*
 * The shared cache: each block is decoded once and published by
 * compare-and-swap. The loser of a race frees its copy.
 *
 * pt->cache is a two-level table of the blocks, like a page table. Each level is
 * made on first use, so an open is O(1) and a first lookup clears little memory.
 */
#include "core.h"

static void *shared_alloc(const struct pmutab *pt, size_t size)
{
	return pt->allocator.alloc(pt->allocator.ctx, size);
}

static void shared_free(const struct pmutab *pt, const void *ptr)
{
	pt->allocator.free(pt->allocator.ctx, (void *)ptr);
}

static void shared_add(uintptr_t *counter, uintptr_t amount)
{
	uintptr_t old;

	do
		old = port_load(counter);
	while (!port_cas(counter, old, old + amount));
}

/* Pages are larger in a huge image, to keep the top level within 16 KiB. */
static unsigned int shared_page_shift(const struct pmutab *pt)
{
	return pt->section[SECTION_BLOCK_SIZE].count >> 16 ? 9 : 5;
}

static size_t shared_page_count(const struct pmutab *pt)
{
	return (size_t)(pt->section[SECTION_BLOCK_SIZE].count >>
			shared_page_shift(pt)) +
	       1;
}

/* The level of @count pointers that *@link leads to, or NULL for no memory. */
static void **shared_level(const struct pmutab *pt, void **link, size_t count)
{
	void *level = port_load(link);

	if (port_likely(level))
		return level;
	level = shared_alloc(pt, count * sizeof(void *));
	if (!level)
		return NULL;
	memset(level, 0, count * sizeof(void *));
	if (!port_cas(link, NULL, level))
		shared_free(pt, level);
	return port_load(link);
}

static void **shared_slot(struct pmutab *pt, uint32_t block)
{
	unsigned int shift = shared_page_shift(pt);
	size_t count = shared_page_count(pt), index = (size_t)(block >> shift);
	void **link = &pt->cache;

	for (unsigned int depth = 0; depth < 2; depth++) {
		void **level = shared_level(pt, link, count);

		if (!level)
			return NULL;
		link = &level[index];
		count = (size_t)1 << shift;
		index = (size_t)block & (count - 1);
	}
	return link;
}

/* An uncompressed block points into the image, and is not ours to free. */
static void shared_drop(const struct pmutab *pt, const uint8_t *raw)
{
	const struct pmutab_array *blocks = &pt->section[SECTION_BLOCKS];

	if (raw && (uintptr_t)raw - (uintptr_t)blocks->cells >= blocks->count)
		shared_free(pt, raw);
}

static int shared_decode(const struct pmutab *pt,
			 const struct coded_block *block, const uint8_t **raw)
{
	uint8_t *copy;

	*raw = block->bytes;
	if (block->size == block->raw_size)
		return 0;
	copy = shared_alloc(pt, block->raw_size);
	if (!copy)
		return PMUTAB_ENOMEM;
	if (pmutab__decode(pt, block, copy)) {
		shared_free(pt, copy);
		return PMUTAB_ECORRUPT;
	}
	*raw = copy;
	return 0;
}

static int shared_fetch(struct pmutab *pt, const struct coded_block *block,
			const uint8_t **raw)
{
	void **slot = shared_slot(pt, block->index);
	int err;

	if (!slot)
		return PMUTAB_ENOMEM;
	*raw = port_load(slot);
	if (port_likely(*raw))
		return 0;

	/* A crafted image cannot make the cache outgrow what its header says. */
	if (port_load(&pt->counter[PMUTAB_BYTES_DECODED]) + block->raw_size >
	    format_le32(pt->image + HEADER_DECODED_SIZE)) {
		/* Another thread may have just added this very block. */
		*raw = port_load(slot);
		return *raw ? 0 : PMUTAB_ECORRUPT;
	}
	err = shared_decode(pt, block, raw);
	if (err)
		return err;
	if (port_cas(slot, NULL, (void *)*raw)) {
		shared_add(&pt->counter[PMUTAB_BLOCKS_DECODED], 1);
		shared_add(&pt->counter[PMUTAB_BYTES_DECODED], block->raw_size);
	} else {
		shared_drop(pt, *raw);
		*raw = port_load(slot);
	}
	return 0;
}

static void shared_release(struct pmutab *pt)
{
	void **pages = pt->cache;

	if (!pages)
		return;
	for (size_t i = 0; i < shared_page_count(pt); i++) {
		void **page = pages[i];

		if (!page)
			continue;
		for (size_t k = 0; k < (size_t)1 << shared_page_shift(pt); k++)
			shared_drop(pt, page[k]);
		shared_free(pt, page);
	}
	shared_free(pt, pages);
}

static const struct pmutab_mode shared_mode = {
	.fetch = shared_fetch,
	.release = shared_release,
};

static int shared_adopt(struct pmutab *pt,
			const struct pmutab_allocator *allocator)
{
	if (!allocator || !allocator->alloc || !allocator->free)
		return PMUTAB_EINVAL;
	if (!PMUTAB_WITH_CAS)
		return PMUTAB_ENOTSUP;
	if (pt->section[SECTION_BLOCK_SIZE].count > FORMAT_BLOCKS_MAX)
		return PMUTAB_ECORRUPT;
	pt->allocator = *allocator;
	pt->mode = &shared_mode;
	return 0;
}

int pmutab_open_shared(struct pmutab *pt, const void *image, size_t size,
		       const struct pmutab_allocator *allocator)
{
	int err = pmutab__open(pt, image, size);

	if (!err)
		err = shared_adopt(pt, allocator);
	if (err)
		pmutab_close(pt);
	return err;
}
