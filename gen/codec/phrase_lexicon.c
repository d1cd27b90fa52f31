// SPDX-License-Identifier: MIT
/*
 * The set of phrases. A phrase is known by its bytes alone: its cells are worked
 * out anew in each round, from the shorter phrases that there are then. So any
 * phrase can be dropped or added without regard to the others.
 *
 * A trie finds the phrases that a text starts with.
 */
#include "phrase.h"

#define LEXICON_TRIE_BITS_MIN 10
/* A cell, in the costs of a split. What a popular one takes off is far less. */
#define LEXICON_CELL_COST (1U << 20)
#define LEXICON_POPULAR 1023

void lexicon_init(struct lexicon *lexicon)
{
	*lexicon = (struct lexicon){ 0 };
	lexicon->phrases = xcalloc(LEXICON_MAX, sizeof(*lexicon->phrases));
	for (unsigned int i = 0; i < PHRASE_BYTES; i++) {
		lexicon->bytes[i] = (uint8_t)i;
		lexicon_add(lexicon, &lexicon->bytes[i], 1, 8 * PRICE_BIT);
	}
}

void lexicon_free(struct lexicon *lexicon)
{
	free(lexicon->phrases);
	free(lexicon->trie);
	free(lexicon->cells);
}

void lexicon_add(struct lexicon *lexicon, const uint8_t *bytes, size_t size,
		 uint32_t price)
{
	lexicon->phrases[lexicon->count++] = (struct phrase){
		.bytes = bytes, .size = (uint8_t)size, .price = (uint16_t)price
	};
}

static inline uint32_t lexicon_key(uint32_t parent, uint8_t byte)
{
	return (parent + 1) << 8 | byte;
}

/* The slot of a node below the first level, or the free one where it goes. */
static inline uint32_t lexicon_slot(const struct lexicon *lexicon, uint32_t key)
{
	uint32_t slot = (uint32_t)(key * 0x9e3779b1) >>
			(32 - lexicon->trie_bits);

	for (slot += PHRASE_BYTES;
	     lexicon->trie[slot].key && lexicon->trie[slot].key != key; slot++)
		if (slot + 1 == PHRASE_BYTES + (1U << lexicon->trie_bits))
			slot = PHRASE_BYTES - 1;
	return slot;
}

static void lexicon_insert(struct lexicon *lexicon, size_t index)
{
	const struct phrase *phrase = &lexicon->phrases[index];
	uint32_t slot = phrase->bytes[0];

	for (size_t i = 1; i < phrase->size; i++) {
		uint32_t key = lexicon_key(slot, phrase->bytes[i]);

		lexicon->trie[slot].children |= 1U << phrase->bytes[i] % 16;
		slot = lexicon_slot(lexicon, key);
		if (!lexicon->trie[slot].key)
			lexicon->trie[slot] =
				(struct lexicon_node){ key, PHRASE_NONE, 0 };
	}
	lexicon->trie[slot].phrase = (uint16_t)index;
}

size_t lexicon_match(const struct lexicon *lexicon, const uint8_t *bytes,
		     size_t size, uint16_t found[PHRASE_SIZE_MAX])
{
	uint32_t slot = bytes[0];
	size_t count = 1;

	found[0] = bytes[0];
	for (size_t i = 1;
	     i < size && lexicon->trie[slot].children >> bytes[i] % 16 & 1;
	     i++) {
		slot = lexicon_slot(lexicon, lexicon_key(slot, bytes[i]));
		if (!lexicon->trie[slot].key)
			break;
		found[count] = lexicon->trie[slot].phrase;
		count += found[count] != PHRASE_NONE;
	}
	return count;
}

bool lexicon_has(const struct lexicon *lexicon, const uint8_t *bytes,
		 size_t size)
{
	uint16_t found[PHRASE_SIZE_MAX];
	size_t count = lexicon_match(lexicon, bytes, size, found);

	return lexicon->phrases[found[count - 1]].size == size;
}

/* Among as many cells, prefer popular ones, so that the others can be dropped. */
static uint32_t lexicon_cell_cost(const struct phrase *phrase)
{
	uint32_t uses = phrase->uses + phrase->parents;

	if (phrase->depth == PHRASE_DEPTH_MAX)
		return UINT32_MAX;
	if (phrase->size == 1)
		return LEXICON_CELL_COST;
	return LEXICON_CELL_COST + LEXICON_POPULAR / (uses + 1);
}

void lexicon_split(const struct lexicon *lexicon, const uint8_t *bytes,
		   size_t size, const uint32_t *costs,
		   struct lexicon_split *split)
{
	/* By position: the cheapest split of the rest, and its first phrase. */
	uint64_t rest[PHRASE_SIZE_MAX + 1];
	uint16_t first[PHRASE_SIZE_MAX], found[PHRASE_SIZE_MAX];

