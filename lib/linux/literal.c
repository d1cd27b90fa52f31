// SPDX-License-Identifier: MIT
/* The values of a formula's #literals, such as #num_cpus, on this host. */
#include "linux.h"

#define LITERAL_TSC_NANOSECONDS 1000000
#define LITERAL_TSC_READS 100000

struct literal_query {
	const struct pmutab_machine *machine;
	const struct pmutab_target *target;
	const struct pmutab_pmu *core; /* or NULL for the first */
	const char *sysfs;
};

/* Each of these returns the value, which is never negative, or an error. */

static double literal_cpus_in(const struct literal_query *q, const char *list)
{
	struct cpus set;
	int err = pmutab__cpus_read(q->sysfs, list, &set, NULL);

	return err ? err : (int)cpus_count(&set);
}

static double literal_distinct(const struct literal_query *q,
			       enum cpus_level level)
{
	struct cpus set;
	int err = pmutab__cpus_read(q->sysfs, "online", &set, NULL);

	if (!err)
		err = pmutab__cpus_one_per(q->sysfs, level, &set);
	return err ? err : (int)cpus_count(&set);
}

static double literal_num_cpus(const struct literal_query *q)
{
	return literal_cpus_in(q, "present");
}

static double literal_num_cpus_online(const struct literal_query *q)
{
	return literal_cpus_in(q, "online");
}

static double literal_num_cores(const struct literal_query *q)
{
	return literal_distinct(q, CPUS_CORE);
}

static double literal_num_dies(const struct literal_query *q)
{
	return literal_distinct(q, CPUS_DIE);
}

static double literal_num_packages(const struct literal_query *q)
{
	return literal_distinct(q, CPUS_PACKAGE);
}

static double literal_smt_on(const struct literal_query *q)
{
	double cores;
	long active;
	int err = FILE_NUMBER(&active, q->sysfs, CPUS_FOLDER, "smt/active");

	if (err != PMUTAB_EMISSING)
		return err ? err : active != 0;
	cores = literal_num_cores(q);
	return cores < 0 ? cores : cores < literal_num_cpus_online(q);
}

static double literal_target_cpu(const struct literal_query *q)
{
	return q->target->pid == PMUTAB_ALL_CPUS;
}

/* Whether every thread of a core is being counted. */
static double literal_core_wide(const struct literal_query *q)
{
	double smt = q->target->pid == PMUTAB_ALL_CPUS ? 0 : literal_smt_on(q);

	return smt < 0 ? smt : 1 - smt;
}

static double literal_has_pmem(const struct literal_query *q)
{
	char path[FILE_PATH_SIZE];
	int err = FILE_PATH(path, NULL, q->sysfs, "/firmware/acpi/tables/NFIT");

	return err ? err : !access(path, F_OK);
}

static double literal_slots(const struct literal_query *q)
{
	const struct pmutab_pmu *pmu = q->core;
	long slots = 0;
	int err = pmu ? 0 : pmutab_pmu_at(q->machine, 0, &pmu, NULL);

	if (err && err != PMUTAB_ENOENT)
		return err;
	if (err || !pmu->path)
		return PMUTAB_EMISSING;
	err = FILE_NUMBER(&slots, pmu->path, "/caps/slots");
	if (err)
		return err;
	return slots > 0 ? (double)slots : PMUTAB_EMISSING;
}

/* Count the TSC's ticks over a moment of this thread. Gives 0 on failure. */
static double literal_measure_tsc(const struct literal_query *q)
{
	const struct pmutab_target self = { .sysfs = q->sysfs };
	struct pmutab_reading first = { 0 }, last = { 0 };
	struct pmutab_encoding enc;
	struct pmutab_count count;
	int err;

	if (pmutab_encode(q->machine, "msr/tsc/", &enc, 1, NULL) != 1 ||
	    pmutab_count_open(&count, &enc, NULL, &self, NULL))
		return 0;
	err = pmutab_count_start(&count) || pmutab_count_read(&count, &first);
	for (int i = 0; i < LITERAL_TSC_READS && !err; i++) {
		err = pmutab_count_read(&count, &last);
		if (last.running - first.running >= LITERAL_TSC_NANOSECONDS)
			break;
	}
	pmutab_count_close(&count);
	if (err || last.running == first.running)
		return 0;
	return 1e9 * (double)(last.raw - first.raw) /
	       (double)(last.running - first.running);
}

static double literal_system_tsc_freq(const struct literal_query *q)
{
	double hertz = literal_measure_tsc(q);
	long khz = 0;
	int err;

	if (hertz > 0)
		return hertz;
	/* Intel's TSC ticks at about the base frequency. */
	err = FILE_NUMBER(&khz, q->sysfs, CPUS_FOLDER,
			  "cpu0/cpufreq/base_frequency");
	if (err)
		return err;
	return khz > 0 ? 1e3 * (double)khz : PMUTAB_EMISSING;
}

static const struct literal_entry {
	const char *name;
	double (*get)(const struct literal_query *q);
} literal_entries[] = {
	{ "core_wide", literal_core_wide },
	{ "has_pmem", literal_has_pmem },
	{ "num_cores", literal_num_cores },
	{ "num_cpus", literal_num_cpus },
	{ "num_cpus_online", literal_num_cpus_online },
	{ "num_dies", literal_num_dies },
	{ "num_packages", literal_num_packages },
	{ "slots", literal_slots },
	{ "smt_on", literal_smt_on },
	{ "system_tsc_freq", literal_system_tsc_freq },
	{ "target_cpu", literal_target_cpu },
	{ NULL, NULL },
};

int pmutab__host_literal(const struct pmutab_machine *machine,
			 const struct pmutab_target *target,
			 const struct pmutab_pmu *core, const char *name,
			 double *value)
{
	const struct literal_entry *entry = literal_entries;
	struct literal_query q = { machine, target, core, NULL };
	double result;

	if (!machine || !target || !name || !value)
		return PMUTAB_EINVAL;
	q.sysfs = file_sysfs(target->sysfs);
	name += *name == '#';
	while (entry->name && ascii_fold_compare(entry->name, name))
		entry++;
	if (!entry->name)
		return PMUTAB_ENOENT;
	result = entry->get(&q);
	if (result < 0)
		return (int)result;
	*value = result;
	return 0;
}

int pmutab_host_literal(const struct pmutab_machine *machine,
			const struct pmutab_target *target, const char *name,
			double *value)
{
	return pmutab__host_literal(machine, target, NULL, name, value);
}
