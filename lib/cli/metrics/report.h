/* SPDX-License-Identifier: MIT */
/*
 * The metrics that a user asked for, and how their results are shown. A command
 * opens a report, gives the inputs of its set their values, and prints it.
 */
#ifndef PMUTAB_CLI_REPORT_H
#define PMUTAB_CLI_REPORT_H

#include <pmutab_metric.h>

#include "settings.h"

struct report_request {
	const struct pmutab_table *table;
	/* Metrics and groups, each perhaps a list with commas; none for all. */
	const char *const *names;
	size_t nr_names;
	const struct pmutab_record *metric; /* in place of names, or NULL */
	/* Of the machine's PMUs: they bring the system tables' metrics in. */
	const char *const *identifiers;
	size_t nr_identifiers;
	/* Whether a name that is nowhere else may be in any system table. */
	bool any_system;
	uint32_t parameter; /* what '?' stands for */
	struct settings literals;
	const char *cpuid; /* or NULL */
};

struct report_row {
	int id;
	struct pmutab_metric_info info;
	/* Its place in a tree of nested groups, such as the top-down levels. */
	bool in_tree;
	struct report_row *parent;
	unsigned int depth;
	/* As of the last report_compute(). */
	int error;
	struct pmutab_metric_result result;
};

struct report {
	struct pmutab_table table;
	struct pmutab_metric_set set;
	struct report_row *rows; /* by PMU, and then bytewise by name */
	size_t nr_rows;
	/* If set, may tell report_explain() why an input has no value. */
	const char *(*excuse)(void *ctx, int input);
	void *excuse_ctx;
	bool is_from_file; /* whether the counts are a file's, and not live */
	/* private: */
	void *work;
	size_t work_size;
	struct report_row **order; /* trees first, each parent before its own */
	int *asked; /* the facts that have been asked for */
	size_t nr_asked;
};

/* report.c. Close a report also when it failed to open. */
int report_open(struct report *report, const struct report_request *request);
void report_close(struct report *report);
/* Read every row's result, and tell how many have one. */
size_t report_compute(struct report *report);

/* report_explain.c: say which inputs a row lacks, or name its circle. */
void report_explain(struct report *report, const struct report_row *row);
/* The circle that a row runs into, "a -> b -> a" or "", to free(). */
char *report_circle(const struct report *report, const struct report_row *row);
/* An input as a user would write it, "cpu_atom/cycles/" or "#slots", to free(). */
char *report_input_name(const struct pmutab_input_info *input);

/* report_facts.c: --literal, whose settings the caller frees, and --parameter. */
int report_read_options(const struct cli *cli, struct report_request *request);
/* For report_open(). */
int report_set_facts(struct report *report,
		     const struct report_request *request);
/* Name the option for each fact that a row lacks, once for the report. */
void report_ask_for_facts(struct report *report, const struct report_row *row);

/* report_tree.c: for report.c. Set each row's place, and the order. */
int report_arrange(struct report *report);

/* report_print.c: the rows that have a result, aligned, and trees with bars. */
void report_print(const struct report *report, FILE *out);

/*
 * report_data.c: the same rows for programs. @interval and @place say which
 * counts they come from; each is NULL to leave it out.
 */
void report_print_tsv(const struct report *report, const char *interval,
		      const char *place);
/* Add an object for each row to an array that is open. */
void report_print_json(const struct report *report, const char *interval,
		       const char *place, struct cli_json *json);

#endif /* PMUTAB_CLI_REPORT_H */
