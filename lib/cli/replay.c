// SPDX-License-Identifier: MIT
/* Replay a trace, to see what it decodes. */
#include <stdlib.h>
#include <string.h>

#include "replay.h"

#define LINE_SIZE 4096
#define WARNINGS_MAX 20

struct reader {
	const char *path;
	FILE *file;
	size_t number;
	char line[LINE_SIZE];
	char *warned[WARNINGS_MAX]; /* a trace repeats its lines many times */
	size_t nr_warned;
	size_t nr_unwarned;
};

static void *heap_alloc(void *ctx, size_t size)
{
	(void)ctx;
	return malloc(size);
}

static void heap_free(void *ctx, void *ptr)
{
	(void)ctx;
	free(ptr);
}

/* Returns 1 for a line, 0 at the end, or -1 after a message. */
static int read_line(struct reader *r)
{
	const char *fault = NULL;
	size_t len = 0;
	int c;

	r->number++;
	while (!fault && (c = getc(r->file)) != EOF && c != '\n' && c != '\r') {
		if (!c)
			fault = "a NUL byte: a trace is text in UTF-8, not UTF-16";
		else if (len == LINE_SIZE - 1)
			fault = "the line is too long to be part of a trace";
		else
			r->line[len++] = (char)c;
		if (len == 3 && !memcmp(r->line, "\xef\xbb\xbf", 3))
			len = 0;
	}
	r->line[len] = '\0';
	if (c == '\r' && (c = getc(r->file)) != '\n')
		ungetc(c, r->file);
	if (ferror(r->file))
		return -cli_fail(PMUTAB_ESYSTEM, "%s", r->path);
	if (fault)
		return -cli_error("%s:%zu: %s", r->path, r->number, fault);
	return c != EOF || len;
}

/* The line as a message quotes it. */
static const char *quoted_line(struct reader *r)
{
	for (char *tab = r->line; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	return r->line;
}

static void warn_missing(struct reader *r)
{
	const char *line = quoted_line(r);

	for (size_t i = 0; i < r->nr_warned; i++)
		if (!strcmp(r->warned[i], line))
			return;
	if (r->nr_warned == WARNINGS_MAX) {
		r->nr_unwarned++;
		return;
	}
	r->warned[r->nr_warned++] = cli_strdup(line);
	cli_warn("%s:%zu: the image has no '%s'", r->path, r->number, line);
}

static int replay_lines(struct pmutab *pt, struct reader *r,
			struct cli_replay *result)
{
	char cells[LINE_SIZE];
	int more, used;

	while ((more = read_line(r)) > 0) {
		memcpy(cells, r->line, strlen(r->line) + 1);
		used = pmutab_trace_replay(pt, cells);
		if (used == PMUTAB_ESYNTAX)
			return cli_error(
				"%s:%zu: '%s' is not NAME, TABLE NAME or KIND TABLE PMU NAME [desc|long_desc]",
				r->path, r->number, quoted_line(r));
		if (used == PMUTAB_ENOENT) {
			result->missing++;
			warn_missing(r);
		} else if (used < 0) {
			return cli_fail(used, "%s:%zu", r->path, r->number);
		} else {
			result->uses += (size_t)used;
		}
	}
	if (r->nr_unwarned)
		cli_warn("%s: %zu more lines name what the image lacks",
			 r->path, r->nr_unwarned);
	return more ? CLI_FAILED : CLI_OK;
}

int cli_replay(const struct cli *cli, const char *path,
	       struct cli_replay *result)
{
	const struct pmutab_allocator heap = { heap_alloc, heap_free, NULL };
	struct reader r = { .path = path };
	struct pmutab pt;
	int status, err;

	r.file = strcmp(path, "-") ? fopen(path, "r") : stdin;
	if (!r.file)
		return cli_fail(PMUTAB_ESYSTEM, "%s", path);

	/* Not the command's own cache, which PMUTAB_TRACE may be tracing. */
	*result = (struct cli_replay){ 0 };
	err = pmutab_open_shared(&pt, cli->image, cli->image_size, &heap);
	if (err)
		status = cli_fail(err, "cannot open a shared cache");
	else
		status = replay_lines(&pt, &r, result);
	if (!status) {
		result->blocks =
			pmutab_counter_read(&pt, PMUTAB_BLOCKS_DECODED);
		result->bytes = pmutab_counter_read(&pt, PMUTAB_BYTES_DECODED);
	}
	pmutab_close(&pt);

	while (r.nr_warned)
		free(r.warned[--r.nr_warned]);
	if (r.file != stdin)
		fclose(r.file);
	return status;
}
