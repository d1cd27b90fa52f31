// SPDX-License-Identifier: MIT
/* From the references of a key block to the numbers of its descriptions. */
#include "core.h"

/* An Exp-Golomb code: n zeros, a one, and n bits to add to 2^n - 1. */
static uint32_t refs_take_bits(struct text_refs *refs)
{
	const struct pmutab_record *rec = refs->rec;
	unsigned int zeros = 0;

	while (!(uint32_t)pmutab__bits(rec->pt, rec->bitpack, refs->bit++, 1) &&
	       zeros < 31)
		zeros++;
	refs->bit += zeros;
	return ((uint32_t)1 << zeros) - 1 +
	       (uint32_t)pmutab__bits(rec->pt, rec->bitpack, refs->bit - zeros,
				      zeros);
}

void pmutab__refs_start(struct text_refs *refs, const struct pmutab_record *rec)
{
	refs->rec = rec;
	if (rec->bitpack) {
		refs->bit = format_le16(rec->bitpack + BITPACK_REFS_AT);
		refs->newest = refs_take_bits(refs);
	} else {
		refs->newest = cursor_take(&refs->column);
	}
	refs->above[0] = refs->above[1] = refs->newest;
}

uint32_t pmutab__refs_take(struct text_refs *refs, bool is_long)
{
	uint32_t code = refs->rec->bitpack
				? format_swap_ref(refs_take_bits(refs), is_long)
				: cursor_take(&refs->column);
	uint32_t number = refs->above[is_long], zigzag = code - REF_STEP;

	if (code == REF_NONE)
		return 0;
	number += zigzag % 2 ? ~(zigzag / 2) : zigzag / 2;
	if (code == REF_NEXT)
		number = refs->newest + 1;
	if (number > refs->newest)
		refs->newest = number;
	refs->above[is_long] = number;
	return number;
}
