// SPDX-License-Identifier: MIT
/* The one form in which the generator stores a formula. */
#include <stdio.h>

#include "../../gen/read/read.h"
#include "../../lib/metric/syntax.h"
#include "../harness.h"

struct rewrite_case {
	const char *written;
	const char *stored;
};

static void expect_form(const char *written, const char *stored)
{
	struct syntax_fault fault;
	struct buf out = { 0 };

	test_context("%s", written);
	buf_add_text(&out, "kept ");
	if (EXPECT_TRUE(formula_rewrite(written, &out, &fault)))
		EXPECT_STREQ(stored, buf_text(&out) + strlen("kept "));
	buf_free(&out);
}

static void expect_forms(const struct rewrite_case *cases)
{
	for (; cases->written; cases++) {
		expect_form(cases->written, cases->stored);
		expect_form(cases->stored, cases->stored);
	}
}

TEST(only_the_brackets_that_matter_stay)
{
	static const struct rewrite_case cases[] = {
		{ "((a)+(b*c))", "a + b * c" },
		{ "(a+b)*c", "(a + b) * c" },
		{ "(a/b)*c", "a / b * c" },
		{ "a+(b+c)", "a + (b + c)" },
		{ "(a>1)&(b>2)", "a > 1 & b > 2" },
		{ "-(a+b)*-(c)", "-(a + b) * -c" },
		{ "min((a),(b-c))", "min(a, b - c)" },
		{ "a if b else c if d else e",
		  "(a if b else (c if d else e))" },
		{ "aggr_nr (e@a=1,b@)", "aggr_nr(e@a\\=1\\,b@)" },
		{ "min(e@a,b\\,c@,f@d,e@)", "min(e@a\\,b\\,c@, f@d\\,e@)" },
		{ "min(e@a,b)", "min(e@a, b)" },
		{ "has_event( a=1 )", "has_event(a\\=1)" },
		{ "msr@tsc\\,cpu=a\\,b\\=1@", "msr@tsc\\,cpu\\=a\\,b\\=1@" },
		{ 0 },
	};

	expect_forms(cases);
}

TEST(constants_are_folded)
{
	static const struct rewrite_case cases[] = {
		{ "a * (64 * 100)", "a * 6.4e3" },
		{ "a * 64 * 100", "a * 64 * 100" },
		{ "64 / 9", "7.111111111111111" },
		{ "a + (1 - 3)", "a + -2" },
		{ "1 * (a + b) * 1", "a + b" },
		{ "c * (0 + (a + b) + 0)", "c * (a + b)" },
		{ "a + 0 * (b + c)", "a" },
		{ "a + 0 * TOPDOWN.SLOTS", "a + 0 * TOPDOWN.SLOTS" },
		{ "0 * #slots", "0" },
		{ "a - 0", "a - 0" },
		{ "1 / 0", "1 / 0" },
		{ "1e308 * 10", "100e306 * 10" },
		{ "0X1f * 2", "0X1f * 2" },
		{ 0 },
	};

	expect_forms(cases);
}

TEST(constants_are_in_engineering_notation)
{
	static const struct rewrite_case cases[] = {
		{ "100.0", "100" },
		{ "1000", "1e3" },
		{ "100000", "100e3" },
		{ "25600000000", "25.6e9" },
		{ "1024", "1024" },
		{ "1234.50", "1234.5" },
		{ ".5", "0.5" },
		{ "1e-6", "0.000001" },
		{ "1.5E-7", "150e-9" },
		{ "1e23", "100e21" },
		{ "4.94e-324", "5e-324" },
		{ "5.6843418860808015e-14", "56.84341886080802e-15" },
		{ "-0", "0" },
		{ 0 },
	};

	expect_forms(cases);
}

TEST(any_constant_reads_back_the_same)
{
	struct syntax_fault fault;
	uint64_t seed = 3;

	for (int i = 0; i < 300; i++) {
		uint64_t high = test_random(&seed) % 0x7ff00000;
		double value = real_from_bits(high << 32 | test_random(&seed));
		struct buf out = { 0 };
		char text[40];

		snprintf(text, sizeof(text), "%.17g", value);
		test_context("%s", text);
		EXPECT_TRUE(formula_rewrite(text, &out, &fault));
		EXPECT_EQ(real_to_bits(value),
			  real_to_bits(strtod(buf_text(&out), NULL)));
		buf_free(&out);
	}
}

static void expect_refused(const char *part, int times, const char *cause)
{
	struct buf text = { 0 }, out = { 0 };
	struct syntax_fault fault;

	while (times--)
		buf_add_text(&text, part);
	buf_add_text(&text, "z");
	EXPECT_TRUE(formula_check(buf_text(&text), &fault));
	if (EXPECT_FALSE(formula_rewrite(buf_text(&text), &out, &fault)))
		EXPECT_CONTAINS(fault.cause, cause);
	EXPECT_EQ(0, out.size);
	buf_free(&text);
	buf_free(&out);
}

TEST(a_form_that_the_library_would_refuse_is_not_stored)
{
	expect_refused("a if b else ", 200, "nested");
	expect_refused("a+", 70000, "longer");
}

TEST_MAIN(only_the_brackets_that_matter_stay, constants_are_folded,
	  constants_are_in_engineering_notation,
	  any_constant_reads_back_the_same,
	  a_form_that_the_library_would_refuse_is_not_stored)
