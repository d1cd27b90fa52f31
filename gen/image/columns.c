// SPDX-License-Identifier: MIT
/*
 * The bytes of a key block. Each field of its rows is a column of its own, so
 * that like bytes compress together and a lookup scans only names. Names are
 * front coded, references to texts are delta coded, and the trailing zeros of a
 * column are dropped. docs/internals/format.md has the details.
 */
#include "image.h"

void columns_start(struct columns *columns, const struct layout *layout,
		   const char *fence, uint32_t newest_text)
{
	*columns = (struct columns){
		.layout = layout,
		.name_above = fence,
		.deltas = { newest_text, { newest_text, newest_text } },
	};
	buf_add_varint(&columns->bytes[COLUMN_TEXTS], newest_text);
}

static void columns_add_number(struct columns *columns,
			       enum format_column index, uint64_t value)
{
	buf_add_varint(&columns->bytes[index], value);
	if (value)
		columns->needed[index] = columns->bytes[index].size;
}

static void columns_add_string(struct columns *columns,
			       enum format_column index, const char *text)
{
	buf_add(&columns->bytes[index], text, strlen(text) + 1);
	if (*text)
		columns->needed[index] = columns->bytes[index].size;
}

/* Front coding: the length shared with the previous name, then the rest. */
static void columns_add_name(struct columns *columns, const char *name)
{
	struct buf *names = &columns->bytes[COLUMN_NAMES];
	unsigned int kept = keys_kept(columns->name_above, name);

	buf_add_byte(names, kept);
	buf_add_byte(names, (unsigned int)strlen(name + kept));
	buf_add_text(names, name + kept);
	columns->needed[COLUMN_NAMES] = names->size;
	columns->name_above = name;
}

/*
 * Texts are numbered in order of first use, so most are the next new one. Any
 * other is a zigzag delta from the previous reference of its sort.
 */
uint32_t columns_reference(const struct layout *layout,
			   struct text_deltas *deltas, const struct row *row,
			   bool is_long)
{
	uint32_t number = layout->texts[row->texts[is_long]].number;
	uint32_t *above = &deltas->above[is_long], code;

	if (!number)
		return REF_NONE;
	if (number == deltas->newest + 1)
		code = REF_NEXT;
	else if (number >= *above)
		code = REF_STEP + 2 * (number - *above);
	else
		code = REF_STEP + 2 * (*above - number) - 1;
	*above = number;
	if (number > deltas->newest)
		deltas->newest = number;
	return code;
}

void columns_add(struct columns *columns, const struct row *row)
{
	const struct layout *layout = columns->layout;

	columns_add_name(columns, row->name);
	columns_add_number(columns, COLUMN_SETS, row->set);
	/* An event's code repeats along with its attribute. */
	columns_add_number(columns, COLUMN_ATTRS, row->attr);
	columns_add_number(columns, COLUMN_ATTRS, row->numbers[0]);
	columns_add_number(columns, COLUMN_SECOND, row->numbers[1]);
	columns_add_number(columns, COLUMN_THIRD, row->numbers[2]);
	for (size_t i = 0; i < 2; i++)
		columns_add_number(columns, COLUMN_TEXTS,
				   columns_reference(layout, &columns->deltas,
						     row, i));
	for (unsigned int field = PMUTAB_FIELD_FORMULA;
	     format_has_column(field); field++)
		columns_add_string(columns, format_column_of(field),
				   layout_field(layout, row, field));
}

void columns_finish(struct columns *columns, struct buf *raw)
{
	unsigned int last = COLUMN_COUNT - 1;

	while (last && !columns->needed[last])
		last--;
	if (raw) {
		buf_add_byte(raw, last);
		for (unsigned int i = 0; i < last; i++)
			buf_add_varint(raw, columns->needed[i]);
	}
	for (unsigned int i = 0; i < COLUMN_COUNT; i++) {
		if (raw)
			buf_add(raw, columns->bytes[i].data,
				columns->needed[i]);
		buf_free(&columns->bytes[i]);
	}
}
