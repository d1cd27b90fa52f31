/* SPDX-License-Identifier: MIT */
/*
 * "pmutab stat": count events while a program runs.
 *
 *   cmd_stat.c  the order of the steps: plan, fork, open, run, read, print
 *   metrics.c   from metrics to groups of events, and from counts back
 *   counters.c  open, read and sum the counters
 *   pmu.c       which events the kernel will not take into any group
 *   child.c     the measured process, and signals
 *   smi.c       --smi-cost
 *   print.c     the results
 *
 * An event is what the user or a formula named. It has a counter on each PMU that
 * knows it, such as each box of an uncore PMU or each kind of core.
 */
#ifndef PMUTAB_CLI_STAT_H
#define PMUTAB_CLI_STAT_H

#include <sys/types.h>

#include <pmutab_count.h>

#include "../metrics/metrics.h"

/* One event on one PMU. */
struct stat_counter {
	struct pmutab_encoding enc;
	size_t event;
	size_t leader; /* its own index when it leads, or stands alone */
	enum {
		STAT_UNTRIED,
		STAT_OPEN,
		STAT_REFUSED
	} state;
	struct pmutab_count count;
	struct pmutab_reading reading;
};

enum stat_role {
	STAT_ASKED, /* by -e, or by default */
	STAT_INPUT, /* of a metric, or of --smi-cost */
	STAT_HELPER, /* only leads a group */
};

struct stat_event {
	char *text; /* as it was typed */
	char *name; /* from the term "name", or NULL */
	char *refusal; /* why it is not counted everywhere, or NULL */
	enum stat_role role;
	size_t first, count; /* its counters */
	int input; /* its id in the report's set, or 0 */
	size_t group; /* which metrics' group it is counted in, or 0 */
	bool on_one_core; /* a hybrid CPU's metric chose its PMU */
	bool by_box; /* a formula wants to know how many boxes it has */
	bool tells_counters; /* a formula wants its aggr_nr() */
};

/* The sum of some counters of an event. */
struct stat_total {
	bool supported;
	bool counted;
	uint64_t value;
	uint64_t enabled;
	uint64_t running;
	uint32_t counters; /* one for each PMU and CPU that it is open on */
};

/* The program that is measured. */
struct stat_child {
	pid_t pid;
	int socket;
	int status; /* for exit() */
	uint64_t elapsed, user, system; /* in ns */
};

/* freeze_on_smi of each core PMU, as it was found. */
struct stat_smi {
	struct stat_smi_file *files;
	size_t file_count;
	size_t set_count;
	size_t first; /* counter: each core's cycles, then aperf, then smi */
	pid_t guard;
	int guard_pipe;
};

/*
 * An event's counters are adjacent in @counters. Both arrays move as they grow,
 * so they refer to each other by index.
 */
struct stat_run {
	struct cli *cli;
	const struct pmutab_machine *machine;
	struct pmutab_target target;
	struct stat_event *events;
	size_t event_count;
	struct stat_counter *counters;
	size_t counter_count;
	bool user_only; /* the kernel allowed no more */
	struct report report;
	size_t *row_groups; /* the group of each row of the report */
	struct stat_smi smi;
	struct stat_child child;
	FILE *out;
	const char *separator; /* of -x, or NULL */
	bool shows_inputs; /* the counts behind metrics */
};

/* pmu.c */

/* Whether the kernel names this event in the sysfs folder of @pmu. */
bool stat_pmu_has_event(const struct pmutab_machine *machine,
			const struct pmutab_pmu *pmu, const char *name);
bool stat_is_slots(const struct pmutab_machine *machine,
		   const struct pmutab_encoding *enc);
/* Whether it can be read only in a group that slots leads. */
bool stat_is_topdown(const struct pmutab_machine *machine,
		     const struct pmutab_encoding *enc);
/* Whether it must not join the group of a metric. */
bool stat_stands_alone(const struct pmutab_machine *machine,
		       const struct pmutab_encoding *enc);

/* counters.c */

void stat_add_encoded(struct stat_run *run, const char *list,
		      const struct pmutab_encoding *encs, size_t count,
		      enum stat_role role);
/* Add one event, on @core alone of the core PMUs. Gives a pmutab_error. */
int stat_add(struct stat_run *run, const char *text, const char *core,
	     enum stat_role role, struct pmutab_diag *diag);
/* Add an event that has no counters, because of @refusal. */
void stat_add_refused(struct stat_run *run, const char *text,
		      const char *refusal);
void stat_open(struct stat_run *run);
int stat_start(struct stat_run *run);
int stat_stop(struct stat_run *run);
struct stat_total stat_sum(const struct stat_run *run, size_t first,
			   size_t count);
void stat_free_events(struct stat_run *run);

/* metrics.c */
int stat_plan_metrics(struct stat_run *run);
/*
 * Returns how many metrics have a value. A @trial, before the run, takes 1 for
 * each event that is open.
 */
size_t stat_compute_metrics(struct stat_run *run, bool trial);
void stat_explain_metrics(struct stat_run *run, bool trial);

/* smi.c */
int stat_plan_smi(struct stat_run *run);
int stat_freeze(struct stat_smi *smi);
/* Put back the settings that have been changed, if any. */
int stat_thaw(struct stat_smi *smi);
bool stat_smi_is_open(const struct stat_run *run);

/* child.c */

/* Fork a process that waits. Signals that would end us are held from here. */
int stat_child_fork(struct stat_child *child, char **argv);
/* Let it run @program, and wait. Fails, with a status, when exec does. */
int stat_child_run(struct stat_child *child, const char *program);
/* End the process if it never ran, and hold signals no longer. */
void stat_child_finish(struct stat_child *child);

/* print.c */
int stat_print(struct stat_run *run);

#endif /* PMUTAB_CLI_STAT_H */
