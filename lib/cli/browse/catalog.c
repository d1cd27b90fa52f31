// SPDX-License-Identifier: MIT
/* Gather the events, metrics and groups that a machine has. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "catalog.h"

#define KERNEL_TOPIC "named by the kernel"

struct loader {
	struct catalog *catalog;
	const char *name;
	const struct pmutab_pmu **pmus; /* those of sysfs, if it is in use */
	size_t nr_pmus;
};

static struct catalog_entry *new_entry(struct catalog *catalog)
{
	catalog->entries = cli_grow(catalog->entries, catalog->count,
				    sizeof(*catalog->entries));
	catalog->entries[catalog->count] = (struct catalog_entry){ 0 };
	return &catalog->entries[catalog->count++];
}

/* Where cores have tables of their own, "any core" would mislead. */
static const char *pmu_of(const struct loader *l,
			  const struct pmutab_record *rec)
{
	if (l->catalog->nr_tables < 2 || strcmp(rec->pmu, CLI_ANY_CORE))
		return rec->pmu;
	for (size_t i = 0; i < l->nr_pmus; i++)
		if (l->pmus[i]->table && l->pmus[i]->table->index == rec->table)
			return l->pmus[i]->name;
	return rec->pmu;
}

/* Whether a lookup would find a record of the CPU's own table first. */
static bool is_shadowed(const struct loader *l, const struct pmutab_record *rec)
{
	char name[PMUTAB_NAME_MAX + 1];
	struct pmutab_record found;

	return l->catalog->nr_tables == 1 &&
	       pmutab_field_read(rec, PMUTAB_FIELD_NAME, name, sizeof(name)) >
		       0 &&
	       !pmutab_record_find(l->catalog->tables, rec->kind, rec->pmu,
				   name, &found) &&
	       found.table != rec->table;
}

static bool has_its_pmu(const struct loader *l, const struct pmutab_record *rec)
{
	for (size_t i = 0; i < l->nr_pmus; i++) {
		const struct pmutab_pmu *pmu = l->pmus[i];

		/* A system metric need not name a PMU. */
		if (pmu->identifier &&
		    pmutab_record_applies(rec, pmu->identifier) > 0 &&
		    (rec->kind == PMUTAB_METRIC ||
		     pmutab_pmu_matches(pmu, rec->pmu)))
			return true;
	}
	return false;
}

static bool is_cpu_table(const struct catalog *catalog, uint32_t index)
{
	for (size_t i = 0; i < catalog->nr_tables; i++)
		if (catalog->tables[i].index == index)
			return true;
	return false;
}

static bool belongs(const struct loader *l, const struct pmutab_table *table,
		    const struct pmutab_record *rec)
{
	if (is_cpu_table(l->catalog, table->index))
		return true;
	if (table->flags & PMUTAB_TABLE_COMMON)
		return !is_shadowed(l, rec);
	return rec->kind != PMUTAB_GROUP && has_its_pmu(l, rec);
}

static int add_records(struct loader *l, const struct pmutab_table *table,
		       enum pmutab_kind kind)
{
	struct pmutab_record rec;
	struct pmutab_iter it;

	pmutab_iter_start(&it, table, kind, NULL, l->name);
	while (pmutab_iter_next(&it, &rec)) {
		struct catalog_entry *entry;

		if (!belongs(l, table, &rec))
			continue;
		entry = new_entry(l->catalog);
		entry->kind = kind;
		entry->rec = rec;
		entry->table = *table;
		entry->pmu =
			cli_strdup(kind == PMUTAB_GROUP ? "" : pmu_of(l, &rec));
		if (cli_field(&rec, PMUTAB_FIELD_NAME, &entry->name) ||
		    cli_field(&rec, PMUTAB_FIELD_TOPIC, &entry->topic))
			return CLI_FAILED;
	}
	return it.error ? cli_fail(it.error, "cannot read %s", table->name)
			: CLI_OK;
}

static int add_tables(struct loader *l, struct pmutab *pt)
{
	uint32_t wanted = PMUTAB_TABLE_COMMON;
	struct pmutab_table table;
	int err;

	for (size_t i = 0; i < l->nr_pmus; i++)
		if (l->pmus[i]->identifier)
			wanted |= PMUTAB_TABLE_SYSTEM;
	for (unsigned int i = 0; !(err = pmutab_table_at(pt, i, &table)); i++) {
		if (!(table.flags & wanted) && !is_cpu_table(l->catalog, i))
			continue;
		if (add_records(l, &table, PMUTAB_EVENT) ||
		    add_records(l, &table, PMUTAB_METRIC) ||
		    add_records(l, &table, PMUTAB_GROUP))
			return CLI_FAILED;
	}
	return err == PMUTAB_ENOENT ? CLI_OK
				    : cli_fail(err, "cannot list the tables");
}

