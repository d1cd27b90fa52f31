// SPDX-License-Identifier: MIT
/*
 * Loops of known length on the PMUs that qemu models: AArch64, AArch32 and
 * RISC-V. Under -icount shift=0 an instruction takes one cycle. Only those two
 * events count; any other reads 0.
 */
#include <pmutab_bare.h>
#include <pmutab_meter.h>

#include "../harness.h"
#include "examples.h"

/* What pmutab-gen writes for this firmware. */
extern const unsigned char tables_image[];
extern const size_t tables_size;

#define TURNS 1000000
#define LOOP (2 * TURNS)
/* The most instructions that starting and stopping may add to a count. */
#define OVERHEAD 400

#ifdef __riscv
#define INST_RETIRED 0x02
#define ARCH_TEST the_open_leaves_the_trap_registers_as_they_were
#else
#define INST_RETIRED 0x08
#define ARCH_TEST a_count_past_32_bits_is_kept_or_told
#endif

static uintptr_t turns = TURNS;
static struct pmutab_meter meter;
static struct pmutab_bare pmu;
static char console[256];

void console_put(void *ctx, const char *text)
{
	size_t length = ascii_length(console), more = ascii_length(text);

	(void)ctx;
	if (EXPECT_LT(length + more, sizeof(console)))
		memcpy(console + length, text, more + 1);
}

static void loop(void)
{
	uintptr_t left = turns;

#ifdef __riscv
	__asm__ volatile("1: addi %0, %0, -1; bnez %0, 1b" : "+r"(left));
#else
	__asm__ volatile("1: subs %0, %0, #1; bne 1b" : "+r"(left) : : "cc");
#endif
}

static unsigned int exception_level(void)
{
	uintptr_t level = 1 << 2;

#ifdef __aarch64__
	__asm__("mrs %0, currentel" : "=r"(level));
#endif
	return level >> 2;
}

#define NEED_COUNTERS()                                                 \
	do {                                                            \
		if (exception_level() == 3)                             \
			SKIP("counting is prohibited at EL3");          \
		ASSERT_EQ(0, pmutab_bare_open(&pmu, &pmutab_bare_pmu)); \
	} while (0)

static void expect_loop(uint64_t counted)
{
	EXPECT_GE(counted, LOOP);
	EXPECT_LE(counted, LOOP + OVERHEAD);
}

/* Open the meter, and run the loop once for each pass. */
static int run_meter(const char *events, const char *metrics)
{
	static uint8_t blocks[1024], memory[16384];
	static struct pmutab pt;
	struct pmutab_request request = { .events = events,
					  .metrics = metrics };
	struct pmutab_diag diag = { 0 };
	int err = pmutab_open_fixed(&pt, tables_image, tables_size, blocks,
				    sizeof(blocks));

	if (!err)
		err = pmutab_bare_meter_open(&meter, &request, &pt, memory,
					     sizeof(memory), &diag);
	if (err) {
		test_log("%s", diag.message);
		return err;
	}
	for (uint32_t pass = 0; pass < meter.passes; pass++) {
		pmutab_meter_start(&meter);
		loop();
		pmutab_meter_stop(&meter);
	}
	return pmutab_meter_read(&meter);
}

TEST(the_pmu_opens_unless_counting_is_prohibited)
{
	char cpuid[PMUTAB_CPUID_MAX + 1];

	if (exception_level() == 3) {
		EXPECT_EQ(PMUTAB_ENOTSUP,
			  pmutab_bare_open(&pmu, &pmutab_bare_pmu));
		return;
	}
	NEED_COUNTERS();
	test_log("%s has %u counters", pmutab_bare_cpuid(&pmu, cpuid),
		 (unsigned int)pmu.counters);
#ifdef __riscv
	EXPECT_EQ(4, pmu.counters);
#else
	EXPECT_EQ(6, pmu.counters);
#endif
}

TEST(each_turn_of_the_loop_is_two_instructions)
{
	uint64_t shorter, longer, cycles;

	NEED_COUNTERS();
	ASSERT_EQ(0, count(loop, &shorter, &cycles));
	test_log("inst_retired: %llu", (unsigned long long)shorter);
	expect_loop(shorter);
	expect_loop(cycles);

	turns += 123;
	EXPECT_EQ(0, count(loop, &longer, &cycles));
	turns = TURNS;
	EXPECT_EQ(2 * 123, longer - shorter);
}

