// SPDX-License-Identifier: MIT
/*
 * The place of a walk in the columns of a key block.
 *
 * Items have no fixed size, so finding one means counting from the start of its
 * column, and a walk that read every field that way would be quadratic in the
 * size of a block. Here each column is passed once, as the walk goes.
 */
#include "core.h"

_Static_assert(COLUMN_COUNT - COLUMN_ATTRS ==
		       ARRAY_SIZE(((struct pmutab_iter *)0)->item_at),
	       "a walk has an offset for each column after the sets");

/* Decode the references of @rows rows, and keep those of the last. */
static void place_texts(struct pmutab_iter *it, struct cursor *refs,
			uint32_t rows, struct pmutab_record *rec)
{
	uint32_t *newest = &it->text_refs[0], *above = &it->text_refs[1];

	if (rows > rec->row)
		above[0] = above[1] = *newest = cursor_take(refs);
	while (rows--) {
		rec->text[0] = cursor_take_text(refs, newest, &above[0]);
		rec->text[1] = cursor_take_text(refs, newest, &above[1]);
	}
}

int pmutab__place_row(struct pmutab_iter *it, const struct cursor *block,
		      uint32_t from, struct pmutab_record *rec)
{
	struct cursor columns[COLUMN_COUNT];

	if (pmutab__columns(block, columns))
		return PMUTAB_ECORRUPT;
	for (unsigned int i = COLUMN_ATTRS; i < COLUMN_COUNT; i++) {
		uint16_t *at = &it->item_at[i - COLUMN_ATTRS];
		unsigned int slot = place_slot(rec->kind, i);
		struct cursor item = columns[i];

		item.at += from ? *at : 0;
		if (i == COLUMN_TEXTS) {
			place_texts(it, &item, rec->row + 1 - from, rec);
		} else if (item.at < item.end) {
			/* The offset is of the last row that was placed. */
			column_skip_rows(&item, i,
					 rec->row - (from ? from - 1 : 0));
		}
		*at = (uint16_t)(item.at - columns[i].at);
		if (i != COLUMN_TEXTS && slot < ARRAY_SIZE(rec->item_at))
			rec->item_at[slot] = *at;
		if (i == COLUMN_ATTRS)
			rec->attr = cursor_take(&item);
	}
	return 0;
}