/* "uncore_imc" for one of several boxes "uncore_imc_N", or the PMU's name. */
static char *family_of(const struct loader *l, const struct pmutab_pmu *pmu)
{
	const char *end = strrchr(pmu->name, '_');
	char *family =
		cli_format("%.*s", end ? (int)(end - pmu->name) : 0, pmu->name);
	size_t boxes = 0;

	for (size_t i = 0; i < l->nr_pmus; i++)
		boxes += *family && pmutab_pmu_matches(l->pmus[i], family);
	if (boxes > 1 && pmutab_pmu_matches(pmu, family))
		return family;
	free(family);
	return cli_strdup(pmu->name);
}

static int add_kernel_events(struct loader *l,
			     const struct pmutab_machine *machine,
			     const struct pmutab_pmu *pmu)
{
	const struct pmutab_kernel_event *event;
	char *family = family_of(l, pmu);
	struct pmutab_diag diag;
	unsigned int i = 0;
	int err;

	while (!(err = pmutab_pmu_event(machine, pmu, i++, &event, &diag))) {
		if (l->name && strcasecmp(l->name, event->name))
			continue;
		*new_entry(l->catalog) = (struct catalog_entry){
			.kind = PMUTAB_EVENT,
			.name = cli_strdup(event->name),
			.pmu = cli_strdup(family),
			.topic = cli_strdup(KERNEL_TOPIC),
			.kernel = event,
		};
	}
	free(family);
	return err == PMUTAB_ENOENT ? CLI_OK : cli_error("%s", diag.message);
}

static void add_cpu_table(struct catalog *catalog,
			  const struct pmutab_table *table)
{
	if (is_cpu_table(catalog, table->index))
		return;
	catalog->tables =
		cli_grow(catalog->tables, catalog->nr_tables, sizeof(*table));
	catalog->tables[catalog->nr_tables++] = *table;
}

static int add_machine(struct loader *l, const struct pmutab_machine *machine)
{
	const struct pmutab_pmu *pmu;
	struct pmutab_diag diag;
	unsigned int index = 0;
	int err;

	while (!(err = pmutab_pmu_at(machine, index++, &pmu, &diag))) {
		l->pmus = cli_grow(l->pmus, l->nr_pmus, sizeof(pmu));
		l->pmus[l->nr_pmus++] = pmu;
		if (pmu->table && !(pmu->table->flags & PMUTAB_TABLE_COMMON))
			add_cpu_table(l->catalog, pmu->table);
	}
	if (err != PMUTAB_ENOENT)
		return cli_error("%s", diag.message);
	for (size_t i = 0; i < l->nr_pmus; i++)
		if (add_kernel_events(l, machine, l->pmus[i]))
			return CLI_FAILED;
	return CLI_OK;
}

static int compare_entries(const void *a, const void *b)
{
	const struct catalog_entry *x = a, *y = b;
	int order = (int)x->kind - (int)y->kind;

	if (!order)
		order = !x->kernel - !y->kernel;
	if (!order)
		order = cli_compare_names(x->topic, y->topic);
	if (!order && x->kernel)
		order = strcmp(x->pmu, y->pmu);
	if (!order)
		order = cli_compare_names(x->name, y->name);
	if (!order)
		order = strcmp(x->pmu, y->pmu);
	return order ? order : (int)x->rec.table - (int)y->rec.table;
}

static void free_entry(struct catalog_entry *entry)
{
	free(entry->name);
	free(entry->pmu);
	free(entry->topic);
}

/* Boxes of one family name the same events, which are kept once. */
static void sort_entries(struct catalog *catalog)
{
	struct catalog_entry *entries = catalog->entries;
	size_t kept = 0;

	if (catalog->count)
		qsort(entries, catalog->count, sizeof(*entries),
		      compare_entries);
	for (size_t i = 0; i < catalog->count; i++) {
		if (kept && entries[i].kernel &&
		    !compare_entries(&entries[kept - 1], &entries[i]))
			free_entry(&entries[i]);
		else
			entries[kept++] = entries[i];
	}
	catalog->count = kept;
}

int catalog_load(struct cli *cli, const char *name, struct catalog *catalog)
{
	struct loader l = { .catalog = catalog, .name = name };
	const struct pmutab_machine *machine;
	struct pmutab_table table;
	int status;

	*catalog = (struct catalog){ 0 };
	status = cli_table_or_common(cli, &table);
	if (status)
		return status;
	if (!(table.flags & PMUTAB_TABLE_COMMON))
		add_cpu_table(catalog, &table);
	if (cli_uses_sysfs(cli)) {
		status = cli_machine(cli, &machine);
		if (!status)
			status = add_machine(&l, machine);
	}
	if (!status)
		status = add_tables(&l, table.pt);
	if (!status)
		sort_entries(catalog);
	free(l.pmus);
	return status;
}

void catalog_free(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->count; i++)
		free_entry(&catalog->entries[i]);
	free(catalog->entries);
	free(catalog->tables);
}

bool catalog_on_any_core(const struct catalog_entry *entry)
{
	return !strcmp(entry->pmu, CLI_ANY_CORE);
}

bool catalog_on_pmu(const struct catalog_entry *entry, const char *pmu)
{
	if (catalog_on_any_core(entry) && !strcasecmp(pmu, "cpu"))
		return true;
	return *entry->pmu && cli_pmu_matches(entry->pmu, pmu);
}
