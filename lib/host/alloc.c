// SPDX-License-Identifier: MIT
/* Memory and growing arrays. Running out of memory is fatal. */
#include "host.h"

const char *host_program = "pmutab";

static void *need_memory(void *ptr)
{
	if (!ptr) {
		fprintf(stderr, "%s: out of memory\n", host_program);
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

char *xformat(const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	return (char *)text.data;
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
