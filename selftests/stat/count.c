// SPDX-License-Identifier: MIT
/* The calls of pmutab_count.h, on software events of this process. */
#include "pages.h"

#include <pmutab_count.h>

#include "../harness.h"

static const struct pmutab_target self;
static const struct pmutab_pmu software = { .name = "software",
					    .type = PMUTAB_TYPE_SOFTWARE,
					    .flags = PMUTAB_PMU_SOFTWARE };
static const struct pmutab_encoding faults = {
	.config = { 2 },
	.pmu = &software,
	.type = PMUTAB_TYPE_SOFTWARE,
	.modifiers = PMUTAB_MOD_USER,
	.cpu_first = -1,
	.cpu_last = -1,
};

/* Whether the kernel counts for us; if it refuses, the test is skipped. */
static bool open_faults(struct pmutab_count *count)
{
	int err = pmutab_count_open(count, &faults, NULL, &self, NULL);

	if (err == PMUTAB_ESYSTEM || err == PMUTAB_ENOTSUP)
		test_skip("perf_event_open is refused");
	else
		EXPECT_EQ(0, err);
	return !err;
}

static uint64_t value_of(const struct pmutab_count *count)
{
	struct pmutab_reading reading = { 0 };

	EXPECT_EQ(0, pmutab_count_read(count, &reading));
	return reading.value;
}

TEST(a_count_runs_from_start_to_stop)
{
	struct pmutab_count count;
	uint64_t value;

	if (!open_faults(&count))
		return;
	touch_pages(500);
	EXPECT_EQ(0, value_of(&count));
	EXPECT_EQ(0, pmutab_count_start(&count));
	touch_pages(1000);
	EXPECT_EQ(0, pmutab_count_stop(&count));
	value = value_of(&count);
	EXPECT_GE(value, 1000);
	EXPECT_LT(value, 1100);
	touch_pages(500);
	EXPECT_EQ(value, value_of(&count));
	pmutab_count_close(&count);
}

TEST(a_member_starts_and_stops_with_its_leader)
{
	struct pmutab_count leader, member;

	if (!open_faults(&leader))
		return;
	EXPECT_EQ(0, pmutab_count_open(&member, &faults, &leader, &self, NULL));
	EXPECT_EQ(0, pmutab_count_start(&member));
	touch_pages(100);
	EXPECT_EQ(0, value_of(&member));
	pmutab_count_start(&leader);
	touch_pages(100);
	pmutab_count_stop(&leader);
	touch_pages(100);
	EXPECT_GE(value_of(&member), 100);
	EXPECT_EQ(value_of(&leader), value_of(&member));
	pmutab_count_close(&member);
	pmutab_count_close(&leader);
}

/* Software events never take turns, so a pipe plays the kernel. */
TEST(a_count_that_took_turns_is_scaled_up)
{
	static const struct {
		uint64_t raw, enabled, running, value;
	} cases[] = {
		{ 1000, 400, 100, 4000 },
		{ 10, 3, 2, 15 },
		{ 0, 400, 0, 0 },
		{ UINT64_MAX - 1, 7, 7, UINT64_MAX - 1 },
		{ 1ull << 40, 1ull << 41, 1ull << 40, 1ull << 41 },
		{ UINT64_MAX / 2, 9, 1, UINT64_MAX },
	};
	struct pmutab_count count;
	int ends[2], next;

	ASSERT_EQ(0, pipe(ends));
	next = dup(ends[0]);
	close(next);
	if (open_faults(&count) && EXPECT_EQ(next, dup2(ends[0], next))) {
		for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
			EXPECT_EQ(24, write(ends[1], &cases[i], 24));
			EXPECT_EQ(cases[i].value, value_of(&count));
		}
	}
	pmutab_count_close(&count);
	close(ends[0]);
	close(ends[1]);
}

TEST(a_refusal_has_a_cause_and_leaves_nothing_open)
{
	struct pmutab_encoding unknown = faults;
	struct pmutab_count count;
	struct pmutab_diag diag;

	if (!open_faults(&count))
		return;
	pmutab_count_close(&count);
	unknown.config[0] = 0x7777;
	EXPECT_EQ(PMUTAB_ENOTSUP,
		  pmutab_count_open(&count, &unknown, NULL, &self, &diag));
	EXPECT_CONTAINS(diag.message, "lacks the event");
	EXPECT_EQ(PMUTAB_EINVAL, pmutab_count_start(&count));
	pmutab_count_close(&count);
}

TEST(a_bad_list_of_cpus_is_refused)
{
	static const char *const lists[] = { "x",    "3-1",
					     "0-",   "0;1",
					     "8192", "0-99999999999999999999" };
	struct pmutab_pmu box = { .name = "box", .flags = PMUTAB_PMU_UNCORE };
	struct pmutab_encoding enc = faults;
	struct pmutab_count count;
	struct pmutab_diag diag;

	enc.pmu = &box;
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		box.cpus = lists[i];
		EXPECT_EQ(PMUTAB_ESYNTAX,
			  pmutab_count_open(&count, &enc, NULL, &self, &diag));
		EXPECT_CONTAINS(diag.message, lists[i]);
	}
}

TEST(bad_arguments_are_refused)
{
	struct pmutab_count count, closed = { 0 };
	struct pmutab_reading reading;

	EXPECT_EQ(PMUTAB_EINVAL,
		  pmutab_count_open(&count, NULL, NULL, &self, NULL));
	EXPECT_EQ(PMUTAB_EINVAL,
		  pmutab_count_open(&count, &faults, NULL, NULL, NULL));
	EXPECT_EQ(PMUTAB_EINVAL,
		  pmutab_count_open(&count, &faults, &closed, &self, NULL));
	EXPECT_EQ(PMUTAB_EINVAL, pmutab_count_read(&closed, &reading));
}

TEST(a_literal_is_known_missing_or_unknown)
{
	struct pmutab_target target = { .sysfs = "absent" };
	const struct pmutab_machine machine = { 0 };
	double value = -1;

	EXPECT_EQ(0, pmutab_host_literal(&machine, &target, "#Target_CPU",
					 &value));
	EXPECT_TRUE(value == 0);
	EXPECT_EQ(PMUTAB_EMISSING,
		  pmutab_host_literal(&machine, &target, "core_wide", &value));
	target.pid = PMUTAB_ALL_CPUS;
	EXPECT_EQ(0,
		  pmutab_host_literal(&machine, &target, "core_wide", &value));
	EXPECT_TRUE(value == 1);
	EXPECT_EQ(PMUTAB_ENOENT,
		  pmutab_host_literal(&machine, &target, "colour", &value));
}

TEST_MAIN(a_count_runs_from_start_to_stop,
	  a_member_starts_and_stops_with_its_leader,
	  a_count_that_took_turns_is_scaled_up,
	  a_refusal_has_a_cause_and_leaves_nothing_open,
	  a_bad_list_of_cpus_is_refused, bad_arguments_are_refused,
	  a_literal_is_known_missing_or_unknown)
