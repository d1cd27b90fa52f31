/* SPDX-License-Identifier: MIT */
/*
 * The private header of the core.
 *
 * An image is a header and some plain sections, which are read in place, and
 * blocks, which are decoded on first use. docs/format.md has the bytes.
 *
 * A record is one row of a key block. Tables that resemble each other form a
 * run and share its rows: each row names the set of tables that have it. A
 * span is the rows of one kind in one run, sorted by name and cut into blocks.
 * A lookup goes:
 *
 *	table.c, mapping.c	choose the table, from plain sections alone
 *	find.c, walk.c		bisect the span's fences, then scan one block
 *	block.c			get that block through a memory mode, fixed.c
 *				or shared.c, and a codec, lz4.c or dense.c
 *	field.c			read a field: from a column of the block, from
 *				the row's attribute (attr.c), or from a text
 *				block (text.c)
 *
 * No image is trusted. Every read of a section goes through core_cell(), and
 * every read of a block through a struct cursor.
 */
#ifndef PMUTAB_CORE_H
#define PMUTAB_CORE_H

#include "format.h"

/*
 * What a read outside a section gives. It is in turn no valid cell, string or
 * block, so a chain of reads needs one check, at its end.
 */
#define CELL_BAD 0xffffffffU

/* Bytes that are still to be read. @at never passes @end. */
struct cursor {
	const uint8_t *at;
	const uint8_t *end;
};

/*
 * A block as the image holds it. @bytes lie within the image, and @size is from
 * 1 to @raw_size. When the two are equal, the block is not compressed.
 */
struct packed_block {
	const uint8_t *bytes;
	uint32_t size;
	uint32_t raw_size;
	uint32_t index;
	enum format_stream stream;
};

/* A memory mode. Only its open call names it, so the other is not linked. */
struct pmutab_mode {
	/* Set @raw to the decoded bytes. */
	int (*fetch)(struct pmutab *pt, const struct packed_block *block,
		     const uint8_t **raw);
	/* NULL in a mode whose blocks last only until the next fetch. */
	void (*release)(struct pmutab *pt);
};

/* image.c */
int pmutab__open(struct pmutab *pt, const void *image, size_t size);
uint32_t pmutab__cell(const struct pmutab *pt, enum format_section section,
		      uint32_t index);
const char *pmutab__string(const struct pmutab *pt, enum format_section section,
			   uint32_t index);
/* The first cell from @low up to @high that is not below @value. */
uint32_t pmutab__bisect(const struct pmutab *pt, enum format_section section,
			uint32_t low, uint32_t high, uint32_t value);

/* block.c */
int pmutab__block(struct pmutab *pt, enum format_stream stream, uint32_t index,
		  struct cursor *raw);
int pmutab__decode(const struct pmutab *pt, const struct packed_block *block,
		   uint8_t *raw);

/* column.c */
int pmutab__column(const struct cursor *block, enum format_column index,
		   struct cursor *column);
int pmutab__columns(const struct cursor *block,
		    struct cursor columns[COLUMN_COUNT]);
int pmutab__record_column(const struct pmutab_record *rec,
			  enum format_column index, struct cursor *column);
int pmutab__record_item(const struct pmutab_record *rec,
			enum format_column index, struct cursor *item);
uint64_t pmutab__varint(struct cursor *cursor);
void pmutab__skip(struct cursor *cursor, uint32_t count, unsigned int end_mask);

/* For pmutab__skip(): the last byte of an item has none of these bits set. */
#define SKIP_VARINTS 0x80
#define SKIP_STRINGS 0xff

/*
 * place.c: a walk over all names carries its place in every column along, and
 * notes it in each handle, so that reading a field does not count rows again.
 * A compact build saves that code, and a lookup has only one row to find.
 */
#define PLACE_ENABLED (!PMUTAB_SMALL)
#define PLACE_UNKNOWN CELL_BAD /* in text[0] of a handle that has no place */
#define PLACE_BLOCK_MAX 65536 /* so that an offset in a column fits 16 bits */

