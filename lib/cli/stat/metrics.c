// SPDX-License-Identifier: MIT
/*
 * "pmutab stat -M": from metrics to groups of events, and from counts back.
 *
 * The kernel multiplexes the counters, so a ratio is exact only if its events
 * were scheduled together, as a group. Each metric gets a weak group, or shares
 * one that has all its events already. Groups are numbered from 1; number 0 holds
 * the ungrouped events of metrics whose MetricConstraint forbids a group. An
 * event may thus be counted in several groups, and each metric is computed from
 * the counts of its own.
 */
#define _POSIX_C_SOURCE 200809L
#include <strings.h>

#include "stat.h"

#define NMI_WATCHDOG "/proc/sys/kernel/nmi_watchdog"

static int open_report(struct stat_run *run, const struct pmutab_table *table)
{
	static struct report_request request; /* holds the literals */
	const char **names =
		cli_values(run->cli, "metrics", &request.name_count);
	const char **identifiers = NULL;
	const struct pmutab_pmu *pmu;
	int status;

	for (unsigned int i = 0; !pmutab_pmu_at(run->machine, i, &pmu, NULL);
	     i++) {
		if (!pmu->identifier)
			continue;
		*ARRAY_PUSH(identifiers, request.identifier_count) =
			pmu->identifier;
	}
	request.table = table;
	request.cpuid = cli_cpuid(run->cli);
	request.names = names;
	request.identifiers = identifiers;
	status = report_read_options(run->cli, &request);
	if (!status)
		status = report_open(&run->report, &request);
	if (status == CLI_FAILED)
		cli_explain_missing_table(run->cli);
	free(names);
	free(identifiers);
	return status;
}

/* How many PMUs of the machine have the event. */
static size_t count_sources(const struct stat_run *run,
			    const struct pmutab_input_info *info)
{
	struct stat_run trial = { .machine = run->machine };
	struct pmutab_diag diag;
	size_t count;

	stat_add(&trial, info->name, info->pmu, STAT_INPUT, &diag);
	count = trial.counter_count;
	stat_free_events(&trial);
	return count;
}

/* Only opening the event shows on which CPUs each PMU counts it. */
static void set_aggr_nr(struct stat_run *run, int id,
			const struct pmutab_input_info *info)
{
	struct stat_run trial = { .machine = run->machine,
				  .target = run->target };
	struct pmutab_diag diag;
	struct stat_total total;
	size_t count;

	stat_add(&trial, info->name, info->pmu, STAT_INPUT, &diag);
	count = trial.counter_count;
	stat_open(&trial);
	total = stat_sum(&trial, 0, count);
	if (total.supported)
		pmutab_input_set(&run->report.set, id, total.counters);
	stat_free_events(&trial);
}

/* A fact that the machine does not tell stays unset, to be asked for. */
static void set_facts(struct stat_run *run)
{
	struct pmutab_metric_set *set = &run->report.set;
	struct pmutab_input_info info;
	double value;

	pmutab_metric_for_each(id, set, PMUTAB_WALK_INPUTS) {
		if (pmutab_input_describe(set, id, &info) || info.has_value)
			continue;
		if (info.kind == PMUTAB_INPUT_LITERAL &&
		    !pmutab_host_literal(run->machine, &run->target, info.name,
					 &value))
			pmutab_input_set(set, id, value);
		else if (info.kind == PMUTAB_INPUT_HAS_EVENT)
			pmutab_input_set(set, id,
					 count_sources(run, &info) > 0);
		else if (info.kind == PMUTAB_INPUT_SOURCE_COUNT)
			pmutab_input_set(set, id,
					 (double)count_sources(run, &info));
		else if (info.kind == PMUTAB_INPUT_AGGR_NR)
			set_aggr_nr(run, id, &info);
	}
}

static bool has_nmi_watchdog(void)
{
	FILE *file = fopen(NMI_WATCHDOG, "r");
	bool on = file && getc(file) == '1';

	if (file)
		fclose(file);
	return on;
}

