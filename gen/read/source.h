/* SPDX-License-Identifier: MIT */
/* Input files: reading them, checking that they are UTF-8, places in them. */
#ifndef GEN_SOURCE_H
#define GEN_SOURCE_H

#include "../diag.h"

#define SOURCE_SIZE_MAX ((size_t)64 << 20)

/* @text is UTF-8 without a BOM, and its only NUL is the one that ends it. */
struct source {
	const char *path;
	char *text;
	size_t size;
	char newline; /* LF, or CR in a file that has no LF */
	/* The last place that was asked for, to count on from there. */
	size_t cursor;
	struct place place;
};

/*
 * These report their faults, and leave nothing to free when they fail. @path
 * must outlive @source.
 */
bool source_read(struct source *source, const char *path);
bool source_from_bytes(struct source *source, const char *path,
		       const void *bytes, size_t size);
/* Any bytes, not only text. */
bool source_read_raw(struct source *source, const char *path);
void source_free(struct source *source);

/* The place of an offset in the text. It is quick when offsets rise. */
struct place source_place(struct source *source, size_t at);
void source_error(struct source *source, size_t at, const char *format, ...)
	port_printf(3, 4);
void source_warning(struct source *source, size_t at, const char *format, ...)
	port_printf(3, 4);

/* Why @name cannot name a record, a PMU or a table: "is empty". Or NULL. */
const char *name_fault(const char *name);

#endif /* GEN_SOURCE_H */
