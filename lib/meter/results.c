// SPDX-License-Identifier: MIT
/* From the counts of events to the results of metrics, or to why there is none. */
#include "meter.h"

/*
 * Give the set the counts of this metric's own events. In a @trial, an event that
 * may yet be counted stands at 1, so that what is still missing always will be.
 */
static int results_compute(const struct plan_metric *metric, bool trial,
			   struct pmutab_metric_result *computed)
{
	struct pmutab_metric_set *set = &metric->scope->set;

	for (unsigned int i = 0; i < metric->binding_count; i++) {
		const struct plan_binding *binding = &metric->bindings[i];
		const struct pmutab_result *event = &binding->event->result;

		if (!event->status)
			pmutab_input_set(set, binding->input,
					 (double)event->count);
		else if (trial && !result_is_refused(event))
			pmutab_input_set(set, binding->input, 1);
		else
			pmutab_input_clear(set, binding->input);
	}
	return pmutab_metric_read(set, metric->id, computed);
}

/* Blame the first missing fact, which may make counts moot; or else a count. */
static void results_blame(struct plan_metric *metric)
{
	struct pmutab_metric_set *set = &metric->scope->set;
	const struct pmutab_result *event = NULL;
	int blamed = 0;

	pmutab_metric_needs(set, metric->id, 0);
	pmutab_metric_for_each(id, set, PMUTAB_WALK_MISSING) {
		unsigned int i = 0;

		while (i < metric->binding_count &&
		       metric->bindings[i].input != id)
			i++;
		if (i == metric->binding_count) {
			event = NULL;
			blamed = id;
			break;
		}
		if (!event) {
			event = &metric->bindings[i].event->result;
			blamed = id;
		}
	}
	pmutab_input_describe(set, blamed, &metric->lacks);
	metric->result.lacks = &metric->lacks;
	if (event)
		result_fail(&metric->result, (enum pmutab_status)event->status,
			    event->why);
	else
		result_fail(&metric->result, PMUTAB_STATUS_NO_FACT,
			    "its formula needs a fact that is not known");
}

static void results_of_metric(struct plan_metric *metric)
{
	struct pmutab_result *result = &metric->result;
	struct pmutab_metric_result computed;
	int err = results_compute(metric, false, &computed);

	result->threshold = computed.threshold;
	result->lacks = NULL;
	for (unsigned int i = 0; i < metric->binding_count; i++)
		result->flags |= metric->bindings[i].event->result.flags &
				 PMUTAB_RESULT_USER_ONLY;
	if (!err) {
		result_counted(result, computed.scaled);
	} else if (err == PMUTAB_ECYCLE) {
		result_fail(result, PMUTAB_STATUS_CYCLE,
			    "its formula runs into a cycle of metrics");
	} else {
		if (!results_compute(metric, true, &computed))
			results_compute(metric, false, &computed);
		results_blame(metric);
	}
}

void pmutab__plan_results(struct pmutab_plan *plan)
{
	for (struct plan_metric *m = plan->metrics; m; m = m->next)
		results_of_metric(m);
}
