/* SPDX-License-Identifier: MIT */
/*
 * The private header of the meter's back end for Linux. It goes before any other.
 *
 * An event has a counter on each PMU that knows it, such as each box of an uncore
 * PMU or each kind of core. A counter is a struct pmutab_count, and so has a file
 * for each CPU or thread.
 *
 *   open.c      the steps of the open, memory, and the close
 *   cores.c     the kinds of core
 *   facts.c     what formulas ask of the machine
 *   events.c    from the text of events to counters
 *   leaders.c   which counters form a group in the kernel
 *   counters.c  open them, with perf's fallbacks
 *   read.c      start, stop, read, scale and sum
 *   tool.c      the tool events, which the kernel does not count
 *   unknown.c   the message for a metric that no table has
 */
#ifndef PMUTAB_METER_BACKEND_H
#define PMUTAB_METER_BACKEND_H

#include "../../linux/linux.h"

#include "../meter.h"

#define METER_LEVELS \
	(PMUTAB_MOD_USER | PMUTAB_MOD_KERNEL | PMUTAB_MOD_HYPERVISOR)

/* What one file has counted since it was opened. */
struct meter_sample {
	uint64_t raw;
	uint64_t enabled;
	uint64_t running;
};

/* One event on one PMU. */
struct meter_counter {
	struct pmutab_result part; /* its @next is the event's next counter */
	struct pmutab_encoding enc;
	struct meter_counter *next; /* of all counters */
	struct meter_counter *leader; /* itself, if it leads or stands alone */
	/* From a leader through its members, in the order that the kernel has. */
	struct meter_counter *sibling;
	struct pmutab_count count;
	struct meter_sample *base; /* of each file, at the last reset */
	double scale;
	uint32_t cursor; /* during a read: the next of its files */
	bool is_weak; /* its group may fall apart */
};

struct meter_event {
	struct plan_event base;
	struct meter_counter *first; /* the others follow it, by @next */
	uint32_t count;
};

struct meter_core {
	const struct pmutab_pmu *pmu;
	const struct plan_kind *kind; /* NULL when all its CPUs are offline */
	int cpu; /* the first that is online, or -1 for any */
};

/* An event that a formula has as the argument of a function. */
struct meter_argument {
	struct meter_argument *next;
	const char *name;
	uint32_t flag; /* an enum pmutab_result_flag */
};

#define METER_TIMES (PMUTAB_TOOL_SYSTEM_TIME + 1)

/* The times of the tool events, in nanoseconds and by enum pmutab_tool. */
struct meter_clock {
	uint64_t total[METER_TIMES]; /* up to the last stop */
	uint64_t began[METER_TIMES]; /* at the last start */
	uint64_t reaped[METER_TIMES]; /* of our children, at the open */
	bool is_used;
	bool has_cpu_times;
	bool lost_cpu_times; /* the process went before they were read */
};

struct linux_meter {
	struct pmutab_plan plan;
	struct meter_chunk *chunks; /* all memory of the plan */
	const struct pmutab_machine *machine;
	struct pmutab_machine own_machine; /* when the request has none */
	struct pmutab_target target;
	struct meter_core *cores;
	uint32_t core_count;
	struct meter_counter *counters;
	struct meter_counter *last_counter;
	/* The counters that are read with a system call, leaders among them. */
	struct meter_counter **readers;
	uint32_t reader_count;
	uint64_t *words; /* room for the longest read */
	size_t words_size;
	struct meter_clock clock;

	/* During the open: */
	const struct pmutab_request *request;
	struct pmutab_diag *diag;
	bool is_explained; /* @diag has been filled in */
	struct meter_argument *arguments;
	const char *last_why;
	double tsc_freq; /* once it has been measured */
};

static inline struct linux_meter *meter_of(struct pmutab_plan *plan)
{
	return container_of(plan, struct linux_meter, plan);
}

static inline struct meter_event *meter_event_of(struct plan_event *event)
{
	return container_of(event, struct meter_event, base);
}

