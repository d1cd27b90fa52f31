// SPDX-License-Identifier: MIT
/* pmutab show: all that is known of one event, metric or group. */
#define _POSIX_C_SOURCE 200809L
#include <strings.h>

#include "browse.h"

#define LABEL_WIDTH 17
#define USED_INDENT 8

static const char *const flag_words[] = { "", "yes", NULL };
static const char *const aggr_words[] = { "", "per chip", "per core", NULL };
static const char *const grouping_words[] = {
	"",
	"its events are not counted as a group",
	"its events are no group while the NMI watchdog is on",
	"its events are no group while SMT is on",
	"with its threshold's events, no group while the NMI watchdog is on",
	NULL,
};

/* In the order in which they are printed. Each kind leaves some empty. */
static const struct line {
	const char *label;
	enum pmutab_field field;
	const char *const *words; /* for the values of a flag or an enum */
} lines[] = {
	{ "PMU", PMUTAB_FIELD_PMU, NULL },
	{ "Compat", PMUTAB_FIELD_COMPAT, NULL },
	{ "Topic", PMUTAB_FIELD_TOPIC, NULL },
	{ "Groups", PMUTAB_FIELD_GROUPS, NULL },
	{ "Description", PMUTAB_FIELD_DESC, NULL },
	{ "In full", PMUTAB_FIELD_LONG_DESC, NULL },
	{ "Deprecated", PMUTAB_FIELD_DEPRECATED, flag_words },
	{ "Encoding", PMUTAB_FIELD_ENCODING, NULL },
	{ "Formula", PMUTAB_FIELD_FORMULA, NULL },
	{ "Threshold", PMUTAB_FIELD_THRESHOLD, NULL },
	{ "Scale, unit", PMUTAB_FIELD_UNIT, NULL },
	{ "Per package", PMUTAB_FIELD_PERPKG, flag_words },
	{ "Mean latency", PMUTAB_FIELD_LATENCY_MEAN, NULL },
	{ "Least latency", PMUTAB_FIELD_LATENCY_MIN, NULL },
	{ "Most latency", PMUTAB_FIELD_LATENCY_MAX, NULL },
	{ "Aggregation", PMUTAB_FIELD_AGGR_MODE, aggr_words },
	{ "Constraint", PMUTAB_FIELD_GROUPING, grouping_words },
};

struct showing {
	struct cli *cli;
	const char *name;
	const char *pmu; /* of "PMU/NAME/", or NULL */
	struct cli_json json; /* its .out is NULL without --json */
	size_t shown;
	bool shown_group;
};

/* One "  Label:  text" entry; nothing for an empty text. */
static void show_line(const char *label, const char *text)
{
	int column;

	if (!*text)
		return;
	column = printf("  %s:", label);
	do
		putchar(' ');
	while (++column < LABEL_WIDTH);
	cli_put_wrapped(stdout, text, (size_t)column, LABEL_WIDTH);
	putchar('\n');
}

