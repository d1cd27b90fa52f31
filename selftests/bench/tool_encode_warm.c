// SPDX-License-Identifier: MIT
/*
 * From a name to a perf_event_attr, warm, against libpfm4. Both are told which
 * CPU to assume, and get the names of its core events that both know.
 */
#define _GNU_SOURCE
#include <pmutab_linux.h>

#include "bench.h"

#ifdef HAVE_PFM
#include <perfmon/pfmlib_perf_event.h>

#define ROUNDS 300
#define NAMES_MAX 4096

struct race {
	struct pmutab_machine machine;
	char *names[NAMES_MAX];
	size_t count;
	struct perf_event_attr attr;
};

static bool encode_ours(struct race *race, const char *name)
{
	struct pmutab_encoding enc;

	return pmutab_encode(&race->machine, name, &enc, 1, NULL) == 1 &&
	       !pmutab_attr_fill(&enc, &race->attr, sizeof(race->attr));
}

static bool encode_theirs(struct race *race, const char *name)
{
	pfm_perf_encode_arg_t arg = { .attr = &race->attr,
				      .size = sizeof(arg) };

	memset(&race->attr, 0, sizeof(race->attr));
	return pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3,
					 PFM_OS_PERF_EVENT,
					 &arg) == PFM_SUCCESS;
}

static void run_ours(void *ctx, size_t step)
{
	struct race *race = ctx;

	(void)step;
	for (size_t i = 0; i < race->count; i++)
		if (!encode_ours(race, race->names[i]))
			bench_die("pmutab lost %s", race->names[i]);
}

static void run_theirs(void *ctx, size_t step)
{
	struct race *race = ctx;

	(void)step;
	for (size_t i = 0; i < race->count; i++)
		if (!encode_theirs(race, race->names[i]))
			bench_die("libpfm4 lost %s", race->names[i]);
}

static void gather_names(struct race *race, const struct pmutab_table *table)
{
	char name[PMUTAB_NAME_MAX + 1];
	struct pmutab_record rec;
	struct pmutab_iter it;

	pmutab_for_each(&it, &rec, table, PMUTAB_EVENT, "default_core") {
		bench_check(pmutab_field_read(&rec, PMUTAB_FIELD_NAME, name,
					      sizeof(name)),
			    "a name");
		if (race->count < NAMES_MAX && encode_ours(race, name) &&
		    encode_theirs(race, name))
			race->names[race->count++] = bench_printf("%s", name);
	}
	bench_check(it.error, table->name);
	bench_shuffle(race->names, race->count, sizeof(race->names[0]), 1);
}

/* Prints the count of names and the time of each side, or nothing. */
int main(int argc, char **argv)
{
	static struct race race;
	struct bench_side sides[] = {
		{ .run = run_ours, .ctx = &race },
		{ .run = run_theirs, .ctx = &race },
	};
	struct pmutab_image image;
	struct pmutab_table table;

	if (argc != 3)
		bench_die("usage: tool_encode_warm TABLE SYSFS");
	if (pfm_initialize() != PFM_SUCCESS)
		bench_die("libpfm4 does not start");
	bench_check(pmutab_image_open_file(&image, bench_env("BENCH_LZ4"),
					   NULL),
		    "the image");
	bench_check(pmutab_table_find(&image.pt, argv[1], &table), argv[1]);
	bench_check(pmutab_machine_open(&race.machine, &image.pt, argv[2],
					&table, NULL),
		    argv[2]);
	gather_names(&race, &table);
	if (!race.count)
		return EXIT_SUCCESS;
	bench_race(sides, ARRAY_SIZE(sides), 1, ROUNDS);
	printf("%zu %.0f %.0f\n", race.count, sides[0].ns / (double)race.count,
	       sides[1].ns / (double)race.count);
	return EXIT_SUCCESS;
}
#else
int main(void)
{
	return EXIT_SUCCESS;
}
#endif
