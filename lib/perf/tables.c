// SPDX-License-Identifier: MIT
/* Choose the image's tables as perf asks for them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "jevents.h"
#include "util/debug.h"

/* Both the architecture and the CPU id of the common table. */
#define TABLES_COMMON "common"

struct jevents_table *jevents_table_at(unsigned int index)
{
	const struct jevents_image *image = jevents_image();

	return index < image->count ? &image->tables[index] : NULL;
}

/* Whether a search of the mapfile rows found one. A fault is reported. */
static bool tables_row_found(int err)
{
	/* An id beyond the limit is no CPU's. */
	if (err && err != PMUTAB_ENOENT && err != PMUTAB_ELIMIT)
		pr_err("Cannot read the %s map of CPU ids: %s\n",
		       jevents_image()->origin, pmutab_strerror(err));
	return !err;
}

struct jevents_table *jevents_table_of_row(unsigned int row)
{
	const struct jevents_image *image = jevents_image();
	struct pmutab_mapping mapping;
	int err;

	if (!image->pt)
		return NULL;
	err = pmutab_mapping_at(image->pt, row, &mapping);
	if (err == PMUTAB_ENOENT &&
	    (!row || !pmutab_mapping_at(image->pt, row - 1, &mapping)))
		return image->common;
	return tables_row_found(err) ? jevents_table_at(mapping.table) : NULL;
}

int jevents_table_fail(struct jevents_table *table, int err)
{
	if (!__atomic_exchange_n(&table->reported, true, __ATOMIC_RELAXED))
		pr_err("Cannot read the %s event table %s: %s\n", table->origin,
		       table->handle.name, pmutab_strerror(err));
	return err == PMUTAB_ENOMEM ? -ENOMEM : -EIO;
}

const char *jevents_table_symbol(struct jevents_table *table)
{
	char *symbol = __atomic_load_n(&table->symbol, __ATOMIC_ACQUIRE);
	const char *path = strchr(table->handle.name, '/');
	char *first = NULL;

	if (symbol)
		return symbol;
	symbol = strdup(path ? path + 1 : table->handle.name);
	if (!symbol)
		return NULL;
	for (char *at = symbol; (at = strpbrk(at, "/-"));)
		*at = '_';
	if (__atomic_compare_exchange_n(&table->symbol, &first, symbol, false,
					__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		return symbol;
	free(symbol);
	return first;
}

static struct jevents_table *tables_match(const char *arch, const char *cpuid)
{
	const struct jevents_image *image = jevents_image();
	struct pmutab_table handle;
	int err;

	if (!cpuid || !image->pt)
		return NULL;
	if (!strcmp(cpuid, TABLES_COMMON) &&
	    (!arch || !strcmp(arch, TABLES_COMMON)))
		return image->common;
	err = pmutab_table_match(image->pt, arch, cpuid, &handle);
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
		bool known;
		intptr_t key;
		char cpuid[PMUTAB_CPUID_MAX + 1];
	} last;
	intptr_t key = compat_cpuid_key(pmu);
	char *cpuid;

	if (last.known && last.key == key)
		return last.table;

	cpuid = compat_cpuid(pmu);
	if (!cpuid || strlen(cpuid) >= sizeof(last.cpuid)) {
		free(cpuid);
		return NULL;
	}
	if (strcmp(cpuid, last.cpuid)) {
		last.table = tables_match(NULL, cpuid);
		strcpy(last.cpuid, cpuid);
	}
	last.known = true;
	last.key = key;
	free(cpuid);
	return last.table;
}

/* "software" and "tool" have their events in the common table. */
static struct jevents_table *tables_of_pmu(struct perf_pmu *pmu)
{
	struct jevents_table *common = jevents_image()->common;

	if (pmu && common &&
	    pmutab_table_count(&common->handle, PMUTAB_EVENT, pmu->name) > 0)
		return common;
	return tables_of_cpu(pmu);
}

const struct pmu_events_table *perf_pmu__find_events_table(struct perf_pmu *pmu)
{
	struct jevents_table *table = tables_of_pmu(pmu);

	if (!table)
		return NULL;
	if (pmu && !pmu_events_table__num_events(&table->events, pmu))
		return NULL;
	return &table->events;
}

#if COMPAT_PERF_7
const struct pmu_events_table *perf_pmu__default_core_events_table(void)
{
	return find_core_events_table(TABLES_COMMON, TABLES_COMMON);
}

const struct pmu_metrics_table *pmu_metrics_table__default(void)
{
	return find_core_metrics_table(TABLES_COMMON, TABLES_COMMON);
}

const struct pmu_metrics_table *pmu_metrics_table__find(void)
{
	struct jevents_table *table = tables_of_cpu(NULL);

	return table ? &table->metrics : NULL;
}
#else
const struct pmu_metrics_table *perf_pmu__find_metrics_table(
	struct perf_pmu *pmu)
{
	struct jevents_table *table = tables_of_cpu(pmu);

	return table ? &table->metrics : NULL;
}
#endif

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

/* perf asks for a system table as "pmu_events__test_soc_sys". */
static struct jevents_table *tables_of_symbol(const char *name)
{
	static const char events[] = "pmu_events__";
	static const char metrics[] = "pmu_metrics__";
	struct jevents_table *table;

	if (!strncmp(name, events, strlen(events)))
		name += strlen(events);
	else if (!strncmp(name, metrics, strlen(metrics)))
		name += strlen(metrics);
	else
		return NULL;

	for (unsigned int i = 0; (table = jevents_table_at(i)); i++) {
		const char *symbol;

		if (!(table->handle.flags & PMUTAB_TABLE_SYSTEM))
			continue;
		symbol = jevents_table_symbol(table);
		if (symbol && !strcmp(symbol, name))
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
