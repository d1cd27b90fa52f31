// SPDX-License-Identifier: MIT
/*
 * Attributes: what many records have in common, as a list of pieces. A field
 * is its pieces in order, with the record's own numbers put in.
 */
#include "core.h"

struct attr_piece {
	const char *text;
	uint32_t style;
};

static bool attr_open(const struct pmutab *pt, uint32_t attr,
		      struct cursor *pieces)
{
	const struct pmutab_array *attrs = &pt->section[SECTION_ATTRS];
	uint32_t at = core_cell(pt, SECTION_ATTR_AT, attr);
	uint32_t end = core_cell(pt, SECTION_ATTR_AT, attr + 1);

	if (at > end || end > attrs->count || end - at > FORMAT_ATTR_MAX)
		return false;
	pieces->at = attrs->cells + at;
	pieces->end = attrs->cells + end;
	return true;
}

/* The next piece of @field. Its text is NULL in a corrupt image. */
static bool attr_next(const struct pmutab *pt, struct cursor *pieces,
		      enum pmutab_field field, struct attr_piece *piece)
{
	while (pieces->at < pieces->end) {
		uint32_t row = cursor_take(pieces) * PIECE_CELLS;

		piece->style = core_cell(pt, SECTION_PIECES, row + PIECE_STYLE);
		if (piece->style >> PIECE_FIELD_SHIFT == (uint32_t)field ||
		    piece->style == CELL_BAD) {
			piece->text = core_string(pt, SECTION_PIECES,
						  row + PIECE_TEXT);
			return true;
		}
	}
	return false;
}

/* A field that is one piece with no number, or NULL in a corrupt image. */
const char *pmutab__attr_text(const struct pmutab *pt, uint32_t attr,
			      enum pmutab_field field)
{
	struct attr_piece piece;
	struct cursor pieces;

	if (!attr_open(pt, attr, &pieces))
		return NULL;
	return attr_next(pt, &pieces, field, &piece) ? piece.text : "";
}

static void attr_put_number(struct sink *sink, uint64_t value, uint32_t style)
{
	uint32_t digits = style >> PIECE_DIGITS_SHIFT & PIECE_DIGITS_MASK;
	char text[2 + PIECE_DIGITS_MASK];
	char *end = text + sizeof(text), *at = end;

	do {
		uint32_t digit = value & 15;

		if (digit > 9)
			digit += (style & PIECE_UPPER ? 'A' : 'a') - ('9' + 1);
		*--at = (char)('0' + digit);
		value >>= 4;
	} while (value || (uint32_t)(end - at) < digits);
	if (digits || at + 1 < end || *at > '9') {
		*--at = 'x';
		*--at = '0';
	}
	pmutab__put(sink, at, (size_t)(end - at));
}

static int attr_read_number(const struct pmutab_record *rec, uint32_t style,
			    struct sink *sink)
{
	uint32_t which = style & PIECE_NUMBER_MASK;
	struct cursor column;
	int err = pmutab__record_item(
		rec, which == 1 ? COLUMN_ATTRS : COLUMN_SECOND + which - 2,
		&column);

	if (err)
		return err;
	/* The first number follows the attribute, in the same column. */
	if (which == 1)
		pmutab__varint(&column);
	attr_put_number(sink, pmutab__varint(&column), style);
	return 0;
}

int pmutab__attr_read(const struct pmutab_record *rec, enum pmutab_field field,
		      struct sink *sink)
{
	struct attr_piece piece;
	struct cursor pieces;
	int err = 0;

	if (!attr_open(rec->pt, rec->attr, &pieces))
		return PMUTAB_ECORRUPT;
	while (!err && attr_next(rec->pt, &pieces, field, &piece)) {
		if (!piece.text || sink->length > PMUTAB_FIELD_MAX)
			return PMUTAB_ECORRUPT;
		pmutab__put_text(sink, piece.text);
		if (piece.style & PIECE_NUMBER_MASK)
			err = attr_read_number(rec, piece.style, sink);
	}
	return err;
}
