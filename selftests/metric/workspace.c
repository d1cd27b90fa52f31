// SPDX-License-Identifier: MIT
/* A set is whole after running out of room or memory, and can move. */
#include <stdlib.h>

#include "acme.image.h"
#include "fixture.h"

static struct fixture f;

static bool start(bool shared)
{
	return fixture_open(&f, acme_image, acme_size, shared) &&
	       EXPECT_EQ(0, pmutab_table_find(&f.pt, "x86/plain", &f.table));
}

static int add_all(void)
{
	return pmutab_metric_add_named(&f.set, &f.table, NULL, NULL);
}

/* A number that any difference in the ids or the results would change. */
static int64_t digest(void)
{
	struct pmutab_metric_result result;
	int64_t sum = 0;

	pmutab_metric_for_each(id, &f.set, PMUTAB_WALK_INPUTS)
		pmutab_input_set(&f.set, id, id);
	pmutab_metric_for_each(id, &f.set, PMUTAB_WALK_METRICS) {
		int err = pmutab_metric_read(&f.set, id, &result);

		sum += id *
		       (err ? err
			    : (int64_t)(result.value * 64) + result.threshold);
	}
	return sum;
}

TEST(every_smaller_workspace_is_refused_and_can_be_outgrown)
{
	int64_t expected;
	size_t least;
	char *larger;
	int count;

	ASSERT_TRUE(start(true));
	count = add_all();
	least = f.set.least_size;
	expected = digest();
	larger = malloc(least + 8);

	for (size_t size = 0; size < least && !test_failed(); size += 8) {
		test_context("%zu bytes", size);
		fixture_reset(&f, size);
		EXPECT_EQ(PMUTAB_EBUFFER, add_all());
		EXPECT_GT(f.set.least_size, size);
		/* At each alignment in turn. */
		EXPECT_EQ(0,
			  pmutab_metric_move(&f.set, larger + size / 8 % 8 + 1,
					     least + 7 - size / 8 % 8));
		EXPECT_EQ(count, add_all());
		EXPECT_EQ(expected, digest());
	}
	free(larger);
	fixture_close(&f);
}

TEST(the_least_size_is_the_same_in_both_memory_modes)
{
	size_t least;

	ASSERT_TRUE(start(true));
	EXPECT_GT(add_all(), 0);
	least = f.set.least_size;
	fixture_close(&f);

	ASSERT_TRUE(start(false));
	fixture_reset(&f, least);
	EXPECT_GT(add_all(), 0);
	EXPECT_EQ(least, f.set.least_size);
	fixture_close(&f);
}

TEST(a_move_to_too_little_room_changes_nothing)
{
	uint64_t small[8];
	int64_t expected;

	ASSERT_TRUE(start(false));
	EXPECT_GT(add_all(), 0);
	expected = digest();
	EXPECT_EQ(PMUTAB_EBUFFER,
		  pmutab_metric_move(&f.set, small, sizeof(small)));
	EXPECT_EQ(expected, digest());
	fixture_close(&f);
}

TEST(no_memory_never_turns_a_metric_into_an_event)
{
	int64_t expected;
	bool has_failed = true;

	ASSERT_TRUE(start(true));
	EXPECT_GT(add_all(), 0);
	expected = digest();
	fixture_close(&f);

	for (long allowed = 0; has_failed && start(true); allowed++) {
		int ret;

		test_context("after %ld allocations", allowed);
		f.allocations_left = allowed;
		ret = add_all();
		has_failed = f.allocations_left < 0;
		if (ret < 0 && EXPECT_EQ(PMUTAB_ENOMEM, ret))
			EXPECT_GT(add_all(), 0);
		EXPECT_EQ(expected, digest());
		fixture_close(&f);
	}
}

TEST_MAIN(every_smaller_workspace_is_refused_and_can_be_outgrown,
	  the_least_size_is_the_same_in_both_memory_modes,
	  a_move_to_too_little_room_changes_nothing,
	  no_memory_never_turns_a_metric_into_an_event)
