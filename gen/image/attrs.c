// SPDX-License-Identifier: MIT
/*
 * Split each record into an attribute, which many share, and up to three
 * numbers of its own. The numbers are those of the terms that vary the most.
 */
#include "layout.h"

#define ATTRS_TERMS_MAX 32 /* the last takes the rest of the encoding */
#define ATTRS_PIECES_MAX (MODEL_FIELDS + ATTRS_TERMS_MAX)
/* A term with no more values than this keeps them in the attribute. */
#define ATTRS_FEW_VALUES 12

/* One term of an encoding, with the comma before it. */
struct attrs_term {
	const char *text;
	size_t size;
	size_t name_size; /* up to the value; @size if that is not a number */
	uint64_t value;
	uint32_t style;
};

struct attrs_census {
	struct atoms terms;
	struct atoms names;
	uint32_t *values; /* by name: how many it was seen with */
	size_t count;
};

/* Whether the core would print the value just as it is written. */
static bool attrs_parse_number(const char *at, const char *end,
			       struct attrs_term *term)
{
	size_t digits = (size_t)(end - at) - 2;
	bool lower = false, upper = false;

	if (end - at == 1 && ascii_is_digit(*at)) {
		term->value = (uint64_t)(*at - '0');
		return true;
	}
	if (end - at < 3 || digits > 16 || at[0] != '0' || at[1] != 'x')
		return false;
	for (const char *digit = at + 2; digit < end; digit++) {
		if (ascii_hex(*digit) < 0)
			return false;
		term->value = term->value << 4 | (uint64_t)ascii_hex(*digit);
		lower |= *digit >= 'a';
		upper |= *digit >= 'A' && *digit < 'a';
	}
	if (at[2] != '0')
		digits = upper || term->value <= 9;
	term->style = (uint32_t)digits << PIECE_DIGITS_SHIFT |
		      (upper ? PIECE_UPPER : 0);
	return !(lower && upper);
}

static size_t attrs_split(const char *encoding, struct attrs_term *terms)
{
	size_t count = 0;

	while (*encoding) {
		struct attrs_term *term = &terms[count++];
		const char *end, *equals;

		*term = (struct attrs_term){ .text = encoding };
		term->size = 1 + strcspn(encoding + 1,
					 count < ATTRS_TERMS_MAX ? "," : "");
		term->name_size = term->size;
		end = encoding + term->size;
		equals = memchr(encoding, '=', term->size);
		if (equals && attrs_parse_number(equals + 1, end, term))
			term->name_size = (size_t)(equals + 1 - encoding);
		encoding = end;
	}
	return count;
}

static void attrs_count_values(struct attrs_census *census,
			       const char *encoding)
{
	struct attrs_term terms[ATTRS_TERMS_MAX];
	size_t count = attrs_split(encoding, terms);

	for (const struct attrs_term *term = terms; term < terms + count;
	     term++) {
		size_t known = census->terms.count;
		uint32_t name;

		if (atom_add(&census->terms, term->text, term->size) < known)
			continue;
		name = atom_add(&census->names, term->text, term->name_size);
		if (name == census->count)
			*ARRAY_PUSH(census->values, census->count) = 0;
		census->values[name]++;
	}
}

static bool attrs_varies(const struct attrs_census *census,
			 const struct attrs_term *term)
{
	uint32_t name = atom_find(&census->names, term->text, term->name_size);

	return census->values[name] > ATTRS_FEW_VALUES;
}

/* An attribute in the making. */
struct attrs_list {
	struct layout *layout;
	struct buf scratch;
	uint32_t pieces[ATTRS_PIECES_MAX];
	size_t count;
};

static void attrs_add_piece(struct attrs_list *list, unsigned int field,
			    uint32_t style, const char *text, size_t size)
{
	buf_cut(&list->scratch, 0);
	buf_add_byte(&list->scratch, field);
	buf_add_byte(&list->scratch, style);
	buf_add(&list->scratch, text, size);
	list->pieces[list->count++] = tally_add(
		&list->layout->pieces, list->scratch.data, list->scratch.size);
}

static void attrs_add_encoding(struct attrs_list *list,
			       const struct attrs_census *census,
			       const char *encoding, struct row *row)
{
	struct attrs_term terms[ATTRS_TERMS_MAX];
	size_t count = attrs_split(encoding, terms);
	uint32_t numbers = 0;

	for (const struct attrs_term *term = terms; term < terms + count;
	     term++) {
		if (term->name_size == term->size || numbers == ROW_NUMBERS ||
		    (term > terms && !attrs_varies(census, term))) {
			attrs_add_piece(list, PMUTAB_FIELD_ENCODING, 0,
					term->text, term->size);
			continue;
		}
		row->numbers[numbers++] = term->value;
		attrs_add_piece(list, PMUTAB_FIELD_ENCODING,
				term->style | numbers, term->text,
				term->name_size);
	}
}

/* The PMU has the lowest id of these fields, so a lookup meets it first. */
static void attrs_add_row(struct attrs_list *list,
			  const struct attrs_census *census, struct row *row)
{
	list->count = 0;
	for (unsigned int field = PMUTAB_FIELD_PMU; field < MODEL_FIELDS;
	     field++) {
		const char *text = layout_field(list->layout, row, field);

		if (!*text || format_is_text(field) || format_has_column(field))
			continue;
		if (field == PMUTAB_FIELD_ENCODING)
			attrs_add_encoding(list, census, text, row);
		else
			attrs_add_piece(list, field, 0, text, strlen(text));
	}
	row->attr = tally_add(&list->layout->attrs, list->pieces,
			      list->count * sizeof(*list->pieces));
}

void attrs_assign(struct layout *layout)
{
	struct attrs_list list = { .layout = layout };
	struct attrs_census census = { 0 };
	struct row *row;

	layout_for_each_row(row, layout)
		attrs_count_values(&census,
				   layout_field(layout, row,
						PMUTAB_FIELD_ENCODING));
	layout_for_each_row(row, layout)
		attrs_add_row(&list, &census, row);
	tally_rank(&layout->pieces);
	tally_rank(&layout->attrs);
	layout_for_each_row(row, layout)
		row->attr = layout->attrs.ranks[row->attr];

	buf_free(&list.scratch);
	atoms_free(&census.terms);
	atoms_free(&census.names);
	free(census.values);
}
