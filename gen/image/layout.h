/* SPDX-License-Identifier: MIT */
/* An image in the making, and the stages that build_image() takes it through. */
#ifndef GEN_LAYOUT_H
#define GEN_LAYOUT_H

#include "../../lib/core/format.h"
#include "build.h"
#include "tally.h"

#define RUN_TABLES_MAX 64 /* a set of them is one uint64_t */
#define ROW_NUMBERS PIECE_NUMBER_MASK

/*
 * Rows and texts of one place share a block. The places that a profile makes
 * are numbered from 0, and so come before those of the sorted order.
 */
#define PLACE_SORTED 0x80000000U

/* A record, once for all the tables of a run that have it. */
struct row {
	const struct model_record *record;
	const char *name;
	const char *pmu;
	uint64_t members;
	uint64_t numbers[ROW_NUMBERS];
	uint32_t texts[2]; /* short and long: an index of layout.texts, or 0 */
	uint32_t attr;
	uint32_t set;
	uint32_t place;
	uint32_t span; /* an index of layout.spans */
};

/* The rows of one name that a profile moved, for the tables that have any. */
struct hot_name {
	uint32_t hash;
	uint64_t members;
	uint32_t set;
	uint32_t place;
};

/* The records of one kind in one run. */
struct span {
	struct row *rows; /* by name, case aside, and then by PMU */
	size_t row_count;
	struct hot_name *hot_names;
	size_t hot_name_count;
	struct tally sets;
	uint32_t table_count;
	uint32_t first_block;
	uint32_t first_sorted;
	enum pmutab_kind kind;
};

struct layout_table {
	const struct model_table *source;
	const char *name;
	uint32_t span; /* the first of its run */
	uint32_t member;
};

/* A description as it is stored, with TEXT_NAME and TEXT_SHORT in it. */
struct text {
	const char *bytes;
	uint32_t size; /* with the NUL */
	uint32_t place;
	uint32_t number; /* what a reference holds */
};

struct block {
	enum format_stream stream;
	struct buf raw;
	struct buf packed; /* empty when the block is stored as it is */
	uint32_t first_text;
	/* Key blocks alone. */
	struct buf fence;
	uint64_t members;
	struct row **rows;
	size_t row_count;
};

struct layout {
	const struct model *model;
	const struct build_options *options;
	struct layout_table *tables; /* by name */
	size_t table_count;
	struct span *spans; /* FORMAT_KINDS for each run */
	size_t span_count;
	struct tally pieces; /* a style in two bytes, then the text */
	struct tally attrs; /* ids of pieces, each a uint32_t */
	struct atoms text_bytes;
	struct text *texts; /* in order of first use, from 1 */
	size_t text_count;
	struct block *blocks; /* keys, then text */
	size_t block_count;
	size_t key_block_count;
	struct buf dicts[STREAM_COUNT];
	struct buf codes[STREAM_COUNT];
};

/* merge.c: tables, spans, and the rows' members. */
void merge_records(struct layout *layout);
/* attrs.c: the rows' attributes and numbers. */
void attrs_assign(struct layout *layout);
/* texts.c: the texts and their places; then their numbers; then blocks. */
void texts_collect(struct layout *layout);
void texts_number(struct layout *layout);
void texts_write(struct layout *layout);
/* keys.c: the rows' sets; their places; then blocks. */
void keys_number_sets(struct span *span);
void keys_cut(struct layout *layout);
void keys_write(struct layout *layout);
size_t keys_row_size(const struct layout *layout, const struct row *row);
/* profile.c: move what the traces use. The blocks must have been written. */
bool profile_apply(struct layout *layout);
/* compress.c: dictionaries, codes and the packed blocks. */
void compress_blocks(struct layout *layout);
/* emit.c: false when the image is beyond the format's limits. */
bool emit_image(const struct layout *layout, enum pmutab_codec codec,
		struct buf *image);

/* build.c */
size_t layout_block_size(const struct layout *layout,
			 enum format_stream stream);
struct block *layout_add_block(struct layout *layout,
			       enum format_stream stream);
void buf_add_varint(struct buf *buf, uint64_t value);

/* The id of a field's string as the image gets it: --no-text empties three. */
static inline uint32_t layout_field_id(const struct layout *layout,
				       const struct model_record *record,
				       unsigned int field)
{
	bool is_text = format_is_text(field) ||
		       field == PMUTAB_FIELD_LONG_DESC_SAME;

	return is_text && layout->options->no_text ? 0 : record->field[field];
}

static inline const char *layout_field(const struct layout *layout,
				       const struct row *row,
				       unsigned int field)
{
	return model_text(layout->model,
			  layout_field_id(layout, row->record, field));
}

/* The row after @row, through all spans. NULL comes before the first. */
static inline struct row *layout_next_row(const struct layout *layout,
					  struct row *row)
{
	size_t span = row ? row->span : 0;

	if (row &&
	    row + 1 < layout->spans[span].rows + layout->spans[span].row_count)
		return row + 1;
	for (span += row != NULL; span < layout->span_count; span++)
		if (layout->spans[span].row_count)
			return layout->spans[span].rows;
	return NULL;
}

#define layout_for_each_row(row, layout) \
	for ((row) = NULL; ((row) = layout_next_row(layout, row));)

#endif /* GEN_LAYOUT_H */
