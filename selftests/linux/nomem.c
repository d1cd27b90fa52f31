// SPDX-License-Identifier: MIT
/*
 * Each allocation fails in turn. The files that allocate are compiled in here,
 * on top of an allocator that counts, and so replace those of the library.
 */
#include "../../lib/linux/linux.h"

#include "standin.h"
#include "toy.image.h"

#include "scarce.h"

/* The linter reads each of those files on its own. */
#ifndef __clang_analyzer__
#include "../../lib/linux/sysfs_open.c"
#include "../../lib/linux/cpus.c"
#include "../../lib/linux/file.c"
#include "../../lib/linux/heap.c"
#include "../../lib/linux/host.c"
#include "../../lib/linux/imagefile.c"
#include "../../lib/linux/sysfs_read.c"
#endif

/* Returns how many encodings and names were found, or the first error. */
static int use_machine(const char *events)
{
	const struct pmutab_code code = { .config = { 0x42 }, .type = 4 };
	int encodings = standin_encode(events), names;

	if (encodings < 0)
		return encodings;
	names = pmutab_decode(&standin_machine, &code, NULL, 0, &standin_diag);
	return names < 0 ? names : encodings + names;
}

static void expect_with_any_failure(const char *events, int expected)
{
	int turn = 0, refusals = 0;

	pmutab_image_close(&standin_image);
	do {
		int result;

		countdown = ++turn;
		result = pmutab_image_open_memory(&standin_image, toy_image,
						  toy_size, &standin_diag);
		if (!result)
			result = pmutab_machine_open(&standin_machine,
						     &standin_image.pt,
						     standin_root, NULL,
						     &standin_diag);
		if (!result)
			result = use_machine(events);
		test_context("allocation %d", turn);
		if (result == PMUTAB_ENOMEM) {
			refusals++;
			EXPECT_CONTAINS(standin_diag.message, "memory");
		} else {
			EXPECT_EQ(expected, result);
		}
		/* A failure spoils nothing: the next call reads again. */
		if (result < 0 && standin_machine.pt)
			EXPECT_EQ(expected, use_machine(events));
		pmutab_machine_close(&standin_machine);
		pmutab_image_close(&standin_image);
		EXPECT_EQ(0, live_blocks);
	} while (countdown <= 0 && !test_failed());
	countdown = 0;
	EXPECT_GT(refusals, 10);
}

TEST(a_machine_of_sysfs_survives_each_failure)
{
	standin_start();
	standin_pmu("armv8_a53", "type=7", "cpus=0-3", STANDIN_FORMATS);
	standin_pmu("armv8_a72", "type=8", "cpus=4-5", STANDIN_FORMATS);
	standin_pmu("imx8_ddr0", "type=10", "cpumask=0", "identifier=SoC2",
		    STANDIN_FORMATS, "events/heat=event=2",
		    "events/heat.scale=0.5", "events/heat.unit=K");
	standin_file("devices/system/cpu/online", "0-5");
	standin_file("devices/system/cpu/cpu0/regs/identification/midr_el1",
		     "0x00000000410fd034");
	standin_file("devices/system/cpu/cpu4/regs/identification/midr_el1",
		     "0x00000000410fd082");
	expect_with_any_failure("refills,big_only,ddr.reads,heat", 5 + 3);
}

TEST(a_machine_whose_table_stands_in_survives_each_failure)
{
	standin_start();
	standin_pmu("power", "type=9", "cpumask=0", STANDIN_FORMATS,
		    "events/energy=event=2");
	standin_file("devices/system/cpu/cpu0/regs/identification/midr_el1",
		     "0x00000000410fd082");
	expect_with_any_failure("refills,energy,cs", 3 + 2);
}

TEST_MAIN(a_machine_of_sysfs_survives_each_failure,
	  a_machine_whose_table_stands_in_survives_each_failure)
