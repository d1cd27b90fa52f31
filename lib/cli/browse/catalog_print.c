// SPDX-License-Identifier: MIT
/* What "list" and "show" both say about the entries of a catalog. */
#include <stdlib.h>
#include <string.h>

#include "catalog.h"

static char *kernel_field(const struct pmutab_kernel_event *event,
			  enum pmutab_field field)
{
	switch (field) {
	case PMUTAB_FIELD_NAME:
		return cli_strdup(event->name);
	case PMUTAB_FIELD_ENCODING:
		return cli_strdup(event->terms);
	case PMUTAB_FIELD_UNIT:
		return cli_format("%s%s", event->scale, event->unit);
	case PMUTAB_FIELD_PERPKG:
		return cli_strdup(
			event->flags & PMUTAB_ENCODING_PER_PACKAGE ? "1" : "");
	default:
		return cli_strdup("");
	}
}

int catalog_field(const struct catalog_entry *entry, enum pmutab_field field,
		  char **text)
{
	if (field == PMUTAB_FIELD_PMU)
		*text = cli_strdup(entry->pmu);
	else if (field == PMUTAB_FIELD_TOPIC)
		*text = cli_strdup(entry->topic);
	else if (entry->kernel)
		*text = kernel_field(entry->kernel, field);
	else
		return cli_field(&entry->rec, field, text);
	return CLI_OK;
}

static void print_column(struct cli_json *json, const struct cli_column *column,
			 const char *text)
{
	char group[PMUTAB_NAME_MAX + 1];

	if (column->field == PMUTAB_FIELD_GROUPS) {
		cli_json_open(json, column->key, '[');
		while (cli_next_group(&text, group))
			cli_json_string(json, NULL, group);
		cli_json_close(json, ']');
	} else if (column->type == CLI_COLUMN_FLAG) {
		cli_json_bool(json, column->key, cli_is_set(text));
	} else if (column->type == CLI_COLUMN_ENUM) {
		cli_json_integer(json, column->key, strtoul(text, NULL, 10));
	} else {
		cli_json_string(json, column->key, text);
	}
}

int catalog_print_json(struct cli_json *json, const struct catalog_entry *entry)
{
	const struct cli_column *column = cli_kinds[entry->kind].columns;
	int status = CLI_OK;
	char *text;

	cli_json_open(json, NULL, '{');
	cli_json_string(json, "kind", cli_kinds[entry->kind].name);
	cli_json_string(json, "table", entry->table.name);
	for (; column->key && !status; column++) {
		status = catalog_field(entry, column->field, &text);
		if (!status)
			print_column(json, column, text);
		free(text);
	}
	cli_json_close(json, '}');
	return status;
}

char *catalog_table_title(const struct pmutab_table *table)
{
	if (table->flags & PMUTAB_TABLE_FALLBACK)
		return cli_format(
			"%s (a fallback, for CPUs with no table of their own)",
			table->name);
	return cli_strdup(table->name);
}

static void name_other_tables(struct pmutab *pt, const char *name)
{
	const char *first;
	size_t count = cli_tables_with(pt, name, &first);

	if (count == 1)
		cli_note("another table has it: try --table %s", first);
	else if (count)
		cli_note("%zu other tables have it: try --table %s", count,
			 first);
}

void catalog_suggest(struct cli *cli, const char *name)
{
	struct catalog catalog;
	struct cli_suggest s;
	struct pmutab *pt;

	if (cli_image(cli, &pt))
		return;
	/* The search for a typing error is no part of a profile. */
	pmutab_trace_set(pt, NULL, NULL);
	cli_suggest_start(&s, name);
	if (!catalog_load(cli, NULL, &catalog)) {
		for (size_t i = 0; i < catalog.count; i++)
			cli_suggest_add(&s, catalog.entries[i].name);
		for (size_t i = 0; i < catalog.nr_tables; i++)
			cli_suggest_records(&s, &catalog.tables[i],
					    PMUTAB_GROUP);
		cli_suggest_print(&s);
		if (!s.count || s.distance[0])
			name_other_tables(pt, name);
	}
	catalog_free(&catalog);
	cli_explain_missing_table(cli);
}
