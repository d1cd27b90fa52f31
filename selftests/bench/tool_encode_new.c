// SPDX-License-Identifier: MIT
/*
 * From a name to a perf_event_attr, against libpfm4. Both are told which CPU to
 * assume. A round gives each side every name once, and ours starts it on an image
 * that was just opened, so nothing that it kept from an earlier name can serve.
 *
 * Starting up is left out on both sides: pfm_initialize(), and our reading of
 * sysfs. tool_encode_once.c covers that.
 */
#define _GNU_SOURCE
#include <pmutab_linux.h>

#include "bench.h"

#ifdef HAVE_PFM
#include <perfmon/pfmlib_perf_event.h>

#define ROUNDS 300
#define NAMES_MAX 4096

struct race {
	const char *table_name;
	const char *sysfs;
	struct bench_image image;
	struct pmutab_table table;
	struct pmutab_machine machine;
	char *names[NAMES_MAX]; /* those that both sides give the same attr */
	size_t count;
	size_t unlike; /* how many more both know */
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
	return pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3 | PFM_PLMH,
					 PFM_OS_PERF_EVENT,
					 &arg) == PFM_SUCCESS;
}

/* Make the machine read the files that it would read on first use. */
static void read_sysfs(const struct pmutab_machine *machine)
{
	const struct pmutab_kernel_event *event;
	const struct pmutab_pmu *pmu;
	struct pmutab_format format;

	for (unsigned int i = 0; !pmutab_pmu_at(machine, i, &pmu, NULL); i++) {
		unsigned int j = 0;

		while (!pmutab_pmu_format(machine, pmu, j, &format, NULL))
			j++;
		pmutab_pmu_event(machine, pmu, 0, &event, NULL);
	}
}

static void open_ours(void *ctx, size_t step)
{
	struct race *race = ctx;

	(void)step;
	bench_image_open(&race->image, bench_env("BENCH_LZ4"));
	bench_check(pmutab_table_find(&race->image.pt, race->table_name,
				      &race->table),
		    race->table_name);
	bench_check(pmutab_machine_open(&race->machine, &race->image.pt,
					race->sysfs, &race->table, NULL),
		    race->sysfs);
	read_sysfs(&race->machine);
}

static void close_ours(void *ctx, size_t step)
{
	struct race *race = ctx;

	(void)step;
	pmutab_machine_close(&race->machine);
	bench_image_close(&race->image);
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

/* libpfm4 leaves a guest out unless it is told otherwise, and we do not. */
static bool attrs_agree(struct perf_event_attr ours,
			struct perf_event_attr theirs)
{
	theirs.exclude_guest = ours.exclude_guest;
	theirs.size = ours.size;
	return !memcmp(&ours, &theirs, sizeof(ours));
}

static void offer_name(struct race *race, const char *name)
{
	struct perf_event_attr ours;

	if (race->count == NAMES_MAX || !encode_ours(race, name))
		return;
	ours = race->attr;
	if (!encode_theirs(race, name))
		return;
	if (attrs_agree(ours, race->attr)) {
		race->names[race->count++] = bench_printf("%s", name);
		return;
	}
	race->unlike++;
	fprintf(stderr, "%s %s: 0x%jx 0x%jx; libpfm4 0x%jx 0x%jx\n",
		race->table_name, name, (uintmax_t)ours.config,
		(uintmax_t)ours.config1, (uintmax_t)race->attr.config,
		(uintmax_t)race->attr.config1);
}

static void gather_names(struct race *race)
{
	char name[PMUTAB_NAME_MAX + 1];
	struct pmutab_record rec;
	struct pmutab_iter it;

	open_ours(race, 0);
	pmutab_for_each(&it, &rec, &race->table, PMUTAB_EVENT, "default_core") {
		bench_check(pmutab_field_read(&rec, PMUTAB_FIELD_NAME, name,
					      sizeof(name)),
			    "a name");
		offer_name(race, name);
	}
	bench_check(it.error, race->table_name);
	close_ours(race, 0);
	/* The two lists come from different releases of the vendor's. */
	if (race->unlike > race->count / 4)
		bench_die("the two sides differ on %zu names", race->unlike);
	bench_shuffle(race->names, race->count, sizeof(race->names[0]), 1);
}

/*
 * Prints how many names agree and how many do not, and the time of each side; or
 * nothing. Each name that does not agree goes to standard error.
 */
int main(int argc, char **argv)
{
	static struct race race;
	struct bench_side sides[] = {
		{ .run = run_ours,
		  .before = open_ours,
		  .after = close_ours,
		  .ctx = &race },
		{ .run = run_theirs, .ctx = &race },
	};

	if (argc != 3)
		bench_die("usage: tool_encode_new TABLE SYSFS");
	if (pfm_initialize() != PFM_SUCCESS)
		bench_die("libpfm4 does not start");
	race.table_name = argv[1];
	race.sysfs = argv[2];
	gather_names(&race);
	if (!race.count)
		return EXIT_SUCCESS;
	bench_race(sides, ARRAY_SIZE(sides), 1, ROUNDS);
	printf("%zu %zu %.0f %.0f\n", race.count, race.unlike,
	       sides[0].ns / (double)race.count,
	       sides[1].ns / (double)race.count);
	return EXIT_SUCCESS;
}
#else
int main(void)
{
	return EXIT_SUCCESS;
}
#endif
