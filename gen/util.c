// SPDX-License-Identifier: MIT
/* Memory, growing arrays and byte buffers. */
#include <stdarg.h>
#include <stdio.h>

#include "util.h"

static void *need_memory(void *ptr)
{
	if (!ptr) {
		fputs("pmutab-gen: out of memory\n", stderr);
		exit(1);
	}
	return ptr;
}

void *xcalloc(size_t count, size_t size)
{
	return need_memory(calloc(max_size(count, 1), size));
}

void *xrealloc(void *ptr, size_t count, size_t size)
{
	if (count > SIZE_MAX / size)
		return need_memory(NULL);
	return need_memory(realloc(ptr, max_size(count, 1) * size));
}

char *xstrdup(const char *text)
{
	size_t size = strlen(text) + 1;

	return memcpy(xrealloc(NULL, size, 1), text, size);
}

void sort_array(void *items, size_t count, size_t size,
		int (*compare)(const void *a, const void *b))
{
	if (count > 1)
		qsort(items, count, size, compare);
}

void *array_grow(void *items, size_t count, size_t size)
{
	if (!(count & (count - 1)))
		items = xrealloc(items, count ? 2 * count : 1, size);
	memset((char *)items + count * size, 0, size);
	return items;
}

/* Lengthen @buf by @size bytes, and return where they start. */
static uint8_t *buf_extend(struct buf *buf, size_t size)
{
	if (!buf->data || size >= buf->room - buf->size) {
		buf->room = max_size(2 * buf->room, buf->size + size + 64);
		buf->data = xrealloc(buf->data, buf->room, 1);
	}
	buf->size += size;
	buf->data[buf->size] = 0;
	return buf->data + buf->size - size;
}

void buf_add(struct buf *buf, const void *data, size_t size)
{
	uint8_t *at = buf_extend(buf, size);

	if (size)
		memcpy(at, data, size);
}

void buf_add_byte(struct buf *buf, unsigned int byte)
{
	*buf_extend(buf, 1) = (uint8_t)byte;
}

void buf_add_text(struct buf *buf, const char *text)
{
	buf_add(buf, text, strlen(text));
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;
	int size;

	va_start(args, format);
	size = vsnprintf(NULL, 0, format, args);
	va_end(args);
	if (size < 0)
		return;

	va_start(args, format);
	vsnprintf((char *)buf_extend(buf, (size_t)size), (size_t)size + 1,
		  format, args);
	va_end(args);
}

void buf_cut(struct buf *buf, size_t size)
{
	if (size < buf->size) {
		buf->size = size;
		buf->data[size] = 0;
	}
}

void buf_free(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){ 0 };
}
