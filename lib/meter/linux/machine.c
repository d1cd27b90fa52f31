// SPDX-License-Identifier: MIT
/* The machine's kinds of core, and the facts that formulas ask of it. */
#include "backend.h"

#define METER_WATCHDOG "/proc/sys/kernel/nmi_watchdog"

/* Cores with one table are one kind. Those with none have the common table. */
static int machine_add_kind(struct linux_meter *self, struct plan_kind *kinds,
			    struct meter_core *core)
{
	struct plan_kind *kind = &kinds[self->plan.kind_count];

	if (core->pmu->table) {
		kind->table = *core->pmu->table;
	} else {
		int err = pmutab_table_common(self->machine->pt, &kind->table);

		/* With no table at all it has no formulas, but it counts. */
		core->kind = &kinds[self->core_count];
		if (err)
			return err == PMUTAB_ENOENT ? 0 : err;
	}
	kind->pmu = core->pmu->name;
	for (core->kind = kinds; core->kind->table.index != kind->table.index;)
		core->kind++;
	self->plan.kind_count += core->kind == kind;
	return 0;
}

int pmutab__meter_find_cores(struct linux_meter *self)
{
	uint32_t count = self->machine->pmus->core_count;
	struct plan_kind *kinds;
	int err = 0;

	self->cores =
		pmutab__plan_take(&self->plan, count * sizeof(*self->cores));
	kinds = pmutab__plan_take(&self->plan, (count + 1) * sizeof(*kinds));
	if (!self->cores || !kinds)
		return PMUTAB_ENOMEM;
	self->plan.kinds = kinds;
	self->core_count = count;
	for (uint32_t i = 0; !err && i < count; i++) {
		struct meter_core *core = &self->cores[i];
		bool is_cluster;

		core->cpu = -1;
		err = pmutab_pmu_at(self->machine, i, &core->pmu, self->diag);
		is_cluster = !err && count > 1 && core->pmu->cpus;
		if (is_cluster)
			err = pmutab__cpus_first_online(self->target.sysfs,
							core->pmu->cpus,
							&core->cpu, self->diag);
		self->is_explained = err;
		if (!err && (!is_cluster || core->cpu >= 0))
			err = machine_add_kind(self, kinds, core);
	}
	return err;
}

bool pmutab__meter_takes(const struct linux_meter *self,
			 const struct pmutab_pmu *pmu,
			 const struct plan_kind *kind, const char *core)
{
	for (uint32_t i = 0; i < self->core_count; i++) {
		const struct plan_kind *own = self->cores[i].kind;

		if (self->cores[i].pmu == pmu)
			return own && (!kind || kind == own) &&
			       (!core || pmutab_pmu_matches(pmu, core));
	}
	return true;
}

bool pmutab__meter_is_offline(struct pmutab_plan *plan, const char *pmu)
{
	const struct linux_meter *self = meter_of(plan);
	bool is_core = false;

	for (uint32_t i = 0; i < self->core_count; i++) {
		if (!pmutab_pmu_matches(self->cores[i].pmu, pmu))
			continue;
		if (self->cores[i].kind)
			return false;
		is_core = true;
	}
	return is_core;
}

int pmutab__meter_find_constraints(struct linux_meter *self)
{
	double smt_on = 1;
	long watchdog = 0;
	int err = FILE_NUMBER(&watchdog, METER_WATCHDOG);

	if (!meter_is_fatal(err))
		err = pmutab_host_literal(self->machine, &self->target,
					  "smt_on", &smt_on);
	self->plan.has_watchdog = watchdog == 1;
	self->plan.has_smt = smt_on != 0;
	return meter_is_fatal(err) ? err : 0;
}

int pmutab__meter_add_system(struct pmutab_plan *plan, struct plan_scope *scope)
{
	const struct pmutab_machine *machine = meter_of(plan)->machine;
	const char *last = "";
	int found = PMUTAB_ENOENT;

	for (uint32_t i = 0; i < machine->pmus->count; i++) {
		const struct pmutab_pmu *pmu;
		int ret = pmutab_pmu_at(machine, i, &pmu, NULL);

		if (meter_is_fatal(ret))
			return ret;
		if (ret || !pmu->identifier || !strcmp(pmu->identifier, last))
			continue;
		last = pmu->identifier;
		ret = pmutab_metric_add_system(&scope->set, machine->pt, last,
					       scope->name);
		if (ret < 0 && ret != PMUTAB_ENOENT)
			return ret;
		if (ret > 0)
			found = ret;
	}
	return found;
}

static const struct meter_core *machine_core_of(const struct linux_meter *self,
						const struct plan_kind *kind)
{
	const struct meter_core *core = self->cores;

	while (core->kind != kind)
		core++;
	return core;
}

