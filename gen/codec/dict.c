// SPDX-License-Identifier: MIT
/*
 * The dictionary trainer: a greedy maximum coverage of n-grams.
 *
 * A gram is a string of DICT_GRAM bytes, and is worth the number of blocks that
 * hold it, less one. The input is cut into overlapping segments, each scored as
 * the sum of its distinct grams. The best segment joins the dictionary, its
 * grams drop to zero, and so on until the dictionary is full. It fills from the
 * end, where offsets are shortest.
 */
#include "codec.h"

#define DICT_GRAM 6
#define DICT_SEGMENT 128
#define DICT_STRIDE (DICT_SEGMENT / 2)

/* A slot of the hash table. Grams that collide share one. */
struct dict_gram {
	uint32_t worth;
	uint32_t seen; /* the stamp of its last visit, to count it once */
};

struct dict_segment {
	const uint8_t *bytes;
	uint32_t size;
	uint32_t score;
	uint32_t order; /* position in the input, to break ties */
};

/* @heap is a binary max-heap. A score in it may be stale, but never too low. */
struct dict_trainer {
	struct dict_gram *grams;
	unsigned int hash_bits;
	uint32_t stamp; /* new for each block counted or segment scored */
	struct dict_segment *heap;
	size_t count;
};

static struct dict_gram *dict_gram(const struct dict_trainer *trainer,
				   const uint8_t *at)
{
	uint64_t word = (uint64_t)format_le32(at + DICT_GRAM - 4) << 32 |
			format_le32(at);

	return &trainer->grams[word * 0x9e3779b97f4a7c15 >>
			       (64 - trainer->hash_bits)];
}

static void dict_count_grams(struct dict_trainer *trainer,
			     const struct buf *block)
{
	trainer->stamp++;
	for (size_t at = 0; at + DICT_GRAM <= block->size; at++) {
		struct dict_gram *gram = dict_gram(trainer, block->data + at);

		gram->worth += gram->seen && gram->seen != trainer->stamp;
		gram->seen = trainer->stamp;
	}
}

static uint32_t dict_score(struct dict_trainer *trainer,
			   const struct dict_segment *segment)
{
	uint32_t score = 0;

	trainer->stamp++;
	for (size_t at = 0; at + DICT_GRAM <= segment->size; at++) {
		struct dict_gram *gram =
			dict_gram(trainer, segment->bytes + at);

		score += gram->seen != trainer->stamp ? gram->worth : 0;
		gram->seen = trainer->stamp;
	}
	return score;
}

static bool dict_is_better(const struct dict_segment *a,
			   const struct dict_segment *b)
{
	return a->score != b->score ? a->score > b->score : a->order < b->order;
}

static void dict_sift(struct dict_trainer *trainer, size_t at)
{
	struct dict_segment *heap = trainer->heap, sinking = heap[at];

	for (size_t child; (child = 2 * at + 1) < trainer->count; at = child) {
		if (child + 1 < trainer->count &&
		    dict_is_better(&heap[child + 1], &heap[child]))
			child++;
		if (!dict_is_better(&heap[child], &sinking))
			break;
		heap[at] = heap[child];
	}
	heap[at] = sinking;
}

static void dict_list_segments(struct dict_trainer *trainer,
			       const struct buf *block)
{
	for (size_t at = 0; at + DICT_GRAM <= block->size; at += DICT_STRIDE) {
		struct dict_segment segment = {
			.bytes = block->data + at,
			.size = (uint32_t)min_size(DICT_SEGMENT,
						   block->size - at),
			.order = (uint32_t)trainer->count,
		};

		segment.score = dict_score(trainer, &segment);
		if (segment.score)
			*ARRAY_PUSH(trainer->heap, trainer->count) = segment;
	}
}

/* Trim grams of no worth from both ends, and zero the worth of the rest. */
static struct dict_segment dict_take(struct dict_trainer *trainer,
				     struct dict_segment segment)
{
	while (!dict_gram(trainer, segment.bytes)->worth) {
		segment.bytes++;
		segment.size--;
	}
	while (!dict_gram(trainer, segment.bytes + segment.size - DICT_GRAM)
			->worth)
		segment.size--;
	for (size_t at = 0; at + DICT_GRAM <= segment.size; at++)
		dict_gram(trainer, segment.bytes + at)->worth = 0;
	return segment;
}

/*
 * Lazy greedy selection: scores only fall, so if the top of the heap keeps its
 * score when that is recomputed, it is the best. Returns the room left.
 */
static size_t dict_select(struct dict_trainer *trainer, uint8_t *dict,
			  size_t room)
{
	while (room >= DICT_GRAM && trainer->count && trainer->heap->score) {
		uint32_t score = dict_score(trainer, trainer->heap);

		if (score == trainer->heap->score) {
			struct dict_segment best =
				dict_take(trainer, *trainer->heap);
			size_t size = min_size(best.size, room);

			room -= size;
			memcpy(dict + room, best.bytes, size);
			score = 0;
		}
		trainer->heap->score = score;
		dict_sift(trainer, 0);
	}
	return room;
}

void dict_train(const struct samples *samples, size_t size, struct buf *dict)
{
	struct dict_trainer trainer = { .hash_bits = 10 };
	uint8_t *bytes = xcalloc(size, 1);
	size_t unused;

	while ((size_t)1 << trainer.hash_bits < samples->size / 8)
		trainer.hash_bits++;
	trainer.grams =
		xcalloc((size_t)1 << trainer.hash_bits, sizeof(*trainer.grams));
	for (size_t i = 0; i < samples->count; i++)
		dict_count_grams(&trainer, samples->blocks[i]);
	for (size_t i = 0; i < samples->count; i++)
		dict_list_segments(&trainer, samples->blocks[i]);
	for (size_t i = trainer.count / 2; i--;)
		dict_sift(&trainer, i);

	unused = dict_select(&trainer, bytes, size);
	buf_add(dict, bytes + unused, size - unused);
	free(bytes);
	free(trainer.grams);
	free(trainer.heap);
}
