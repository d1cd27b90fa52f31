// SPDX-License-Identifier: MIT
/* Open a meter on bare metal: the core, its table, its events and its facts. */
#include "meter.h"

#if defined(BARE_ARM) || defined(BARE_RISCV)

/* Room for "m:" and each modifier there is. */
#define OPEN_MODIFIERS_SIZE 24

/* The bits of the modifiers that follow a metric's name, or PMUTAB_ESYNTAX. */
static int open_modifiers(const char *letters)
{
	char text[OPEN_MODIFIERS_SIZE] = "m:";
	struct sink sink = { text, sizeof(text) - 1, 2 };
	struct grammar g = { text, text, NULL };
	struct grammar_event parsed;

	pmutab__put_text(&sink, letters);
	if (pmutab__grammar_event(&g, &parsed) || *g.at)
		return PMUTAB_ESYNTAX;
	return (int)parsed.modifiers.bits;
}

/* An event of a formula, whose name the table need not know. */
static int open_input(struct pmutab_plan *plan, struct plan_event *base)
{
	struct grammar g = { base->result.name, base->result.name, NULL };
	struct bare_event *event = bare_event_of(base);
	struct grammar_event parsed;
	int err;

	if (base->pmu || pmutab__grammar_event(&g, &parsed) || *g.at) {
		bare_refuse(event, "it is no event of this core");
		return 0;
	}
	err = pmutab__bare_resolve(bare_plan_of(plan), event, &parsed,
				   (uint32_t)open_modifiers(base->modifiers));
	return err == PMUTAB_ENOENT ? 0 : err;
}

static int open_facts(struct pmutab_plan *plan, struct plan_scope *scope)
{
	struct pmutab_input_info info;
	struct bare_event trial;
	int err = open_modifiers(scope->modifiers);

	if (err < 0) {
		plan->fault_cause =
			"modifiers such as u or k must follow the ':'";
		return err;
	}
	pmutab_metric_for_each(id, &scope->set, PMUTAB_WALK_INPUTS) {
		pmutab_input_describe(&scope->set, id, &info);
		if (info.kind == PMUTAB_INPUT_SOURCE_COUNT ||
		    info.kind == PMUTAB_INPUT_AGGR_NR)
			pmutab_input_set(&scope->set, id, 1);
		if (info.kind != PMUTAB_INPUT_HAS_EVENT)
			continue;
		memset(&trial, 0, sizeof(trial));
		trial.base.result.name = info.name;
		trial.base.modifiers = "";
		err = open_input(plan, &trial.base);
		if (err)
			return err;
		pmutab_input_set(&scope->set, id, !trial.base.result.status);
	}
	return pmutab_metric_cpuid(&scope->set, &scope->kind->table,
				   bare_plan_of(plan)->cpuid);
}

static const struct plan_backend open_backend = {
	.event_size = sizeof(struct bare_event),
	.set_facts = open_facts,
	.resolve = open_input,
	.start = pmutab__bare_start,
	.stop = pmutab__bare_stop,
	.read = pmutab__bare_read,
	.reset = pmutab__bare_reset,
	.close = pmutab__bare_close,
};

/* Read one event of the request, and put it at *@link. */
static int open_event(struct bare_plan *plan, struct grammar *g, uint32_t more,
		      struct plan_event **link)
{
	struct grammar_event parsed;
	const char *name;
	int err = pmutab__grammar_event(g, &parsed);

	if (err)
		return err;
	name = pmutab__plan_text(&plan->base, parsed.head.at,
				 (size_t)(parsed.end - parsed.head.at));
	*link = name ? pmutab__plan_event(&plan->base, name) : NULL;
	if (!*link)
		return PMUTAB_EBUFFER;
	err = pmutab__bare_resolve(plan, bare_event_of(*link), &parsed, more);
	if (err != PMUTAB_ENOENT)
		return err;
	DIAG_FAIL(g->diag, err, "%s has no event '%w'", plan->kind.table.name,
		  parsed.head.at);
	return pmutab__diag_blame(g->diag, err, g->text, parsed.head.at);
}

/* From a group's brace on. Its modifiers come last, so it is read twice. */
static int open_group(struct bare_plan *plan, struct grammar *g)
{
	struct plan_event *group = NULL, **link = &group;
	struct grammar_modifiers modifiers;
	struct grammar members = *g;
	int err = pmutab__grammar_group(g, &modifiers);

	while (!err && *members.at != '}') {
		members.at = text_skip_space(members.at + 1);
		err = open_event(plan, &members, modifiers.bits, link);
		if (!err)
			link = &(*link)->peer;
	}
	if (err || pmutab__bare_place(plan, group))
		return err;
	if (modifiers.bits & PMUTAB_MOD_WEAK)
		pmutab__bare_place_apart(plan, group);
	else
		for (; group; group = group->peer)
			bare_refuse(
				bare_event_of(group),
				"its group has more events than there are counters");
	return 0;
}

static int open_events(struct bare_plan *plan, const char *events,
		       struct pmutab_diag *diag)
{
	struct grammar g = { events, text_skip_space(events), diag };
	struct plan_event *event;
	const char *brace;
	int ret;

