// SPDX-License-Identifier: MIT
/* The facts that formulas ask of the machine: literals, the CPU id and functions. */
#include "backend.h"

static const struct meter_core *facts_core_of(const struct linux_meter *self,
					      const struct plan_kind *kind)
{
	const struct meter_core *core = self->cores;

	while (core->kind != kind)
		core++;
	return core;
}

static int facts_literal(struct linux_meter *self,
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
			facts_core_of(self, scope->kind)->pmu, name, value);
	if (is_tsc && !err)
		self->tsc_freq = *value;
	return err;
}

/* Only opening an event shows on how many CPUs a PMU counts it. */
static int facts_count_files(const struct linux_meter *self,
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
static int facts_function(const struct linux_meter *self,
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
			err = facts_count_files(self, &encs[i], value);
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

static int facts_note_argument(struct linux_meter *self, const char *name,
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

static int facts_cpuid(const struct linux_meter *self, struct plan_scope *scope)
{
	const char *id = self->request->cpuid;
	char own[PMUTAB_CPUID_MAX + 1];
	int err = 0;

	if (!id) {
		id = own;
		err = pmutab_host_cpuid(self->target.sysfs,
					facts_core_of(self, scope->kind)->cpu,
					own);
	}
	return err ? err
		   : pmutab_metric_cpuid(&scope->set, &scope->kind->table, id);
}

static int facts_set_one(struct linux_meter *self, struct plan_scope *scope,
			 int id, const struct pmutab_input_info *info)
{
	double value = 0;
	int err = 0;

	if (info->kind == PMUTAB_INPUT_CPUID)
		return facts_cpuid(self, scope);
	if (info->kind == PMUTAB_INPUT_SOURCE_COUNT)
		err = facts_note_argument(self, info->name,
					  PMUTAB_RESULT_SOURCE_COUNT);
	else if (info->kind == PMUTAB_INPUT_AGGR_NR)
		err = facts_note_argument(self, info->name,
					  PMUTAB_RESULT_AGGR_NR);
	if (err)
		return err;
	err = info->kind == PMUTAB_INPUT_LITERAL
		      ? facts_literal(self, scope, info->name, &value)
		      : facts_function(self, scope, info, &value);
	return err ? err : pmutab_input_set(&scope->set, id, value);
}

/* Parse the "u" of "IPC:u" as the modifiers of a group. */
static int facts_check_modifiers(struct linux_meter *self, const char *letters)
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
			err = facts_set_one(self, scope, id, &info);
		if (meter_is_fatal(err))
			return err;
	}
	return facts_check_modifiers(self, scope->modifiers);
}
