// SPDX-License-Identifier: MIT
/*
 * The trees among a report's rows. The tables nest by name: a metric in the
 * group "NAME_group" is a part of the metric NAME.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../record.h"
#include "report.h"

/* Intel's tree has six levels. What nests deeper than this starts anew. */
#define TREE_DEPTH_MAX 16

/* A number follows these in the groups that are one level of a tree. */
static const char *const level_prefixes[] = { "TopdownL", "PipelineL" };

struct row_key {
	const char *pmu;
	const char *name;
};

static int compare_key(const void *key, const void *item)
{
	const struct row_key *want = key;
	const struct report_row *row = item;
	int order = strcmp(want->pmu, row->info.record.pmu);

	return order ? order : strcmp(want->name, row->info.name);
}

static bool is_level(const char *group)
{
	for (size_t i = 0; i < ARRAY_SIZE(level_prefixes); i++)
		if (!strncasecmp(group, level_prefixes[i],
				 strlen(level_prefixes[i])))
			return true;
	return false;
}

/* The row that @group, which loses its ending, is named for; or NULL. */
static struct report_row *find_owner(struct report *report, const char *pmu,
				     char *group)
{
	struct row_key key = { pmu, group };
	char *ending = strrchr(group, '_');

	if (!ending || strcasecmp(ending, "_group"))
		return NULL;
	*ending = '\0';
	return bsearch(&key, report->rows, report->nr_rows,
		       sizeof(*report->rows), compare_key);
}

static int find_parent(struct report *report, struct report_row *row)
{
	char group[PMUTAB_NAME_MAX + 1];
	char *groups;

	if (cli_field(&row->info.record, PMUTAB_FIELD_GROUPS, &groups))
		return CLI_FAILED;
	for (const char *list = groups; cli_next_group(&list, group);) {
		row->in_tree |= is_level(group);
		if (!row->parent)
			row->parent =
				find_owner(report, row->info.record.pmu, group);
		if (row->parent == row)
			row->parent = NULL;
	}
	free(groups);
	if (row->parent)
		row->in_tree = row->parent->in_tree = true;
	return CLI_OK;
}

/* Up to one more than TREE_DEPTH_MAX, which a circle of groups also gives. */
static unsigned int count_ancestors(const struct report_row *row)
{
	unsigned int count = 0;

	for (; row->parent && count <= TREE_DEPTH_MAX; row = row->parent)
		count++;
	return count;
}

static const struct report_row *ancestor_at(const struct report_row *row,
					    unsigned int depth)
{
	while (row->depth > depth)
		row = row->parent;
	return row;
}

static int compare_places(const void *a, const void *b)
{
	const struct report_row *x = *(struct report_row *const *)a;
	const struct report_row *y = *(struct report_row *const *)b;
	int order = strcmp(x->info.record.pmu, y->info.record.pmu);

	if (!order)
		order = y->in_tree - x->in_tree;
	for (unsigned int depth = 0;
	     !order && depth <= x->depth && depth <= y->depth; depth++) {
		const struct report_row *p = ancestor_at(x, depth);
		const struct report_row *q = ancestor_at(y, depth);

		if (p != q)
			order = cli_compare_names(p->info.name, q->info.name);
		if (!order)
			order = (p > q) - (p < q);
	}
	return order ? order : (int)x->depth - (int)y->depth;
}

int report_arrange(struct report *report)
{
	struct report_row *rows = report->rows;
	size_t count = report->nr_rows;

	for (size_t i = 0; i < count; i++)
		if (find_parent(report, &rows[i]))
			return CLI_FAILED;
	for (size_t i = 0; i < count; i++)
		if (count_ancestors(&rows[i]) > TREE_DEPTH_MAX)
			rows[i].parent = NULL;

	report->order = cli_alloc(count, sizeof(struct report_row *));
	for (size_t i = 0; i < count; i++) {
		rows[i].depth = count_ancestors(&rows[i]);
		report->order[i] = &rows[i];
	}
	qsort(report->order, count, sizeof(struct report_row *),
	      compare_places);
	return CLI_OK;
}
