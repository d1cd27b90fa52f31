// SPDX-License-Identifier: MIT
/* Read a file of counts, and sort its lines into intervals and CPUs. */
#include <stdlib.h>
#include <string.h>

#include "counts.h"

/* So many faulty lines are reported before the file is given up. */
#define COUNTS_FAULTS_MAX 10

static uint32_t *find_slot(const struct counts_names *set, const char *name)
{
	uint32_t hash = 2166136261u;

	for (const char *at = name; *at; at++)
		hash = (hash ^ (unsigned char)*at) * 16777619u;
	for (hash ^= hash >> 15;; hash++) {
		uint32_t *slot = &set->slots[hash & (set->nr_slots - 1)];

		if (!*slot || !strcmp(set->names[*slot - 1], name))
			return slot;
	}
}

static uint32_t number_name(struct counts_names *set, const char *name)
{
	uint32_t *slot;

	if (2 * set->count >= set->nr_slots) {
		free(set->slots);
		set->nr_slots = set->nr_slots ? 2 * set->nr_slots : 16;
		set->slots = cli_alloc(set->nr_slots, sizeof(*set->slots));
		for (size_t i = 0; i < set->count; i++)
			*find_slot(set, set->names[i]) = (uint32_t)i + 1;
	}
	slot = find_slot(set, name);
	if (!*slot) {
		set->names = cli_grow(set->names, set->count, sizeof(char *));
		set->names[set->count++] = cli_strdup(name);
		*slot = (uint32_t)set->count;
	}
	return *slot - 1;
}

static void free_names(struct counts_names *set)
{
	for (size_t i = 0; i < set->count; i++)
		free(set->names[i]);
	free(set->names);
	free(set->slots);
}

static struct counts_sample *find_sample(struct counts *counts,
					 const struct counts_line *line)
{
	struct counts_sample sample = {
		.interval = number_name(&counts->intervals, line->interval),
		.place = number_name(&counts->places, line->place),
	};
	char key[24];
	uint32_t index;

	snprintf(key, sizeof(key), "%lx %lx", (unsigned long)sample.interval,
		 (unsigned long)sample.place);
	index = number_name(&counts->sample_keys, key);
	if (index == counts->nr_samples) {
		counts->samples =
			cli_grow(counts->samples, index, sizeof(sample));
		counts->samples[counts->nr_samples++] = sample;
	}
	return &counts->samples[index];
}

static void add_count(struct counts *counts, struct counts_line *line)
{
	struct counts_sample *sample = find_sample(counts, line);

	line->count.unit = number_name(&counts->units, line->unit);
	line->count.event = number_name(&counts->events, line->event);
	sample->counts = cli_grow(sample->counts, sample->nr_counts,
				  sizeof(line->count));
	sample->counts[sample->nr_counts++] = line->count;
}

/* What a page or a spreadsheet puts for a space is one. */
static void plain_spaces(char *text)
{
	for (; (text = strstr(text, "\xc2\xa0")); text += 2)
		text[0] = text[1] = ' ';
}

/* A spreadsheet's "#N/A" or "#VALUE!" stands where a count was. */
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
	if (!counts->nr_samples)
		return cli_error(
			"%s holds no counts; perf stat writes them to standard error, or with -o to a file",
			lines->path);
	return CLI_OK;
}

void counts_free(struct counts *counts)
{
	for (size_t i = 0; i < counts->nr_samples; i++)
		free(counts->samples[i].counts);
	free(counts->samples);
	free_names(&counts->events);
	free_names(&counts->units);
	free_names(&counts->intervals);
	free_names(&counts->places);
	free_names(&counts->sample_keys);
}
