// SPDX-License-Identifier: MIT
/*
 * Print what perf's table interface gives. It links with the tables of either
 * build, and stands in for the few other parts of perf that they call.
 */
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pmu-events/pmu-events.h"

/* Only in our build. */
extern unsigned char pmutab_builtin_image[] __attribute__((weak));
extern const size_t pmutab_builtin_size __attribute__((weak));
int pmutab_image_query(const void *image, size_t size, int property)
	__attribute__((weak));
#define IMAGE_CODEC 1

/* Here a PMU stands for every name that begins with its own. */
struct perf_pmu {
	const char *prefix;
	char other_members[1024];
};

/* Not "default_core", for which Linux 7 gives the common table. */
#define CORE_PMU "default_cor"

int verbose;
static const char *cpuid = "testcpu";

int eprintf(int level, int limit, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (level <= limit)
		vfprintf(stderr, format, args);
	va_end(args);
	return 0;
}

int strcmp_cpuid_str(const char *pattern, const char *id)
{
	return strcmp(pattern, id);
}

static bool name_matches(const struct perf_pmu *pmu, const char *name)
{
	return !strncmp(name, pmu->prefix, strlen(pmu->prefix));
}

#ifdef PMU_METRICS__NOT_FOUND /* Linux 7 */
struct perf_cpu {
	int16_t cpu;
};

/* All zero, as in a perf that is not counting. */
long stat_config[512];

struct perf_cpu perf_cpu_map__min(const void *cpus)
{
	(void)cpus;
	return (struct perf_cpu){ 0 };
}

char *get_cpuid_allow_env_override(struct perf_cpu cpu)
{
	(void)cpu;
	return strdup(cpuid);
}

bool perf_pmu__name_wildcard_match(const struct perf_pmu *pmu, const char *name)
{
	return name_matches(pmu, name);
}

struct perf_pmu *perf_pmus__scan_for_uncore_id(struct perf_pmu *pmu,
					       const char *compat)
{
	(void)pmu;
	(void)compat;
	return NULL;
}
#else
char *perf_pmu__getcpuid(struct perf_pmu *pmu)
{
	(void)pmu;
	return strdup(cpuid);
}

bool pmu__name_match(const struct perf_pmu *pmu, const char *name)
{
	return name_matches(pmu, name);
}

bool pmu_uncore_identifier_match(const char *compat, const char *id)
{
	return !strcmp(compat, id);
}

struct perf_pmu *perf_pmus__scan(struct perf_pmu *pmu)
{
	(void)pmu;
	return NULL;
}

const struct pmu_metrics_table *pmu_metrics_table__find(void)
{
	return perf_pmu__find_metrics_table(NULL);
}
#endif

/* One line for each field, so that a diff names what differs. */
static void print_field(const char *pmu, const char *name, const char *field,
			const char *text)
{
	if (!text)
		return;
	printf("%s\t%s\t%s\t", pmu, name, field);
	for (; *text; text++) {
		if (*text == '\n')
			fputs("<newline>", stdout);
		else
			putchar(*text);
	}
	putchar('\n');
}