static inline bool counter_is_tool(const struct meter_counter *counter)
{
	return counter->enc.pmu->flags & PMUTAB_PMU_TOOL;
}

/* Whether an error is the meter's, rather than a reason to refuse one event. */
static inline bool meter_is_fatal(int err)
{
	return err == PMUTAB_ENOMEM || err == PMUTAB_ECORRUPT;
}

/* A call that returns int gives 0 or an enum pmutab_error, unless it says more. */

/* open.c */

/* pmutab_meter_open(), with the image for a request that has no machine. */
int pmutab__meter_open_image(struct pmutab_meter *meter,
			     const struct pmutab_request *request,
			     const void *bytes, size_t size,
			     struct pmutab_diag *diag);

/* cores.c */

int pmutab__meter_find_cores(struct linux_meter *self);
/* Whether to count on @pmu, for a metric of @kind and @core; either may be NULL. */
bool pmutab__meter_takes(const struct linux_meter *self,
			 const struct pmutab_pmu *pmu,
			 const struct plan_kind *kind, const char *core);
/* What MetricConstraint asks of the machine. */
int pmutab__meter_find_constraints(struct linux_meter *self);
/* For struct plan_backend. */
int pmutab__meter_add_system(struct pmutab_plan *plan,
			     struct plan_scope *scope);
bool pmutab__meter_is_offline(struct pmutab_plan *plan, const char *pmu);

/* facts.c, for struct plan_backend. */
int pmutab__meter_set_facts(struct pmutab_plan *plan, struct plan_scope *scope);

/* events.c */

/* result_fail() with a copy of @why. */
int pmutab__meter_refuse(struct linux_meter *self, struct pmutab_result *result,
			 enum pmutab_status status, const char *why);
/* A new counter that stands alone, and is part of no event. NULL without memory. */
struct meter_counter *pmutab__meter_counter(struct linux_meter *self,
					    const struct pmutab_encoding *enc);
/* Make @member, with those behind it, the last of the group of @leader. */
void pmutab__meter_join(struct meter_counter *leader,
			struct meter_counter *member);
int pmutab__meter_add_events(struct linux_meter *self, const char *list);
/* For struct plan_backend. */
int pmutab__meter_resolve(struct pmutab_plan *plan, struct plan_event *base);

/* leaders.c */

/* Whether it must not join the group of a metric. */
bool pmutab__meter_stands_alone(const struct pmutab_machine *machine,
				const struct pmutab_encoding *enc);
int pmutab__meter_choose_leaders(struct linux_meter *self);

/* counters.c */

/* pmutab__count_open(), but it may settle for user space, and add :u to @enc. */
int pmutab__meter_open_count(const struct linux_meter *self,
			     struct pmutab_count *count,
			     struct pmutab_encoding *enc,
			     const struct pmutab_count *leader, uint32_t flags,
			     struct pmutab_diag *diag);
int pmutab__meter_open_counters(struct linux_meter *self);

/* read.c */

/* Give each event the sum of its counters, or the cause of one that has none. */
void pmutab__meter_sum(struct linux_meter *self);
/* For struct plan_backend. */
int pmutab__meter_start(struct pmutab_plan *plan);
int pmutab__meter_stop(struct pmutab_plan *plan);
int pmutab__meter_read(struct pmutab_plan *plan, bool restart);
int pmutab__meter_reset(struct pmutab_plan *plan);

/* tool.c */

/* @text is the event's, as it was typed. */
int pmutab__meter_open_tool(struct linux_meter *self,
			    struct meter_counter *counter, const char *text);
/* The other two are called only if the clock is used. */
void pmutab__meter_clock_switch(struct linux_meter *self, bool on);
void pmutab__meter_clock_read(struct linux_meter *self, bool publish,
			      bool restart);

/* unknown.c: fill in the message for the name at the plan's @fault. */
void pmutab__meter_unknown_metric(const struct linux_meter *self);

#endif /* PMUTAB_METER_BACKEND_H */
