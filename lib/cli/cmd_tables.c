// SPDX-License-Identifier: MIT
/* pmutab tables: the tables of an image, and the CPUs that they are for. */
#include "cli.h"

static const struct {
	enum pmutab_table_flag flag;
	const char *key;
	const char *note;
} roles[] = {
	{ PMUTAB_TABLE_COMMON, "common", "(every CPU)" },
	{ PMUTAB_TABLE_SYSTEM, "system", "(by a PMU's identifier)" },
	{ PMUTAB_TABLE_FALLBACK, "fallback", "(fallback)" },
};

/* The next pattern that selects @table, from row *@index on; or NULL. */
static const char *next_cpuid(const struct pmutab_table *table,
			      unsigned int *index, int *err)
{
	struct pmutab_mapping row;

	while (!(*err = pmutab_mapping_at(table->pt, (*index)++, &row)))
		if (row.table == table->index)
			return row.pattern;
	if (*err == PMUTAB_ENOENT)
		*err = 0;
	return NULL;
}

static int print_json(struct cli_json *json, const struct pmutab_table *table,
		      const int counts[])
{
	unsigned int index = 0;
	const char *cpuid;
	int err;

	cli_json_open(json, NULL, '{');
	cli_json_string(json, "name", table->name);
	cli_json_integer(json, "events", (uint64_t)counts[PMUTAB_EVENT]);
	cli_json_integer(json, "metrics", (uint64_t)counts[PMUTAB_METRIC]);
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++)
		cli_json_bool(json, roles[i].key, table->flags & roles[i].flag);
	cli_json_open(json, "cpuids", '[');
	while ((cpuid = next_cpuid(table, &index, &err)))
		cli_json_string(json, NULL, cpuid);
	cli_json_close(json, ']');
	cli_json_close(json, '}');
	return err;
}

static int print_row(const struct pmutab_table *table, const int counts[],
		     size_t width)
{
	unsigned int index = 0;
	const char *gap = "  ";
	const char *cpuid;
	int err;

	cli_put_padded(stdout, table->name, width);
	printf(" %7d %8d", counts[PMUTAB_EVENT], counts[PMUTAB_METRIC]);
	while ((cpuid = next_cpuid(table, &index, &err))) {
		fputs(gap, stdout);
		cli_put_text(stdout, cpuid);
		gap = " ";
	}
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++)
		if (table->flags & roles[i].flag)
			printf("%s%s", gap, roles[i].note);
	putchar('\n');
	return err;
}

static size_t print_heading(const struct pmutab_table *tables, size_t count)
{
	size_t width = strlen("Table");

	for (size_t i = 0; i < count; i++)
		if (cli_text_width(tables[i].name) > width)
			width = cli_text_width(tables[i].name);
	cli_set_style(stdout, CLI_BOLD);
	printf("%-*s %7s %8s  %s", (int)width, "Table", "Events", "Metrics",
	       "CPU ids");
	cli_set_style(stdout, CLI_PLAIN);
	putchar('\n');
	return width;
}

static int run_tables(struct cli *cli)
{
	struct cli_json json = { .out = stdout };
	bool as_json = cli_flag(cli, "json");
	struct pmutab_table *tables;
	size_t count, width = 0;
	int status, err = 0;

	status = cli_tables(cli, &tables, &count);
	if (status)
		return status;
	if (as_json)
		cli_json_open(&json, NULL, '[');
	else
		width = print_heading(tables, count);
	for (size_t i = 0; i < count && !err; i++) {
		const int counts[] = {
			pmutab_table_count(&tables[i], PMUTAB_EVENT, NULL),
			pmutab_table_count(&tables[i], PMUTAB_METRIC, NULL),
		};

		if (counts[PMUTAB_EVENT] < 0 || counts[PMUTAB_METRIC] < 0)
			err = PMUTAB_ECORRUPT;
		else if (as_json)
			err = print_json(&json, &tables[i], counts);
		else
			err = print_row(&tables[i], counts, width);
	}
	if (as_json)
		cli_json_close(&json, ']');
	free(tables);
	return err ? cli_fail(err, "cannot list the tables") : CLI_OK;
}

static const struct option_spec tables_options[] = {
	{ "json", 'j', NULL, "print JSON" },
	{ 0 },
};

const struct command tables_command = {
	.name = "tables",
	.synopsis = "[--json]",
	.summary = "list the tables and the CPUs that they are for",
	.help = "List the tables of the image, with the CPU ids that select each. --arch keeps\n"
		"one architecture, and --cpuid the table of one CPU.\n",
	.options = tables_options,
	.operands = CLI_OPERANDS_NONE,
	.run = run_tables,
};
