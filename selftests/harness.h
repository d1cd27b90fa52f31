/* SPDX-License-Identifier: MIT */
/*
 * The harness of the C tests. It prints KTAP, and needs no fork, constructor,
 * heap or libc, so one test runs on a host and on bare metal alike.
 *
 *	TEST(two_and_two_make_four)
 *	{
 *		EXPECT_EQ(4, 2 + 2);
 *	}
 *
 *	TEST_MAIN(two_and_two_make_four)
 *
 * EXPECT_*() marks the test as failed, goes on, and tells whether it held.
 * ASSERT_*() and SKIP() also return from the void function that they are in.
 */
#ifndef SELFTESTS_HARNESS_H
#define SELFTESTS_HARNESS_H

#include "../lib/core/ascii.h"

struct test_case {
	const char *name;
	void (*run)(void);
};

/* An array, so that TEST_MAIN() can list bare names. The compiler warns of a
 * test that is not listed.
 */
#define TEST(name)                                                         \
	static void name##_run(void);                                      \
	static const struct test_case name[1] = { { #name, name##_run } }; \
	static void name##_run(void)

#define TEST_MAIN(...)                                                        \
	int main(void)                                                        \
	{                                                                     \
		static const struct test_case *const all[] = { __VA_ARGS__ }; \
                                                                              \
		return test_main(all, sizeof(all) / sizeof(all[0]));          \
	}

enum test_relation {
	TEST_EQ,
	TEST_NE,
	TEST_LT,
	TEST_LE,
	TEST_GT,
	TEST_GE
};

/* Integers of any type are compared as int64_t. */
#define TEST_COMPARE(relation, a, b)                              \
	test_compare(__FILE__, __LINE__, #a, #b, TEST_##relation, \
		     (int64_t)(a), (int64_t)(b))

#define EXPECT_EQ(a, b) TEST_COMPARE(EQ, a, b)
#define EXPECT_NE(a, b) TEST_COMPARE(NE, a, b)
#define EXPECT_LT(a, b) TEST_COMPARE(LT, a, b)
#define EXPECT_LE(a, b) TEST_COMPARE(LE, a, b)
#define EXPECT_GT(a, b) TEST_COMPARE(GT, a, b)
#define EXPECT_GE(a, b) TEST_COMPARE(GE, a, b)
#define EXPECT_TRUE(x) ((x) ? true : TEST_UNTRUE(#x))
#define EXPECT_FALSE(x) (!(x) ? true : TEST_UNTRUE("!(" #x ")"))
#define EXPECT_NULL(x) EXPECT_TRUE((x) == NULL)
#define EXPECT_STREQ(a, b) test_strings(__FILE__, __LINE__, a, b)
#define EXPECT_CONTAINS(text, part) \
	test_contains(__FILE__, __LINE__, text, part)
#define EXPECT_MEMEQ(a, b, size) test_bytes(__FILE__, __LINE__, a, b, size)

#define TEST_UNTRUE(text) (FAIL("expected %s", text), false)
#define TEST_REQUIRE(held)      \
	do {                    \
		if (!(held))    \
			return; \
	} while (0)

#define ASSERT_EQ(a, b) TEST_REQUIRE(EXPECT_EQ(a, b))
#define ASSERT_NE(a, b) TEST_REQUIRE(EXPECT_NE(a, b))
#define ASSERT_LT(a, b) TEST_REQUIRE(EXPECT_LT(a, b))
#define ASSERT_LE(a, b) TEST_REQUIRE(EXPECT_LE(a, b))
#define ASSERT_GT(a, b) TEST_REQUIRE(EXPECT_GT(a, b))
#define ASSERT_GE(a, b) TEST_REQUIRE(EXPECT_GE(a, b))
#define ASSERT_TRUE(x) TEST_REQUIRE(EXPECT_TRUE(x))
#define ASSERT_FALSE(x) TEST_REQUIRE(EXPECT_FALSE(x))
#define ASSERT_NULL(x) TEST_REQUIRE(EXPECT_NULL(x))
#define ASSERT_STREQ(a, b) TEST_REQUIRE(EXPECT_STREQ(a, b))
#define ASSERT_CONTAINS(text, part) TEST_REQUIRE(EXPECT_CONTAINS(text, part))
#define ASSERT_MEMEQ(a, b, size) TEST_REQUIRE(EXPECT_MEMEQ(a, b, size))

/* Mark the test as failed, with a message as for test_log(), and go on. */
#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)

#define SKIP(reason)               \
	do {                       \
		test_skip(reason); \
		return;            \
	} while (0)

/* Print a comment. Takes %s %.*s %c %d %u %x, with l, ll, z and a width. */
void test_log(const char *format, ...) port_printf(1, 2);
/* Name the case at hand, such as a row of a table, in any later failure. */
void test_context(const char *format, ...) port_printf(1, 2);
/* Whether the running test has failed so far. */
bool test_failed(void);
/* @reason must outlive the test. A failure counts for more than a skip. */
void test_skip(const char *reason);
/* The next number of a seeded sequence, the same on every machine. */
uint32_t test_random(uint64_t *state);

/* What the macros above are made of. */
int test_main(const struct test_case *const *tests, size_t count);
void test_fail(const char *file, int line, const char *format, ...)
	port_printf(3, 4);
bool test_compare(const char *file, int line, const char *a_text,
		  const char *b_text, enum test_relation relation, int64_t a,
		  int64_t b);
bool test_strings(const char *file, int line, const char *a, const char *b);
bool test_contains(const char *file, int line, const char *text,
		   const char *part);
bool test_bytes(const char *file, int line, const void *a, const void *b,
		size_t size);

/* The hooks: harness_libc.c has them for a host, cross/ for bare metal. */

/* Print @text as it is. */
void test_write(const char *text);
/* A variable that the runner sets, or NULL if it is unset or empty. */
const char *test_env(const char *name);
/* The image of the reference tables, or NULL where it is not at hand. */
const void *test_reference_image(size_t *size);

#if __STDC_HOSTED__
/* A whole file and a NUL, for the caller to free(), or NULL. @size may be. */
void *test_read_file(const char *path, size_t *size);
#endif

#endif /* SELFTESTS_HARNESS_H */
