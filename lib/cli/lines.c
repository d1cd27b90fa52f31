// SPDX-License-Identifier: MIT
/* Read a text file line by line, however its editor saved it. */
#include "cli.h"

int cli_lines_open(struct cli_lines *lines, const char *path)
{
	int status;

	*lines = (struct cli_lines){ 0 };
	status = cli_input_open(&lines->input, path);
	lines->path = lines->input.path;
	return status;
}

void cli_lines_close(struct cli_lines *lines)
{
	cli_input_close(&lines->input);
}

void cli_lines_fail(struct cli_lines *lines, const char *cause)
{
	lines->status =
		cli_error("%s:%zu: %s", lines->path, lines->number, cause);
}

static void skip_line_feed(struct cli_lines *lines)
{
	if (!lines->follows_return || !lines->input.available)
		return;
	lines->follows_return = false;
	cli_input_skip(&lines->input, *lines->input.next == '\n');
}

/* Add what is available of the line to @text. Returns whether that ends it. */
static bool take_bytes(struct cli_lines *lines, size_t *length)
{
	struct cli_input *in = &lines->input;
	size_t count = 0;
	bool is_ended;

	while (count < in->available && in->next[count] != '\n' &&
	       in->next[count] != '\r')
		count++;
	if (count > CLI_LINE_MAX - *length) {
		count = CLI_LINE_MAX - *length;
		if (!memchr(in->next, 0, count))
			cli_lines_fail(lines,
				       "the line is longer than 4095 bytes");
	}
	memcpy(lines->text + *length, in->next, count);
	*length += count;
	is_ended = count < in->available;
	if (is_ended)
		lines->follows_return = in->next[count] == '\r';
	cli_input_skip(in, count + is_ended);
	return is_ended;
}

bool cli_lines_next(struct cli_lines *lines)
{
	size_t mark = strlen(UTF8_BOM), length = 0, start = 0;
	char *text = lines->text;
	bool is_ended = false;

	lines->number++;
	while (!lines->status && !is_ended &&
	       cli_input_peek(&lines->input, 1)) {
		skip_line_feed(lines);
		is_ended = take_bytes(lines, &length);
	}
	skip_line_feed(lines);
	if (lines->input.status)
		lines->status = CLI_FAILED;
	text[length] = '\0';

	/* A serial line gives a NUL or two as a board comes out of reset. */
	while (start < length && start < 16 && !text[start])
		start++;
	/* Concatenated files have a BOM on later lines too. */
	while (!strncmp(text + start, UTF8_BOM, mark))
		start += mark;
	memmove(text, text + start, length - start + 1);
	if (!lines->status && strlen(text) != length - start)
		cli_lines_fail(
			lines,
			"this is UTF-16 or binary data: save the file as UTF-8 text");
	return !lines->status && (is_ended || length);
}
