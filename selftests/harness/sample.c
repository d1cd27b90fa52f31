// SPDX-License-Identifier: MIT
/* Tests that pass, fail and skip on purpose, for results.sh to read. */
#include "../harness.h"

TEST(passes)
{
	ASSERT_EQ(-1, -1);
	ASSERT_LT(-1, 0U);
	ASSERT_STREQ("a", "a");
	ASSERT_CONTAINS("abc", "bc");
	ASSERT_MEMEQ("ab", "ac", 1);
	test_log("%d %zu %04x %.*s %lld%%", -5, sizeof(char), 0xabU, 2, "abc",
		 -(1LL << 40));
}

TEST(fails)
{
	test_context("row %d", 7);
	EXPECT_EQ(1 + 1, 3);
	EXPECT_STREQ("a\nok 9", "b");
	EXPECT_CONTAINS("abc", "cd");
	ASSERT_MEMEQ("ab", "ac", 2);
	test_log("not reached");
}

TEST(skips)
{
	SKIP("on purpose");
}

TEST_MAIN(passes, fails, skips)
