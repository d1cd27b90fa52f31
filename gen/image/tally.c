// SPDX-License-Identifier: MIT
/* Numbering by frequency, so that common values get the short varints. */
#include "image.h"

uint32_t tally_add(struct tally *tally, const void *bytes, size_t size)
{
	uint32_t id = atom_add(&tally->values, bytes, size);

	if (id == tally->count)
		ARRAY_PUSH(tally->items, tally->count)->id = id;
	tally->items[id].uses++;
	return id;
}

static int tally_compare(const void *left, const void *right)
{
	const struct tally_item *a = left, *b = right;

	return a->uses != b->uses ? order_of(b->uses, a->uses)
				  : order_of(a->id, b->id);
}

void tally_rank(struct tally *tally)
{
	sort_array(tally->items, tally->count, sizeof(*tally->items),
		   tally_compare);
	tally->ranks = xcalloc(tally->count, sizeof(*tally->ranks));
	for (uint32_t rank = 0; rank < tally->count; rank++)
		tally->ranks[tally->items[rank].id] = rank;
}

void tally_free(struct tally *tally)
{
	atoms_free(&tally->values);
	free(tally->items);
	free(tally->ranks);
}
