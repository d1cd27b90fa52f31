/* SPDX-License-Identifier: MIT */
/*
 * The parts of an event's name. A formula and a counts file may spell one event
 * differently, on a machine whose PMUs are not at hand to encode it.
 */
#ifndef PMUTAB_CLI_SPELLING_H
#define PMUTAB_CLI_SPELLING_H

#include "report.h"

/* Each part is in one form and in lower case, but for the last two; or "". */
struct spelling {
	char *pmu; /* without "uncore_" */
	char *event; /* the first of the names that perf has for it */
	char *terms; /* sorted, with values in hex; not name= or period= */
	char *modifiers; /* those that change what is counted */
	char *label; /* the value of name= */
};

/* Any text is taken: what is not perf's syntax is an event of that name. */
void spelling_parse(struct spelling *spelling, const char *text);
/* The same for an input, with the PMU that it is bound to. */
void spelling_of_input(struct spelling *spelling,
		       const struct pmutab_input_info *input);
void spelling_free(struct spelling *spelling);

/* The event's record in @table or the common one: 0 or an enum pmutab_error. */
int spelling_find(const struct spelling *spelling,
		  const struct pmutab_table *table, struct pmutab_record *rec);
/* A word for name= that stands for all of an input's name, to free(). */
char *spelling_label(const struct pmutab_input_info *input);

#endif /* PMUTAB_CLI_SPELLING_H */
