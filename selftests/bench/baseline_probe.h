/* SPDX-License-Identifier: MIT */
/* The search that both baselines do: perf's, with the fetch left open. */
#ifndef BASELINE_PROBE_H
#define BASELINE_PROBE_H

#include <strings.h>

#include "baseline.h"

struct baseline_event {
	const char *name, *topic, *desc, *encoding, *compat;
	bool deprecated, perpkg;
	const char *unit, *latency[3], *long_desc;
};

/*
 * perf points at every field of a record on each probe, which means walking
 * over all but the last.
 */
void baseline_unpack(const char *at, struct baseline_event *event);

static inline const char *baseline_search(
	const struct baseline_table *table, const char *pmu, const char *name,
	const char *(*fetch)(void *ctx, const struct baseline_list *list,
			     size_t index),
	void *ctx)
{
	const struct baseline_list *list = table->lists;
	const struct baseline_list *end = list + table->count;
	size_t first = 0, limit;

	while (list < end && strcmp(list->pmu, pmu))
		list++;
	limit = list < end ? list->count : 0;

	while (first < limit) {
		size_t middle = (first + limit - 1) / 2;
		struct baseline_event event;
		int order;

		baseline_unpack(fetch(ctx, list, middle), &event);
		order = strcasecmp(event.name, name);
		if (!order)
			return event.encoding;
		if (order < 0)
			first = middle + 1;
		else
			limit = middle;
	}
	return NULL;
}

#endif /* BASELINE_PROBE_H */
