// SPDX-License-Identifier: MIT
/* From codes back to names. */
#include "fixture.h"

static struct pmutab_decoding found[3];

static int decode(uint32_t type, uint64_t config, uint64_t config1)
{
	struct pmutab_code code = { .config = { config, config1 },
				    .type = type };

	test_context("type %u, config 0x%llx", (unsigned int)type,
		     (unsigned long long)config);
	return pmutab_decode(&fixture_machine, &code, found, ARRAY_SIZE(found),
			     &fixture_diag);
}

static void expect_result(size_t i, const char *name, const char *terms)
{
	EXPECT_STREQ(name, found[i].name);
	EXPECT_STREQ(terms, found[i].terms);
	EXPECT_EQ(*name && !*terms && !found[i].stray[0], found[i].exact);
}

TEST(exact_names_come_first_and_terms_alone_last)
{
	ASSERT_TRUE(fixture_use("x86/solo"));
	ASSERT_EQ(3, decode(4, 0x180010e, 0));
	expect_result(0, "ops.stalls", "");
	expect_result(1, "ops.any", "inv,cmask=1");
	expect_result(2, "", "event=0xe,umask=1,inv,cmask=1");
	ASSERT_EQ(3, decode(4, 0xc0, 0));
	expect_result(0, "work.done", "");
	expect_result(1, "work.old", "");
	EXPECT_EQ(PMUTAB_ENCODING_DEPRECATED, found[1].flags);
}

TEST(another_umask_is_another_event)
{
	ASSERT_TRUE(fixture_use("x86/solo"));
	ASSERT_EQ(1, decode(4, 0x1c0, 0));
	expect_result(0, "", "event=0xc0,umask=1");
	ASSERT_EQ(1, decode(4, 0, 0));
	expect_result(0, "", "config=0");
}

TEST(config1_tells_events_apart)
{
	ASSERT_TRUE(fixture_use("x86/solo"));
	ASSERT_EQ(2, decode(4, 0x1b7, 0x3ffc400001));
	expect_result(0, "far.reads", "");
	ASSERT_EQ(1, decode(4, 0x1b7, 0x10));
	expect_result(0, "", "event=0xb7,umask=1,config1=0x10");
}

TEST(bits_that_no_term_has_are_not_dropped)
{
	ASSERT_TRUE(fixture_use("x86/solo"));
	ASSERT_EQ(2, decode(4, 0x53003c, 0));
	expect_result(0, "ticks", "");
	EXPECT_EQ(0x530000, found[0].stray[0]);
	expect_result(1, "", "config=0x53003c");
}

TEST(a_small_room_keeps_the_best)
{
	struct pmutab_code code = { .config = { 0x180010e }, .type = 4 };

	ASSERT_TRUE(fixture_use("x86/solo"));
	EXPECT_EQ(3, pmutab_decode(&fixture_machine, &code, NULL, 0, NULL));
	EXPECT_EQ(3, pmutab_decode(&fixture_machine, &code, found, 1, NULL));
	expect_result(0, "ops.stalls", "");
}

TEST(generic_codes_have_their_names)
{
	ASSERT_TRUE(fixture_use("x86/solo"));
	ASSERT_EQ(2, decode(PMUTAB_TYPE_HARDWARE, 0, 0));
	expect_result(1, "cycles", "");
	ASSERT_EQ(1, decode(PMUTAB_TYPE_HW_CACHE, 0x10102, 0));
	expect_result(0, "LLC-store-misses", "");
	ASSERT_EQ(1, decode(PMUTAB_TYPE_HW_CACHE, 0x200, 0));
	expect_result(0, "L1-dcache-prefetches", "");
	ASSERT_EQ(1, decode(PMUTAB_TYPE_SOFTWARE, 1, 0));
	expect_result(0, "task-clock", "");
	EXPECT_EQ(0, decode(PMUTAB_TYPE_HARDWARE, 99, 0));
}

TEST(the_type_or_a_name_chooses_the_pmu)
{
	struct pmutab_code code = { .config = { 0xc1 }, .pmu = "cpu_atom" };

	ASSERT_TRUE(fixture_use("x86/duo"));
	EXPECT_EQ(1, decode(4, 0xc1, 0));
	ASSERT_EQ(3, decode(PMUTAB_TYPE_UNKNOWN, 0xc1, 0));
	EXPECT_STREQ("cpu_atom", found[0].pmu->name);
	expect_result(0, "work.done", "");
	EXPECT_EQ(2, pmutab_decode(&fixture_machine, &code, NULL, 0, NULL));
	ASSERT_EQ(1, decode(PMUTAB_TYPE_HARDWARE, 0x400000001, 0));
	EXPECT_STREQ("cpu_core", found[0].pmu->name);
	ASSERT_EQ(1, decode(PMUTAB_TYPE_HARDWARE, 0xa00000001, 0));
	EXPECT_STREQ("cpu_atom", found[0].pmu->name);
	EXPECT_EQ(PMUTAB_EMISSING, decode(10, 0xc1, 0));
	EXPECT_CONTAINS(fixture_diag.message, "only sysfs");
	code.pmu = "cpu_atmo";
	EXPECT_EQ(PMUTAB_ENOENT, pmutab_decode(&fixture_machine, &code, NULL, 0,
					       &fixture_diag));
	EXPECT_CONTAINS(fixture_diag.message, "mean 'cpu_atom'?");

	ASSERT_TRUE(fixture_use("arm64/big"));
	ASSERT_EQ(2, decode(PMUTAB_TYPE_RAW, 0x42, 0));
	expect_result(0, "refills", "");
}

static char *append(char *end, const char *text)
{
	while ((*end = *text++))
		end++;
	return end;
}

TEST(each_result_encodes_to_its_code)
{
	static const uint16_t events[] = { 0xc0, 0x10e, 0x1b7, 0x3c };
	static char text[3 * PMUTAB_NAME_MAX];
	uint64_t seed = 1;

	ASSERT_TRUE(fixture_use("x86/solo"));
	for (size_t round = 0; round < 200; round++) {
		uint64_t config = events[round % 4] |
				  (test_random(&seed) & 0x03c00000);
		uint64_t config1 = round % 3 ? 0
					     : (uint64_t)test_random(&seed)
						       << round % 32;
		int count = decode(4, config, config1);

		ASSERT_GT(count, 0);
		for (int i = 0; i < count && i < (int)ARRAY_SIZE(found); i++) {
			char *end = append(append(text, "cpu/"), found[i].name);

			end = append(end, *found[i].name && *found[i].terms
						  ? ","
						  : "");
			append(append(end, found[i].terms), "/");
			expect_code(text, 4, config & ~found[i].stray[0]);
			EXPECT_EQ(config1, fixture_out[0].config[1]);
		}
	}
}

TEST_MAIN(exact_names_come_first_and_terms_alone_last,
	  another_umask_is_another_event, config1_tells_events_apart,
	  bits_that_no_term_has_are_not_dropped, a_small_room_keeps_the_best,
	  generic_codes_have_their_names, the_type_or_a_name_chooses_the_pmu,
	  each_result_encodes_to_its_code)
