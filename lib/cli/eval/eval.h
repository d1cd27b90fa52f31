/* SPDX-License-Identifier: MIT */
/*
 * "pmutab eval": metrics from a file of counts, in three stages.
 *
 *   counts*.c  read the file into samples, one for each interval and place
 *   bind*.c    match its events to the inputs of the formulas, once, and then
 *              set the inputs from each sample
 *   eval.c     compute and print each sample, and say what was lacking
 */
#ifndef PMUTAB_CLI_EVAL_H
#define PMUTAB_CLI_EVAL_H

#include "../metrics/metrics.h"

#define COUNTS_EVENTS_MAX 16384 /* distinct spellings */
#define COUNTS_LINES_MAX 4000000

enum count_state {
	COUNT_OK,
	COUNT_NOT_COUNTED,
	COUNT_NOT_SUPPORTED,
};

/* One line of the file. @event and @unit are ids in the atoms of struct counts. */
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
	size_t length;
};

/* The whole file. A sample's index is the id of its key in @sample_keys. */
struct counts {
	const char *path;
	struct atoms events, units;
	struct atoms intervals; /* "1.001043521", "summary" or "" */
	struct atoms places; /* "CPU3", "S0-D0-C1" or "" */
	struct counts_sample *samples;
	size_t sample_count;
	/* private: */
	struct atoms sample_keys;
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
	port_printf(2, 3);
bool counts_set_value(struct counts_line *line, const char *text);
bool counts_set_counters(struct counts_line *line, const char *text);
bool counts_add_place(struct counts_line *line, const char *prefix,
		      const char *text);

/* How well an event of the file matches an input; see bind_match.c. */
enum bind_rank {
	BIND_EXACT = 0,
	BIND_PART = 1, /* one of the PMUs whose counts add up to it */
	BIND_PLAIN = 2, /* without the PMU that the input names */
	BIND_USER = 3, /* added to those for NAME:u in place of NAME */
	BIND_NONE = 6,
};

/* One spelling of an event in the file. */
struct bind_event {
	struct event_name name;
	struct event_name label; /* of its name=, taken as an event's name */
	double user_scale; /* or 0 */
	const struct count *count; /* in the sample at hand, or NULL */
	const struct count *duplicate; /* a later one there, of another value */
	bool is_refused;
};

struct bind_match {
	uint32_t event;
	enum bind_rank rank;
	const char *part; /* its PMU, if it is one of several; otherwise "" */
};

/* An input of the formulas that names an event, with its matches in the file. */
struct bind_input {
	int id;
	struct pmutab_input_info info;
	struct bind_match *matches; /* the best first */
	size_t match_count;
	double given; /* the user's source_count() or aggr_nr(), or 0 */

	const char *why_missing; /* why the sample at hand lacks it, or NULL */
};

/* What the user tells of events, where the file does not. */
struct bind_given {
	struct assignments scales;
	struct assignments sources;
	struct assignments counters;
};

/*
 * The binding of a report's inputs to a file's events. @events is indexed by
 * the ids of @counts->events. Their @count and @duplicate are NULL but within
 * bind_sample().
 */
struct binding {
	struct report *report;
	const struct counts *counts;
	struct bind_event *events;
	struct bind_input *inputs; /* those that name events, by id */
	size_t input_count;
	double *durations; /* of each interval in ns, or 0 */
	int status; /* CLI_FAILED once a count has been refused */
	bool has_absent; /* whether a has_event() is 0 in the sample at hand */
	bool is_one_cpu; /* whether that sample is a CPU's, of perf stat -A */
	/* A source_count() that is 1 only because the file does not tell. */
	const struct bind_input *guessed;
	bool told_of_user;
	bool warned_of_duplicate;
};

/* bind.c */
int bind_open(struct binding *binding, struct report *report,
	      const struct counts *counts, const struct bind_given *given);
void bind_close(struct binding *binding);
/* Set or clear every input that names an event. */
void bind_sample(struct binding *binding, const struct counts_sample *sample);

/* bind_match.c: fill in @input's matches. */
int bind_match(struct binding *binding, struct bind_input *input);
/* Whether @name, as the user wrote it in an option, means this event. */
bool bind_is_named(const struct binding *binding,
		   const struct event_name *event, const char *name);

enum eval_output {
	EVAL_TABLE,
	EVAL_TSV,
	EVAL_JSON,
};

struct eval_job {
	struct report_request request;
	const struct counts *counts;
	struct bind_given given;
	enum eval_output output;
};

/* Print the results of every sample, and then say what could not be computed. */
int eval_run(const struct eval_job *job);

#endif /* PMUTAB_CLI_EVAL_H */
