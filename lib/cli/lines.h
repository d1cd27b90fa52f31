/* SPDX-License-Identifier: MIT */
/* Read a text file line by line, however its editor saved it. */
#ifndef PMUTAB_CLI_LINES_H
#define PMUTAB_CLI_LINES_H

#include "cli.h"

#define CLI_LINE_MAX 4095 /* bytes */

/* Start with the first two members set, and the others zero. */
struct cli_lines {
	FILE *in;
	const char *path; /* for messages */
	size_t number; /* of the line in @text */
	int status; /* CLI_FAILED once reading has been given up */
	char text[CLI_LINE_MAX + 1];
};

/* Set up @lines for a file, or for standard input if @path is "-". */
int cli_lines_open(struct cli_lines *lines, const char *path);
void cli_lines_close(struct cli_lines *lines);
/* Read up to LF, CRLF or CR. Gives false at the end, and after a failure. */
bool cli_lines_next(struct cli_lines *lines);
/* Give up at the current line, and say why. */
void cli_lines_fail(struct cli_lines *lines, const char *cause);

#endif /* PMUTAB_CLI_LINES_H */
