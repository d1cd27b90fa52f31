/* SPDX-License-Identifier: MIT */
/*
 * The image format, shared by the library and the generator.
 * docs/internals/format.md tells how the pieces fit. No value here may change
 * once it is released.
 */
#ifndef PMUTAB_FORMAT_H
#define PMUTAB_FORMAT_H

#include "ascii.h"

#define FORMAT_MAGIC 0x54554d50 /* "PMUT" */
#define FORMAT_IMAGE_MAX 0x3fffffff /* also once decoded */
#define FORMAT_BLOCK_MAX 0xfffff /* decoded */
#define FORMAT_BLOCKS_MAX 0xfffff
#define FORMAT_ATTR_MAX 1024 /* bytes of one attribute */
#define FORMAT_FIELDS_MAX 256
#define FORMAT_KINDS 4

/* Where the header keeps what. */
enum format_header {
	HEADER_MAGIC = 0, /* 4 bytes */
	HEADER_VERSION = 4, /* 2 */
	HEADER_CODEC = 6, /* 1 */
	HEADER_FLAGS = 7, /* 1 */
	HEADER_SIZE = 8, /* 4 */
	HEADER_CHECKSUM = 12, /* 4 */
	HEADER_LONGEST_FIELD = 16, /* 4 */
	HEADER_KEY_BUFFER = 20, /* 4: the largest compressed key block */
	HEADER_TEXT_BUFFER = 24, /* 4: and text block, both once decoded */
	HEADER_DECODED_SIZE = 28, /* 4: of all blocks together */
	HEADER_SECTIONS = 32, /* 1 */
	HEADER_COUNT_WIDTH = 33, /* 1 */
	HEADER_DIRECTORY = 34, /* a cell width and a count for each section */
};

#define HEADER_FLAG_NO_TEXT 1
/* Two bits of the flags for each stream: its coder less CODER_DENSE, or 0. */
#define HEADER_CODER_SHIFT(stream) (2 + 2 * (stream))

/* Blocks of one stream share a dictionary and entropy codes. */
enum format_stream {
	STREAM_EVENTS, /* see format_stream_of() for the other kinds */
	STREAM_METRICS,
	STREAM_TEXT,
	STREAM_COUNT
};

/*
 * How the blocks of one stream are coded. The first three are the image's own
 * enum pmutab_codec, which is all that format 1 has.
 */
enum format_coder {
	CODER_NONE = PMUTAB_CODEC_NONE,
	CODER_LZ4 = PMUTAB_CODEC_LZ4,
	CODER_DENSE = PMUTAB_CODEC_DENSE,
	CODER_PHRASE, /* with its model in the stream's SECTION_CODES */
	CODER_BITPACK, /* with the ends of names in the stream's SECTION_DICT */
};

/* A section is an array of cells, each of one to four bytes. */
enum format_section {
	SECTION_TABLES,
	SECTION_PMUS,
	SECTION_MAPPINGS,
	SECTION_SPANS,
	SECTION_HOT_HASHES,
	SECTION_HOT,
	SECTION_FENCES, /* a string for each key block */
	SECTION_TEXT_FIRST, /* the first text's number for each text block */
	SECTION_BLOCK_AT, /* one more than there are blocks */
	SECTION_BLOCK_SIZE,
	SECTION_PIECES,
	SECTION_ATTR_AT, /* one more than there are attributes */
	/* From here on a cell is a byte. */
	SECTION_ATTRS,
	SECTION_STRINGS,
	SECTION_BITS,
	SECTION_CODES, /* one for each stream */
	SECTION_DICT = SECTION_CODES + STREAM_COUNT, /* one for each stream */
	SECTION_BLOCKS = SECTION_DICT + STREAM_COUNT,
	SECTION_COUNT
};

/* The cells of a row, for the sections that have rows. */
enum format_table {
	TABLE_NAME,
	TABLE_FLAGS,
	TABLE_SPAN, /* the first of its run's FORMAT_KINDS spans */
	TABLE_MEMBER, /* its bit in each set of the run */
	TABLE_SET_SIZE, /* the number of tables in the run */
	TABLE_BITMAP, /* plus a block's number: the bit that says it is used */
	TABLE_PMU_FIRST,
	TABLE_PMU_COUNT,
	TABLE_CELLS
};

enum format_pmu {
	PMU_NAME,
	PMU_RECORDS, /* count * FORMAT_KINDS + kind */
	PMU_CELLS
};

enum format_mapping {
	MAPPING_ARCH,
	MAPPING_PATTERN,
	MAPPING_TABLE,
	MAPPING_RULE, /* rule * 2 + fallback */
	MAPPING_CELLS
};

/* The records of one kind in one run. Each ends where the next row begins. */
enum format_span {
	SPAN_BLOCK, /* its hot blocks come first */
	SPAN_SORTED, /* the first block that is found by its fence */
	SPAN_HOT,
	SPAN_SETS, /* a byte of SECTION_BITS */
	SPAN_CELLS
};

enum format_hot {
	HOT_SET,
	HOT_BLOCK,
	HOT_CELLS
};

/* Some text of a field, and perhaps a number that follows it. */
enum format_piece {
	PIECE_TEXT,
	PIECE_STYLE, /* field << PIECE_FIELD_SHIFT, and the bits below */
	PIECE_CELLS
};

