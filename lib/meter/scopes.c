// SPDX-License-Identifier: MIT
/* From the names of a request to compiled metrics that know their facts. */
#include "meter.h"

/* The first workspace of a back end that can grow, and the largest. */
#define SCOPE_FIRST_WORK ((size_t)16 << 10)
#define SCOPE_MOST_WORK ((uint32_t)256 << 20)

/* Compile into all the free memory, and take none of it yet. */
static int scope_try(struct pmutab_plan *plan, struct plan_scope *scope,
		     size_t size, uint32_t parameter)
{
	int ret, more;

	pmutab_metric_init(&scope->set, plan->free, size, parameter);
	ret = pmutab_metric_add_named(&scope->set, &scope->kind->table, NULL,
				      scope->name);
	if (!plan->backend->add_system || (ret < 0 && ret != PMUTAB_ENOENT))
		return ret;
	more = plan->backend->add_system(plan, scope);
	return more == PMUTAB_ENOENT ? ret : more;
}

static int scope_compile(struct pmutab_plan *plan, struct plan_scope *scope,
			 uint32_t parameter)
{
	size_t size = plan->room;
	int ret = scope_try(plan, scope, size, parameter);

	while (ret == PMUTAB_EBUFFER && plan->backend->grow) {
		size = size < SCOPE_FIRST_WORK ? SCOPE_FIRST_WORK : size * 4;
		if (size > SCOPE_MOST_WORK)
			return PMUTAB_ELIMIT;
		ret = plan->backend->grow(plan, size);
		if (!ret)
			ret = scope_try(plan, scope, size, parameter);
	}
	/* A set lies at both ends of its workspace, so it cannot just shrink. */
	if (ret > 0 && !plan->backend->grow) {
		size = scope->set.least_size;
		ret = scope_try(plan, scope, size, parameter);
	}
	if (ret < 0) {
		plan->fault_cause = scope->set.fault_cause;
		return ret;
	}
	plan->free += size;
	plan->room -= size;
	return 0;
}

/* "NAME:MODIFIERS", or NULL. */
static const char *scope_label(struct pmutab_plan *plan, const char *name,
			       const char *modifiers)
{
	size_t length = ascii_length(name), more = ascii_length(modifiers);
	char *label;

	if (!more)
		return name;
	label = pmutab__plan_take(plan, length + more + 2);
	if (label) {
		memcpy(label, name, length);
		label[length] = ':';
		memcpy(label + length + 1, modifiers, more);
	}
	return label;
}

/* Two names may select one metric, and so may two kinds in the common table. */
static int scope_add_metric(struct pmutab_plan *plan, struct plan_scope *scope,
			    int id)
{
	struct plan_metric **link = &plan->metrics, *metric;
	struct pmutab_metric_info info;
	const char *label;
	bool has_pmu;

	pmutab_metric_describe(&scope->set, id, &info);
	has_pmu = !ascii_equal(info.record.pmu, PMUTAB_PMU_DEFAULT_CORE);
	if (has_pmu && plan->backend->is_offline &&
	    plan->backend->is_offline(plan, info.record.pmu))
		return 0;
	label = scope_label(plan, info.name, scope->modifiers);
	if (!label)
		return plan_full(plan);
	for (; (metric = *link) != NULL; link = &metric->next)
		if (metric->record.table == info.record.table &&
		    ascii_equal(metric->result.name, label) &&
		    ascii_equal(metric->record.pmu, info.record.pmu))
			return 0;

	metric = *link = pmutab__plan_take(plan, sizeof(*metric));
	if (!metric)
		return plan_full(plan);
	metric->scope = scope;
	metric->id = id;
	metric->record = info.record;
	metric->result.name = label;
	metric->result.unit = info.unit;
	metric->result.record = &metric->record;
	if (has_pmu) {
		metric->result.pmu = info.record.pmu;
	} else if (plan->kind_count > 1 &&
		   info.record.table == scope->kind->table.index &&
		   !(scope->kind->table.flags & PMUTAB_TABLE_COMMON)) {
		metric->kind = scope->kind;
		metric->result.pmu = scope->kind->pmu;
	}
	return 0;
}

static int scope_open(struct pmutab_plan *plan, const struct plan_scope *like,
		      const struct pmutab_request *request)
{
	struct plan_scope *scope = pmutab__plan_take(plan, sizeof(*scope));
	const struct pmutab_literal *literal = request->literals;
	int err;

	if (!scope)
		return plan_full(plan);
	*scope = *like;
	err = scope_compile(plan, scope, request->parameter);
	if (err)
		return err;
	for (; literal && literal->name; literal++)
		pmutab_metric_literal(&scope->set, literal->name,
				      literal->value);
	err = plan->backend->set_facts(plan, scope);
	pmutab_metric_for_each(id, &scope->set, PMUTAB_WALK_METRICS)
		if (!err)
			err = scope_add_metric(plan, scope, id);
	return err;
}

/* Open the name at @plan->fault on each kind of core. Any one may have it. */
static int scope_open_name(struct pmutab_plan *plan,
			   const struct pmutab_request *request)
{
	char *name = pmutab__plan_text(plan, request->metrics + plan->fault.at,
				       (size_t)plan->fault.length);
	struct plan_scope like = { .name = name };
	int ret = PMUTAB_ENOENT;

	if (!name)
		return plan_full(plan);
	while (*name && *name != ':')
		name++;
	like.modifiers = name + (*name == ':');
	*name = '\0';
	if (!ascii_fold_compare(like.name, "all"))
		like.name = NULL;
	for (unsigned int i = 0; i < plan->kind_count; i++) {
		int err;

		like.kind = &plan->kinds[i];
		err = scope_open(plan, &like, request);
		if (!err)
			ret = 0;
		else if (err != PMUTAB_ENOENT)
			return err;
	}
	return ret;
}

static int scope_open_list(struct pmutab_plan *plan,
			   const struct pmutab_request *request)
{
	const char *at = request->metrics, *start, *end;
	int err;

	do {
		while (ascii_is_space(*at))
			at++;
		for (start = end = at; *at && *at != ','; at++)
			if (!ascii_is_space(*at))
				end = at + 1;
		plan->fault.at = (uint32_t)(start - request->metrics);
		plan->fault.length = (uint32_t)(end - start);
		err = scope_open_name(plan, request);
	} while (!err && *at++);
	return err;
}

int pmutab__plan_metrics(struct pmutab_meter *meter,
			 const struct pmutab_request *request)
{
	const struct pmutab_result **asked = &meter->events;
	const struct pmutab_result **inputs = &meter->inputs;
	const struct pmutab_result **metrics = &meter->metrics;
	struct pmutab_plan *plan = meter->plan;
	int err = request->metrics ? scope_open_list(plan, request) : 0;

	if (!err)
		err = pmutab__plan_groups(plan);
	if (err)
		return err;
	for (struct plan_event *e = plan->events; e; e = e->next) {
		const struct pmutab_result ***end = e->modifiers ? &inputs
								 : &asked;

		**end = &e->result;
		*end = &e->result.next;
	}
	for (struct plan_metric *m = plan->metrics; m; m = m->next) {
		*metrics = &m->result;
		metrics = &m->result.next;
	}
	return 0;
}
