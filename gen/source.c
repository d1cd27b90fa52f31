// SPDX-License-Identifier: MIT
/* Input files: reading them, checking that they are UTF-8, places in them. */
#include "posix.h"

#include "source.h"

#define SOURCE_BOM "\xef\xbb\xbf"

/* The length of the character at @at, or 0 if it is none. */
static size_t utf8_length(const uint8_t *at, size_t left)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
	uint32_t code = *at & (0x7fu >> length);

	if (*at < 0x80)
		return *at != 0;
	if (*at < 0xc0 || *at > 0xf4 || length > left)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (at[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || code >> 11 == 0x1b)
		return 0;
	return length;
}

size_t utf8_span(const char *text, size_t size)
{
	const uint64_t ones = 0x0101010101010101;
	size_t at = 0, length;
	uint64_t word;

	for (; at < size; at += length) {
		length = sizeof(word);
		if (size - at >= length) {
			memcpy(&word, text + at, sizeof(word));
			if (!((word | (word - ones)) & ones << 7))
				continue;
		}
		length = utf8_length((const uint8_t *)text + at, size - at);
		if (!length)
			break;
	}
	return at;
}

const char *name_fault(const char *name)
{
	size_t size = strlen(name);

	_Static_assert(PMUTAB_NAME_MAX == 255, "the message has the limit");
	if (!size)
		return "is empty";
	if (size > PMUTAB_NAME_MAX)
		return "is longer than the limit of 255 bytes";
	for (size_t i = 0; i < size; i++)
		if ((uint8_t)name[i] < ' ' || name[i] == 0x7f)
			return "has a control character";
	return utf8_span(name, size) < size ? "is not UTF-8" : NULL;
}

const char *pattern_fault(int err)
{
	_Static_assert(PMUTAB_PATTERN_MAX == 1023, "the message has the limit");
	if (err == PMUTAB_ELIMIT)
		return "the pattern is beyond the limits of 1023 bytes, of nesting or of repeats";
	return "a malformed pattern; expected a POSIX extended regular expression";
}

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
	source_report(source, at, true, format, args);
	va_end(args);
}

void source_warning(struct source *source, size_t at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	source_report(source, at, false, format, args);
	va_end(args);
}

/* What iconv calls the encoding, if it is a wide one. Text starts in ASCII. */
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

	if (!strncmp(source->text, SOURCE_BOM, strlen(SOURCE_BOM))) {
		source->size -= strlen(SOURCE_BOM);
		memmove(source->text, source->text + strlen(SOURCE_BOM),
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
	int fd = open(path, O_RDONLY);
	int err = errno;

	*source = (struct source){ .path = path };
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
