// SPDX-License-Identifier: MIT
/*
 * Descriptions: from a record's reference to the text in its own block.
 *
 * Texts are numbered through the whole image and stored once. Markers, which
 * stand for the record's name or its short description, let more records share
 * one: see enum format_marker.
 */
#include "core.h"

/* An offset and not a pointer, for the block may be evicted and decoded again. */
struct text_place {
	uint32_t block;
	uint32_t at;
};

/* Set @number to that of the record's short or long text, or to 0 for none. */
static int text_number(const struct pmutab_record *rec, unsigned int is_long,
		       uint32_t *number)
{
	struct text_refs refs;
	int err;

	if (place_is_known(rec)) {
		*number = rec->text[is_long];
		return 0;
	}
	/* A bit-packed block has references only if the image has texts. */
	if (!core_has_text(rec->pt))
		return 0;
	err = pmutab__record_column(rec, COLUMN_TEXTS, &refs.column);
	if (err)
		return err;
	pmutab__refs_start(&refs, rec);
	for (uint32_t i = 0; i <= 2 * (uint32_t)rec->row + is_long; i++)
		*number = pmutab__refs_take(&refs, i % 2);
	return 0;
}

/* Set @place. Returns the text's first byte, 0 if there is no text, or an error. */
static int text_find(const struct pmutab_record *rec, unsigned int is_long,
		     struct text_place *place)
{
	struct pmutab *pt = rec->pt;
	uint32_t number = 0, index;
	struct cursor block;
	const uint8_t *start;
	int err = text_number(rec, is_long, &number);

	if (err || !number)
		return err;
	index = pmutab__bisect(pt, SECTION_TEXT_FIRST, 0,
			       pt->section[SECTION_TEXT_FIRST].count,
			       number + 1);
	if (!index--)
		return PMUTAB_ECORRUPT;
	place->block = pt->section[SECTION_FENCES].count + index;
	err = pmutab__block(pt, STREAM_TEXT, place->block, &block);
	if (err)
		return err;

	start = block.at;
	pmutab__skip(&block, number - core_cell(pt, SECTION_TEXT_FIRST, index),
		     SKIP_STRINGS);
	place->at = (uint32_t)(block.at - start);
	return block.at < block.end ? *block.at : PMUTAB_ECORRUPT;
}

/* Reading the name may evict the text block, so each piece fetches it again. */
static int text_put(const struct pmutab_record *rec, struct text_place *place,
		    struct sink *sink)
{
	for (unsigned int names = 0; names <= TEXT_NAMES_MAX; names++) {
		const uint8_t *start, *at;
		struct cursor block;
		int err = pmutab__block(rec->pt, STREAM_TEXT, place->block,
					&block);

		if (err)
			return err;
		start = block.at + place->at;
		for (at = start;
		     at < block.end && *at && *at < TEXT_MARKER_MIN;)
			at++;
		if (at == block.end)
			break;
		pmutab__put(sink, start, (size_t)(at - start));
		if (!*at)
			return 0;
		place->at = (uint32_t)(at + 1 - block.at);
		err = pmutab__name_read(rec, *at, sink);
		if (err)
			return err;
	}
	return PMUTAB_ECORRUPT;
}

int pmutab__text_read(const struct pmutab_record *rec, enum pmutab_field field,
		      struct sink *sink)
{
	struct text_place place = { 0, 0 }, opening = { 0, 0 };
	int first = text_find(rec, field == PMUTAB_FIELD_LONG_DESC, &place);

	if (first <= 0)
		return first;
	core_trace(rec, field);
	if (first == TEXT_SHORT) {
		int err = text_find(rec, 0, &opening);

		if (err > 0)
			err = text_put(rec, &opening, sink);
		if (err)
			return err;
		place.at++;
	}
	return text_put(rec, &place, sink);
}