#define PRINT(record, name, field) \
	print_field((record)->pmu, (record)->name, #field, (record)->field)

static int print_event(const struct pmu_event *pe,
		       const struct pmu_events_table *table, void *data)
{
	(void)table;
	(void)data;
	printf("%s\t%s\tflags\t%d %d\n", pe->pmu, pe->name, pe->perpkg,
	       pe->deprecated);
	PRINT(pe, name, event);
	PRINT(pe, name, topic);
	PRINT(pe, name, unit);
	PRINT(pe, name, compat);
#ifdef PMU_METRICS__NOT_FOUND
	PRINT(pe, name, retirement_latency_mean);
	PRINT(pe, name, retirement_latency_min);
	PRINT(pe, name, retirement_latency_max);
#endif
	PRINT(pe, name, desc);
	PRINT(pe, name, long_desc);
	return 0;
}

/* With @data, the descriptions are left out. */
static int print_metric(const struct pmu_metric *pm,
			const struct pmu_metrics_table *table, void *data)
{
	(void)table;
	printf("%s\t%s\tflags\t%d %d\n", pm->pmu, pm->metric_name,
	       pm->aggr_mode, pm->event_grouping);
	PRINT(pm, metric_name, metric_expr);
	PRINT(pm, metric_name, metric_threshold);
	PRINT(pm, metric_name, metric_group);
	PRINT(pm, metric_name, metricgroup_no_group);
	PRINT(pm, metric_name, default_metricgroup_name);
	PRINT(pm, metric_name, unit);
	PRINT(pm, metric_name, compat);
#ifdef PMU_METRICS__NOT_FOUND
	print_field(pm->pmu, pm->metric_name, "default_show_events",
		    pm->default_show_events ? "1" : NULL);
#endif
	if (!data) {
		PRINT(pm, metric_name, desc);
		PRINT(pm, metric_name, long_desc);
	}
	return 0;
}

static int print_cpu(void)
{
	const struct pmu_events_table *table;

	table = perf_pmu__find_events_table(NULL);
	if (!table)
		return 0;
	return pmu_events_table__for_each_event(table, NULL, print_event,
						NULL) ||
	       pmu_metrics_table__for_each_metric(pmu_metrics_table__find(),
						  print_metric, NULL);
}

/*
 * Where the tables of these ids come among the others is no part of the
 * interface. A walk over all prints them in a round of their own.
 */
static const struct {
	const char *arch;
	const char *cpuid;
} unordered[] = { { "testarch", "testcpu" }, { "common", "common" } };

#define ROUNDS (1 + sizeof(unordered) / sizeof(unordered[0]))

static bool is_in_round(const void *table, const size_t *round)
{
	static const void *last;
	static size_t i;

	if (table == last)
		return i == *round;
	last = table;
	for (i = 0; i < ROUNDS - 1; i++) {
		if (table == find_core_events_table(unordered[i].arch,
						    unordered[i].cpuid) ||
		    table == find_core_metrics_table(unordered[i].arch,
						     unordered[i].cpuid))
			break;
	}
	return i == *round;
}

static int print_round_event(const struct pmu_event *pe,
			     const struct pmu_events_table *table, void *round)
{
	return is_in_round(table, round) ? print_event(pe, table, NULL) : 0;
}

static int print_round_metric(const struct pmu_metric *pm,
			      const struct pmu_metrics_table *table,
			      void *round)
{
	return is_in_round(table, round) ? print_metric(pm, table, NULL) : 0;
}

#ifdef PMU_METRICS__NOT_FOUND
static int print_round_table(const struct pmu_metrics_table *table, void *round)
{
	if (is_in_round(table, round))
		puts(pmu_metrics_table__name(table));
	return 0;
}
#endif

static int print_all(void)
{
	for (size_t round = 0; round < ROUNDS; round++) {
		if (pmu_for_each_core_event(print_round_event, &round) ||
		    pmu_for_each_core_metric(print_round_metric, &round))
			return 1;
#ifdef PMU_METRICS__NOT_FOUND
		if (pmu_metrics_table__iterate_tables(print_round_table,
						      &round))
			return 1;
#endif
	}
	return pmu_for_each_sys_event(print_event, NULL) ||
	       pmu_for_each_sys_metric(print_metric, "no PMU is present");
}

/* These two print a name, and return what @data points to. */
static int answer_event(const struct pmu_event *pe,
			const struct pmu_events_table *table, void *data)
{
	printf("%s %s in the %s table: ", pe->pmu, pe->name,
	       table == perf_pmu__find_events_table(NULL) ? "CPU's" : "other");
	return *(int *)data;
}

static struct pmu_metric kept;

static int answer_metric(const struct pmu_metric *pm,
			 const struct pmu_metrics_table *table, void *data)
{
	printf("%s in the %s table: ", pm->metric_name,
	       table == pmu_metrics_table__find() ? "CPU's" : "other");
	kept = *pm;
	return *(int *)data;
}

#define SHOW(call) printf("%s = %ld\n", #call, (long)(call))

#ifdef PMU_METRICS__NOT_FOUND
static void print_contracts_of_linux_7(void)
{
	struct perf_pmu core = { .prefix = CORE_PMU },
			absent = { .prefix = "absent" };
	struct perf_pmu tool = { .prefix = "tool" },
			software = { .prefix = "software" };
	const struct pmu_events_table *common =
		perf_pmu__default_core_events_table();
	const struct pmu_metrics_table *m = pmu_metrics_table__find();
	int stop = 7, miss = PMU_METRICS__NOT_FOUND;

	SHOW(common && common == find_core_events_table("common", "common"));
	SHOW(common == perf_pmu__find_events_table(&tool));
	SHOW(common == perf_pmu__find_events_table(&software));
	SHOW(pmu_events_table__num_events(common, &core));
	SHOW(pmu_metrics_table__default() ==
	     find_core_metrics_table("common", "common"));
	puts(pmu_metrics_table__name(pmu_metrics_table__default()));
	puts(pmu_metrics_table__name(m));

	SHOW(!pmu_metrics_table__name(NULL));
	SHOW(pmu_events_table__num_events(NULL, &core));
	SHOW(pmu_events_table__for_each_event(NULL, NULL, answer_event, &stop));
	SHOW(pmu_events_table__find_event(NULL, &core, "cycles", NULL, NULL));
	SHOW(pmu_metrics_table__for_each_metric(NULL, answer_metric, &stop));

	SHOW(pmu_metrics_table__find_metric(m, NULL, "IPC", NULL, NULL));
	SHOW(pmu_metrics_table__find_metric(m, NULL, "ipc", NULL, NULL));
	SHOW(pmu_metrics_table__find_metric(m, NULL, NULL, NULL, NULL));
	SHOW(pmu_metrics_table__find_metric(m, &absent, "IPC", NULL, NULL));
	SHOW(pmu_metrics_table__find_metric(m, &core, "CPI", answer_metric,
					    &miss));
	SHOW(pmu_metrics_table__find_metric(m, &core, "IPC", answer_metric,
					    &stop));
	print_metric(&kept, m, NULL);
}
#endif

/* Calls on the test tables whose results are the interface's contracts. */
static int print_contracts(void)
{
	struct perf_pmu core = { .prefix = CORE_PMU },
			imc = { .prefix = "uncore_imc" };
	struct perf_pmu absent = { .prefix = "absent" };
	const struct pmu_events_table *t = perf_pmu__find_events_table(&core);
	const struct pmu_metrics_table *m = pmu_metrics_table__find();
	int go = 0, stop = 7, fail = -5, miss = PMU_EVENTS__NOT_FOUND;
	const char *second_pmu = "uncore_imc_free_running.cache_miss";

	SHOW(t && t == find_core_events_table("testarch", "testcpu"));
	SHOW(m && m == find_core_metrics_table("testarch", "testcpu"));
	SHOW(!find_core_events_table("x86", "testcpu"));
	SHOW(!find_core_metrics_table("testarch", "testcpu2"));
	SHOW(!perf_pmu__find_events_table(&absent));
	SHOW(!find_sys_events_table("pmu_events__test_soc_sys"));
	SHOW(!find_sys_events_table("pmu_events__test_soc_cpu"));
	SHOW(!find_sys_events_table("pmu_events__test_soc"));
	SHOW(pmu_events_table__num_events(t, &imc));
	SHOW(pmu_events_table__num_events(t, &absent));

	SHOW(pmu_events_table__for_each_event(t, &imc, answer_event, &go));
	SHOW(pmu_events_table__for_each_event(t, &imc, answer_event, &stop));
	SHOW(pmu_events_table__for_each_event(t, NULL, answer_event, &fail));
	SHOW(pmu_events_table__for_each_event(t, &absent, answer_event, &stop));
	SHOW(pmu_for_each_core_event(answer_event, &stop));
	SHOW(pmu_for_each_sys_event(answer_event, &fail));

	SHOW(pmu_events_table__find_event(t, &core, "EIST_Trans", NULL, NULL));
	SHOW(pmu_events_table__find_event(t, &core, "eist_tran", NULL, NULL));
	SHOW(pmu_events_table__find_event(t, &core, "", NULL, NULL));
	SHOW(pmu_events_table__find_event(t, &core, NULL, NULL, NULL));
	SHOW(pmu_events_table__find_event(t, &imc, "eist_trans", NULL, NULL));
	SHOW(pmu_events_table__find_event(t, &imc, second_pmu, answer_event,
					  &stop));
	SHOW(pmu_events_table__find_event(t, &imc, second_pmu, answer_event,
					  &miss));

#ifdef PMU_METRICS__NOT_FOUND
	print_contracts_of_linux_7();
#else
	SHOW(!perf_pmu__find_metrics_table(&absent));
#endif
	SHOW(pmu_for_each_core_metric(answer_metric, &fail));
	SHOW(pmu_for_each_sys_metric(answer_metric, &stop));
	SHOW(pmu_metrics_table__for_each_metric(m, answer_metric, &go));
	SHOW(pmu_metrics_table__for_each_metric(m, answer_metric, &stop));

	SHOW(!describe_metricgroup("badspec"));
	SHOW(!describe_metricgroup("BadSpe"));
	/* A metric's strings outlive its callback. */
	return print_metric(&kept, m, NULL);
}

/* Spoil one of @parts slices of the image, and look an event up. */
static int find_after_damage(size_t part, size_t parts, const char *name)
{
	size_t size = pmutab_builtin_size / parts;
	unsigned char *start = pmutab_builtin_image + part * size;
	size_t skew = (uintptr_t)start % sysconf(_SC_PAGESIZE);
	struct perf_pmu core = { .prefix = CORE_PMU };
	const struct pmu_events_table *table;

	table = perf_pmu__find_events_table(&core);
	if (!table || mprotect(start - skew, size + skew,
			       PROT_READ | PROT_WRITE | PROT_EXEC))
		return 1;
	memset(start, 0xff, size);
	printf("%d\n", pmu_events_table__find_event(table, &core, name,
						    print_event, NULL));
	return 0;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";

	if (argc > 2)
		cpuid = argv[2];
	if (!strcmp(mode, "all"))
		return print_all();
	if (!strcmp(mode, "contracts"))
		return print_contracts();
	if (!strcmp(mode, "cpu"))
		return print_cpu();
	if (!strcmp(mode, "group") && argc == 4) {
		print_field("", argv[3], "desc", describe_metricgroup(argv[3]));
		return 0;
	}
	if (!strcmp(mode, "codec") && pmutab_image_query) {
		printf("%d\n",
		       pmutab_image_query(pmutab_builtin_image,
					  pmutab_builtin_size, IMAGE_CODEC));
		return 0;
	}
	if (!strcmp(mode, "damage") && argc == 6 && pmutab_image_query)
		return find_after_damage(atoi(argv[4]), atoi(argv[5]), argv[3]);

	fputs("usage: walker all | contracts | codec | cpu ID | group ID NAME |\n"
	      "              damage ID EVENT PART PARTS\n",
	      stderr);
	return 2;
}
