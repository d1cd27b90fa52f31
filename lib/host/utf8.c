// SPDX-License-Identifier: MIT
/* UTF-8: decoding it, and writing it so that no input can steer a terminal. */
#include "host.h"

#define UTF8_BLANKS " \t\r\n"

struct utf8_range {
	uint32_t first, last;
};

static const struct utf8_range utf8_controls[] = {
	{ 0x00, 0x1f },
	{ 0x7f, 0x9f },
	{ 0x2028, 0x202e }, /* line breaks and changes of direction */
	{ 0x2066, 0x2069 },
};

/* The main blocks that take two columns, and those that take none. */
static const struct utf8_range utf8_wide[] = {
	{ 0x2e80, 0xa4cf }, { 0xac00, 0xd7a3 },	  { 0xf900, 0xfaff },
	{ 0xff01, 0xff60 }, { 0x1f300, 0x1faff }, { 0x20000, 0x3fffd },
};

static const struct utf8_range utf8_invisible[] = {
	{ 0x0300, 0x036f },
	{ 0x200b, 0x200f },
	{ 0xfe00, 0xfe0f },
};

static bool utf8_in_ranges(uint32_t code, const struct utf8_range *range,
			   size_t count)
{
	for (; count && code >= range->first; count--, range++)
		if (code <= range->last)
			return true;
	return false;
}

bool utf8_is_control(uint32_t code)
{
	return utf8_in_ranges(code, utf8_controls, ARRAY_SIZE(utf8_controls));
}

size_t utf8_decode(const char *text, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *byte = (const unsigned char *)text;
	size_t len;

	*code = byte[0];
	if (byte[0] < 0x80)
		return 1;
	if (byte[0] < 0xc0 || byte[0] > 0xf4)
		return 0;
	len = byte[0] < 0xe0 ? 2 : byte[0] < 0xf0 ? 3 : 4;
	*code &= 0x7fu >> len;
	for (size_t i = 1; i < len; i++) {
		if ((byte[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (byte[i] & 0x3f);
	}
	if (*code < least[len] || *code > 0x10ffff ||
	    (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return len;
}

size_t utf8_span(const char *text, size_t size)
{
	const uint64_t ones = 0x0101010101010101;
	size_t at = 0, length;
	uint64_t word;
	uint32_t code;

	for (; at < size; at += length) {
		/* SWAR: eight bytes at once, if all are ASCII and none is NUL. */
		length = sizeof(word);
		if (size - at >= length) {
			memcpy(&word, text + at, sizeof(word));
			if (!((word | (word - ones)) & ones << 7))
				continue;
		}
		length = utf8_decode(text + at, &code);
		if (!length || !code)
			break;
	}
	return at;
}

size_t utf8_put(FILE *out, const char *text, size_t size)
{
	const char *end = text + size;
	size_t width = 0;

	while (text < end) {
		uint32_t code;
		size_t len = utf8_decode(text, &code);

		if (!len || utf8_is_control(code)) {
			if (out)
				fprintf(out, "\\x%02x", (unsigned char)*text);
			width += 4;
			text++;
			continue;
		}
		if (utf8_in_ranges(code, utf8_wide, ARRAY_SIZE(utf8_wide)))
			width += 2;
		else if (!utf8_in_ranges(code, utf8_invisible,
					 ARRAY_SIZE(utf8_invisible)))
			width++;
		for (; len; len--, text++)
			if (out)
				putc(*text, out);
	}
	return width;
}

size_t utf8_put_wrapped(FILE *out, const char *text, size_t column,
			size_t indent, size_t width)
{
	bool first = true;

	for (text += strspn(text, UTF8_BLANKS); *text;
	     text += strspn(text, UTF8_BLANKS)) {
		size_t len = strcspn(text, UTF8_BLANKS);

		if (!first && column + 1 + utf8_put(NULL, text, len) >= width) {
			fprintf(out, "\n%*s", (int)indent, "");
			column = indent;
		} else if (!first) {
			putc(' ', out);
			column++;
		}
		column += utf8_put(out, text, len);
		text += len;
		first = false;
	}
	return column;
}
