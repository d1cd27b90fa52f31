/* SPDX-License-Identifier: MIT */
/* Comma-separated rows, as editors and spreadsheets save them. */
#ifndef GEN_CSV_H
#define GEN_CSV_H

#include "source.h"

#define CSV_CELLS_MAX 64

struct csv_cell {
	const char *text; /* without its quotes and the spaces around it */
	size_t at; /* where that starts in the source, for source_error() */
};

/* Start with only @source set. The cells last until the next call. */
struct csv {
	struct source *source;
	struct csv_cell cells[CSV_CELLS_MAX];
	size_t cell_count; /* without the empty cells at the row's end */
	/* private: */
	size_t at;
	struct buf text;
};

/*
 * Read the next row, and tell whether there was one. Blank rows and those that
 * start with '#' are passed over, and so is a bad one once it is reported.
 */
bool csv_next(struct csv *csv);
void csv_free(struct csv *csv);

#endif /* GEN_CSV_H */
