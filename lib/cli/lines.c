// SPDX-License-Identifier: MIT
/* Read a text file line by line, however its editor saved it. */
#include "cli.h"

int cli_lines_open(struct cli_lines *lines, const char *path)
{
	bool is_stdin = !strcmp(path, "-");

	*lines = (struct cli_lines){
		.path = is_stdin ? "standard input" : path,
		.in = is_stdin ? stdin : fopen(path, "rb"),
	};
	return lines->in ? CLI_OK
			 : cli_fail(PMUTAB_ESYSTEM, "cannot open %s", path);
}

void cli_lines_close(struct cli_lines *lines)
{
	if (lines->in != stdin)
		fclose(lines->in);
}

void cli_lines_fail(struct cli_lines *lines, const char *cause)
{
	lines->status =
		cli_error("%s:%zu: %s", lines->path, lines->number, cause);
}

bool cli_lines_next(struct cli_lines *lines)
{
	size_t mark = strlen(UTF8_BOM), length = 0;
	int c = EOF;

	lines->number++;
	while (!lines->status && (c = getc(lines->in)) != EOF && c != '\n' &&
	       c != '\r') {
		if (length == CLI_LINE_MAX)
			cli_lines_fail(lines,
				       "the line is longer than 4095 bytes");
		else if (!c || (c >= 0xfe && !length))
			cli_lines_fail(
				lines,
				"this is UTF-16 or binary data: save the file as UTF-8 text");
		else
			lines->text[length++] = (char)c;
		/* Concatenated files have a BOM on later lines too. */
		if (length == mark && !memcmp(lines->text, UTF8_BOM, mark))
			length = 0;
	}
	if (lines->status)
		return false;
	lines->text[length] = '\0';
	if (ferror(lines->in)) {
		lines->status =
			cli_fail(PMUTAB_ESYSTEM, "cannot read %s", lines->path);
		return false;
	}
	if (c == EOF)
		return length != 0;
	if (c == '\r' && (c = getc(lines->in)) != '\n' && c != EOF)
		ungetc(c, lines->in);
	return true;
}