/* The metrics that the formula uses, however deeply, with their formulas. */
static int show_used(const struct report *report)
{
	const struct pmutab_metric_set *set = &report->set;
	int *ids = NULL, status = CLI_OK;
	size_t count = 0;

	pmutab_metric_for_each(id, set, PMUTAB_WALK_USED) {
		ids = array_grow(ids, count, sizeof(id));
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
	struct buf parts = { 0 };
	int status = report_list_children(report, report->rows, &parts);

	show_line("Parts", buf_text(&parts));
	buf_free(&parts);
	return status;
}

static void show_inputs(const struct report *report, const char *label,
			enum pmutab_input_kind kind)
{
	struct pmutab_input_info input;
	struct buf list = { 0 };

	pmutab_metric_for_each(id, &report->set, PMUTAB_WALK_NEEDED) {
		char *name;

		pmutab_input_describe(&report->set, id, &input);
		if (input.kind != kind)
			continue;
		name = input_name(&input);
		cli_join(&list, ", ", name);
		free(name);
		if (kind == PMUTAB_INPUT_LATENCY && !input.has_value)
			buf_add_text(&list, " (no mean: add it to the counts)");
	}
	show_line(label, buf_text(&list));
	buf_free(&list);
}

static void show_cycle(const struct report *report)
{
	char *cycle = report_cycle(report, report->rows);

	show_line("Circle", cycle);
	free(cycle);
}

static int show_command_line(const struct report *report)
{
	char *command;

	if (perf_command_write(report, &command))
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
	show_cycle(report);
	show_inputs(report, "Events", PMUTAB_INPUT_COUNT);
	show_inputs(report, "Latencies", PMUTAB_INPUT_LATENCY);
	show_inputs(report, "Literals", PMUTAB_INPUT_LITERAL);
	return show_command_line(report);
}

/* What follows a metric's own fields: all that its formula depends on. */
static int show_metric(struct cli *cli, const struct pmutab_table *table,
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

static const char *in_words(const struct line *line, const char *text)
{
	for (int i = 0; line->words && line->words[i]; i++)
		if (text[0] == '0' + i && !text[1])
			return line->words[i];
	return text;
}

static void print_title(struct showing *s, const char *name, const char *kind)
{
	if (s->shown++)
		putchar('\n');
	cli_set_style(stdout, CLI_BOLD);
	cli_put_text(stdout, name);
	cli_set_style(stdout, CLI_PLAIN);
	printf(" (%s)\n", kind);
}

static int print_fields(const struct catalog_entry *entry)
{
	char *text;

	if (!entry->kernel) {
		text = catalog_table_title(&entry->table);
		show_line("Table", text);
		free(text);
	}
	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		if (catalog_field(entry, lines[i].field, &text))
			return CLI_FAILED;
		show_line(lines[i].label, in_words(&lines[i], text));
		free(text);
	}
	return CLI_OK;
}

static int show_entry(struct showing *s, const struct catalog_entry *entry)
{
	if (s->pmu && !catalog_on_pmu(entry, s->pmu))
		return CLI_OK;
	s->shown_group = entry->kind == PMUTAB_GROUP;
	if (s->json.out) {
		s->shown++;
		return catalog_print_json(&s->json, entry);
	}
	print_title(s, entry->name,
		    s->shown_group ? "metric group"
				   : cli_kinds[entry->kind].name);
	if (print_fields(entry))
		return CLI_FAILED;
	if (entry->kind != PMUTAB_METRIC)
		return CLI_OK;
	return show_metric(s->cli, &entry->table, &entry->rec);
}

/* Sets @group to the name as the metric spells it, or to "". */
static int find_membership(const struct catalog_entry *entry, const char *name,
			   char group[PMUTAB_NAME_MAX + 1])
{
	const char *list;
	char *groups;

	if (catalog_field(entry, PMUTAB_FIELD_GROUPS, &groups))
		return CLI_FAILED;
	for (list = groups; cli_next_group(&list, group);)
		if (!strcasecmp(group, name))
			break;
	free(groups);
	return CLI_OK;
}

static int show_member(struct showing *s, const struct catalog_entry *entry,
		       const char *group, bool first)
{
	char *desc;

	catalog_trace(entry);
	if (s->json.out) {
		s->shown++;
		return catalog_print_json(&s->json, entry);
	}
	if (catalog_field(entry, PMUTAB_FIELD_DESC, &desc))
		return CLI_FAILED;
	/* A group needs no description, and so no record, to exist. */
	if (first && !s->shown_group)
		print_title(s, group, "metric group");
	fputs(first ? "  Metrics:\n    " : "    ", stdout);
	cli_put_text(stdout, entry->name);
	if (!catalog_on_any_core(entry)) {
		fputs("  (", stdout);
		cli_put_text(stdout, entry->pmu);
		putchar(')');
	}
	if (*desc) {
		fputs("\n        ", stdout);
		cli_put_wrapped(stdout, desc, 8, 8);
	}
	putchar('\n');
	free(desc);
	return CLI_OK;
}

static int show_members(struct showing *s)
{
	char group[PMUTAB_NAME_MAX + 1];
	struct catalog all;
	size_t members = 0;
	int status = catalog_load(s->cli, NULL, &all);

	for (size_t i = 0; i < all.count && !status; i++) {
		const struct catalog_entry *entry = &all.entries[i];

		if (entry->kind != PMUTAB_METRIC)
			continue;
		status = find_membership(entry, s->name, group);
		if (!status && *group)
			status = show_member(s, entry, group, !members++);
	}
	catalog_free(&all);
	return status;
}

static int show(struct showing *s)
{
	struct catalog named;
	bool is_event = false;
	int status = catalog_load(s->cli, s->name, &named);

	if (status) {
		catalog_free(&named);
		return status;
	}
	if (s->json.out)
		cli_json_open(&s->json, NULL, '[');
	for (size_t i = 0; i < named.count && !status; i++) {
		is_event = named.entries[i].kind == PMUTAB_EVENT;
		status = show_entry(s, &named.entries[i]);
	}
	catalog_free(&named);
	/* The search for a group's members decodes every metric: skip it. */
	if (!status && !s->pmu && !is_event)
		status = show_members(s);
	if (s->json.out)
		cli_json_close(&s->json, ']');
	if (status || s->shown)
		return status;
	cli_error("there is no event, metric or group '%s'", s->cli->argv[0]);
	catalog_suggest(s->cli, s->name);
	return CLI_FAILED;
}

static int run_show(struct cli *cli)
{
	char *text = xstrdup(cli->argv[0]);
	struct showing s = { .cli = cli, .name = text };
	char *open = strchr(text, '/'), *close = strrchr(text, '/');
	int status;

	/* Names as the tables have them, such as hisi_sccl,ddrc: not an event. */
	if (open != close && !close[1]) {
		*open = *close = '\0';
		s.pmu = text;
		s.name = open + 1;
	}
	if (cli_flag(cli, "json"))
		s.json.out = stdout;
	status = show(&s);
	free(text);
	return status;
}

static const struct option_spec show_options[] = {
	{ "json", 'j', NULL, "print JSON" },
	{ 0 },
};

const struct command show_command = {
	.name = "show",
	.synopsis = "[--json] NAME",
	.summary = "show all about one event, metric or group",
	.help = "Show each event, metric and metric group of this name, in any case. PMU/NAME/\n"
		"keeps those of one PMU. A metric comes with the metrics beneath it and the perf\n"
		"command that collects its events, and a group with its members.\n",
	.options = show_options,
	.operands = CLI_OPERANDS_ONE,
	.run = run_show,
};