static bool may_group(const struct stat_run *run, const struct report_row *row)
{
	double smt_on = 1;

	switch (pmutab_field_number(&row->info.record, PMUTAB_FIELD_GROUPING)) {
	case PMUTAB_GROUPING_ALWAYS:
		return true;
	case PMUTAB_GROUPING_NOT_WITH_NMI:
	case PMUTAB_GROUPING_NO_THRESHOLD_WITH_NMI:
		return !has_nmi_watchdog();
	case PMUTAB_GROUPING_NOT_WITH_SMT:
		pmutab_host_literal(run->machine, &run->target, "smt_on",
				    &smt_on);
		return smt_on == 0;
	default:
		return false;
	}
}

/* An event that must stand alone serves the metrics of every group. */
static struct stat_event *find_event(const struct stat_run *run, int input,
				     size_t group)
{
	for (size_t i = 0; i < run->event_count; i++) {
		struct stat_event *event = &run->events[i];

		if (event->input == input &&
		    (event->group == group || !event->count ||
		     stat_stands_alone(run->machine,
				       &run->counters[event->first].enc)))
			return event;
	}
	return NULL;
}

static bool is_count(const struct pmutab_metric_set *set, int id,
		     struct pmutab_input_info *info)
{
	return !pmutab_input_describe(set, id, info) &&
	       info->kind == PMUTAB_INPUT_COUNT;
}

/* Whether @group has every event that the last ask_needs() found. */
static bool group_serves(const struct stat_run *run, size_t group)
{
	const struct pmutab_metric_set *set = &run->report.set;
	struct pmutab_input_info info;

	pmutab_metric_for_each(id, set, PMUTAB_WALK_NEEDED)
		if (is_count(set, id, &info) && !find_event(run, id, group))
			return false;
	return true;
}

/* The kernel takes a group on one PMU, so each PMU has its own leader. */
static void join_by_pmu(struct stat_run *run, size_t first)
{
	for (size_t i = first; i < run->counter_count; i++) {
		struct stat_counter *counter = &run->counters[i];

		if (stat_stands_alone(run->machine, &counter->enc))
			continue;
		counter->enc.modifiers |= PMUTAB_MOD_WEAK;
		counter->leader = first;
		while (run->counters[counter->leader].enc.pmu !=
			       counter->enc.pmu ||
		       stat_stands_alone(run->machine,
					 &run->counters[counter->leader].enc))
			counter->leader++;
	}
}

static bool has_input(const struct pmutab_metric_set *set,
		      enum pmutab_input_kind kind, const char *name)
{
	struct pmutab_input_info info;

	pmutab_metric_for_each(id, set, PMUTAB_WALK_INPUTS)
		if (!pmutab_input_describe(set, id, &info) &&
		    info.kind == kind && !strcasecmp(info.name, name))
			return true;
	return false;
}

static void add_needed(struct stat_run *run, size_t group)
{
	const struct pmutab_metric_set *set = &run->report.set;
	size_t first = run->counter_count;
	struct pmutab_input_info info;
	struct pmutab_diag diag;
	struct stat_event *event;

	pmutab_metric_for_each(id, set, PMUTAB_WALK_NEEDED) {
		if (!is_count(set, id, &info) || find_event(run, id, group))
			continue;
		if (stat_add(run, info.name, info.pmu, STAT_INPUT, &diag))
			stat_add_refused(run, info.name, diag.message);
		event = &run->events[run->event_count - 1];
		event->input = id;
		event->group = group;
		event->by_box =
			has_input(set, PMUTAB_INPUT_SOURCE_COUNT, info.name);
		event->tells_counters =
			has_input(set, PMUTAB_INPUT_AGGR_NR, info.name);
	}
	if (group)
		join_by_pmu(run, first);
}

