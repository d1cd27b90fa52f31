/* SPDX-License-Identifier: MIT */
/* Memory, growing arrays and byte buffers. Running out of memory is fatal. */
#ifndef GEN_UTIL_H
#define GEN_UTIL_H

#include <stdlib.h>
#include <string.h>

#include "../lib/core/ascii.h"

/* Zeroed memory for @count items; never NULL. */
void *xcalloc(size_t count, size_t size);
void *xrealloc(void *ptr, size_t count, size_t size);
char *xstrdup(const char *text);

/* qsort() that takes NULL for an empty array. */
void sort_array(void *items, size_t count, size_t size,
		int (*compare)(const void *a, const void *b));

/*
 * Make room for item number @count in an array that only this call has sized,
 * and zero it. The capacity follows from the count, so none is kept.
 */
void *array_grow(void *items, size_t count, size_t size);

/* Append a zeroed item to @items, and give its address. */
#define ARRAY_PUSH(items, count)                               \
	((items) = array_grow(items, count, sizeof(*(items))), \
	 &(items)[(count)++])

/* Zeroed is empty. Once anything was added, a NUL follows the bytes. */
struct buf {
	uint8_t *data;
	size_t size;
	size_t room;
};

void buf_add(struct buf *buf, const void *data, size_t size);
void buf_add_byte(struct buf *buf, unsigned int byte);
void buf_add_text(struct buf *buf, const char *text);
void buf_printf(struct buf *buf, const char *format, ...) port_printf(2, 3);
/* Keep the first @size bytes. */
void buf_cut(struct buf *buf, size_t size);
void buf_free(struct buf *buf);

static inline const char *buf_text(const struct buf *buf)
{
	return buf->data ? (const char *)buf->data : "";
}

static inline size_t min_size(size_t a, size_t b)
{
	return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
	return a > b ? a : b;
}

/* -1, 0 or 1, for a comparison function. */
static inline int order_of(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

#endif /* GEN_UTIL_H */
