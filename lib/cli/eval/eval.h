/* SPDX-License-Identifier: MIT */
/*
 * "pmutab eval": metrics from the samples of a file of counts.
 *
 *   spelling.c  the names and codes that an event goes by
 *   match.c     which events of the file match an input of the formulas
 *   binding.c   all inputs and events, with their matches
 *   bind.c      set the inputs from a sample
 *   hybrid.c    add up the counts of several kinds of core
 *   eval.c      compute and print each sample
 *   explain.c   say what was lacking
 */
#ifndef PMUTAB_CLI_EVAL_H
#define PMUTAB_CLI_EVAL_H

#include "../counts/counts.h"

#define HYBRID_MAX 8 /* kinds of core */

/* How two spellings come to mean one event; the surer comes first. */
enum bind_way {
	BIND_BY_NAME,
	BIND_BY_LIKENESS, /* '_' for '.' */
	BIND_BY_CODE,
	BIND_WAYS
};

/* How their PMUs fit. */
enum bind_pmu {
	BIND_EXACT, /* the same, or neither names one */
	BIND_PART, /* one of the PMUs whose counts add up to the input */
	BIND_PLAIN, /* the input names a PMU, and the file does not */
	BIND_PMU_NONE
};

/* What perf has added to the modifiers by itself, to open the event at all. */
enum bind_mode {
	BIND_AS_ASKED,
	BIND_HOST, /* H */
	BIND_USER, /* u */
	BIND_MODE_NONE
};

/* One name of an event, with a key for each way: equal keys are one event. */
struct spelling {
	struct event_name name;
	uint32_t keys[BIND_WAYS]; /* ids in the binding's keys, or ATOM_NONE */
	const char *home; /* the PMU that has its code, or NULL */
	bool is_in_table;
};

/* Its own, that of its name=, and one from "pmutab show" or from a perf.data. */
#define SPELLINGS 3

/* One event as the file writes it. */
struct bind_event {
	struct spelling names[SPELLINGS];
	uint32_t pmu; /* an id in the binding's PMUs */
	bool is_core; /* it names a core PMU */
	double user_scale; /* or 0 */
	double factor; /* the raw count of the unit that it last had, or 0 */
	uint32_t unit; /* that one, or ATOM_NONE */
	enum pmutab_tool tool; /* or 0 */
	bool is_vendors; /* it has a name of the table, and no generic one */
	bool is_clock; /* cpu-clock or task-clock */
	const struct count *count; /* in the sample at hand, or NULL */
	const struct count *duplicate; /* a later one there, of another value */
	bool is_refused;
};

struct bind_match {
	uint32_t event;
	enum bind_mode mode;
	enum bind_way way;
	enum bind_pmu pmu;
};

/* An input of the formulas that names an event, with its matches in the file. */
struct bind_input {
	int id;
	struct pmutab_input_info info;
	struct spelling names[SPELLINGS];
	bool takes_plain; /* NAME may stand for the PMU/NAME/ that is wanted */
	bool is_core; /* it must not match the "cycles" of an interconnect */
	bool is_coreless; /* it is bound to a kind of core, but no core has it */
	enum pmutab_tool tool; /* or 0 */
	struct bind_match *matches; /* the best first, while @is_sorted */
	size_t match_count;
	bool is_sorted;
	double given; /* the user's source_count() or aggr_nr(), or 0 */

	const char *why_missing; /* why the sample at hand lacks it, or NULL */
	bool is_absent; /* it is a has_event() that was last set to 0 */
};

/* The inputs that have one key. */
struct bind_list {
	uint32_t *inputs;
	size_t count;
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
	struct counts *counts;
	const struct bind_given *given;
	struct bind_event *events;
	size_t event_count;
	struct bind_input *inputs; /* those that name events, by id */
	size_t input_count;
	struct atoms keys;
	struct bind_list *lists; /* by key, for the keys of inputs */
	size_t list_count;
	struct pmutab_machine machine; /* the table's, for codes */
	void *machine_buffer; /* NULL if it has none */
	struct atoms pmus;
	size_t *pmu_marks; /* by PMU: the last sum that it went into */
	size_t mark;
	bool is_survey; /* no metric was named */
	int status; /* CLI_FAILED once a count has been refused */
	enum counts_target target; /* by #target_cpu */

