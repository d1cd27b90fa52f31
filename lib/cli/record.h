/* SPDX-License-Identifier: MIT */
/* The columns of each kind of record, and the matching of names. */
#ifndef PMUTAB_CLI_RECORD_H
#define PMUTAB_CLI_RECORD_H

#include "cli.h"

enum cli_column_type {
	CLI_COLUMN_TEXT,
	CLI_COLUMN_FLAG,
	CLI_COLUMN_ENUM,
};

struct cli_column {
	const char *key; /* in JSON; NULL ends a table */
	enum pmutab_field field;
	enum cli_column_type type;
};

struct cli_kind {
	const char *name;
	const struct cli_column *columns; /* in the order of "pmutab dump" */
};

#define CLI_NR_KINDS (PMUTAB_FORMAT + 1)

/* By enum pmutab_kind. */
extern const struct cli_kind cli_kinds[CLI_NR_KINDS];

/* Whether the text of a flag, as the JSON had it, means yes. */
bool cli_is_set(const char *flag);

/* Step through "A;B": copy the next name of *@list, if there is one. */
bool cli_next_group(const char **list, char name[PMUTAB_NAME_MAX + 1]);

/* These disregard case. */
bool cli_contains(const char *text, const char *part);
bool cli_glob_matches(const char *glob, const char *text);
/* Alphabetical order, in which "A" still differs from "a". */
int cli_compare_names(const char *a, const char *b);
/* The name without "uncore_", which users may leave out. */
const char *cli_short_pmu(const char *pmu);
/* Whether @pmu is @wanted or one of its numbered boxes, by the names alone. */
bool cli_pmu_matches(const char *wanted, const char *pmu);

#endif /* PMUTAB_CLI_RECORD_H */
