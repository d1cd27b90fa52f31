// SPDX-License-Identifier: MIT
/* Input files: reading them, checking that they are UTF-8, places in them. */
#include "../posix.h"

#include "read.h"

struct place source_place(struct source *source, size_t at)
{
	struct place *place = &source->place;
	const char *from, *end = source->text + at, *line_end;

	if (!place->line || at < source->cursor) {
		*place = (struct place){ source->path, 1, 1 };
		source->cursor = 0;
	}
	from = source->text + source->cursor;
	while ((line_end =
			memchr(from, source->newline, (size_t)(end - from)))) {
		place->line++;
		place->column = 1;
		from = line_end + 1;
	}
	for (; from < end; from++)
		place->column += (*from & 0xc0) != 0x80;
	source->cursor = at;
	return *place;
}

port_printf(4, 0) static void source_report(struct source *source, size_t at,
					    bool is_error, const char *format,
					    va_list args)
{
	struct place place = { .path = source->path };

	if (diag_has_room(is_error))
		place = source_place(source, at);
	diag_report(is_error, &place, format, args);
}

void source_error(struct source *source, size_t at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	source->faults++;
	source_report(source, at, !source->is_optional, format, args);
	va_end(args);
}

void source_warning(struct source *source, size_t at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	source_report(source, at, false, format, args);
	va_end(args);
}

/*
 * iconv's name for UTF-16 or UTF-32, found by a BOM or by the zero bytes of
 * ASCII characters; or NULL.
 */
static const char *source_wide_encoding(const uint8_t *at, size_t size)
{
	if (size < 2)
		return NULL;
	if (size >= 4 &&
	    (!memcmp(at, "\xff\xfe\0\0", 4) || !memcmp(at, "\0\0\xfe\xff", 4)))
		return "UTF-32";
	if (!memcmp(at, "\xff\xfe", 2) || !memcmp(at, "\xfe\xff", 2))
		return "UTF-16";
	if (size >= 4 && at[0] && !at[1] && at[2] && !at[3])
		return "UTF-16LE";
	if (size >= 4 && !at[0] && at[1] && !at[2] && at[3])
		return "UTF-16BE";
	return NULL;
}

/* Drop a BOM. If the rest is not UTF-8, say what it is and free it. */
static bool source_check(struct source *source)
{
	const char *wide;
	size_t good;

	if (!strncmp(source->text, UTF8_BOM, strlen(UTF8_BOM))) {
		source->size -= strlen(UTF8_BOM);
		memmove(source->text, source->text + strlen(UTF8_BOM),
			source->size + 1);
	}
	source->newline = strchr(source->text, '\n') ? '\n' : '\r';
	good = utf8_span(source->text, source->size);
	if (good == source->size)
		return true;

	wide = source_wide_encoding((uint8_t *)source->text, source->size);
	if (wide)
		source_error(
			source, 0,
			"the file is %s; save it as UTF-8, or convert it with \"iconv -f %s -t UTF-8\"",
			wide, wide);
	else if (!source->text[good])
		source_error(source, good, "a NUL byte: this is no text file");
	else
		source_error(
			source, good,
			"byte 0x%02x is not UTF-8, and may be Latin-1; save the file as UTF-8, or convert it with \"iconv -f LATIN1 -t UTF-8\"",
			(uint8_t)source->text[good]);
	source_free(source);
	return false;
}

/* Read to the end, as a pipe has no size. Returns 0 or an errno. */
static int source_fill(struct source *source, int fd)
{
	struct stat st;
	size_t room;
	ssize_t got;

	if (fstat(fd, &st))
		return errno;
	if (st.st_size > (off_t)SOURCE_SIZE_MAX)
		return EFBIG;
	room = (size_t)st.st_size + 1;
	source->text = xrealloc(NULL, room, 1);

	while ((got = read(fd, source->text + source->size,
			   room - source->size))) {
		if (got < 0)
			return errno;
		source->size += (size_t)got;
		if (source->size > SOURCE_SIZE_MAX)
			return EFBIG;
		if (source->size == room) {
			room = min_size(2 * room + BUFSIZ, SOURCE_SIZE_MAX + 1);
			source->text = xrealloc(source->text, room, 1);
		}
	}
	source->text[source->size] = 0;
	return 0;
}

bool source_read_raw(struct source *source, const char *path)
{
	int fd = posix_open(path, O_RDONLY);
	int err = errno;

	*source = (struct source){ .path = path };
	depend_on_file(path);
	if (fd >= 0) {
		err = source_fill(source, fd);
		close(fd);
		if (!err)
			return true;
	}
	if (err == EFBIG)
		diag_error(PLACE_OF(path),
			   "the file is larger than the limit of %zu MiB",
			   SOURCE_SIZE_MAX >> 20);
	else
		diag_error(PLACE_OF(path), "cannot read: %s", strerror(err));
	source_free(source);
	return false;
}

bool source_read(struct source *source, const char *path)
{
	return source_read_raw(source, path) && source_check(source);
}

bool source_from_bytes(struct source *source, const char *path,
		       const void *bytes, size_t size)
{
	*source = (struct source){ .path = path, .size = size };
	source->text = xcalloc(size + 1, 1);
	if (size)
		memcpy(source->text, bytes, size);
	return source_check(source);
}

void source_free(struct source *source)
{
	free(source->text);
	source->text = NULL;
}