#define PIECE_NUMBER_MASK 3 /* which of the record's numbers, or 0 */
#define PIECE_UPPER 4
#define PIECE_DIGITS_SHIFT 3 /* the least hex digits; 0 for "9" and "0xa" */
#define PIECE_DIGITS_MASK 31
#define PIECE_FIELD_SHIFT 8

/* The columns of a key block. A row past a column's end is 0, or empty. */
enum format_column {
	COLUMN_NAMES,
	COLUMN_SETS,
	COLUMN_ATTRS, /* for each row its attribute, then its first number */
	COLUMN_TEXTS,
	COLUMN_SECOND,
	COLUMN_THIRD,
	COLUMN_FORMULA,
	COLUMN_THRESHOLD,
	COLUMN_GROUPS,
	COLUMN_COUNT
};

/*
 * A bit-packed key block: the count of its names, a descriptor for each column,
 * the first bit of its references to texts, a byte for what each name keeps of
 * the one above, and then bits.
 */
enum format_bitpack_column {
	BITPACK_REST, /* by name: where its end is in SECTION_DICT */
	BITPACK_EXTRA, /* by name, and one more: the rows above, less the names */
	BITPACK_SET, /* from here on by row */
	BITPACK_ATTR,
	BITPACK_NUMBER, /* three of them */
	BITPACK_COLUMNS = BITPACK_NUMBER + PIECE_NUMBER_MASK
};

/* The bytes of a descriptor. */
enum format_bitpack_descriptor {
	BITPACK_AT = 0, /* 2: the cells' first bit, from the block's start */
	BITPACK_WIDTH = 2, /* of a value */
	BITPACK_INDEX_WIDTH = 3, /* of a cell that indexes a palette */
	BITPACK_DESCRIPTOR_SIZE = 4
};

/* As the index width: the cells are the values. */
#define BITPACK_NO_PALETTE 255
#define BITPACK_REFS_AT (1 + BITPACK_COLUMNS * BITPACK_DESCRIPTOR_SIZE)
#define BITPACK_KEPT (BITPACK_REFS_AT + 2)
#define BITPACK_ROWS_MAX 255

/* A fence of a name and this byte: the name's rows go on from the block before. */
#define FENCE_CONTINUES 1

/* In COLUMN_TEXTS. From REF_STEP on, a zigzag delta from the text above. */
enum format_ref {
	REF_NONE,
	REF_NEXT,
	REF_STEP
};

/*
 * Markers in a text, which are bytes that UTF-8 never has. All but TEXT_SHORT
 * stand for a part of the record's name, in capitals: here of "a.b.c.d".
 * Format 1 has only the last two.
 */
enum format_marker {
	TEXT_SECOND_PART = 0xfa, /* B */
	TEXT_FIRST_PART, /* A */
	TEXT_FROM_THIRD_PART, /* C.D */
	TEXT_FROM_SECOND_PART, /* B.C.D */
	TEXT_SHORT, /* first in a long description: the short one */
	TEXT_NAME, /* A.B.C.D */
};

#define TEXT_MARKER_MIN TEXT_SECOND_PART
#define TEXT_NAMES_MAX 8 /* markers of the name in one text */

static inline uint32_t format_le16(const uint8_t *at)
{
	return at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t format_le32(const uint8_t *at)
{
	return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 |
	       (uint32_t)at[3] << 24;
}

static inline uint64_t format_le64(const uint8_t *at)
{
	return (uint64_t)format_le32(at + 4) << 32 | format_le32(at);
}

/* Groups have capitals, and so join the metrics if events are bit-packed. */
static inline enum format_stream format_stream_of(uint32_t kind,
						  bool has_bitpack)
{
	return kind == PMUTAB_METRIC || (has_bitpack && kind == PMUTAB_GROUP)
		       ? STREAM_METRICS
		       : STREAM_EVENTS;
}

/* In a bit-packed block, the likelier of REF_NONE and REF_NEXT is coded as 0. */
static inline uint32_t format_swap_ref(uint32_t code, bool is_long)
{
	return code ^ (uint32_t)(code < REF_STEP && !is_long);
}

/* Whether a field has a column of its own, which is then this one. */
static inline bool format_has_column(uint32_t field)
{
	return field - PMUTAB_FIELD_FORMULA <= COLUMN_GROUPS - COLUMN_FORMULA;
}

static inline enum format_column format_column_of(uint32_t field)
{
	return field - PMUTAB_FIELD_FORMULA + COLUMN_FORMULA;
}

static inline bool format_is_text(uint32_t field)
{
	return field == PMUTAB_FIELD_DESC || field == PMUTAB_FIELD_LONG_DESC;
}

/* The key of SECTION_HOT_HASHES: the top 24 bits of FNV-1a, case aside. */
static inline uint32_t format_hot_hash(const char *name)
{
	uint32_t hash = 0x811c9dc5;

	for (; *name; name++)
		hash = (hash ^ (uint32_t)ascii_lower((uint8_t)*name)) *
		       0x01000193;
	return hash >> 8;
}

/* Append what a marker stands for, given the record's @name of @length bytes. */
void pmutab__name_part(struct sink *sink, const char *name, size_t length,
		       unsigned int marker);

/* CRC-32 of an image, with HEADER_CHECKSUM left out. */
uint32_t pmutab__checksum(const uint8_t *image, uint32_t size);

#endif /* PMUTAB_FORMAT_H */
