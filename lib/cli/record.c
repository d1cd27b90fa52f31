// SPDX-License-Identifier: MIT
/* Records: their columns, the tables that hold them, and matching names. */
#define _POSIX_C_SOURCE 200809L
#include <fnmatch.h>
#include <strings.h>

#include "cli.h"

static const struct cli_column event_columns[] = {
	{ "pmu", PMUTAB_FIELD_PMU, CLI_COLUMN_TEXT },
	{ "name", PMUTAB_FIELD_NAME, CLI_COLUMN_TEXT },
	{ "encoding", PMUTAB_FIELD_ENCODING, CLI_COLUMN_TEXT },
	{ "topic", PMUTAB_FIELD_TOPIC, CLI_COLUMN_TEXT },
	{ "desc", PMUTAB_FIELD_DESC, CLI_COLUMN_TEXT },
	{ "long_desc", PMUTAB_FIELD_LONG_DESC, CLI_COLUMN_TEXT },
	{ "unit", PMUTAB_FIELD_UNIT, CLI_COLUMN_TEXT },
	{ "compat", PMUTAB_FIELD_COMPAT, CLI_COLUMN_TEXT },
	{ "perpkg", PMUTAB_FIELD_PERPKG, CLI_COLUMN_FLAG },
	{ "deprecated", PMUTAB_FIELD_DEPRECATED, CLI_COLUMN_FLAG },
	{ "latency_mean", PMUTAB_FIELD_LATENCY_MEAN, CLI_COLUMN_TEXT },
	{ "latency_min", PMUTAB_FIELD_LATENCY_MIN, CLI_COLUMN_TEXT },
	{ "latency_max", PMUTAB_FIELD_LATENCY_MAX, CLI_COLUMN_TEXT },
	{ 0 },
};

static const struct cli_column metric_columns[] = {
	{ "pmu", PMUTAB_FIELD_PMU, CLI_COLUMN_TEXT },
	{ "name", PMUTAB_FIELD_NAME, CLI_COLUMN_TEXT },
	{ "formula", PMUTAB_FIELD_FORMULA, CLI_COLUMN_TEXT },
	{ "threshold", PMUTAB_FIELD_THRESHOLD, CLI_COLUMN_TEXT },
	{ "groups", PMUTAB_FIELD_GROUPS, CLI_COLUMN_TEXT },
	{ "desc", PMUTAB_FIELD_DESC, CLI_COLUMN_TEXT },
	{ "long_desc", PMUTAB_FIELD_LONG_DESC, CLI_COLUMN_TEXT },
	{ "unit", PMUTAB_FIELD_UNIT, CLI_COLUMN_TEXT },
	{ "compat", PMUTAB_FIELD_COMPAT, CLI_COLUMN_TEXT },
	{ "no_group", PMUTAB_FIELD_NO_GROUP, CLI_COLUMN_TEXT },
	{ "default_group", PMUTAB_FIELD_DEFAULT_GROUP, CLI_COLUMN_TEXT },
	{ "aggr_mode", PMUTAB_FIELD_AGGR_MODE, CLI_COLUMN_ENUM },
	{ "grouping", PMUTAB_FIELD_GROUPING, CLI_COLUMN_ENUM },
	{ "default_show", PMUTAB_FIELD_DEFAULT_SHOW, CLI_COLUMN_FLAG },
	{ 0 },
};

static const struct cli_column group_columns[] = {
	{ "name", PMUTAB_FIELD_NAME, CLI_COLUMN_TEXT },
	{ "desc", PMUTAB_FIELD_DESC, CLI_COLUMN_TEXT },
	{ 0 },
};

static const struct cli_column format_columns[] = {
	{ "pmu", PMUTAB_FIELD_PMU, CLI_COLUMN_TEXT },
	{ "name", PMUTAB_FIELD_NAME, CLI_COLUMN_TEXT },
	{ "encoding", PMUTAB_FIELD_ENCODING, CLI_COLUMN_TEXT },
	{ 0 },
};

const struct cli_kind cli_kinds[CLI_NR_KINDS] = {
	[PMUTAB_EVENT] = { "event", event_columns },
	[PMUTAB_METRIC] = { "metric", metric_columns },
	[PMUTAB_GROUP] = { "group", group_columns },
	[PMUTAB_FORMAT] = { "format", format_columns },
};

int cli_field(const struct pmutab_record *rec, enum pmutab_field field,
	      char **text)
{
	struct buf copy = { 0 };
	int length = buf_set_field(&copy, rec, field);

	if (length < 0)
		buf_free(&copy);
	*text = (char *)copy.data;
	return length < 0 ? cli_fail(length, "cannot read a record") : CLI_OK;
}

int cli_search_path(struct pmutab *pt, const struct pmutab_table *own,
		    size_t own_count, bool with_system,
		    struct pmutab_table **tables, size_t *count)
{
	const uint32_t roles[] = { PMUTAB_TABLE_COMMON,
				   with_system ? PMUTAB_TABLE_SYSTEM : 0 };
	struct pmutab_table table;
	int err;

	*tables = NULL;
	*count = 0;
	for (size_t i = 0; i < own_count; i++)
		*ARRAY_PUSH(*tables, *count) = own[i];
	for (size_t r = 0; r < ARRAY_SIZE(roles) && roles[r]; r++) {
		for (unsigned int i = 0;
		     !(err = pmutab_table_at(pt, i, &table)); i++) {
			bool wanted = table.flags & roles[r];

			for (size_t j = 0; j < *count; j++)
				wanted &= (*tables)[j].index != i;
			if (wanted)
				*ARRAY_PUSH(*tables, *count) = table;
		}
		if (err != PMUTAB_ENOENT)
			return cli_fail(err, "cannot list the tables");
	}
	return CLI_OK;
}

struct cli_trace cli_trace_pause(struct pmutab *pt)
{
	struct cli_trace paused = { pt, pt->trace, pt->trace_ctx };

	pmutab_trace_set(pt, NULL, NULL);
	return paused;
}

void cli_trace_resume(struct cli_trace paused)
{
	pmutab_trace_set(paused.pt, paused.hook, paused.ctx);
}

bool cli_is_set(const char *flag)
{
	return *flag && strcmp(flag, "0");
}

bool cli_next_group(const char **list, char name[PMUTAB_NAME_MAX + 1])
{
	size_t len;
	const char *start = ascii_next_group(list, &len);

	snprintf(name, PMUTAB_NAME_MAX + 1, "%.*s", (int)len, start);
	return len != 0;
}

char *cli_lower(const char *text)
{
	char *copy = xstrdup(text);

	for (char *at = copy; *at; at++)
		*at = (char)ascii_lower(*at);
	return copy;
}

bool cli_glob_matches(const char *glob, const char *text)
{
	char *lower_glob = cli_lower(glob);
	char *lower_text = cli_lower(text);
	bool matches = !fnmatch(lower_glob, lower_text, 0);

	free(lower_glob);
	free(lower_text);
	return matches;
}

int cli_compare_names(const char *a, const char *b)
{
	int order = strcasecmp(a, b);

	return order ? order : strcmp(a, b);
}