/* So it is the number that selects what is counted, and on every counter. */
TEST(every_counter_counts_its_own_event)
{
	struct pmutab_bare_counter counter[8];

	NEED_COUNTERS();
	for (uint32_t chosen = 0; chosen < pmu.counters; chosen++) {
		pmutab_bare_clear(&pmu);
		for (uint32_t i = 0; i < pmu.counters; i++)
			ASSERT_EQ(0, pmutab_bare_add(&pmu, &counter[i],
						     i == chosen ? INST_RETIRED
								 : 0xc0 + i,
						     0));
		EXPECT_EQ(PMUTAB_ELIMIT,
			  pmutab_bare_add(&pmu, &counter[7], 0xcf, 0));
		pmutab_bare_start(&pmu);
		loop();
		EXPECT_EQ(0, pmutab_bare_stop(&pmu));
		for (uint32_t i = 0; i < pmu.counters; i++)
			if (i == chosen)
				expect_loop(counter[i].count);
			else
				EXPECT_EQ(0, counter[i].count);
	}
}

TEST(the_meter_counts_by_the_cores_name_and_by_the_generic_one)
{
	NEED_COUNTERS();
	ASSERT_EQ(0, run_meter("inst_retired,instructions,cpu_cycles,cycles",
			       NULL));
	EXPECT_EQ(1, meter.passes);
	pmutab_result_for_each(event, meter.events) {
		test_context("%s", event->name);
		expect_loop(event->count);
	}
	test_log("instructions: %llu",
		 (unsigned long long)meter.events->next->count);
}

TEST(the_example_finds_an_ipc_of_one)
{
	double ipc;

	NEED_COUNTERS();
	ASSERT_EQ(0, measure(loop, &ipc));
	EXPECT_TRUE(ipc > 0.9999 && ipc < 1.0001);
	EXPECT_CONTAINS(console, "cycles=2000");
	EXPECT_CONTAINS(console, "branch-misses");
}

TEST(more_events_than_counters_take_passes)
{
	NEED_COUNTERS();
	ASSERT_EQ(0,
		  run_meter("rc0,rc1,rc2,rc3,rc4,rc5,rc6,inst_retired", "ipc"));
	EXPECT_EQ(2, meter.passes);
	pmutab_result_for_each(event, meter.events) {
		test_context("%s", event->name);
		EXPECT_EQ(PMUTAB_STATUS_COUNTED, event->status);
		EXPECT_EQ(2 * event->raw, event->count);
		if (event->next)
			EXPECT_EQ(0, event->raw);
		else
			expect_loop(event->raw);
	}
	EXPECT_TRUE(meter.metrics->value > 0.9999 &&
		    meter.metrics->value < 1.0001);
}

#ifdef __riscv
/* qemu keeps Sscofpmf's filter bits but counts on, so look at the register. */
TEST(a_level_sets_the_filter_or_is_refused)
{
	struct pmutab_bare_counter counter;
	uintptr_t top;

	NEED_COUNTERS();
	ASSERT_EQ(0, run_meter("instructions:u,inst_retired:u", NULL));
	EXPECT_EQ(PMUTAB_STATUS_NOT_SUPPORTED, meter.events->status);
	if (meter.events->next->status) {
		EXPECT_CONTAINS(meter.events->next->why, "privilege levels");
		test_log("no Sscofpmf");
		return;
	}
	for (unsigned int levels = 1; levels <= 2; levels++) {
		ASSERT_EQ(0, pmutab_bare_open(&pmu, &pmutab_bare_pmu));
		ASSERT_EQ(0, pmutab_bare_add(&pmu, &counter, INST_RETIRED,
					     levels));
		__asm__ volatile("csrr %0, %1"
				 : "=r"(top)
				 : "i"(__riscv_xlen == 32 ? 0x723 : 0x323));
		/* From the top: OF, MINH, SINH, UINH, VSINH and VUINH. */
		EXPECT_EQ(levels == PMUTAB_BARE_USER ? 0x1a : 0x05,
			  top >> (__riscv_xlen - 6));
	}
}

