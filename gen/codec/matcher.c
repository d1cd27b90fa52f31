// SPDX-License-Identifier: MIT
/*
 * The match finder of both encoders: hash chains over a dictionary and a block.
 */
#include "codec.h"

#define MATCHER_HASH_BITS_MAX 16

static uint32_t *matcher_head(const struct matcher *matcher, uint32_t at)
{
	uint32_t hash = format_le32(matcher->window + at) * 0x9e3779b1;

	return &matcher->newest[hash >> (32 - matcher->hash_bits)];
}

static void matcher_link(struct matcher *matcher, uint32_t at)
{
	for (; at + MATCHER_KEY_SIZE <= matcher->end; at++) {
		uint32_t *head = matcher_head(matcher, at);

		matcher->older[at] = *head;
		*head = at;
	}
}

void matcher_init(struct matcher *matcher, const struct buf *dict,
		  size_t largest_block)
{
	size_t size = MATCHER_FIRST + dict->size + largest_block;

	matcher->hash_bits = 8;
	while (matcher->hash_bits < MATCHER_HASH_BITS_MAX &&
	       (size_t)1 << matcher->hash_bits < 2 * size)
		matcher->hash_bits++;
	matcher->window = xcalloc(size, 1);
	matcher->older = xcalloc(size, sizeof(uint32_t));
	matcher->newest =
		xcalloc((size_t)1 << matcher->hash_bits, sizeof(uint32_t));
	matcher->start = MATCHER_FIRST + (uint32_t)dict->size;
	matcher->end = matcher->start;
	if (dict->size)
		memcpy(matcher->window + MATCHER_FIRST, dict->data, dict->size);
	matcher_link(matcher, MATCHER_FIRST);
}

/*
 * Unlink the previous block, newest first, which restores the dictionary's
 * chains without hashing it again. Then link the new block.
 */
void matcher_load(struct matcher *matcher, const struct buf *block)
{
	for (uint32_t at = matcher->end;
	     at >= matcher->start + MATCHER_KEY_SIZE; at--)
		*matcher_head(matcher, at - MATCHER_KEY_SIZE) =
			matcher->older[at - MATCHER_KEY_SIZE];

	if (block->size)
		memcpy(matcher->window + matcher->start, block->data,
		       block->size);
	matcher->end = matcher->start + (uint32_t)block->size;
	matcher_link(matcher, matcher->start);
}

void matcher_free(struct matcher *matcher)
{
	free(matcher->window);
	free(matcher->older);
	free(matcher->newest);
}
