// SPDX-License-Identifier: MIT
/*
 * Sorted lists of a table's records, each built once and never freed: perf
 * walks a CPU's metrics many times, and keeps pointers to their strings.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "jevents.h"

/* Guards each table's chain of lists. No code of perf's runs under it. */
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;

static int list_compare(const void *left, const void *right)
{
	const struct jevents_entry *a = left, *b = right;
	int order = strcmp(a->pmu, b->pmu);

	return order ? order : strcmp(a->name, b->name);
}

static int list_fill(struct jevents_list *list, size_t room,
		     const struct pmutab_table *table)
{
	const struct jevents_query *query = &list->query;
	struct pmutab_record rec;
	struct pmutab_iter it;

	pmutab_for_each(&it, &rec, table, query->kind, query->pmu) {
		int err;

		if (list->count == room)
			return PMUTAB_ECORRUPT;
		err = jevents_entry_read(&list->entries[list->count++], &rec,
					 query->without_text);
		if (err)
			return err;
	}
	if (it.error)
		return it.error;
	return list->count == room ? 0 : PMUTAB_ECORRUPT;
}

/* Put a new list at the head of the table's chain. */
static int list_build(struct jevents_table *table, struct jevents_query query)
{
	int count = pmutab_table_count(&table->handle, query.kind, query.pmu);
	struct jevents_list *list;
	int err;

	if (count < 0)
		return count;
	if ((size_t)count >= SIZE_MAX / 2 / sizeof(list->entries[0]))
		return PMUTAB_ENOMEM;
	list = malloc(sizeof(*list) + count * sizeof(list->entries[0]));
	if (!list)
		return PMUTAB_ENOMEM;
	list->query = query;
	list->count = 0;

	err = list_fill(list, count, &table->handle);
	if (err) {
		while (list->count)
			jevents_entry_release(&list->entries[--list->count]);
		free(list);
		return err;
	}
	qsort(list->entries, list->count, sizeof(list->entries[0]),
	      list_compare);
	list->next = table->lists;
	table->lists = list;
	return 0;
}

static const struct jevents_list *list_cached(const struct jevents_list *list,
					      struct jevents_query query)
{
	for (; list; list = list->next) {
		if (list->query.kind == query.kind &&
		    list->query.pmu == query.pmu &&
		    list->query.without_text == query.without_text)
			return list;
	}
	return NULL;
}

int jevents_list_get(struct jevents_table *table, struct jevents_query query,
		     const struct jevents_list **list)
{
	int err = 0;

	pthread_mutex_lock(&list_lock);
	*list = list_cached(table->lists, query);
	if (!*list) {
		err = list_build(table, query);
		*list = table->lists;
	}
	pthread_mutex_unlock(&list_lock);
	return err ? jevents_table_fail(table, err) : 0;
}

const struct jevents_entry *jevents_list_find(const struct jevents_list *list,
					      const char *pmu, const char *name)
{
	const struct jevents_entry key = { .pmu = pmu, .name = name };

	return bsearch(&key, list->entries, list->count, sizeof(key),
		       list_compare);
}
