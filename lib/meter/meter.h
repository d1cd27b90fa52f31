/* SPDX-License-Identifier: MIT */
/*
 * The private header of the meter: the plan, and what it asks of a back end.
 *
 * The plan knows which events the metrics need, which of them must count at the
 * same time, and how their counts become results. It needs the core and
 * lib/metric: no heap, no libc, no encoder and no message of the encoder's.
 *
 *   plan.c     memory, events, and the public calls but for the open
 *   scopes.c   from the request's names to compiled metrics
 *   groups.c   from metrics to groups of events
 *   results.c  from counts to the metrics' results
 *
 * A back end knows the counters: linux/ is one. It has its own public open:
 *
 *   1. Put a zeroed struct pmutab_plan where it will not move, and fill in its
 *      first members. pmutab__plan_start() ties it to the meter.
 *   2. Split the request's events, and pmutab__plan_event() each.
 *   3. pmutab__plan_metrics(), which calls @set_facts and @resolve.
 *   4. Give the events counters. Those of one struct plan_group should count
 *      together; with too few counters, pack whole groups into passes, and set
 *      the meter's @passes. Any event may be refused with result_fail().
 *   5. pmutab__plan_results(), so that the metrics tell what they will lack.
 */
#ifndef PMUTAB_METER_PRIVATE_H
#define PMUTAB_METER_PRIVATE_H

#include <pmutab_meter.h>

#include "../metric/metric.h"

/* A kind of core, with the table whose formulas are for it. */
struct plan_kind {
	struct pmutab_table table;
	const char *pmu; /* its name in results; only where there are several */
};

/*
 * The metrics that one name of the request selects in one kind's table. Each has
 * a set to itself, since facts differ by kind and modifiers by name.
 */
struct plan_scope {
	struct pmutab_metric_set set;
	const struct plan_kind *kind;
	const char *name; /* of a metric or a group; NULL for all */
	const char *modifiers; /* the "u" of "IPC:u", or "" */
};

/* An event that is counted. A back end's own struct starts with it. */
struct plan_event {
	struct pmutab_result result;
	struct plan_event *next; /* of all events, oldest first */
	/* The rest is for a metric's input, whose @result.name is a formula's. */
	struct plan_event *peer; /* the next of its group, or of @loose */
	const char *modifiers; /* to add to those in its name; or NULL */
	const char *pmu; /* as in struct pmutab_input_info */
	const struct plan_kind *kind; /* the only one to count it on, or NULL */
	/* Set by @resolve: it joins no group, and serves the metrics of all. */
	bool is_shared;
};

/*
 * The events of a metric, and of all others that need no more than those. An
 * event that two groups need is in each, as two struct plan_event.
 */
struct plan_group {
	struct plan_group *next; /* the largest come first */
	struct plan_event *events; /* by @peer; NULL if all were shared */
};

/* Where one input of a metric gets its count. */
struct plan_binding {
	int input;
	struct plan_event *event;
};

struct plan_metric {
	struct pmutab_result result;
	struct plan_metric *next;
	struct plan_scope *scope;
	const struct plan_kind *kind; /* or NULL when it is of all cores */
	struct pmutab_record record;
	struct pmutab_input_info lacks;
	struct plan_binding *bindings;
	unsigned int binding_count;
	int id; /* in @scope->set */
	bool is_placed; /* its bindings have their events */
};

/* Each call returns 0 or an enum pmutab_error, which ends the public call. */
struct plan_backend {
	size_t event_size; /* of its struct that starts with a plan_event */

	/*
	 * Optional: point @plan->free and @plan->room at @size new bytes, aligned
	 * as by malloc(). Without it, a plan that is full gives PMUTAB_EBUFFER.
	 */
	int (*grow)(struct pmutab_plan *plan, size_t size);
	/* Optional: add to @scope->set as pmutab_metric_add_system() does. */
	int (*add_system)(struct pmutab_plan *plan, struct plan_scope *scope);
	/* Optional: whether the PMU that a metric's record names is offline. */
	bool (*is_offline)(struct pmutab_plan *plan, const char *pmu);
	/* Give a value to each fact of @scope->set that has none and is known. */
	int (*set_facts)(struct pmutab_plan *plan, struct plan_scope *scope);
	/*
	 * Find out how to count a metric's new input. One that cannot be counted
	 * is no error: call result_fail(), and it joins no group.
	 */
	int (*resolve)(struct pmutab_plan *plan, struct plan_event *event);

