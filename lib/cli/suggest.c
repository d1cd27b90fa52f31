// SPDX-License-Identifier: MIT
/* Find the known names that are nearest to one that is not. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "frame.h"
#include "record.h"

/* A name this much further off than the best one only distracts. */
#define SPREAD 2

void cli_suggest_start(struct cli_suggest *s, const char *wanted)
{
	s->wanted = wanted;
	s->count = 0;
}

static void insert(struct cli_suggest *s, const char *name,
		   unsigned int distance)
{
	size_t at = s->count;

	for (size_t i = 0; i < s->count; i++)
		if (!strcmp(s->name[i], name))
			return;
	while (at && s->distance[at - 1] > distance)
		at--;
	if (at == CLI_SUGGESTIONS)
		return;
	if (s->count < CLI_SUGGESTIONS)
		s->count++;
	for (size_t i = s->count - 1; i > at; i--) {
		s->distance[i] = s->distance[i - 1];
		memcpy(s->name[i], s->name[i - 1], sizeof(s->name[i]));
	}
	s->distance[at] = distance;
	snprintf(s->name[at], sizeof(s->name[at]), "%s", name);
	while (s->distance[s->count - 1] > s->distance[0] + SPREAD)
		s->count--;
}

void cli_suggest_add(struct cli_suggest *s, const char *name)
{
	size_t len = strlen(s->wanted + strspn(s->wanted, "-"));
	unsigned int distance = pmutab_name_distance(s->wanted, name);
	const char *tail = strrchr(name, '/');
	size_t limit = (len + 2) / 3;

	if (len < 2 || len > PMUTAB_NAME_MAX)
		return;
	/* People leave out the "x86/" of a table, or the "arm/" within. */
	if (tail && tail[1]) {
		const char *own = strrchr(s->wanted, '/');
		unsigned int part = pmutab_name_distance(
			own ? own + 1 : s->wanted, tail + 1);

		if (part + !!own < distance)
			distance = part + !!own;
	}
	/* A name that only holds the wanted one counts as barely near. */
	if (distance <= limit)
		insert(s, name, distance);
	else if (len > 2 && cli_contains(name, s->wanted))
		insert(s, name, (unsigned int)limit + distance / 8);
}

static void suggest_table(struct cli_suggest *s,
			  const struct pmutab_table *table,
			  enum pmutab_kind kind)
{
	char name[PMUTAB_NAME_MAX + 1];
	struct pmutab_record rec;
	struct pmutab_iter it;
	const char *list;
	char *groups;

	/* An error has been reported already; a second would not help. */
	pmutab_for_each(&it, &rec, table, kind, NULL)
		if (pmutab_field_read(&rec, PMUTAB_FIELD_NAME, name,
				      sizeof(name)) > 0)
			cli_suggest_add(s, name);
	if (kind != PMUTAB_GROUP)
		return;
	pmutab_for_each(&it, &rec, table, PMUTAB_METRIC, NULL) {
		if (cli_field(&rec, PMUTAB_FIELD_GROUPS, &groups))
			return;
		for (list = groups; cli_next_group(&list, name);)
			cli_suggest_add(s, name);
		free(groups);
	}
}

void cli_suggest_records(struct cli_suggest *s,
			 const struct pmutab_table *table,
			 enum pmutab_kind kind)
{
	struct pmutab_table common;

	suggest_table(s, table, kind);
	if (!pmutab_table_common(table->pt, &common))
		suggest_table(s, &common, kind);
}

void cli_suggest_print(const struct cli_suggest *s)
{
	if (s->count == 1)
		cli_note("did you mean '%s'?", s->name[0]);
	else if (s->count == 2)
		cli_note("did you mean '%s' or '%s'?", s->name[0], s->name[1]);
	else if (s->count)
		cli_note("did you mean '%s', '%s' or '%s'?", s->name[0],
			 s->name[1], s->name[2]);
}

static bool table_has(const struct pmutab_table *table, const char *name)
{
	struct pmutab_record rec;

	for (int kind = PMUTAB_EVENT; kind <= PMUTAB_GROUP; kind++)
		if (!pmutab_record_find(table, kind, NULL, name, &rec) &&
		    rec.table == table->index)
			return true;
	return false;
}

size_t cli_tables_with(struct pmutab *pt, const char *name, const char **first)
{
	struct pmutab_table table;
	size_t count = 0;

	*first = NULL;
	for (unsigned int i = 0; !pmutab_table_at(pt, i, &table); i++)
		if (table_has(&table, name) && !count++)
			*first = table.name;
	return count;
}

/* Whether @row would match had one digit of @cpuid, at @place, been another. */
static bool matches_but_for(const struct pmutab_mapping *row, const char *cpuid,
			    size_t place)
{
	char id[PMUTAB_CPUID_MAX + 1];

	if (!isxdigit((unsigned char)cpuid[place]))
		return false;
	snprintf(id, sizeof(id), "%s", cpuid);
	for (const char *digit = "0123456789ABCDEFabcdef"; *digit; digit++) {
		id[place] = *digit;
		if (pmutab_cpuid_match(row->rule, row->pattern, id) > 0)
			return true;
	}
	return false;
}

/*
 * A pattern with many alternatives is far, as text, from every id that it
 * matches. So first try the id with one digit changed, the last ones first.
 */
static unsigned int cpuid_distance(const struct pmutab_mapping *row,
				   const char *cpuid)
{
	size_t len = strlen(cpuid);

	for (size_t back = 1; back <= len; back++)
		if (matches_but_for(row, cpuid, len - back))
			return (unsigned int)back;
	return PMUTAB_CPUID_MAX + pmutab_name_distance(cpuid, row->pattern);
}

void cli_suggest_cpuids(struct pmutab *pt, const char *arch, const char *cpuid)
{
	struct pmutab_mapping row;
	struct pmutab_table table;
	struct cli_suggest s;

	cli_suggest_start(&s, cpuid);
	for (unsigned int i = 0; !pmutab_mapping_at(pt, i, &row); i++) {
		char *text;

		if ((arch && strcmp(arch, row.arch)) || row.fallback ||
		    pmutab_table_at(pt, row.table, &table))
			continue;
		text = cli_format("%s  %s", table.name, row.pattern);
		insert(&s, text, cpuid_distance(&row, cpuid));
		free(text);
	}
	if (s.count)
		cli_note("the nearest known CPU ids are:");
	for (size_t i = 0; i < s.count; i++)
		cli_note("  %s", s.name[i]);
}
