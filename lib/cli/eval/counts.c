// SPDX-License-Identifier: MIT
/* Read a file of counts, and sort its lines into intervals and CPUs. */
#include "eval.h"

/* So many faulty lines are reported before the file is given up. */
#define COUNTS_FAULTS_MAX 10

static struct counts_sample *find_sample(struct counts *counts,
					 const struct counts_line *line)
{
	struct counts_sample sample = {
		.interval = atom_add_text(&counts->intervals, line->interval),
		.place = atom_add_text(&counts->places, line->place),
	};
	const uint32_t key[] = { sample.interval, sample.place };
	uint32_t index = atom_add(&counts->sample_keys, key, sizeof(key));

	if (index == counts->sample_count)
		*ARRAY_PUSH(counts->samples, counts->sample_count) = sample;
	return &counts->samples[index];
}

static void add_count(struct counts *counts, struct counts_line *line)
{
	struct counts_sample *sample = find_sample(counts, line);

	line->count.unit = atom_add_text(&counts->units, line->unit);
	line->count.event = atom_add_text(&counts->events, line->event);
	*ARRAY_PUSH(sample->counts, sample->length) = line->count;
}

/* Text pasted from a web page or a spreadsheet has no-break spaces. */
static void plain_spaces(char *text)
{
	for (; (text = strstr(text, "\xc2\xa0")); text += 2)
		text[0] = text[1] = ' ';
}

/* A spreadsheet's "#N/A" or "#VALUE!" is a bad count, and no comment. */
static bool is_comment(const char *text)
{
	size_t length = strspn(text, "#/0ABCDEFGHIJKLMNOPQRSTUVWXYZ");

	if (*text != '#' || !strncmp(text, "#N/A", strlen("#N/A")))
		return false;
	return !text[length] || !strchr("!?", text[length]) ||
	       !text[length + 1] || !strchr(",;|\t", text[length + 1]);
}

static int take_line(struct counts *counts, struct cli_lines *lines)
{
	struct counts_line line = { .interval = "", .unit = "" };
	char *text = lines->text, *start;

	plain_spaces(text);
	start = text + strspn(text, " \t");
	if (!*start || is_comment(start))
		return CLI_OK;

	line.count.line = (uint32_t)lines->number;
	if (*start == '{' ? !counts_parse_json(&line, start)
			  : !counts_parse_text(&line, text))
		return cli_error("%s:%zu: %s", lines->path, lines->number,
				 line.cause);
	if (line.event)
		add_count(counts, &line);
	return CLI_OK;
}

int counts_read(struct counts *counts, struct cli_lines *lines)
{
	unsigned int faults = 0;

	*counts = (struct counts){ .path = lines->path };
	while (cli_lines_next(lines)) {
		if (lines->number > COUNTS_LINES_MAX)
			cli_lines_fail(lines,
				       "the file has more than 4000000 lines");
		else if (take_line(counts, lines) &&
			 ++faults == COUNTS_FAULTS_MAX)
			cli_lines_fail(lines,
				       "too many faults: the rest is not read");
		else if (counts->events.count > COUNTS_EVENTS_MAX)
			cli_lines_fail(
				lines,
				"the file has more than 16384 different events");
	}
	if (lines->status || faults)
		return CLI_FAILED;
	if (!counts->sample_count)
		return cli_error(
			"%s holds no counts; perf stat writes them to standard error, or with -o to a file",
			lines->path);
	return CLI_OK;
}

void counts_free(struct counts *counts)
{
	for (size_t i = 0; i < counts->sample_count; i++)
		free(counts->samples[i].counts);
	free(counts->samples);
	atoms_free(&counts->events);
	atoms_free(&counts->units);
	atoms_free(&counts->intervals);
	atoms_free(&counts->places);
	atoms_free(&counts->sample_keys);
}
