// SPDX-License-Identifier: MIT
/* The columns of a decoded key block, and the items within them. */
#include "core.h"

uint64_t pmutab__varint(struct cursor *cursor)
{
	uint64_t value = 0;

	while (cursor->at < cursor->end) {
		unsigned int byte = *cursor->at++;

		value = value << 7 | (byte & 0x7f);
		if (byte < 0x80)
			break;
	}
	return value;
}

/* Pass over steps of so many words while they end fewer than *@count items. */
static inline void column_skip_words(struct cursor *cursor, uint32_t *count,
				     unsigned int end_mask, int words)
{
	const uint64_t ones = 0x0101010101010101, low = 0x7f * ones;
	const uint8_t *at = cursor->at;

	while (cursor->end - at >= words * (int)sizeof(ones)) {
		uint64_t word, ends = 0;

		for (int i = 0; i < words; i++) {
			port_copy(&word, at + i * sizeof(word), sizeof(word));
			word &= end_mask * ones;
			ends += ~(((word & low) + low) | word) >> 7 & ones;
		}
		ends = ends * ones >> 56;
		if (ends >= *count)
			break;
		*count -= (uint32_t)ends;
		at += words * sizeof(word);
	}
	cursor->at = at;
}

/* Pass over @count items, or over all that there are. */
void pmutab__skip(struct cursor *cursor, uint32_t count, unsigned int end_mask)
{
	const uint8_t *at;

	if (!PMUTAB_SMALL && end_mask == SKIP_STRINGS)
		column_skip_words(cursor, &count, SKIP_STRINGS, 8);
	if (!PMUTAB_SMALL)
		column_skip_words(cursor, &count, end_mask, 1);
	for (at = cursor->at; count && at < cursor->end; at++)
		count -= !(*at & end_mask);
	cursor->at = at;
}

/* A block starts with how many sizes follow; the last column is the rest. */
int pmutab__column(const struct cursor *block, enum format_column index,
		   struct cursor *column)
{
	struct cursor rest = { block->at + 1, block->end };
	unsigned int count = *block->at;
	uint32_t start = 0, size = 0;

	for (unsigned int i = 0; i < count; i++) {
		uint32_t stated = cursor_take(&rest);

		if (i < index)
			start += stated;
		if (i == index)
			size = stated;
	}
	if (start > cursor_left(&rest) || size > cursor_left(&rest) - start)
		return PMUTAB_ECORRUPT;
	column->at = rest.at + start;
	column->end = index == count ? rest.end : column->at + size;
	return 0;
}

int pmutab__record_column(const struct pmutab_record *rec,
			  enum format_column index, struct cursor *column)
{
	struct cursor block;
	int err = pmutab__block(rec->pt, format_stream_of(rec->kind),
				rec->block, &block);

	return err ? err : pmutab__column(&block, index, column);
}
