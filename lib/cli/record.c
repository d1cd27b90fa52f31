// SPDX-License-Identifier: MIT
/* The columns of each kind of record, and the matching of names. */
#define _POSIX_C_SOURCE 200809L
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "record.h"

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

bool cli_is_set(const char *flag)
{
	return *flag && strcmp(flag, "0");
}

bool cli_next_group(const char **list, char name[PMUTAB_NAME_MAX + 1])
{
	const char *start = *list + strspn(*list, "; ");
	size_t len = strcspn(start, ";");

	*list = start + len;
	while (len && start[len - 1] == ' ')
		len--;
	snprintf(name, PMUTAB_NAME_MAX + 1, "%.*s", (int)len, start);
	return len != 0;
}

bool cli_contains(const char *text, const char *part)
{
	size_t len = strlen(part);

	for (; strncasecmp(text, part, len); text++)
		if (!*text)
			return false;
	return true;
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

const char *cli_short_pmu(const char *pmu)
{
	return strncasecmp(pmu, "uncore_", strlen("uncore_"))
		       ? pmu
		       : pmu + strlen("uncore_");
}

bool cli_pmu_matches(const char *wanted, const char *pmu)
{
	size_t length;

	wanted = cli_short_pmu(wanted);
	pmu = cli_short_pmu(pmu);
	if (!strcasecmp(wanted, pmu))
		return true;
	/* "hisi_sccl,ddrc" is for "hisi_sccl1_ddrc2". */
	for (;; wanted += length + 1) {
		length = strcspn(wanted, ",");
		if (strncasecmp(wanted, pmu, length))
			return false;
		pmu += length;
		if (!wanted[length])
			break;
		pmu += strspn(pmu, "0123456789");
		pmu += *pmu == '_';
	}
	/* A box of "cha_1" is not "cha_10". */
	if (*pmu == '_')
		pmu++;
	else if (length && isdigit((unsigned char)wanted[length - 1]))
		return false;
	length = strlen(pmu);
	return length && (strspn(pmu, "0123456789") == length ||
			  (length > 2 &&
			   strspn(pmu, "0123456789abcdefABCDEF") == length));
}
