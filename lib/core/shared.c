// SPDX-License-Identifier: MIT
/*
 * The shared cache: each block is decoded once and published by
 * compare-and-swap. The loser of a race frees its copy.
 */
#include "core.h"

/* The list of blocks is made on first use, so that an open is O(1). */
static struct pmutab_cache *shared_cache(struct pmutab *pt)
{
	struct pmutab_cache *cache = port_load(&pt->cache);
	size_t count = pt->section[SECTION_BLOCK_SIZE].count;

	if (port_likely(cache))
		return cache;
	cache = shared_zalloc(pt, sizeof(*cache) +
					  count * sizeof(cache->blocks[0]));
	if (!cache || port_cas(&pt->cache, NULL, cache))
		return cache;
	shared_free(pt, cache);
	return port_load(&pt->cache);
}

/* An uncompressed block points into the image, and is not ours to free. */
static void shared_drop(const struct pmutab *pt, const uint8_t *raw)
{
	const struct pmutab_array *blocks = &pt->section[SECTION_BLOCKS];

	if (raw && (uintptr_t)raw - (uintptr_t)blocks->cells >= blocks->count)
		shared_free(pt, raw);
}

static int shared_decode(const struct pmutab *pt,
			 const struct packed_block *block, const uint8_t **raw)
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

static int shared_fetch(struct pmutab *pt, const struct packed_block *block,
			const uint8_t **raw)
{
	struct pmutab_cache *cache = shared_cache(pt);
	const uint8_t **slot;
	int err;

	if (!cache)
		return PMUTAB_ENOMEM;
	slot = &cache->blocks[block->index];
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
	if (port_cas(slot, NULL, *raw)) {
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
	if (!pt->cache)
		return;
	if (MEMO_ENABLED)
		pmutab__memo_free(pt);
	for (uint32_t i = 0; i < pt->section[SECTION_BLOCK_SIZE].count; i++)
		shared_drop(pt, pt->cache->blocks[i]);
	shared_free(pt, pt->cache);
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
