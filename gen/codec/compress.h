/* SPDX-License-Identifier: MIT */
/* The dictionary trainer, the match finder and the two encoders. */
#ifndef GEN_COMPRESS_H
#define GEN_COMPRESS_H

#include "../../lib/core/codec.h"
#include "../../lib/host/host.h"

/* The blocks of one stream. */
struct samples {
	const struct buf **blocks;
	size_t count;
	size_t size; /* of all together */
};

/* dict.c: fill the empty @dict with at most @size bytes, the best last. */
void dict_train(const struct samples *samples, size_t size, struct buf *dict);

#define MATCHER_KEY_SIZE 4

/* Hash chains over a dictionary and the block that follows it. */
struct matcher {
	uint8_t *window;
	uint32_t *older; /* by position: the last before it with its hash */
	uint32_t *newest; /* by hash */
	unsigned int hash_bits;
	uint32_t start; /* of the block */
	uint32_t end;
};

/* The dictionary starts here, so that 0 can end a chain. */
#define MATCHER_FIRST 1

/* matcher.c */
void matcher_init(struct matcher *matcher, const struct buf *dict,
		  size_t largest_block);
void matcher_load(struct matcher *matcher, const struct buf *block);
void matcher_free(struct matcher *matcher);

/* How many bytes are the same at @from and at the later @at. */
static inline uint32_t matcher_length(const struct matcher *matcher,
				      uint32_t from, uint32_t at)
{
	const uint8_t *a = matcher->window + from, *b = matcher->window + at;
	uint32_t length = 0, most = matcher->end - at;

	while (length + 8 <= most && !memcmp(a + length, b + length, 8))
		length += 8;
	while (length < most && a[length] == b[length])
		length++;
	return length;
}

/* Both fill @packed[i] for each sample. */
void lz4_encode(const struct samples *samples, struct matcher *matcher,
		struct buf *packed);
void dense_encode(const struct samples *samples, struct matcher *matcher,
		  struct buf *packed, struct buf *codes);

#endif /* GEN_COMPRESS_H */