	/* Of the sample at hand. */
	const struct counts_sample *sample;
	double clock_enabled; /* the ns for which a clock was enabled, or 0 */
	bool has_absent; /* whether a has_event() is 0 */
	bool has_new_absent; /* whether any has changed since this was last cleared */
	/* The core PMUs whose counts could not be added up, as ids. */
	uint32_t apart[HYBRID_MAX];
	size_t apart_count;
	uint32_t only_pmu; /* the one of them to bind, or ATOM_NONE */

	/* A source_count() that is 1 only because the file does not tell. */
	const struct bind_input *guessed;
	bool told_of_mode[BIND_MODE_NONE], told_of_way[BIND_WAYS];
	bool warned_of_duplicate;
};

/* spelling.c: fill in the keys and the home of @spelling, from its name. */
void spelling_find_keys(struct binding *binding, struct spelling *spelling);

/* match.c: add the event @id to the matches of @input, if it is one. */
void match_input(struct binding *binding, struct bind_input *input,
		 uint32_t id);
void match_sort(struct bind_input *input);
/* Whether @text, as the user wrote it in an option, means this event. */
bool match_is_named(const struct binding *binding,
		    const struct event_name *event, const char *text);

/* binding.c. Close a binding also when it failed to open. */
int bind_open(struct binding *binding, struct report *report,
	      struct counts *counts, const struct bind_given *given);
void bind_close(struct binding *binding);
/* After each batch: match its new events, and take in its times. */
void bind_batch(struct binding *binding);

/* bind.c: set or clear every input that names an event. */
void bind_sample(struct binding *binding, const struct counts_sample *sample);
/* The raw count, or false when it has a unit whose scale is not known. */
bool bind_unscale(struct binding *binding, const struct count *count,
		  double *value);

/* hybrid.c: the counts of one event on several kinds of core. */
struct hybrid {
	const struct count *counts[HYBRID_MAX];
	double values[HYBRID_MAX]; /* raw */
	size_t count;
};

/* Their count on all cores together. False if the file does not tell it. */
bool hybrid_add_up(const struct binding *binding, const struct hybrid *parts,
		   double *value);
/* What the sample at hand is known to be of, apart from its times. */
enum counts_target hybrid_target(const struct binding *binding);

enum eval_output {
	EVAL_TABLE,
	EVAL_TSV,
	EVAL_JSON,
};

struct eval_job {
	struct report_request request;
	struct counts *counts;
	struct bind_given given;
	enum eval_output output;
};

/* How one row has fared over the samples. */
struct eval_tally {
	size_t failures;
	size_t sample; /* of this batch, which shows what it lacks */
	char *title; /* of that sample, once it has been explained */
	bool is_due; /* to be explained after this batch */
	bool lacks_only_facts;
	bool is_placeholder; /* it needs no count, and an event that is absent */
	bool has_value; /* in the sample at hand, for any PMU */
	bool is_whole; /* it has one for all kinds of core together */
};

struct eval {
	const struct eval_job *job;
	struct counts *counts;
	struct report report;
	struct binding binding;
	struct eval_tally *tallies; /* by row */
	struct cli_json json;
	size_t sample_count; /* so far */
	size_t printed; /* samples */
	size_t explained; /* rows */
	bool is_waiting; /* some row lacks only facts */
	bool told_of_apart, told_of_guess, told_of_time, told_of_cycles;
};

/* eval.c: print the results of every sample, and say what was lacking. */
int eval_run(const struct eval_job *job);

/* explain.c */

/* "1.5 s, CPU3" or "", for free(). */
char *eval_title(const struct counts *counts, size_t index);
/* Count the rows that have no value in the sample that was just computed. */
void eval_tally(struct eval *eval, size_t sample);
/* Explain those that first failed in this batch. */
void eval_explain_batch(struct eval *eval);
/* After the last batch. Gives the exit status. */
int eval_conclude(struct eval *eval);

#endif /* PMUTAB_CLI_EVAL_H */
