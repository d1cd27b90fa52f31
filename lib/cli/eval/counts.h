/* SPDX-License-Identifier: MIT */
/* A file of counts: the output of perf stat, or lines of names and values. */
#ifndef PMUTAB_CLI_COUNTS_H
#define PMUTAB_CLI_COUNTS_H

#include "../lines.h"

#define COUNTS_EVENTS_MAX 16384 /* distinct spellings */
#define COUNTS_LINES_MAX 4000000
/* The name of the metric by which "pmutab stat -x" tells a line's counters. */
#define COUNTS_AGGR_NR "aggr_nr"

enum count_state {
	COUNT_OK,
	COUNT_NOT_COUNTED,
	COUNT_NOT_SUPPORTED,
};

/* Strings, numbered in order of first sight. Zeroed is empty. */
struct counts_names {
	char **names;
	size_t count;
	/* private: */
	uint32_t *slots;
	size_t nr_slots;
};

struct count {
	double value; /* as it was written, in its unit */
	uint32_t event;
	uint32_t unit;
	uint32_t line;
	uint32_t counters; /* how many were summed into it, or 0 if not told */
	enum count_state state;
};

/* The counts of one interval on one CPU, which give one set of results. */
struct counts_sample {
	uint32_t interval;
	uint32_t place;
	struct count *counts;
	size_t nr_counts;
};

struct counts {
	const char *path;
	struct counts_names events, units;
	struct counts_names intervals; /* "1.001043521", "summary" or "" */
	struct counts_names places; /* "CPU3", "S0-D0-C1" or "" */
	struct counts_sample *samples;
	size_t nr_samples;
	/* private: */
	struct counts_names sample_keys;
};

/* counts.c. Free the counts also after a failure. */
int counts_read(struct counts *counts, struct cli_lines *lines);
void counts_free(struct counts *counts);

/* One line, taken apart. Its strings lie in the line, or in itself. */
struct counts_line {
	const char *interval;
	char place[128];
	const char *event; /* NULL for a line that holds no count */
	const char *unit;
	struct count count; /* the value, the counters and the state */
	char cause[160]; /* why the line cannot be read */
};

/* counts_text.c and counts_json.c: each cuts @text up in place. */
bool counts_parse_text(struct counts_line *line, char *text);
bool counts_parse_json(struct counts_line *line, char *text);

/* counts_cell.c: what both need. Each returns false with a cause in @line. */
bool counts_fault(struct counts_line *line, const char *fmt, ...)
	CLI_PRINTF(2, 3);
bool counts_set_value(struct counts_line *line, const char *text);
bool counts_set_counters(struct counts_line *line, const char *text);
bool counts_add_place(struct counts_line *line, const char *prefix,
		      const char *text);
/* All of @text is a number that is not negative: "12", "0xc", "1.5", "1,5". */
bool counts_number(const char *text, double *value);

#endif /* PMUTAB_CLI_COUNTS_H */
