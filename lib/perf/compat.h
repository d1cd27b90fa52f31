/* SPDX-License-Identifier: MIT */
/* What differs between the perf of Linux 6.12 and that of 7.2 and 7.3. */
#ifndef PMUTAB_PERF_COMPAT_H
#define PMUTAB_PERF_COMPAT_H

#include <stdint.h>

#include "pmu-events/pmu-events.h"
#include "util/pmu.h"
#include "util/pmus.h"

#ifdef PMU_METRICS__NOT_FOUND

#include <perf/cpumap.h>

#include "util/header.h"
#include "util/stat.h"

#define COMPAT_PERF_7 1
#define COMPAT_NO_THRESHOLD_WITH_NMI MetricNoGroupEventsThresholdAndNmi

static inline bool compat_pmu_is(const struct perf_pmu *pmu, const char *name)
{
	return perf_pmu__name_wildcard_match(pmu, name);
}

/* Whether the identifier of any uncore PMU matches @pattern. */
static inline bool compat_uncore_present(const char *pattern)
{
	return perf_pmus__scan_for_uncore_id(NULL, pattern);
}

static inline struct perf_cpu compat_cpu(const struct perf_pmu *pmu)
{
	return pmu ? perf_cpu_map__min(pmu->cpus) : (struct perf_cpu){ -1 };
}

/* PMUs of one key have one CPU id. */
static inline intptr_t compat_cpuid_key(const struct perf_pmu *pmu)
{
	return compat_cpu(pmu).cpu;
}

static inline char *compat_cpuid(struct perf_pmu *pmu)
{
	return get_cpuid_allow_env_override(compat_cpu(pmu));
}

/*
 * Whether the running command prints counts. "perf stat" chooses their stream
 * before it asks for a table, and shows no description.
 */
static inline bool compat_counting(void)
{
	return stat_config.output;
}

#else /* Linux 6.12 */

#define COMPAT_PERF_7 0
#define COMPAT_NO_THRESHOLD_WITH_NMI MetricNoGroupEventsNmi /* the nearest */

static inline bool compat_pmu_is(const struct perf_pmu *pmu, const char *name)
{
	return pmu__name_match(pmu, name);
}

static inline bool compat_uncore_present(const char *pattern)
{
	struct perf_pmu *pmu = NULL;

	while ((pmu = perf_pmus__scan(pmu))) {
		if (pmu->id && pmu_uncore_identifier_match(pattern, pmu->id))
			return true;
	}
	return false;
}

static inline intptr_t compat_cpuid_key(const struct perf_pmu *pmu)
{
	return (intptr_t)pmu;
}

static inline char *compat_cpuid(struct perf_pmu *pmu)
{
	return perf_pmu__getcpuid(pmu);
}

/* This "perf stat" keeps its settings to itself. */
static inline bool compat_counting(void)
{
	return false;
}

#endif

#endif /* PMUTAB_PERF_COMPAT_H */