static int ask_needs(struct stat_run *run, size_t row)
{
	return pmutab_metric_needs(&run->report.set, run->report.rows[row].id,
				   PMUTAB_NEEDS_THRESHOLD);
}

/* The largest go first, as smaller metrics can often share their groups. */
static void plan_groups(struct stat_run *run)
{
	size_t row_count = run->report.row_count, group_count = 0;
	int *needs = xcalloc(row_count, sizeof(*needs));

	run->row_groups = xcalloc(row_count, sizeof(*run->row_groups));
	for (size_t i = 0; i < row_count; i++)
		needs[i] = ask_needs(run, i);
	for (size_t turn = 0; turn < row_count; turn++) {
		size_t row = 0, group = 0;

		for (size_t i = 1; i < row_count; i++)
			if (needs[i] > needs[row])
				row = i;
		needs[row] = -1;
		ask_needs(run, row);
		if (may_group(run, &run->report.rows[row]))
			for (group = 1; group <= group_count; group++)
				if (group_serves(run, group))
					break;
		if (group > group_count)
			group_count = group;
		run->row_groups[row] = group;
		add_needed(run, group);
	}
	free(needs);
}

/* One table's formulas get the counts of all cores, which may be unlike. */
static void warn_of_other_cores(const struct stat_run *run)
{
	const struct pmutab_table *own = &run->report.table;
	const struct pmutab_pmu *pmu;
	bool uses_own = false;

	for (size_t i = 0; i < run->report.row_count; i++)
		uses_own |= run->report.rows[i].info.record.table == own->index;
	if (!uses_own || own->flags & PMUTAB_TABLE_COMMON)
		return;
	for (unsigned int i = 0; !pmutab_pmu_at(run->machine, i, &pmu, NULL);
	     i++)
		if (pmu->flags & PMUTAB_PMU_CORE && pmu->table && pmu->cpus &&
		    pmu->table->index != own->index)
			cli_warn(
				"the formulas are those of %s, but CPUs %s are %s: keep the program on one kind of core with taskset, and choose its table with --table",
				own->name, pmu->cpus, pmu->table->name);
}

int stat_plan_metrics(struct stat_run *run)
{
	struct pmutab_table table;
	int status;

	status = cli_table_or_common(run->cli, &table);
	if (!status)
		status = open_report(run, &table);
	if (status)
		return status;
	set_facts(run);
	plan_groups(run);
	warn_of_other_cores(run);
	return CLI_OK;
}

/* Give the set the counts of one row's group, and no others. */
static void load_counts(struct stat_run *run, size_t row, bool trial)
{
	struct pmutab_metric_set *set = &run->report.set;

	for (size_t i = 0; i < run->event_count; i++)
		if (run->events[i].input)
			pmutab_input_clear(set, run->events[i].input);
	ask_needs(run, row);
	pmutab_metric_for_each(id, set, PMUTAB_WALK_NEEDED) {
		const struct stat_event *event =
			find_event(run, id, run->row_groups[row]);
		struct stat_total total;

		if (!event)
			continue;
		total = stat_sum(run, event->first, event->count);
		if (trial ? total.supported : total.counted)
			pmutab_input_set(set, id,
					 trial ? 1 : (double)total.value);
	}
}

size_t stat_compute_metrics(struct stat_run *run, bool trial)
{
	size_t computed = 0;

	for (size_t i = 0; i < run->report.row_count; i++) {
		struct report_row *row = &run->report.rows[i];

		load_counts(run, i, trial);
		row->error = pmutab_metric_read(&run->report.set, row->id,
						&row->result);
		computed += !row->error;
	}
	return computed;
}

void stat_explain_metrics(struct stat_run *run, bool trial)
{
	for (size_t i = 0; i < run->report.row_count; i++) {
		if (!run->report.rows[i].error)
			continue;
		load_counts(run, i, trial);
		report_explain(&run->report, &run->report.rows[i]);
	}
}