TEST(an_event_that_the_core_lacks_is_refused)
{
	NEED_COUNTERS();
	ASSERT_EQ(0, run_meter("fw_set_timer,bus-cycles,r0", NULL));
	pmutab_result_for_each(event, meter.events)
		EXPECT_EQ(PMUTAB_STATUS_NOT_SUPPORTED, event->status);
}

TEST(the_open_leaves_the_trap_registers_as_they_were)
{
	uintptr_t before[3], after[3];

#define READ_TRAP_STATE(to)                                                \
	__asm__ volatile("csrr %0, mtvec; csrr %1, mepc; csrr %2, mstatus" \
			 : "=r"((to)[0]), "=r"((to)[1]), "=r"((to)[2]))
	__asm__ volatile("csrw mepc, %0; csrsi mstatus, 8" : : "r"(0x1230));
	READ_TRAP_STATE(before);
	NEED_COUNTERS();
	READ_TRAP_STATE(after);
	EXPECT_MEMEQ(before, after, sizeof(before));
}
#else
TEST(a_level_sets_the_filter_or_is_refused)
{
	const char *here = exception_level() == 2 ? ":h" : ":k";

	NEED_COUNTERS();
	ASSERT_EQ(0, run_meter("instructions:u,instructions:k,instructions:h,"
			       "{cycles}:u,cycles:k,cycles:h",
			       "ipc:u"));
	pmutab_result_for_each(event, meter.events) {
		const char *end = event->name + ascii_length(event->name);

		test_context("%s", event->name);
		EXPECT_EQ(PMUTAB_STATUS_COUNTED, event->status);
		if (ascii_equal(end - 2, here))
			expect_loop(event->raw);
		else
			EXPECT_EQ(0, event->raw);
	}
	pmutab_result_for_each(input, meter.inputs)
		EXPECT_EQ(0, input->count);
}

TEST(an_event_that_the_core_lacks_is_refused)
{
	NEED_COUNTERS();
	if ((pmu.id[0] & 0xfff0) == 0xc0f0)
		SKIP("Cortex-A15 has no PMUv3");
	ASSERT_EQ(0,
		  run_meter("l1d_cache_refill,r3f,cache-misses,r4005", NULL));
	pmutab_result_for_each(event, meter.events)
		EXPECT_EQ(PMUTAB_STATUS_NOT_SUPPORTED, event->status);
	EXPECT_CONTAINS(meter.events->why, "lacks");
}

/* A counter is set to just below 2^32, in place of that many instructions. */
TEST(a_count_past_32_bits_is_kept_or_told)
{
	struct pmutab_bare_counter counter;
	uintptr_t near = 0xffffff00;
	bool has_64_bits = false;

	NEED_COUNTERS();
	ASSERT_EQ(0, pmutab_bare_add(&pmu, &counter, INST_RETIRED, 0));
	pmutab_bare_start(&pmu);
#ifdef __aarch64__
	__asm__ volatile("msr pmevcntr0_el0, %0" : : "r"(near));
	has_64_bits = pmu.id[0] >> 24 != 0x41; /* -cpu max has PMUv3p5 */
#else
	__asm__ volatile("mcr p15, 0, %0, c9, c13, 2" : : "r"(near));
#endif
	loop();
	EXPECT_EQ(has_64_bits ? 0 : PMUTAB_ERANGE, pmutab_bare_stop(&pmu));
	EXPECT_EQ(!has_64_bits, counter.overflow);
	expect_loop(has_64_bits ? counter.count - near : counter.count + 256);

	pmutab_bare_start(&pmu);
	EXPECT_EQ(0, pmutab_bare_stop(&pmu));
}
#endif

TEST_MAIN(the_pmu_opens_unless_counting_is_prohibited,
	  each_turn_of_the_loop_is_two_instructions,
	  every_counter_counts_its_own_event,
	  the_meter_counts_by_the_cores_name_and_by_the_generic_one,
	  the_example_finds_an_ipc_of_one,
	  more_events_than_counters_take_passes,
	  a_level_sets_the_filter_or_is_refused,
	  an_event_that_the_core_lacks_is_refused, ARCH_TEST)