/* Place @rec, given that the last row placed was @from - 1, or none if 0. */
int pmutab__place_row(struct pmutab_iter *it, const struct cursor *block,
		      uint32_t from, struct pmutab_record *rec);

/* Which of a handle's offsets is that of @column: 3 or more if none is. */
static inline unsigned int place_slot(uint32_t kind, enum format_column column)
{
	if (kind == PMUTAB_METRIC)
		return column - COLUMN_FORMULA;
	return column == COLUMN_ATTRS ? 0 : column - COLUMN_TEXTS;
}

static inline bool place_is_known(const struct pmutab_record *rec)
{
	return PLACE_ENABLED && rec->text[0] != PLACE_UNKNOWN;
}

/* Pass over @rows rows of any column but that of the names. */
static inline void column_skip_rows(struct cursor *column,
				    enum format_column index, uint32_t rows)
{
	pmutab__skip(column, index == COLUMN_ATTRS ? 2 * rows : rows,
		     index < COLUMN_FORMULA ? SKIP_VARINTS : SKIP_STRINGS);
}

/* walk.c: 1 for a record, 2 for one whose name is also right in case, or 0. */
#define WALK_EXACT 2
void pmutab__walk_seek(struct pmutab_iter *it);
int pmutab__walk(struct pmutab_iter *it, struct pmutab_record *rec);

/* attr.c */
const char *pmutab__attr_text(const struct pmutab *pt, uint32_t attr,
			      enum pmutab_field field);
int pmutab__attr_read(const struct pmutab_record *rec, enum pmutab_field field,
		      struct sink *sink);

/* name.c: append the name as it is if @marker is 0, and else what that stands for. */
int pmutab__name_read(const struct pmutab_record *rec, unsigned int marker,
		      struct sink *sink);

/* text.c */
int pmutab__text_read(const struct pmutab_record *rec, enum pmutab_field field,
		      struct sink *sink);

/* pattern.c: out of line, so that cpuid.c shares the code. */
/* Step over a decimal number. With none up to @limit, stay and give @limit + 1. */
int pmutab__match_number(const uint8_t **at, int limit);
/* ascii_length(), out of line. */
size_t pmutab__match_length(const char *text);

/* shared.c and memo.c */

/* A compact build remembers no answers, and links none of memo.c. */
#define MEMO_ENABLED (PMUTAB_WITH_CAS && !PMUTAB_SMALL)

/* One record that a name was found to be. It never changes once published. */
struct pmutab_memo {
	struct pmutab_memo *chain; /* another name of the same bucket */
	struct pmutab_memo *also; /* the next record of this name */
	struct pmutab_record rec;
	uint32_t depth; /* how many names the chain has from here on */
	uint32_t name_length;
	uint32_t encoding_length;
	char text[]; /* the name, then the encoding, each with a NUL */
};

struct pmutab_cache {
	uintptr_t lookups; /* counted only until the memo begins */
	struct pmutab_memo **buckets;
	const uint8_t *blocks[];
};

/* Set @it->memo to the first record of its name, or else seek as usual. */
void pmutab__memo_seek(struct pmutab_iter *it);
void pmutab__memo_free(struct pmutab *pt);

static inline void *shared_alloc(const struct pmutab *pt, size_t size)
{
	return pt->allocator.alloc(pt->allocator.ctx, size);
}

static inline void shared_free(const struct pmutab *pt, const void *ptr)
{
	pt->allocator.free(pt->allocator.ctx, (void *)ptr);
}

static inline void *shared_zalloc(const struct pmutab *pt, size_t size)
{
	void *ptr = shared_alloc(pt, size);

	return ptr ? memset(ptr, 0, size) : NULL;
}

static inline void shared_add(uintptr_t *counter, uintptr_t amount)
{
	uintptr_t old;

	do
		old = port_load(counter);
	while (!port_cas(counter, old, old + amount));
}