	do {
		brace = text_skip_space(text_word_end(g.at));
		if (*brace == '{') {
			g.at = brace;
			ret = open_group(plan, &g);
		} else {
			ret = open_event(plan, &g, 0, &event);
			if (!ret)
				pmutab__bare_place(plan, event);
		}
		if (!ret)
			ret = pmutab__grammar_comma(&g);
	} while (ret > 0);
	return ret;
}

static int open_metrics(struct pmutab_meter *meter,
			const struct pmutab_request *request,
			struct pmutab_diag *diag)
{
	struct bare_plan *plan = bare_plan_of(meter->plan);
	int err = pmutab__plan_metrics(meter, request);
	const char *name;
	struct plan_group *group;

	if (err == PMUTAB_ENOENT || (err && plan->base.fault_cause)) {
		name = request->metrics + plan->base.fault.at;
		if (err == PMUTAB_ENOENT)
			DIAG_FAIL(diag, err, "%s has no metric or group '%w'",
				  plan->kind.table.name, name);
		else
			DIAG_FAIL(diag, err, "%w: %s", name,
				  plan->base.fault_cause);
		if (diag)
			diag->where = plan->base.fault;
		meter->blamed = request->metrics;
	}
	if (err)
		return err;
	/* As on Linux, a group that can never fit is counted without one. */
	for (group = plan->base.groups; group; group = group->next)
		if (!pmutab__bare_place(plan, group->events))
			pmutab__bare_place_apart(plan, group->events);
	pmutab__bare_place_apart(plan, plan->base.loose);
	return 0;
}

static int open_core(struct bare_plan *plan, struct pmutab *pt,
		     char cpuid[PMUTAB_CPUID_MAX + 1], struct pmutab_diag *diag)
{
	int opened = pmutab_bare_open(&plan->pmu, &pmutab_bare_pmu), err;
#ifdef BARE_CORTEX_M
	struct pmutab_record rec;
#endif

	if (!plan->cpuid)
		plan->cpuid = pmutab_bare_cpuid(&plan->pmu, cpuid);
	err = pmutab_table_match(pt, NULL, plan->cpuid, &plan->kind.table);
	if (err == PMUTAB_ENOENT)
		return DIAG_FAIL(diag, err,
				 "the image has no table for the CPU id %s",
				 plan->cpuid);
	if (err)
		return err;
#ifdef BARE_CORTEX_M
	/* The numbers of a table are those of one unit or of the other. */
	if (!pmutab_record_find(&plan->kind.table, PMUTAB_EVENT, NULL,
				"dwt_cyccnt", &rec))
		opened = pmutab_bare_open(&plan->pmu, &pmutab_bare_dwt);
#endif
	if (opened)
		return DIAG_FAIL(
			diag, opened,
			"%s: the core has no counters, or counting is prohibited here",
			plan->kind.table.name);
	plan->passes = plan->pass = 1;
	return 0;
}

static int open_plan(struct pmutab_meter *meter,
		     const struct pmutab_request *request, struct pmutab *pt,
		     void *work, size_t size, struct pmutab_diag *diag)
{
	size_t skip = (size_t)(-(uintptr_t)work & (PLAN_ALIGN - 1));
	struct pmutab_plan first = { .backend = &open_backend };
	char cpuid[PMUTAB_CPUID_MAX + 1];
	struct bare_plan *plan;
	int err;

	if (!pt || !work)
		return PMUTAB_EINVAL;
	if (size < skip)
		return PMUTAB_EBUFFER;
	first.free = (char *)work + skip;
	first.room = size - skip;
	plan = pmutab__plan_take(&first, sizeof(*plan));
	if (!plan)
		return PMUTAB_EBUFFER;
	plan->base = first;
	plan->base.kinds = &plan->kind;
	plan->base.kind_count = 1;
	err = pmutab__plan_start(meter, &plan->base, request);
	if (err)
		return err;

	plan->cpuid = request->cpuid;
	err = open_core(plan, pt, cpuid, diag);
	if (!err && request->events) {
		err = open_events(plan, request->events, diag);
		if (err && diag && diag->message[0])
			meter->blamed = request->events;
	}
	if (!err)
		err = open_metrics(meter, request, diag);
	plan->cpuid = NULL;
	if (err)
		return err;
	pmutab_bare_clear(&plan->pmu);
	meter->passes = plan->passes;
	pmutab__plan_results(&plan->base);
	return 0;
}

int pmutab_bare_meter_open(struct pmutab_meter *meter,
			   const struct pmutab_request *request,
			   struct pmutab *pt, void *work, size_t size,
			   struct pmutab_diag *diag)
{
	const char *blamed;
	int err;

	if (!meter)
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	memset(meter, 0, sizeof(*meter));
	if (diag)
		diag->message[0] = '\0';
	err = open_plan(meter, request, pt, work, size, diag);
	if (!err)
		return 0;
	blamed = meter->blamed;
	pmutab_meter_close(meter);
	meter->blamed = blamed;
	return diag && !diag->message[0] ? pmutab__diag_plain(diag, err) : err;
}

#endif
