/* SPDX-License-Identifier: MIT */
/* The bytes of a key block. */
#ifndef GEN_COLUMNS_H
#define GEN_COLUMNS_H

#include "layout.h"

/* The most that a block's column sizes and first references take. */
#define COLUMNS_OVERHEAD 24

struct columns {
	const struct layout *layout;
	struct buf bytes[COLUMN_COUNT];
	size_t needed[COLUMN_COUNT]; /* the zeros after this much are dropped */
	const char *name_above;
	uint32_t newest_text;
	uint32_t text_above[2];
};

/* @newest_text is the number that REF_NEXT counts on from. */
void columns_start(struct columns *columns, const struct layout *layout,
		   const char *fence, uint32_t newest_text);
void columns_add(struct columns *columns, const struct row *row);
/* Append the block to @raw unless that is NULL, and free @columns. */
void columns_finish(struct columns *columns, struct buf *raw);

#endif /* GEN_COLUMNS_H */
