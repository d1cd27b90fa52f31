// SPDX-License-Identifier: MIT
/* Allocation that never returns empty-handed. */
#define _POSIX_C_SOURCE 200809L
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "frame.h"

static void *checked(void *ptr)
{
	if (!ptr) {
		fputs("pmutab: out of memory\n", stderr);
		exit(CLI_FAILED);
	}
	return ptr;
}

void *cli_alloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *cli_resize(void *array, size_t count, size_t size)
{
	if (count > SIZE_MAX / size)
		return checked(NULL);
	return checked(realloc(array, count ? count * size : 1));
}

void *cli_grow(void *array, size_t count, size_t size)
{
	/* The room doubles, so it is used up at each power of two. */
	if (count & (count - 1))
		return array;
	return cli_resize(array, count ? count : 1, 2 * size);
}

char *cli_strdup(const char *text)
{
	size_t size = strlen(text) + 1;

	return memcpy(cli_alloc(size, 1), text, size);
}

char *cli_vformat(const char *fmt, va_list args)
{
	va_list again;
	char *text;
	int len;

	va_copy(again, args);
	len = vsnprintf(NULL, 0, fmt, again);
	va_end(again);
	text = checked(len < 0 ? NULL : malloc((size_t)len + 1));
	vsnprintf(text, (size_t)len + 1, fmt, args);
	return text;
}

char *cli_format(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = cli_vformat(fmt, args);
	va_end(args);
	return text;
}

void cli_append(char **list, const char *between, const char *item)
{
	char *longer = *list ? cli_format("%s%s%s", *list, between, item)
			     : cli_strdup(item);

	free(*list);
	*list = longer;
}

char *cli_lower(const char *text)
{
	char *copy = cli_strdup(text);

	for (char *c = copy; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	return copy;
}

FILE *cli_memory_open(char **text, size_t *size)
{
	return checked(open_memstream(text, size));
}

void cli_memory_close(FILE *stream)
{
	if (ferror(stream) || fclose(stream))
		checked(NULL);
}

int cli_field(const struct pmutab_record *rec, enum pmutab_field field,
	      char **text)
{
	size_t size = 128;
	int len;

	*text = NULL;
	for (;;) {
		*text = cli_resize(*text, size, 1);
		len = pmutab_field_read(rec, field, *text, size);
		if (len < 0)
			break;
		if ((size_t)len < size)
			return CLI_OK;
		size = (size_t)len + 1;
	}
	free(*text);
	*text = NULL;
	return cli_fail(len, "cannot read a record");
}
