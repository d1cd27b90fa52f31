// SPDX-License-Identifier: MIT
/* What "pmutab show" says of a metric beyond its record: all that it rests on. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../metrics/perf_command.h"
#include "../record.h"

#define USED_INDENT 8

/* The metrics that the formula uses, however deeply, with their formulas. */
static int show_used(const struct report *report)
{
	const struct pmutab_metric_set *set = &report->set;
	int *ids = NULL, status = CLI_OK;
	size_t count = 0;

	pmutab_metric_for_each(id, set, PMUTAB_WALK_USED) {
		ids = cli_grow(ids, count, sizeof(id));
		ids[count] = id;
		count += id != report->rows->id;
	}
	if (count)
		puts("  Uses:");
	while (count-- && !status) {
		struct pmutab_metric_info info;
		char *formula;

		pmutab_metric_describe(set, ids[count], &info);
		status =
			cli_field(&info.record, PMUTAB_FIELD_FORMULA, &formula);
		if (status)
			break;
		fputs("    ", stdout);
		cli_put_text(stdout, info.name);
		fputs(" = ", stdout);
		cli_put_wrapped(stdout, formula, cli_text_width(info.name) + 7,
				USED_INDENT);
		putchar('\n');
		free(formula);
	}
	free(ids);
	return status;
}

/* The next level of a tree such as the top-down one. */
static int show_parts(const struct report *report)
{
	const struct pmutab_metric_info *metric = &report->rows->info;
	char *own = cli_format("%s_group", metric->name), *parts = NULL,
	     *groups;
	char name[PMUTAB_NAME_MAX + 1];
	struct pmutab_record rec;
	struct pmutab_iter it;
	int status = CLI_OK;

	pmutab_for_each(&it, &rec, &report->table, PMUTAB_METRIC,
			metric->record.pmu) {
		status = cli_field(&rec, PMUTAB_FIELD_GROUPS, &groups);
		if (status)
			break;
		for (const char *list = groups; cli_next_group(&list, name);) {
			if (!strcasecmp(name, own) &&
			    pmutab_field_read(&rec, PMUTAB_FIELD_NAME, name,
					      sizeof(name)) > 0)
				cli_append(&parts, ", ", name);
		}
		free(groups);
	}
	if (it.error)
		status = cli_fail(it.error, "cannot read the metrics of %s",
				  report->table.name);
	if (parts)
		cli_show_line("Parts", parts);
	free(parts);
	free(own);
	return status;
}

static void show_inputs(const struct report *report, const char *label,
			enum pmutab_input_kind kind)
{
	struct pmutab_input_info input;
	char *list = NULL;

	pmutab_metric_for_each(id, &report->set, PMUTAB_WALK_NEEDED) {
		char *name;

		pmutab_input_describe(&report->set, id, &input);
		if (input.kind != kind)
			continue;
		name = report_input_name(&input);
		if (kind == PMUTAB_INPUT_LATENCY && !input.has_value)
			cli_append(&name, " ",
				   "(no mean: add it to the counts)");
		cli_append(&list, ", ", name);
		free(name);
	}
	if (list)
		cli_show_line(label, list);
	free(list);
}

static void show_circle(const struct report *report)
{
	char *circle = report_circle(report, report->rows);

	cli_show_line("Circle", circle);
	free(circle);
}

static int show_command_line(const struct report *report)
{
	char *command;

	if (collect_command(report, &command))
		return CLI_FAILED;
	if (command) {
		/* On one line, whatever its length, so that it can be copied. */
		fputs("  Collect with:\n    ", stdout);
		cli_put_text(stdout, command);
		putchar('\n');
	}
	free(command);
	return CLI_OK;
}

static int show_report(struct report *report)
{
	pmutab_metric_needs(&report->set, report->rows->id, 0);
	if (show_parts(report) || show_used(report))
		return CLI_FAILED;
	show_circle(report);
	show_inputs(report, "Events", PMUTAB_INPUT_COUNT);
	show_inputs(report, "Latencies", PMUTAB_INPUT_LATENCY);
	show_inputs(report, "Literals", PMUTAB_INPUT_LITERAL);
	return show_command_line(report);
}

int cli_show_metric(struct cli *cli, const struct pmutab_table *table,
		    const struct pmutab_record *metric)
{
	const struct report_request request = { .table = table,
						.metric = metric,
						.cpuid = cli_cpuid(cli) };
	struct report report;
	int status = report_open(&report, &request);

	if (!status)
		status = show_report(&report);
	report_close(&report);
	return status;
}
