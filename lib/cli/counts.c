// SPDX-License-Identifier: MIT
/* Read a file of counts, and sort its lines into intervals and CPUs. */
#include <stdlib.h>
#include <string.h>

#include "counts.h"

/* So many faulty lines are reported before the file is given up. */
#define COUNTS_FAULTS_MAX 10

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct counts_reader {
	struct counts *counts;
	FILE *in;
	uint32_t number; /* of the line */
	const char *fatal; /* why reading cannot go on */
	char text[COUNTS_LINE_MAX + 1];
};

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

static void add_count(struct counts_reader *reader, struct counts_line *line)
{
	struct counts *counts = reader->counts;
	struct counts_sample *sample = find_sample(counts, line);

	line->count.line = reader->number;
	line->count.unit = number_name(&counts->units, line->unit);
	line->count.event = number_name(&counts->events, line->event);
	if (counts->events.count > COUNTS_EVENTS_MAX)
		reader->fatal = "the file has more than 16384 different events";
	sample->counts = cli_grow(sample->counts, sample->nr_counts,
				  sizeof(line->count));
	sample->counts[sample->nr_counts++] = line->count;
}

/* Read up to LF, CRLF or CR. Gives false at the end, or with a fatal fault. */
static bool read_line(struct counts_reader *reader)
{
	size_t length = 0;
	int c = getc(reader->in);

	if (c == EOF)
		return false;
	if (++reader->number > COUNTS_LINES_MAX)
		reader->fatal = "the file has more than 4000000 lines";
	for (; c != EOF && c != '\n' && c != '\r'; c = getc(reader->in)) {
		if (length == COUNTS_LINE_MAX)
			reader->fatal = "the line is longer than 4095 bytes";
		else if (!c || (c >= 0xfe && !length))
			reader->fatal =
				"this is UTF-16 or binary data: save the counts as UTF-8 text";
		if (reader->fatal)
			break;
		reader->text[length++] = (char)c;
	}
	reader->text[length] = '\0';
	if (c == '\r' && (c = getc(reader->in)) != '\n' && c != EOF)
		ungetc(c, reader->in);
	return !reader->fatal;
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

static int take_line(struct counts_reader *reader)
{
	struct counts_line line = { .interval = "", .unit = "" };
	char *text = reader->text, *start;

	/* Files that were joined have a mark in the middle too. */
	if (!strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		text += strlen(BYTE_ORDER_MARK);
	plain_spaces(text);
	start = text + strspn(text, " \t");
	if (!*start || is_comment(start))
		return CLI_OK;

	line.count.sources = 1;
	if (*start == '{' ? !counts_parse_json(&line, start)
			  : !counts_parse_text(&line, text))
		return cli_error("%s:%lu: %s", reader->counts->path,
				 (unsigned long)reader->number, line.cause);
	if (line.event)
		add_count(reader, &line);
	return CLI_OK;
}

int counts_read(struct counts *counts, FILE *in, const char *path)
{
	struct counts_reader reader = { .counts = counts, .in = in };
	unsigned int faults = 0;

	*counts = (struct counts){ .path = path };
	while (!reader.fatal && read_line(&reader))
		if (take_line(&reader) && ++faults == COUNTS_FAULTS_MAX)
			reader.fatal = "too many faults: the rest is not read";
	if (ferror(in))
		return cli_fail(PMUTAB_ESYSTEM, "cannot read %s", path);
	if (reader.fatal)
		return cli_error("%s:%lu: %s", path,
				 (unsigned long)reader.number, reader.fatal);
	if (faults)
		return CLI_FAILED;
	if (!counts->nr_samples)
		return cli_error(
			"%s holds no counts; perf stat writes them to standard error, or with -o to a file",
			path);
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
