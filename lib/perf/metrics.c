// SPDX-License-Identifier: MIT
/* perf's calls that walk metrics and describe their groups. */
#include <string.h>

#include "jevents.h"
#include "util/pmu.h"
#include "util/pmus.h"

/*
 * One list holds all PMUs, so that a walk which has begun cannot fail. perf
 * nests walks, and takes any result but 0 from the inner one for a find.
 */
static int metrics_list(struct jevents_table *table, bool without_text,
			const struct jevents_list **list)
{
	struct jevents_query query = { .kind = PMUTAB_METRIC,
				       .without_text = without_text };

	return jevents_list_get(table, query, list);
}

static int metrics_walk(struct jevents_table *table, bool without_text,
			pmu_metric_iter_fn fn, void *data)
{
	const struct jevents_list *list;
	int ret = metrics_list(table, without_text, &list);

	for (size_t i = 0; !ret && i < list->count; i++) {
		const struct pmu_metric *pm = &list->entries[i].metric;

		if (pm->metric_expr)
			ret = fn(pm, &table->metrics, data);
	}
	return ret;
}

int pmu_metrics_table__for_each_metric(const struct pmu_metrics_table *table,
				       pmu_metric_iter_fn fn, void *data)
{
	return metrics_walk(table->owner, false, fn, data);
}

int pmu_for_each_core_metric(pmu_metric_iter_fn fn, void *data)
{
	struct jevents_table *table;
	int ret = 0;

	for (unsigned int i = 0; !ret && (table = jevents_table_of_row(i)); i++)
		ret = metrics_walk(table, false, fn, data);
	return ret;
}

static bool metrics_pmu_present(const char *compat)
{
	struct perf_pmu *pmu = NULL;

	while ((pmu = perf_pmus__scan(pmu))) {
		if (pmu->id && pmu_uncore_identifier_match(compat, pmu->id))
			return true;
	}
	return false;
}

/* Whether any metric of a system table is for a PMU of this machine. */
static bool metrics_apply_here(const struct jevents_list *list)
{
	const char *tried = "";

	for (size_t i = 0; i < list->count; i++) {
		const char *compat = list->entries[i].metric.compat;

		if (!compat || !strcmp(compat, tried))
			continue;
		if (metrics_pmu_present(compat))
			return true;
		tried = compat;
	}
	return false;
}

/*
 * Every "perf stat" walks the system metrics of all architectures, and drops
 * those of absent PMUs unread. Their descriptions stay compressed.
 */
static int metrics_walk_system(struct jevents_table *table,
			       pmu_metric_iter_fn fn, void *data)
{
	const struct jevents_list *keys;
	int err = metrics_list(table, true, &keys);

	if (err)
		return err;
	return metrics_walk(table, !metrics_apply_here(keys), fn, data);
}

/* perf's order has the tables with events before those with metrics alone. */
static int metrics_walk_systems(bool with_events, pmu_metric_iter_fn fn,
				void *data)
{
	struct jevents_table *table;
	int ret = 0;

	for (unsigned int i = 0; !ret && (table = jevents_table_at(i)); i++) {
		if (!(table->handle.flags & PMUTAB_TABLE_SYSTEM))
			continue;
		if (with_events ==
		    !!pmu_events_table__num_events(&table->events, NULL))
			ret = metrics_walk_system(table, fn, data);
	}
	return ret;
}

int pmu_for_each_sys_metric(pmu_metric_iter_fn fn, void *data)
{
	int ret = metrics_walk_systems(true, fn, data);

	return ret ? ret : metrics_walk_systems(false, fn, data);
}

static const char *metrics_describe(struct jevents_table *table,
				    const char *group)
{
	struct jevents_query query = { .kind = PMUTAB_GROUP };
	const struct jevents_list *list;

	if (jevents_list_get(table, query, &list))
		return NULL;
	for (size_t i = 0; i < list->count; i++) {
		if (!strcmp(list->entries[i].name, group))
			return list->entries[i].group_desc;
	}
	return NULL;
}

/* The CPU's own text, or else the one that perf shows: the last table's. */
const char *describe_metricgroup(const char *group)
{
	const struct pmu_metrics_table *own = pmu_metrics_table__find();
	const char *desc = own ? metrics_describe(own->owner, group) : NULL;
	unsigned int end = 0;

	if (desc)
		return desc;
	while (jevents_table_at(end))
		end++;
	while (!desc && end)
		desc = metrics_describe(jevents_table_at(--end), group);
	return desc;
}