static int machine_literal(struct linux_meter *self,
			   const struct plan_scope *scope, const char *name,
			   double *value)
{
	bool is_tsc = !ascii_fold_compare(name, "system_tsc_freq");
	int err = 0;

	/* It is measured, and all formulas should get the same. */
	if (is_tsc && self->tsc_freq > 0)
		*value = self->tsc_freq;
	else
		err = pmutab__host_literal(
			self->machine, &self->target,
			machine_core_of(self, scope->kind)->pmu, name, value);
	if (is_tsc && !err)
		self->tsc_freq = *value;
	return err;
}

/* Only opening an event shows on how many CPUs a PMU counts it. */
static int machine_count_files(const struct linux_meter *self,
			       struct pmutab_encoding *enc, double *sum)
{
	struct pmutab_count count = { .nr_files = 1 };
	struct pmutab_diag diag;
	int err = 0;

	if (!(enc->pmu->flags & PMUTAB_PMU_TOOL))
		err = pmutab__meter_open_count(self, &count, enc, NULL, 0,
					       &diag);
	*sum += count.nr_files;
	if (count.files)
		pmutab_count_close(&count);
	return err;
}

/* The value of has_event(), source_count() or aggr_nr(). */
static int machine_function(const struct linux_meter *self,
			    const struct plan_scope *scope,
			    const struct pmutab_input_info *info, double *value)
{
	struct pmutab_encoding *encs;
	int count = pmutab__encode_all(self->machine, info->name, &encs, NULL);
	int err = meter_is_fatal(count) ? count : 0;

	*value = 0;
	for (int i = 0; !err && i < count; i++) {
		if (!pmutab__meter_takes(self, encs[i].pmu, scope->kind,
					 info->pmu))
			continue;
		if (info->kind == PMUTAB_INPUT_AGGR_NR)
			err = machine_count_files(self, &encs[i], value);
		else
			*value = info->kind == PMUTAB_INPUT_HAS_EVENT
					 ? 1
					 : *value + 1;
	}
	free(encs);
	if (!err && info->kind == PMUTAB_INPUT_AGGR_NR && *value == 0)
		return PMUTAB_EMISSING;
	return err;
}

static int machine_note_argument(struct linux_meter *self, const char *name,
				 enum pmutab_result_flag flag)
{
	struct meter_argument *argument =
		pmutab__plan_take(&self->plan, sizeof(*argument));

	if (!argument)
		return PMUTAB_ENOMEM;
	*argument = (struct meter_argument){ self->arguments, name, flag };
	self->arguments = argument;
	return 0;
}

static int machine_cpuid(const struct linux_meter *self,
			 struct plan_scope *scope)
{
	const char *id = self->request->cpuid;
	char own[PMUTAB_CPUID_MAX + 1];
	int err = 0;

	if (!id) {
		id = own;
		err = pmutab_host_cpuid(self->target.sysfs,
					machine_core_of(self, scope->kind)->cpu,
					own);
	}
	return err ? err
		   : pmutab_metric_cpuid(&scope->set, &scope->kind->table, id);
}

static int machine_fact(struct linux_meter *self, struct plan_scope *scope,
			int id, const struct pmutab_input_info *info)
{
	double value = 0;
	int err = 0;

	if (info->kind == PMUTAB_INPUT_CPUID)
		return machine_cpuid(self, scope);
	if (info->kind == PMUTAB_INPUT_SOURCE_COUNT)
		err = machine_note_argument(self, info->name,
					    PMUTAB_RESULT_SOURCE_COUNT);
	else if (info->kind == PMUTAB_INPUT_AGGR_NR)
		err = machine_note_argument(self, info->name,
					    PMUTAB_RESULT_AGGR_NR);
	if (err)
		return err;
	err = info->kind == PMUTAB_INPUT_LITERAL
		      ? machine_literal(self, scope, info->name, &value)
		      : machine_function(self, scope, info, &value);
	return err ? err : pmutab_input_set(&scope->set, id, value);
}

/* Parse the "u" of "IPC:u" as the modifiers of a group. */
static int machine_check_modifiers(struct linux_meter *self,
				   const char *letters)
{
	char text[32];
	struct grammar g = { text, text, NULL };
	struct grammar_modifiers modifiers;
	int length = snprintf(text, sizeof(text), "{e}:%s", letters);

	if (!*letters ||
	    (!pmutab__grammar_group(&g, &modifiers) && g.at == text + length))
		return 0;
	self->is_explained = true;
	return DIAG_FAIL(self->diag, PMUTAB_ESYNTAX,
			 "'%s' are not modifiers, such as u or k", letters);
}

/* A fact that the machine does not tell stays unset, and its metrics say so. */
int pmutab__meter_set_facts(struct pmutab_plan *plan, struct plan_scope *scope)
{
	struct linux_meter *self = meter_of(plan);
	struct pmutab_input_info info;

	pmutab_metric_for_each(id, &scope->set, PMUTAB_WALK_INPUTS) {
		int err = 0;

		pmutab_input_describe(&scope->set, id, &info);
		if (!info.has_value && info.kind >= PMUTAB_INPUT_LITERAL)
			err = machine_fact(self, scope, id, &info);
		if (meter_is_fatal(err))
			return err;
	}
	return machine_check_modifiers(self, scope->modifiers);
}
