// SPDX-License-Identifier: MIT
/* Text for people: made harmless, measured, wrapped and styled. */
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "frame.h"

#define DEFAULT_COLUMNS 80
#define LEAST_COLUMNS 40
#define LABEL_WIDTH 17
#define BLANKS " \t\r\n"

struct code_range {
	uint32_t first, last;
};

static const struct code_range controls[] = {
	{ 0x00, 0x1f },
	{ 0x7f, 0x9f },
	{ 0x2028, 0x202e }, /* line breaks and changes of direction */
	{ 0x2066, 0x2069 },
};

/* The main blocks that take two columns, and those that take none. */
static const struct code_range wide[] = {
	{ 0x2e80, 0xa4cf }, { 0xac00, 0xd7a3 },	  { 0xf900, 0xfaff },
	{ 0xff01, 0xff60 }, { 0x1f300, 0x1faff }, { 0x20000, 0x3fffd },
};

static const struct code_range invisible[] = {
	{ 0x0300, 0x036f },
	{ 0x200b, 0x200f },
	{ 0xfe00, 0xfe0f },
};

static bool in_ranges(uint32_t code, const struct code_range *range,
		      size_t count)
{
	for (; count && code >= range->first; count--, range++)
		if (code <= range->last)
			return true;
	return false;
}

bool cli_is_control(uint32_t code)
{
	return in_ranges(code, controls, ARRAY_SIZE(controls));
}

size_t cli_decode_char(const char *text, uint32_t *code)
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

/* Returns the columns that @size bytes take, and writes them if @out is set. */
static size_t put_span(FILE *out, const char *text, size_t size)
{
	const char *end = text + size;
	size_t width = 0;

	while (text < end) {
		uint32_t code;
		size_t len = cli_decode_char(text, &code);

		if (!len || cli_is_control(code)) {
			if (out)
				fprintf(out, "\\x%02x", (unsigned char)*text);
			width += 4;
			text++;
			continue;
		}
		if (in_ranges(code, wide, ARRAY_SIZE(wide)))
			width += 2;
		else if (!in_ranges(code, invisible, ARRAY_SIZE(invisible)))
			width++;
		for (; len; len--, text++)
			if (out)
				putc(*text, out);
	}
	return width;
}

void cli_put_text(FILE *out, const char *text)
{
	put_span(out, text, strlen(text));
}

size_t cli_text_width(const char *text)
{
	return put_span(NULL, text, strlen(text));
}

void cli_put_padded(FILE *out, const char *text, size_t width)
{
	for (size_t at = put_span(out, text, strlen(text)); at < width; at++)
		putc(' ', out);
}

size_t cli_put_wrapped(FILE *out, const char *text, size_t column,
		       size_t indent)
{
	size_t columns = cli_columns(out);
	bool first = true;

	for (text += strspn(text, BLANKS); *text;
	     text += strspn(text, BLANKS)) {
		size_t len = strcspn(text, BLANKS);
		size_t width = put_span(NULL, text, len);

		if (!first && column + 1 + width >= columns) {
			fprintf(out, "\n%*s", (int)indent, "");
			column = indent;
		} else if (!first) {
			putc(' ', out);
			column++;
		}
		column += put_span(out, text, len);
		text += len;
		first = false;
	}
	return column;
}

size_t cli_columns(FILE *out)
{
	struct winsize size = { 0 };

	if (ioctl(fileno(out), TIOCGWINSZ, &size) || !size.ws_col)
		return DEFAULT_COLUMNS;
	return size.ws_col < LEAST_COLUMNS ? LEAST_COLUMNS : size.ws_col;
}

void cli_set_style(FILE *out, enum cli_style style)
{
	static const char *const sequences[] = {
		[CLI_PLAIN] = "\033[0m",
		[CLI_BOLD] = "\033[1m",
		[CLI_DIM] = "\033[2m",
		[CLI_ALERT] = "\033[1;31m",
	};
	const char *no_color = getenv("NO_COLOR");
	const char *term = getenv("TERM");

	if ((no_color && *no_color) || !term || !strcmp(term, "dumb"))
		return;
	if (isatty(fileno(out)))
		fputs(sequences[style], out);
}

void cli_show_line(const char *label, const char *text)
{
	int column;

	if (!*text)
		return;
	column = printf("  %s:", label);
	do
		putchar(' ');
	while (++column < LABEL_WIDTH);
	cli_put_wrapped(stdout, text, (size_t)column, LABEL_WIDTH);
	putchar('\n');
}
