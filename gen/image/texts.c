// SPDX-License-Identifier: MIT
/* Descriptions: each stored once, in order of first use, in blocks of text. */
#include "layout.h"

/* A shorter name or opening is not worth its marker. */
#define TEXTS_NAME_MIN 4
#define TEXTS_OPENING_MIN 8

struct texts_collector {
	struct layout *layout;
	struct buf stored;
	char capitals[PMUTAB_NAME_MAX + 1];
	size_t name_size;
	uint32_t place;
	size_t filled;
};

static void texts_mark_names(struct texts_collector *all, const char *text)
{
	for (size_t i = 0;
	     i < TEXT_NAMES_MAX && all->name_size >= TEXTS_NAME_MIN; i++) {
		const char *name = strstr(text, all->capitals);

		if (!name)
			break;
		buf_add(&all->stored, text, (size_t)(name - text));
		buf_add_byte(&all->stored, TEXT_NAME);
		text = name + all->name_size;
	}
	buf_add_text(&all->stored, text);
}

/*
 * A short and a long description are never merged with each other, which
 * would break both runs of references. @opening is NULL for a short one.
 */
static uint32_t texts_add(struct texts_collector *all, const char *text,
			  const char *opening)
{
	struct layout *layout = all->layout;
	size_t size = opening ? strlen(opening) : 0;
	struct text *entry;
	uint32_t id;

	if (!*text)
		return 0;
	buf_cut(&all->stored, 0);
	buf_add_byte(&all->stored, opening != NULL);
	if (size >= TEXTS_OPENING_MIN && !strncmp(text, opening, size)) {
		buf_add_byte(&all->stored, TEXT_SHORT);
		text += size;
	}
	texts_mark_names(all, text);
	id = atom_add(&layout->text_bytes, all->stored.data, all->stored.size);
	if (id + 1 < layout->text_count)
		return id + 1;

	entry = ARRAY_PUSH(layout->texts, layout->text_count);
	entry->bytes = atom_text(&layout->text_bytes, id) + 1;
	entry->size = (uint32_t)all->stored.size;
	if (all->filled + entry->size >
	    layout_block_size(layout, STREAM_TEXT)) {
		all->place++;
		all->filled = 0;
	}
	all->filled += entry->size;
	entry->place = all->place;
	return id + 1;
}

void texts_collect(struct layout *layout)
{
	struct texts_collector all = { .layout = layout,
				       .place = PLACE_SORTED };
	struct row *row;

	/* Index 0 stands for no text. */
	ARRAY_PUSH(layout->texts, layout->text_count)->bytes = "";
	layout_for_each_row(row, layout) {
		const char *desc = layout_field(layout, row, PMUTAB_FIELD_DESC);

		all.name_size = strlen(row->name);
		for (size_t i = 0; i <= all.name_size; i++)
			all.capitals[i] =
				(char)ascii_upper((uint8_t)row->name[i]);
		row->texts[0] = texts_add(&all, desc, NULL);
		row->texts[1] = texts_add(
			&all, layout_field(layout, row, PMUTAB_FIELD_LONG_DESC),
			desc);
	}
	buf_free(&all.stored);
}

static int texts_by_place(const void *left, const void *right)
{
	const struct text *a = *(struct text *const *)left;
	const struct text *b = *(struct text *const *)right;

	return a->place != b->place ? order_of(a->place, b->place)
				    : (a > b) - (a < b);
}

/* The texts by number. The caller frees the list. */
static struct text **texts_in_order(struct layout *layout)
{
	struct text **order =
		xcalloc(layout->text_count, sizeof(struct text *));

	for (size_t i = 0; i < layout->text_count; i++)
		order[i] = &layout->texts[i];
	sort_array(order + 1, layout->text_count - 1, sizeof(struct text *),
		   texts_by_place);
	return order;
}

void texts_number(struct layout *layout)
{
	struct text **order = texts_in_order(layout);

	for (uint32_t i = 0; i < layout->text_count; i++)
		order[i]->number = i;
	free(order);
}

void texts_write(struct layout *layout)
{
	struct text **order = texts_in_order(layout);
	struct block *block = NULL;

	for (uint32_t i = 1; i < layout->text_count; i++) {
		if (!block || order[i]->place != order[i - 1]->place) {
			block = layout_add_block(layout, STREAM_TEXT);
			block->first_text = i;
		}
		buf_add(&block->raw, order[i]->bytes, order[i]->size);
	}
	free(order);
}