	/* These two alternate, beginning with @start. */
	int (*start)(struct pmutab_plan *plan);
	int (*stop)(struct pmutab_plan *plan);
	/*
	 * Fill in the counts and times of each event that was not refused, and end
	 * each with result_counted() or result_fail(). With @restart, what comes
	 * later is counted from this reading on.
	 */
	int (*read)(struct pmutab_plan *plan, bool restart);
	int (*reset)(struct pmutab_plan *plan);
	/* Release everything, the plan too. It may be running, or half made. */
	void (*close)(struct pmutab_plan *plan);
};

struct pmutab_plan {
	/* The back end fills these in. */
	const struct plan_backend *backend;
	char *free; /* the memory not yet taken, aligned to PLAN_ALIGN */
	size_t room;
	const struct plan_kind *kinds; /* at least one, if there are metrics */
	unsigned int kind_count;
	bool has_watchdog; /* for MetricConstraint: an NMI watchdog is on */
	bool has_smt;

	/* The plan's own, for the back end to read. */
	bool is_running;
	uint32_t flags; /* of the request */
	struct plan_event *events; /* those of the request come first */
	struct plan_event *last_event;
	struct plan_group *groups;
	struct plan_event *loose; /* the inputs that are in no group */
	struct plan_metric *metrics;
	/* After pmutab__plan_metrics() has failed: the name that was at hand, */
	struct pmutab_span fault;
	/* and what is wrong with a formula, or NULL. */
	const char *fault_cause;
};

#define PLAN_ALIGN 8u

#define PLAN_NOT_COUNTED "it has had no time on a counter"

/* @why must last as long as the meter. */
static inline void result_fail(struct pmutab_result *result,
			       enum pmutab_status status, const char *why)
{
	result->status = status;
	result->why = why;
	result->value = real_nan();
}

static inline void result_counted(struct pmutab_result *result, double value)
{
	result->status = PMUTAB_STATUS_COUNTED;
	result->why = NULL;
	result->value = value;
}

/* Whether it will have no value, however long the meter runs. */
static inline bool result_is_refused(const struct pmutab_result *result)
{
	return result->status == PMUTAB_STATUS_NOT_SUPPORTED ||
	       result->status == PMUTAB_STATUS_REFUSED;
}

/* plan.c. Where these give NULL, the error is plan_full(). */

static inline int plan_full(const struct pmutab_plan *plan)
{
	return plan->backend->grow ? PMUTAB_ENOMEM : PMUTAB_EBUFFER;
}

/*
 * Clear @meter, and give it @plan: from here on, pmutab_meter_close() unwinds.
 * Returns 0, or PMUTAB_EINVAL for a request with no names or an unknown flag.
 */
int pmutab__plan_start(struct pmutab_meter *meter, struct pmutab_plan *plan,
		       const struct pmutab_request *request);
/* Zeroed memory, until the close. */
void *pmutab__plan_take(struct pmutab_plan *plan, size_t size);
/* A copy of @length bytes, with a NUL. */
char *pmutab__plan_text(struct pmutab_plan *plan, const char *text,
			size_t length);
/* A new event, not yet counted, at the end of the plan's. @name is not copied. */
struct plan_event *pmutab__plan_event(struct pmutab_plan *plan,
				      const char *name);

/*
 * scopes.c: plan the request's metrics, if it has any, and set the meter's three
 * lists. An event that is made later is in none of them.
 *
 * Returns 0; PMUTAB_ENOENT for a name that no table has; plan_full(); or an error
 * of pmutab_metric_add() or of the back end.
 */
int pmutab__plan_metrics(struct pmutab_meter *meter,
			 const struct pmutab_request *request);

/* groups.c, for scopes.c: bind the inputs of every metric to events. */
int pmutab__plan_groups(struct pmutab_plan *plan);

/* results.c: compute every metric from the results of its events. */
void pmutab__plan_results(struct pmutab_plan *plan);

#endif /* PMUTAB_METER_PRIVATE_H */
