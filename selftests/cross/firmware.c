// SPDX-License-Identifier: MIT
/* Run the firmware example of docs/porting.md on loops of known length. */
#include "../harness.h"

int count_event(const char *name, void (*work)(void), uint64_t *count);

static uint64_t turns;

static void loop(void)
{
	uint64_t left = turns;

	__asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(left) : : "cc");
}

TEST(each_turn_of_the_loop_is_two_instructions)
{
	uint64_t shorter, longer;

	turns = 1000000;
	ASSERT_EQ(0, count_event("inst_retired", loop, &shorter));
	test_log("inst_retired: %llu", (unsigned long long)shorter);
	EXPECT_GE(shorter, 2000000);
	EXPECT_LE(shorter, 2000016);

	turns = 1000123;
	ASSERT_EQ(0, count_event("inst_retired", loop, &longer));
	EXPECT_EQ(2 * 123, longer - shorter);
}

/* So it is the code from the table that selects what is counted. */
TEST(another_event_counts_something_else)
{
	uint64_t count;

	ASSERT_EQ(0, count_event("sw_incr", loop, &count));
	EXPECT_EQ(0, count);
}

TEST(an_unknown_name_is_an_error)
{
	uint64_t count;

	EXPECT_EQ(PMUTAB_ENOENT, count_event("no_such_event", loop, &count));
}

TEST_MAIN(each_turn_of_the_loop_is_two_instructions,
	  another_event_counts_something_else, an_unknown_name_is_an_error)
