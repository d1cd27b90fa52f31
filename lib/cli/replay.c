// SPDX-License-Identifier: MIT
/* Replay a trace, to see what it decodes. */
#include <stdlib.h>
#include <string.h>

#include "lines.h"
#include "replay.h"

#define WARNINGS_MAX 20

struct reader {
	struct cli_lines lines;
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

/* The line as a message quotes it. */
static const char *quoted_line(struct reader *r)
{
	for (char *tab = r->lines.text; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	return r->lines.text;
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
	cli_warn("%s:%zu: the image has no '%s'", r->lines.path,
		 r->lines.number, line);
}

static int replay_lines(struct pmutab *pt, struct reader *r,
			struct cli_replay *result)
{
	char cells[sizeof(r->lines.text)];
	int used;

	while (cli_lines_next(&r->lines)) {
		memcpy(cells, r->lines.text, strlen(r->lines.text) + 1);
		used = pmutab_trace_replay(pt, cells);
		if (used == PMUTAB_ESYNTAX)
			return cli_error(
				"%s:%zu: '%s' is not NAME, TABLE NAME or KIND TABLE PMU NAME [desc|long_desc]",
				r->lines.path, r->lines.number, quoted_line(r));
		if (used == PMUTAB_ENOENT) {
			result->missing++;
			warn_missing(r);
		} else if (used < 0) {
			return cli_fail(used, "%s:%zu", r->lines.path,
					r->lines.number);
		} else {
			result->uses += (size_t)used;
		}
	}
	if (r->nr_unwarned)
		cli_warn("%s: %zu more lines name what the image lacks",
			 r->lines.path, r->nr_unwarned);
	return r->lines.status;
}

int cli_replay(const struct cli *cli, const char *path,
	       struct cli_replay *result)
{
	const struct pmutab_allocator heap = { heap_alloc, heap_free, NULL };
	struct reader r = { 0 };
	struct pmutab pt;
	int status, err;

	if (cli_lines_open(&r.lines, path))
		return CLI_FAILED;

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
	cli_lines_close(&r.lines);
	return status;
}
