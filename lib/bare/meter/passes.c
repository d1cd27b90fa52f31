// SPDX-License-Identifier: MIT
/*
 * With no timer to multiplex by, the caller runs the work once for each pass.
 * A group goes whole into the first pass that it fits, and events of one pass
 * that are alike share a counter. Whether they fit is for the driver to say.
 */
#include "meter.h"

/* Give the PMU the events of @pass. Returns whether each has a counter. */
static bool passes_program(struct bare_plan *plan, uint32_t pass)
{
	struct bare_event *event, *like;

	pmutab_bare_clear(&plan->pmu);
	for (event = bare_first(plan); event; event = bare_next(event)) {
		if (event->pass != pass)
			continue;
		for (like = bare_first(plan); like; like = bare_next(like))
			if (like->pass == pass &&
			    like->config == event->config &&
			    like->levels == event->levels)
				break;
		event->counter = &like->own;
		if (like == event &&
		    pmutab_bare_add(&plan->pmu, &event->own, event->config,
				    event->levels))
			return false;
	}
	return true;
}

static void passes_assign(struct plan_event *group, uint32_t pass)
{
	for (; group; group = group->peer)
		if (!result_is_refused(&group->result))
			bare_event_of(group)->pass = pass;
}

bool pmutab__bare_place(struct bare_plan *plan, struct plan_event *group)
{
	uint32_t pass;

	for (pass = 1; pass <= plan->passes + 1; pass++) {
		passes_assign(group, pass);
		if (!passes_program(plan, pass))
			continue;
		if (pass > plan->passes)
			plan->passes = pass;
		return true;
	}
	passes_assign(group, 0);
	return false;
}

void pmutab__bare_place_apart(struct bare_plan *plan, struct plan_event *list)
{
	struct plan_event *rest;

	for (; list; list = rest) {
		rest = list->peer;
		list->peer = NULL;
		pmutab__bare_place(plan, list);
		list->peer = rest;
	}
}

int pmutab__bare_start(struct pmutab_plan *base)
{
	struct bare_plan *plan = bare_plan_of(base);

	passes_program(plan, plan->pass);
	pmutab_bare_start(&plan->pmu);
	return 0;
}

/* Stop the counters, and add what they have to the totals. */
static void passes_collect(struct bare_plan *plan, uint32_t runs)
{
	struct bare_event *event;

	pmutab_bare_stop(&plan->pmu);
	plan->runs += runs;
	for (event = bare_first(plan); event; event = bare_next(event)) {
		if (event->pass != plan->pass)
			continue;
		event->total += event->counter->count;
		event->has_overflowed |= event->counter->overflow;
		event->runs += runs;
	}
}

int pmutab__bare_stop(struct pmutab_plan *base)
{
	struct bare_plan *plan = bare_plan_of(base);

	passes_collect(plan, 1);
	plan->pass = plan->pass < plan->passes ? plan->pass + 1 : 1;
	return 0;
}

static void passes_forget(struct bare_plan *plan)
{
	struct bare_event *event;

	plan->runs = 0;
	for (event = bare_first(plan); event; event = bare_next(event)) {
		event->total = 0;
		event->runs = 0;
		event->has_overflowed = false;
	}
}

/* A run that is under way counts as one. */
static void passes_report(const struct bare_plan *plan,
			  struct bare_event *event)
{
	struct pmutab_result *result = &event->base.result;
	bool is_running = plan->base.is_running;
	uint64_t all = (uint64_t)plan->runs + is_running;
	uint64_t own = (uint64_t)event->runs +
		       (is_running && event->pass == plan->pass);

	result->raw = event->total;
	result->enabled = all;
	result->running = own;
	result->counters = 1;
	result->count = 0;
	if (!own) {
		result_fail(result, PMUTAB_STATUS_NOT_COUNTED,
			    "its pass has not run yet");
	} else if (event->has_overflowed) {
		result_fail(result, PMUTAB_STATUS_OVERFLOWED,
			    "the run was too long for its counter");
	} else {
		result->count = event->total / own * all +
				event->total % own * all / own;
		result_counted(result, (double)result->count * event->scale);
	}
}

int pmutab__bare_read(struct pmutab_plan *base, bool restart)
{
	struct bare_plan *plan = bare_plan_of(base);
	struct bare_event *event;

	if (base->is_running)
		passes_collect(plan, 0);
	for (event = bare_first(plan); event; event = bare_next(event))
		if (event->pass)
			passes_report(plan, event);
	if (restart)
		passes_forget(plan);
	if (base->is_running)
		pmutab_bare_start(&plan->pmu);
	return 0;
}

int pmutab__bare_reset(struct pmutab_plan *base)
{
	struct bare_plan *plan = bare_plan_of(base);

	passes_forget(plan);
	if (base->is_running)
		pmutab_bare_start(&plan->pmu);
	else
		plan->pass = 1;
	return 0;
}

void pmutab__bare_close(struct pmutab_plan *base)
{
	struct bare_plan *plan = bare_plan_of(base);

	/* A PMU that did not open must not be touched. */
	if (plan->passes)
		pmutab_bare_clear(&plan->pmu);
}
