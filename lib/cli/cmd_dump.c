// SPDX-License-Identifier: MIT
/* pmutab dump: every record as a row of TSV, sorted bytewise. */
#include "cli.h"

/* In the order of their names, which start the rows. */
static const enum pmutab_kind kind_order[] = { PMUTAB_EVENT, PMUTAB_FORMAT,
					       PMUTAB_GROUP, PMUTAB_METRIC };

struct section {
	struct pmutab_table table;
	struct buf cell; /* its name as it is printed, and so sorted */
};

static int compare_sections(const void *a, const void *b)
{
	const struct section *x = a, *y = b;

	return strcmp(buf_text(&x->cell), buf_text(&y->cell));
}

static int compare_rows(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The cells after the table's, each behind a tab, and a NUL. */
static int write_row(struct buf *out, const struct pmutab_record *rec)
{
	const struct cli_column *column = cli_kinds[rec->kind].columns;
	char *text;

	for (; column->key; column++) {
		if (cli_field(rec, column->field, &text))
			return CLI_FAILED;
		buf_add_byte(out, '\t');
		if (!*text && column->type != CLI_COLUMN_TEXT)
			buf_add_byte(out, '0');
		cli_add_tsv(out, text);
		free(text);
	}
	buf_add_byte(out, '\0');
	return CLI_OK;
}

static void print_sorted(const char *kind, const char *table, char *text,
			 size_t count)
{
	char **rows = xcalloc(count, sizeof(*rows));

	for (size_t i = 0; i < count; i++, text += strlen(text) + 1)
		rows[i] = text;
	qsort(rows, count, sizeof(*rows), compare_rows);
	for (size_t i = 0; i < count; i++)
		printf("%s\t%s%s\n", kind, table, rows[i]);
	free(rows);
}

static int dump_section(const struct section *section, enum pmutab_kind kind)
{
	struct pmutab_record rec;
	struct pmutab_iter it;
	struct buf rows = { 0 };
	int status = CLI_OK;
	size_t count = 0;

	pmutab_for_each(&it, &rec, &section->table, kind, NULL) {
		status = write_row(&rows, &rec);
		if (status)
			break;
		count++;
	}
	if (it.error)
		status = cli_fail(it.error, "cannot read %s",
				  section->table.name);
	if (!status)
		print_sorted(cli_kinds[kind].name, buf_text(&section->cell),
			     (char *)rows.data, count);
	buf_free(&rows);
	return status;
}

static int run_dump(struct cli *cli)
{
	struct pmutab_table *tables;
	struct section *sections;
	size_t count;
	int status;

	status = cli_tables(cli, &tables, &count);
	if (status)
		return status;
	sections = xcalloc(count, sizeof(*sections));
	for (size_t i = 0; i < count; i++) {
		sections[i].table = tables[i];
		cli_add_tsv(&sections[i].cell, tables[i].name);
	}
	qsort(sections, count, sizeof(*sections), compare_sections);

	for (size_t k = 0; k < ARRAY_SIZE(kind_order); k++) {
		if (kind_order[k] == PMUTAB_FORMAT && !cli_flag(cli, "formats"))
			continue;
		for (size_t i = 0; i < count && !status && !ferror(stdout); i++)
			status = dump_section(&sections[i], kind_order[k]);
	}

	for (size_t i = 0; i < count; i++)
		buf_free(&sections[i].cell);
	free(sections);
	free(tables);
	return status;
}

static const struct option_spec dump_options[] = {
	{ "formats", 0, NULL, "add the formats that stand in for sysfs" },
	{ 0 },
};

const struct command dump_command = {
	.name = "dump",
	.synopsis = "[--formats]",
	.summary = "print every record as a row of TSV",
	.help = "Print one row for each record of each table, or of the table that --table or\n"
		"--cpuid chooses, sorted bytewise. The cells are:\n"
		"\n"
		"  event   table pmu name encoding topic desc long_desc unit compat perpkg\n"
		"          deprecated latency_mean latency_min latency_max\n"
		"  metric  table pmu name formula threshold groups desc long_desc unit compat\n"
		"          no_group default_group aggr_mode grouping default_show\n"
		"  group   table name desc\n"
		"  format  table pmu name encoding\n",
	.options = dump_options,
	.operands = CLI_OPERANDS_NONE,
	.run = run_dump,
};
