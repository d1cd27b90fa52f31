// SPDX-License-Identifier: MIT
/* Open the built-in image, and choose its tables as perf asks for them. */
#include "../linux/libc.h"

#include <pthread.h>

#include "../linux/tracefile.h"
#include "jevents.h"
#include "util/debug.h"
#include "util/pmu.h"

/* Never closed: perf's threads may hold its strings to the very end. */
static struct pmutab tables_image;
static struct jevents_table *tables;
static unsigned int tables_count;

static void *tables_alloc(void *ctx, size_t size)
{
	(void)ctx;
	return malloc(size);
}

static void tables_free(void *ctx, void *ptr)
{
	(void)ctx;
	free(ptr);
}

/*
 * End the trace with a comment that has the counters. They are no debug message
 * because a verbose perf reads many more events than a quiet one.
 */
static void tables_end_trace(void)
{
	const char *path = libc_getenv(TRACEFILE_VARIABLE);
	FILE *file = path ? fopen(path, "a") : NULL;

	if (!file)
		return;
	fprintf(file, "# %zu blocks and %zu bytes decoded\n",
		pmutab_counter_read(&tables_image, PMUTAB_BLOCKS_DECODED),
		pmutab_counter_read(&tables_image, PMUTAB_BYTES_DECODED));
	fclose(file);
}

static int tables_load(void)
{
	const struct pmutab_allocator heap = { .alloc = tables_alloc,
					       .free = tables_free };
	struct pmutab_table handle;
	unsigned int count = 0;
	int err;

	err = pmutab_open_shared(&tables_image, pmutab_builtin_image,
				 pmutab_builtin_size, &heap);
	if (err)
		return err;
	while (!(err = pmutab_table_at(&tables_image, count, &handle)))
		count++;
	if (err != PMUTAB_ENOENT)
		return err;
	tables = calloc(count ? count : 1, sizeof(*tables));
	if (!tables)
		return PMUTAB_ENOMEM;

	for (unsigned int i = 0; i < count; i++) {
		err = pmutab_table_at(&tables_image, i, &tables[i].handle);
		if (err)
			return err;
		tables[i].events.owner = &tables[i];
		tables[i].metrics.owner = &tables[i];
	}
	tables_count = count;
	return 0;
}

static void tables_open(void)
{
	int err = tables_load();

	if (err) {
		pr_err("Cannot open the built-in event tables: %s\n",
		       pmutab_strerror(err));
		return;
	}
	if (pmutab__tracefile_start(&tables_image))
		pr_warning("Cannot append to the file of %s: %m\n",
			   TRACEFILE_VARIABLE);
	else
		atexit(tables_end_trace);
}

static bool tables_ready(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, tables_open);
	return tables_count > 0;
}

struct jevents_table *jevents_table_at(unsigned int index)
{
	return tables_ready() && index < tables_count ? &tables[index] : NULL;
}

/* Whether a search of the mapfile rows found one. A fault is reported. */
static bool tables_row_found(int err)
{
	/* An id beyond the limit is no CPU's. */
	if (err && err != PMUTAB_ENOENT && err != PMUTAB_ELIMIT)
		pr_err("Cannot read the built-in map of CPU ids: %s\n",
		       pmutab_strerror(err));
	return !err;
}

struct jevents_table *jevents_table_of_row(unsigned int row)
{
	struct pmutab_mapping mapping;

	if (!tables_ready() ||
	    !tables_row_found(pmutab_mapping_at(&tables_image, row, &mapping)))
		return NULL;
	return jevents_table_at(mapping.table);
}

int jevents_table_fail(struct jevents_table *table, int err)
{
	if (!__atomic_exchange_n(&table->reported, true, __ATOMIC_RELAXED))
		pr_err("Cannot read the built-in event table %s: %s\n",
		       table->handle.name, pmutab_strerror(err));
	return err == PMUTAB_ENOMEM ? -ENOMEM : -EIO;
}

static struct jevents_table *tables_match(const char *arch, const char *cpuid)
{
	struct pmutab_table handle;
	int err;

	if (!cpuid || !tables_ready())
		return NULL;
	err = pmutab_table_match(&tables_image, arch, cpuid, &handle);
	return tables_row_found(err) ? jevents_table_at(handle.index) : NULL;
}

/*
 * perf asks again and again, and both steps are slow: reading the id traps in
 * a virtual machine, and matching it may try every row.
 */
static struct jevents_table *tables_of_cpu(struct perf_pmu *pmu)
{
	static __thread struct {
		struct jevents_table *table;
		const struct perf_pmu *pmu;
		char cpuid[PMUTAB_CPUID_MAX + 1];
	} last;
	char *cpuid;

	if (last.table && last.pmu == pmu)
		return last.table;

	cpuid = perf_pmu__getcpuid(pmu);
	if (!cpuid || strlen(cpuid) >= sizeof(last.cpuid)) {
		free(cpuid);
		return NULL;
	}
	if (strcmp(cpuid, last.cpuid)) {
		last.table = tables_match(NULL, cpuid);
		strcpy(last.cpuid, cpuid);
	}
	last.pmu = pmu;
	free(cpuid);
	return last.table;
}

const struct pmu_events_table *perf_pmu__find_events_table(struct perf_pmu *pmu)
{
	struct jevents_table *table = tables_of_cpu(pmu);

	if (!table)
		return NULL;
	if (pmu && !pmu_events_table__num_events(&table->events, pmu))
		return NULL;
	return &table->events;
}

const struct pmu_metrics_table *perf_pmu__find_metrics_table(
	struct perf_pmu *pmu)
{
	struct jevents_table *table = tables_of_cpu(pmu);

	return table ? &table->metrics : NULL;
}

const struct pmu_events_table *find_core_events_table(const char *arch,
						      const char *cpuid)
{
	struct jevents_table *table = tables_match(arch, cpuid);

	return table ? &table->events : NULL;
}

const struct pmu_metrics_table *find_core_metrics_table(const char *arch,
							const char *cpuid)
{
	struct jevents_table *table = tables_match(arch, cpuid);

	return table ? &table->metrics : NULL;
}

/* Whether @symbol spells the path of a table below its architecture. */
static bool tables_spelled_as(const char *name, const char *symbol)
{
	const char *path = strchr(name, '/');

	if (!path)
		return false;
	for (; *path; path++, symbol++) {
		if (*symbol != (*path == '/' || *path == '-' ? '_' : *path))
			return false;
	}
	return !*symbol;
}

/*
 * perf knows a system table by the C identifier that jevents.py gave it, in
 * which "test/test_soc/sys" is "pmu_events__test_soc_sys".
 */
static struct jevents_table *tables_of_symbol(const char *symbol)
{
	static const char events[] = "pmu_events_", metrics[] = "pmu_metrics_";
	struct jevents_table *table;

	if (!strncmp(symbol, events, strlen(events)))
		symbol += strlen(events);
	else if (!strncmp(symbol, metrics, strlen(metrics)))
		symbol += strlen(metrics);
	else
		return NULL;

	for (unsigned int i = 0; (table = jevents_table_at(i)); i++) {
		if ((table->handle.flags & PMUTAB_TABLE_SYSTEM) &&
		    tables_spelled_as(table->handle.name, symbol))
			return table;
	}
	return NULL;
}

const struct pmu_events_table *find_sys_events_table(const char *name)
{
	struct jevents_table *table = tables_of_symbol(name);

	return table ? &table->events : NULL;
}

const struct pmu_metrics_table *find_sys_metrics_table(const char *name)
{
	struct jevents_table *table = tables_of_symbol(name);

	return table ? &table->metrics : NULL;
}