	rest[size] = 0;
	for (size_t at = size; at--;) {
		size_t count = lexicon_match(lexicon, bytes + at,
					     size - max_size(at, 1), found);

		rest[at] = UINT64_MAX;
		first[at] = found[0];
		for (size_t i = 0; i < count; i++) {
			const struct phrase *part = &lexicon->phrases[found[i]];
			uint64_t cost = rest[at + part->size] +
					(costs ? costs[found[i]]
					       : lexicon_cell_cost(part));

			if (cost < rest[at]) {
				rest[at] = cost;
				first[at] = found[i];
			}
		}
	}
	split->cost = (uint32_t)rest[0];
	split->count = 0;
	for (size_t at = 0; at < size; at += lexicon->phrases[first[at]].size)
		split->phrases[split->count++] = first[at];
}

unsigned int lexicon_plain(const struct lexicon *lexicon, const uint8_t *bytes,
			   size_t size, size_t cells)
{
	unsigned int width = 7;

	if (size > PHRASE_CELLS_MAX)
		return 0;
	for (size_t i = 0; i < size; i++)
		if (bytes[i] > 0x7f)
			width = 8;
	return size * width <= cells * lexicon->width ? width : 0;
}

/* Spell a phrase in those that the trie has. Returns whether that is possible. */
static bool lexicon_spell(struct lexicon *lexicon, size_t index)
{
	struct phrase *phrase = &lexicon->phrases[index];
	struct lexicon_split split;

	split.count = 0;
	if (phrase->size > 1)
		lexicon_split(lexicon, phrase->bytes, phrase->size, NULL,
			      &split);
	if (split.count > PHRASE_CELLS_MAX)
		return false;

	phrase->cells = lexicon->cells + index * PHRASE_CELLS_MAX;
	phrase->cell_count = (uint8_t)split.count;
	phrase->plain = (uint8_t)lexicon_plain(
		lexicon, phrase->bytes, phrase->size, max_size(split.count, 1));
	phrase->depth = phrase->size > 1;
	for (size_t i = 0; i < split.count; i++) {
		const struct phrase *cell = &lexicon->phrases[split.phrases[i]];

		phrase->cells[i] = split.phrases[i];
		if (!phrase->plain && cell->depth >= phrase->depth)
			phrase->depth = cell->depth + 1;
	}
	return true;
}

static int lexicon_by_size(const void *left, const void *right)
{
	const struct phrase *a = left, *b = right;

	return a->size != b->size ? order_of(a->size, b->size)
				  : memcmp(a->bytes, b->bytes, a->size);
}

/* Make room for the sorted phrases. Some slots of the trie stay free. */
static void lexicon_reset(struct lexicon *lexicon)
{
	size_t nodes = 0;

	for (size_t i = 0; i < lexicon->count; i++)
		nodes += lexicon->phrases[i].size;
	lexicon->trie_bits = LEXICON_TRIE_BITS_MIN;
	while ((size_t)1 << lexicon->trie_bits < nodes + nodes / 4)
		lexicon->trie_bits++;
	free(lexicon->trie);
	lexicon->trie =
		xcalloc(PHRASE_BYTES + ((size_t)1 << lexicon->trie_bits),
			sizeof(*lexicon->trie));
	lexicon->cells = xrealloc(lexicon->cells,
				  lexicon->count * PHRASE_CELLS_MAX,
				  sizeof(*lexicon->cells));
	lexicon->width = 9;
	while (1U << lexicon->width < PHRASE_BYTES + lexicon->count)
		lexicon->width++;
}

static void lexicon_count_parents(struct lexicon *lexicon)
{
	struct phrase *phrases = lexicon->phrases;

	/* A cell comes before its parents. */
	for (size_t i = 0; i < lexicon->count; i++) {
		phrases[i].parents = 0;
		for (size_t k = 0;
		     !phrases[i].plain && k < phrases[i].cell_count; k++)
			phrases[phrases[i].cells[k]].parents++;
	}
}

void lexicon_index(struct lexicon *lexicon)
{
	struct phrase *phrases = lexicon->phrases;
	size_t kept = 0;

	sort_array(phrases + PHRASE_BYTES, lexicon->count - PHRASE_BYTES,
		   sizeof(*phrases), lexicon_by_size);
	lexicon_reset(lexicon);
	for (size_t i = 0; i < lexicon->count; i++) {
		phrases[kept] = phrases[i];
		if (lexicon_spell(lexicon, kept))
			lexicon_insert(lexicon, kept++);
	}
	lexicon->count = kept;
	lexicon_count_parents(lexicon);
}