static inline uint32_t core_cell_at(const struct pmutab *pt,
				    enum format_section section, uint32_t index)
{
	const struct pmutab_array *array = &pt->section[section];
	uint32_t width = array->width;

	if (port_unlikely(index >= array->count))
		return CELL_BAD;
	/* One load for any width. It may start before the section, in the image. */
	return format_le32(array->cells + (size_t)(index + 1) * width - 4) >>
	       (32 - 8 * width);
}

static inline uint32_t core_cell(const struct pmutab *pt,
				 enum format_section section, uint32_t index)
{
	return PMUTAB_SMALL ? pmutab__cell(pt, section, index)
			    : core_cell_at(pt, section, index);
}

static inline const char *core_string_at(const struct pmutab *pt,
					 enum format_section section,
					 uint32_t index)
{
	const struct pmutab_array *pool = &pt->section[SECTION_STRINGS];
	uint32_t at = core_cell(pt, section, index);

	return at < pool->count ? (const char *)pool->cells + at : NULL;
}

/* The string that a cell points at, or NULL. */
static inline const char *core_string(const struct pmutab *pt,
				      enum format_section section,
				      uint32_t index)
{
	return PMUTAB_SMALL ? pmutab__string(pt, section, index)
			    : core_string_at(pt, section, index);
}

static inline uint32_t core_rows(const struct pmutab *pt,
				 enum format_section section, uint32_t cells)
{
	return pt->section[section].count / cells;
}

static inline enum format_coder core_coder(const struct pmutab *pt,
					   enum format_stream stream)
{
	unsigned int own =
		pt->image[HEADER_FLAGS] >> HEADER_CODER_SHIFT(stream) & 3;

	return own ? CODER_DENSE + own : pt->image[HEADER_CODEC];
}

/* The largest compressed key block or text block, once decoded. */
static inline uint32_t core_buffer_size(const struct pmutab *pt, bool text)
{
	return format_le32(pt->image + HEADER_KEY_BUFFER +
			   (size_t)text *
				   (HEADER_TEXT_BUFFER - HEADER_KEY_BUFFER));
}

static inline size_t cursor_left(const struct cursor *cursor)
{
	return (size_t)(cursor->end - cursor->at);
}

/* Read a varint that is an id, a size or a step. */
static inline uint32_t cursor_take(struct cursor *cursor)
{
	if (!PMUTAB_SMALL && cursor->at < cursor->end && *cursor->at < 0x80)
		return *cursor->at++;
	return (uint32_t)pmutab__varint(cursor);
}

/* A front-coded name: the first @kept bytes of the name above, then @rest. */
struct name_row {
	const uint8_t *rest;
	uint32_t kept;
	uint32_t length; /* of @rest */
};

static inline bool cursor_take_name(struct cursor *names, struct name_row *row)
{
	if (cursor_left(names) < 2 || cursor_left(names) - 2 < names->at[1])
		return false;
	row->kept = names->at[0];
	row->length = names->at[1];
	row->rest = names->at + 2;
	names->at = row->rest + row->length;
	return true;
}

/*
 * Decode a reference of COLUMN_TEXTS to the number of its text, or to 0. It is
 * a delta from *@newest, the greatest so far, or a zigzag delta from *@above,
 * the last of its own sort.
 */
static inline uint32_t cursor_take_text(struct cursor *refs, uint32_t *newest,
					uint32_t *above)
{
	uint32_t code = cursor_take(refs), step = code - REF_STEP;

	if (code == REF_NONE)
		return 0;
	if (code == REF_NEXT)
		*above = *newest + 1;
	else
		*above += step % 2 ? ~(step / 2) : step / 2;
	if (*above > *newest)
		*newest = *above;
	return *above;
}

static inline void core_trace(const struct pmutab_record *rec,
			      enum pmutab_field field)
{
	if (port_unlikely(rec->pt->trace))
		rec->pt->trace(rec->pt->trace_ctx, rec, field);
}

#endif /* PMUTAB_CORE_H */
