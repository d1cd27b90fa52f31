/* SPDX-License-Identifier: MIT */
/* Supply the inputs of a report from a file of counts. */
#ifndef PMUTAB_CLI_SUPPLY_H
#define PMUTAB_CLI_SUPPLY_H

#include "counts.h"
#include "../metrics/event_name.h"

/* How well an event of the file answers to an input; the lower the better. */
enum supply_rank {
	SUPPLY_EXACT = 0,
	SUPPLY_PART = 1, /* one of the PMUs whose counts add up to it */
	SUPPLY_PLAIN = 2, /* without the PMU that the input names */
	SUPPLY_USER = 3, /* added to those for NAME:u in place of NAME */
	SUPPLY_NONE = 6,
};

/* One spelling of an event in the file. */
struct supply_event {
	struct spelling spelling;
	struct spelling label; /* of its name=, taken as an event's name */
	double user_scale; /* or 0 */
	const struct count *count; /* in the sample at hand, or NULL */
	const struct count *rival; /* a later one there, of another value */
	bool is_refused;
};

struct supply_match {
	uint32_t event;
	enum supply_rank rank;
	const char *part; /* its PMU, if it is one of several; otherwise "" */
};

struct supply_input {
	int id;
	struct pmutab_input_info info;
	struct supply_match *matches; /* the best first */
	size_t nr_matches;
	double given; /* the user's source_count() or aggr_nr(), or 0 */

	const char *excuse; /* why the sample at hand lacks it, or NULL */
};

/* What the user tells of events, where the file does not. */
struct supply_given {
	struct settings scales;
	struct settings sources;
	struct settings counters;
};

struct supply {
	struct report *report;
	const struct counts *counts;
	struct supply_event *events;
	struct supply_input *inputs; /* those that name events, by id */
	size_t nr_inputs;
	double *durations; /* of each interval in ns, or 0 */
	int status; /* CLI_FAILED once a count has been refused */
	bool has_absent; /* whether a has_event() is 0 in the sample at hand */
	bool is_one_cpu; /* whether that sample is a CPU's, of perf stat -A */
	/* A source_count() that is 1 only because the file does not tell. */
	const struct supply_input *guessed;
	bool told_of_user;
	bool told_of_rival;
};

/* supply.c */
int supply_open(struct supply *supply, struct report *report,
		const struct counts *counts, const struct supply_given *given);
void supply_close(struct supply *supply);
/* Set or clear every input that names an event. */
void supply_sample(struct supply *supply, const struct counts_sample *sample);

/* supply_match.c: fill in @input's matches. */
int supply_match(struct supply *supply, struct supply_input *input);
/* Whether @name, as the user wrote it in an option, means this event. */
bool supply_is_named(const struct spelling *event, const char *name);

#endif /* PMUTAB_CLI_SUPPLY_H */
