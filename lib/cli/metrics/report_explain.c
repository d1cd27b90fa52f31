// SPDX-License-Identifier: MIT
/* Say why a row of a report has no result. */
#include <stdlib.h>
#include <string.h>

#include "report.h"

char *report_input_name(const struct pmutab_input_info *input)
{
	const char *name = input->name;
	size_t length = strcspn(name, ":");

	if (input->kind == PMUTAB_INPUT_LITERAL)
		return cli_format("#%s", name);
	if (!input->pmu || strchr(name, '/'))
		return cli_strdup(name);
	return cli_format("%s/%.*s/%s", input->pmu, (int)length, name,
			  name[length] ? name + length + 1 : "");
}

/* What is missing of each kind of input, as the end of a sentence. */
static const char *const missing_words[] = {
	[PMUTAB_INPUT_COUNT] = "the count of",
	[PMUTAB_INPUT_LATENCY] = "the retirement latency",
	[PMUTAB_INPUT_LITERAL] = "the literal",
	[PMUTAB_INPUT_HAS_EVENT] = "to know of the event",
	[PMUTAB_INPUT_SOURCE_COUNT] = "the source count of",
	[PMUTAB_INPUT_CPUID] = "a CPU id to compare with",
	[PMUTAB_INPUT_AGGR_NR] = "the number of counters of",
};

/* The missing inputs of one kind, or NULL. */
static char *list_missing(struct report *report, uint32_t kind)
{
	struct pmutab_input_info input;
	char *list = NULL;

	pmutab_metric_for_each(id, &report->set, PMUTAB_WALK_MISSING) {
		const char *excuse = NULL;
		char *name;

		pmutab_input_describe(&report->set, id, &input);
		if (input.kind != kind)
			continue;
		name = report_input_name(&input);
		if (report->excuse)
			excuse = report->excuse(report->excuse_ctx, id);
		if (excuse)
			cli_append(&name, " ", excuse);
		cli_append(&list, ", ", name);
		free(name);
	}
	return list;
}

char *report_circle(const struct report *report, const struct report_row *row)
{
	int length = pmutab_metric_cycle(&report->set, row->id, NULL, 0);
	char *circle = cli_alloc((size_t)length + 1, 1);

	pmutab_metric_cycle(&report->set, row->id, circle, (size_t)length + 1);
	return circle;
}

void report_explain(struct report *report, const struct report_row *row)
{
	const char *pmu = row->info.record.pmu;
	uint32_t lacks = row->result.lacks;
	char *title = strcmp(pmu, CLI_ANY_CORE)
			      ? cli_format("%s (%s)", row->info.name, pmu)
			      : cli_strdup(row->info.name);

	if (row->error == PMUTAB_ECYCLE) {
		char *circle = report_circle(report, row);

		cli_error("%s runs into a circle of metrics: %s", title,
			  circle);
		free(circle);
		free(title);
		return;
	}
	pmutab_metric_needs(&report->set, row->id, 0);
	for (uint32_t kind = 0; kind < ARRAY_SIZE(missing_words); kind++) {
		bool is_count = kind <= PMUTAB_INPUT_LATENCY;
		char *list = list_missing(report, kind);

		/* Until the facts choose a branch, the counts of each are missed. */
		if (list && (!is_count || lacks & PMUTAB_LACKS_COUNT))
			cli_error("%s %s %s %s", title,
				  is_count && lacks & PMUTAB_LACKS_FACT
					  ? "may need"
					  : "needs",
				  missing_words[kind], list);
		free(list);
	}
	free(title);
	report_ask_for_facts(report, row);
}
