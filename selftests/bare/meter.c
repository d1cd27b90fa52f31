// SPDX-License-Identifier: MIT
/* The meter on a Cortex-M: its names, its passes and its errors. */
#include "fixture.h"

#define INST_RETIRED 0x08
#define CPU_CYCLES 0x11

static const struct pmutab_result *named(const struct pmutab_result *list,
					 const char *name)
{
	static const struct pmutab_result none = { .status = 99, .why = "" };

	pmutab_result_for_each(result, list)
		if (ascii_equal(result->name, name))
			return result;
	FAIL("there is no result %s", name);
	return &none;
}

TEST(each_name_counts_this_cores_event)
{
	static const struct {
		const char *name;
		uint32_t number;
	} rows[] = {
		{ "cycles", 0x11 },
		{ "CPU-CYCLES", 0x11 },
		{ "instructions", 0x08 },
		{ "cache-references", 0x04 },
		{ "cache-misses", 0x03 },
		{ "branches", 0x21 },
		{ "branch-misses", 0x22 },
		{ "bus-cycles", 0x1d },
		{ "stalled-cycles-frontend", 0x23 },
		{ "stalled-cycles-backend", 0x24 },
		{ "L1-dcache-loads", 0x40 },
		{ "L1-dcache-load-misses", 0x03 },
		{ "L1-icache-loads", 0x14 },
		{ "l1i-miss", 0x01 },
		{ "LLC-loads", 0x36 },
		{ "LLC-load-misses", 0x37 },
		{ "MVE_STALL", 0x2cc },
		{ "r2cc", 0x2cc },
		{ "inst_retired:ukh", 0x08 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		test_context("%s", rows[i].name);
		ASSERT_EQ(0, fixture_open(CORTEX_M55, rows[i].name, NULL));
		fixture_measure();
		EXPECT_STREQ(rows[i].name, meter.events->name);
		EXPECT_EQ(PMUTAB_STATUS_COUNTED, meter.events->status);
		EXPECT_EQ(TIMES(rows[i].number), meter.events->count);
	}
}

TEST(what_cannot_be_counted_says_why_and_the_rest_counts)
{
	static const struct {
		const char *events, *why;
	} rows[] = {
		{ "task-clock,cycles", "operating system" },
		{ "duration_time,cycles", "operating system" },
		{ "cycles:I,cycles", "operating system" },
		{ "ref-cycles,cycles", "no event for that generic name" },
		{ "dTLB-load-misses,cycles", "no event for that generic name" },
		{ "L1-dcache-stores,cycles", "no event for that generic name" },
		{ "instructions:u,cycles", "privilege levels" },
		{ "{instructions}:k,cycles", "privilege levels" },
		{ "cpu/event=8/,cycles", "terms" },
		{ "0:1,cycles", "terms" },
		{ "r10008,cycles", "too wide" },
		{ "rffffffffffffffff,cycles", "too wide" },
		{ "chain,cycles", "lacks" },
		{ "{r1,r2,r3,r4,r5},cycles", "more events than" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		test_context("%s", rows[i].events);
		ASSERT_EQ(0, fixture_open(CORTEX_M55, rows[i].events, NULL));
		EXPECT_EQ(PMUTAB_STATUS_NOT_SUPPORTED, meter.events->status);
		EXPECT_EQ(1, meter.passes);
		fixture_measure();
		ASSERT_EQ(PMUTAB_STATUS_NOT_SUPPORTED, meter.events->status);
		EXPECT_CONTAINS(meter.events->why, rows[i].why);
		EXPECT_EQ(TIMES(CPU_CYCLES),
			  named(meter.events, "cycles")->count);
	}
}

TEST(a_mistake_gets_its_place_and_its_cause)
{
	static const struct {
		const char *events, *metrics;
		int err;
		uint32_t at;
		const char *message;
	} rows[] = {
		{ "cycles, inst_retird", NULL, PMUTAB_ENOENT, 8,
		  "arm/cortex-m55 has no event 'inst_retird'" },
		{ "{cycles,nope}", "ipc", PMUTAB_ENOENT, 8, "'nope'" },
		{ "cycles:z", NULL, PMUTAB_ESYNTAX, 7, "unknown modifier" },
		{ "{cycles", NULL, PMUTAB_ESYNTAX, 0, "never closed" },
		{ "cycles,", NULL, PMUTAB_ESYNTAX, 7, "expected an event" },
		{ NULL, "ipc,ipx", PMUTAB_ENOENT, 4,
		  "no metric or group 'ipx'" },
		{ NULL, "ipc:z,branch", PMUTAB_ESYNTAX, 0, "ipc: modifiers" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		test_context("row %zu", i);
		EXPECT_EQ(rows[i].err, fixture_open(CORTEX_M55, rows[i].events,
						    rows[i].metrics));
		EXPECT_CONTAINS(diag.message, rows[i].message);
		EXPECT_EQ(rows[i].at, diag.where.at);
		EXPECT_TRUE(meter.blamed == (rows[i].events ? rows[i].events
							    : rows[i].metrics));
		EXPECT_EQ(0, model.pmu_enabled);
		EXPECT_EQ(PMUTAB_EINVAL, pmutab_meter_start(&meter));
	}
	EXPECT_EQ(PMUTAB_EINVAL, fixture_open(CORTEX_M55, NULL, NULL));
}

TEST(a_core_without_a_table_or_counters_is_named)
{
	struct pmutab_request request = { .events = "cycles" };

	EXPECT_EQ(PMUTAB_ENOENT, fixture_open(CORTEX_M7, "cycles", NULL));
	EXPECT_CONTAINS(diag.message, "0x00000000411fc272");
	request.cpuid = "0x410fc241";
	EXPECT_EQ(0, fixture_open_in(&request, 2048));

	model_reset(CORTEX_M55);
	model.is_prohibited = true;
	request.cpuid = NULL;
	EXPECT_EQ(PMUTAB_ENOTSUP, fixture_open_in(&request, 2048));
	EXPECT_CONTAINS(diag.message, "prohibited");
}

TEST(too_little_memory_is_an_error_at_every_size)
{
	struct pmutab_request request = { .events = "{cycles,r8}",
					  .metrics = "ipc,branch" };
	size_t size = 0;
	int err;

	model_reset(CORTEX_M55);
	while ((err = fixture_open_in(&request, size)) == PMUTAB_EBUFFER) {
		EXPECT_STREQ(pmutab_strerror(err), diag.message);
		size += 7;
	}
	ASSERT_EQ(0, err);
	fixture_measure();
	EXPECT_TRUE(named(meter.metrics, "ipc")->value == 0.5);
}

TEST(more_events_than_counters_take_passes)
{
	uint32_t number = 1;

	ASSERT_EQ(0,
		  fixture_open(CORTEX_M55,
			       "r1,r2,r3,{r4,r5},r6,{r7,r8,r9,ra,rb}:W", NULL));
	ASSERT_EQ(3, meter.passes);
	pmutab_meter_start(&meter);
	fixture_work(1);
	pmutab_meter_stop(&meter);
	pmutab_meter_read(&meter);
	/* The braces did not fit the first pass, but what follows them did. */
	EXPECT_EQ(PMUTAB_STATUS_NOT_COUNTED, named(meter.events, "r4")->status);
	EXPECT_EQ(PMUTAB_STATUS_COUNTED, named(meter.events, "r6")->status);

	pmutab_meter_reset(&meter);
	fixture_measure();
	fixture_measure();
	pmutab_result_for_each(event, meter.events) {
		EXPECT_EQ(2 * TIMES(number), event->raw);
		EXPECT_EQ(6 * TIMES(number), event->count);
		EXPECT_EQ(6, event->enabled);
		EXPECT_EQ(2, event->running);
		number++;
	}
	EXPECT_EQ(12, number);
}

/* A ratio of counts from two passes would be off, as no two runs are alike. */
TEST(each_metric_is_counted_within_one_pass)
{
	double first[16] = { 0 };
	size_t count = 0;

	ASSERT_EQ(0, fixture_open(CORTEX_M55, NULL, "all"));
	test_log("%u passes", (unsigned int)meter.passes);
	ASSERT_GT(meter.passes, 1);
	fixture_measure();
	pmutab_result_for_each(metric, meter.metrics)
		if (!metric->status && count < ARRAY_SIZE(first))
			first[count++] = metric->value;
	EXPECT_GE(count, 10);
	EXPECT_TRUE(named(meter.metrics, "ipc")->value == 0.5);

	pmutab_meter_reset(&meter);
	for (unsigned int pass = 0; pass < meter.passes; pass++) {
		pmutab_meter_start(&meter);
		fixture_work(1u << pass);
		pmutab_meter_stop(&meter);
	}
	pmutab_meter_read(&meter);
	count = 0;
	pmutab_result_for_each(metric, meter.metrics) {
		test_context("%s", metric->name);
		if (!metric->status && count < ARRAY_SIZE(first))
			EXPECT_TRUE((float)metric->value ==
				    (float)first[count++]);
	}
}

TEST(events_that_are_alike_share_a_counter)
{
	ASSERT_EQ(0, fixture_open(CORTEX_M55,
				  "r1,r2,r3,instructions,r8,cycles,cpu_cycles",
				  "ipc"));
	EXPECT_EQ(1, meter.passes);
	fixture_measure();
	EXPECT_EQ(TIMES(INST_RETIRED), named(meter.events, "r8")->count);
	EXPECT_TRUE(meter.metrics->value == 0.5);
}

TEST(runs_add_up_past_32_bits_but_one_run_overflows)
{
	ASSERT_EQ(0, fixture_open(CORTEX_M55, "instructions", "ipc"));
	for (int run = 0; run < 3; run++) {
		pmutab_meter_start(&meter);
		model_pmu_event(INST_RETIRED, 3000000000);
		pmutab_meter_stop(&meter);
	}
	pmutab_meter_read(&meter);
	EXPECT_EQ(9000000000, meter.events->count);

	pmutab_meter_start(&meter);
	model_pmu_event(INST_RETIRED, 1ull << 32);
	pmutab_meter_stop(&meter);
	pmutab_meter_read(&meter);
	EXPECT_EQ(PMUTAB_STATUS_OVERFLOWED, meter.events->status);
	EXPECT_EQ(PMUTAB_STATUS_OVERFLOWED, meter.metrics->status);

	pmutab_meter_reset(&meter);
	fixture_measure();
	EXPECT_EQ(TIMES(INST_RETIRED), meter.events->count);
}

TEST(a_running_meter_can_be_read_reset_and_closed)
{
	struct pmutab_request request = { .events = "instructions" };

	for (int intervals = 0; intervals < 2; intervals++) {
		request.flags = intervals ? PMUTAB_REQUEST_INTERVALS : 0;
		model_reset(CORTEX_M55);
		ASSERT_EQ(0, fixture_open_in(&request, 2048));
		pmutab_meter_start(&meter);
		model_pmu_event(INST_RETIRED, 1000);
		pmutab_meter_reset(&meter);
		model_pmu_event(INST_RETIRED, 20);
		pmutab_meter_read(&meter);
		EXPECT_EQ(20, meter.events->count);
		model_pmu_event(INST_RETIRED, 3);
		pmutab_meter_read(&meter);
		EXPECT_EQ(intervals ? 3 : 23, meter.events->count);
		pmutab_meter_close(&meter);
		EXPECT_EQ(0, model.pmu_ctrl);
	}
}

TEST(a_core_with_a_dwt_is_measured_by_that)
{
	ASSERT_EQ(0, fixture_open(CORTEX_M4, "cycles,instructions", "ipc"));
	EXPECT_EQ(1, meter.passes);
	EXPECT_EQ(PMUTAB_STATUS_NOT_SUPPORTED, meter.events->next->status);
	pmutab_meter_start(&meter);
	model_dwt_event(0, 200);
	model_dwt_event(1, 30);
	model_dwt_event(4, 20);
	pmutab_meter_stop(&meter);
	pmutab_meter_read(&meter);
	EXPECT_EQ(200, meter.events->count);
	EXPECT_TRUE(meter.metrics->value == 0.75);

	pmutab_meter_start(&meter);
	model_dwt_event(0, 1000);
	pmutab_meter_stop(&meter);
	pmutab_meter_read(&meter);
	EXPECT_EQ(1200, meter.events->count);
	EXPECT_EQ(PMUTAB_STATUS_OVERFLOWED, meter.metrics->status);
}

TEST_MAIN(each_name_counts_this_cores_event,
	  what_cannot_be_counted_says_why_and_the_rest_counts,
	  a_mistake_gets_its_place_and_its_cause,
	  a_core_without_a_table_or_counters_is_named,
	  too_little_memory_is_an_error_at_every_size,
	  more_events_than_counters_take_passes,
	  each_metric_is_counted_within_one_pass,
	  events_that_are_alike_share_a_counter,
	  runs_add_up_past_32_bits_but_one_run_overflows,
	  a_running_meter_can_be_read_reset_and_closed,
	  a_core_with_a_dwt_is_measured_by_that)
