// SPDX-License-Identifier: MIT
/*
 * From metrics to groups of events.
 *
 * With fewer counters than events, a ratio is exact only if its events counted at
 * the same time. So each metric gets a group, or shares one that has all its
 * events already, and is computed from the counts of that group. The largest go
 * first, as smaller metrics can often share theirs. The events of a metric that
 * its table keeps from having a group are loose.
 */
#include "meter.h"

/* Make a binding for each count that the facts leave the metric in need of. */
static int group_list_needs(struct pmutab_plan *plan,
			    struct plan_metric *metric)
{
	struct pmutab_metric_set *set = &metric->scope->set;
	int most = pmutab_metric_needs(set, metric->id, PMUTAB_NEEDS_THRESHOLD);
	struct pmutab_input_info info;

	metric->bindings = pmutab__plan_take(
		plan, (size_t)most * sizeof(*metric->bindings));
	if (!metric->bindings)
		return plan_full(plan);
	pmutab_metric_for_each(id, set, PMUTAB_WALK_NEEDED) {
		pmutab_input_describe(set, id, &info);
		if (info.kind == PMUTAB_INPUT_COUNT)
			metric->bindings[metric->binding_count++].input = id;
	}
	return 0;
}

/* By MetricgroupNoGroup and MetricConstraint. */
static bool group_is_allowed(const struct pmutab_plan *plan,
			     const struct plan_metric *metric)
{
	const char *name = metric->scope->name, *list;

	if (name &&
	    !pmutab_field_borrow(&metric->record, PMUTAB_FIELD_NO_GROUP,
				 &list) &&
	    pmutab__metric_is_listed(list, name))
		return false;
	switch (pmutab_field_number(&metric->record, PMUTAB_FIELD_GROUPING)) {
	case PMUTAB_GROUPING_ALWAYS:
		return true;
	case PMUTAB_GROUPING_NOT_WITH_NMI:
	case PMUTAB_GROUPING_NO_THRESHOLD_WITH_NMI:
		return !plan->has_watchdog;
	case PMUTAB_GROUPING_NOT_WITH_SMT:
		return !plan->has_smt;
	default:
		return false;
	}
}

/* Case does not matter in a name, but the modifiers h and H differ. */
static bool group_is_event(const struct plan_event *event,
			   const struct plan_metric *metric,
			   const struct pmutab_input_info *info)
{
	const char *name = event->result.name;

	return !ascii_fold_compare(name, info->name) &&
	       ascii_equal(name_modifiers(name), name_modifiers(info->name)) &&
	       ascii_equal(event->modifiers, metric->scope->modifiers) &&
	       event->kind == metric->kind &&
	       (event->pmu && info->pmu ? ascii_equal(event->pmu, info->pmu)
					: event->pmu == info->pmu);
}

/* The event for @input in @group, or among the loose ones if that is NULL. */
static struct plan_event *group_find(const struct pmutab_plan *plan,
				     const struct plan_group *group,
				     const struct plan_metric *metric,
				     int input)
{
	struct pmutab_input_info info;
	struct plan_event *event;

	pmutab_input_describe(&metric->scope->set, input, &info);
	for (event = group ? group->events : NULL; event; event = event->peer)
		if (group_is_event(event, metric, &info))
			return event;
	for (event = plan->loose; event; event = event->peer)
		if ((!group || event->is_shared) &&
		    group_is_event(event, metric, &info))
			return event;
	return NULL;
}

static bool group_serves(const struct pmutab_plan *plan,
			 const struct plan_group *group,
			 const struct plan_metric *metric)
{
	for (unsigned int i = 0; i < metric->binding_count; i++)
		if (!group_find(plan, group, metric, metric->bindings[i].input))
			return false;
	return true;
}

static int group_add(struct pmutab_plan *plan, struct plan_group *group,
		     const struct plan_metric *metric,
		     struct plan_binding *binding)
{
	struct plan_event *event, **link;
	struct pmutab_input_info info;
	int err;

	pmutab_input_describe(&metric->scope->set, binding->input, &info);
	event = binding->event = pmutab__plan_event(plan, info.name);
	if (!event)
		return plan_full(plan);
	event->modifiers = metric->scope->modifiers;
	event->pmu = info.pmu;
	event->kind = metric->kind;
	err = plan->backend->resolve(plan, event);
	event->is_shared |= result_is_refused(&event->result);
	link = group && !event->is_shared ? &group->events : &plan->loose;
	while (*link)
		link = &(*link)->peer;
	*link = event;
	return err;
}

static int group_place(struct pmutab_plan *plan, struct plan_metric *metric)
{
	struct plan_group *group = NULL, **link = &plan->groups;
	int err = 0;

	if (group_is_allowed(plan, metric)) {
		while (*link && !group_serves(plan, *link, metric))
			link = &(*link)->next;
		if (!*link)
			*link = pmutab__plan_take(plan, sizeof(*group));
		group = *link;
		if (!group)
			return plan_full(plan);
	}
	for (unsigned int i = 0; !err && i < metric->binding_count; i++) {
		struct plan_binding *binding = &metric->bindings[i];

		binding->event =
			group_find(plan, group, metric, binding->input);
		if (!binding->event)
			err = group_add(plan, group, metric, binding);
	}
	metric->is_placed = true;
	return err;
}

int pmutab__plan_groups(struct pmutab_plan *plan)
{
	struct plan_metric *metric, *largest;
	int err = 0;

	for (metric = plan->metrics; metric && !err; metric = metric->next)
		err = group_list_needs(plan, metric);
	while (!err) {
		largest = NULL;
		for (metric = plan->metrics; metric; metric = metric->next)
			if (!metric->is_placed &&
			    (!largest ||
			     metric->binding_count > largest->binding_count))
				largest = metric;
		if (!largest)
			break;
		err = group_place(plan, largest);
	}
	return err;
}
