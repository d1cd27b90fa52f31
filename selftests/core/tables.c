// SPDX-License-Identifier: MIT
/* Choosing a table and listing its PMUs, none of which decodes a block. */
#include "fixture.h"

FIXTURE_TEST(tables_come_in_order_with_their_flags)
{
	static const struct {
		const char *name;
		uint32_t flags;
	} want[] = {
		{ "arm64/acme/little", 0 },
		{ "arm64/acme/soc/sys", PMUTAB_TABLE_SYSTEM },
		{ "common/common", PMUTAB_TABLE_COMMON },
		{ "x86/alpha", 0 },
		{ "x86/beta", 0 },
		{ "x86/generic", PMUTAB_TABLE_FALLBACK },
	};
	struct pmutab_table table;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(want); i++) {
		ASSERT_EQ(0, pmutab_table_at(&f->pt, i, &table));
		EXPECT_STREQ(want[i].name, table.name);
		EXPECT_EQ(want[i].flags, table.flags);
		EXPECT_EQ(i, table.index);
		EXPECT_TRUE(table.pt == &f->pt);
	}
	EXPECT_EQ(PMUTAB_ENOENT, pmutab_table_at(&f->pt, i, &table));
	EXPECT_EQ(PMUTAB_ENOENT, pmutab_table_at(&f->pt, ~0u, &table));
	ASSERT_EQ(0, pmutab_table_common(&f->pt, &table));
	EXPECT_STREQ("common/common", table.name);
	EXPECT_EQ(0, fixture_blocks(f));
}

FIXTURE_TEST(a_table_is_found_by_its_whole_name_in_any_case)
{
	static const char *const misses[] = { "", "x86", "x86/bet", "x86/betas",
					      "beta" };
	struct pmutab_table table;

	ASSERT_EQ(0, pmutab_table_find(&f->pt, "X86/Beta", &table));
	EXPECT_STREQ("x86/beta", table.name);
	for (size_t i = 0; i < ARRAY_SIZE(misses); i++)
		EXPECT_EQ(PMUTAB_ENOENT,
			  pmutab_table_find(&f->pt, misses[i], &table));
	EXPECT_EQ(PMUTAB_EINVAL, pmutab_table_find(&f->pt, NULL, &table));
	EXPECT_EQ(0, fixture_blocks(f));
}

static const char *table_of(struct fixture *f, const char *arch, const char *id)
{
	struct pmutab_table table;
	int err = pmutab_table_match(&f->pt, arch, id, &table);

	return err ? pmutab_strerror(err) : table.name;
}

FIXTURE_TEST(the_first_row_that_matches_wins_and_fallbacks_come_last)
{
	EXPECT_STREQ("x86/alpha", table_of(f, "x86", "Acme-6-55-4"));
	EXPECT_STREQ("x86/beta", table_of(f, "x86", "Acme-6-55-5"));
	EXPECT_STREQ("x86/beta", table_of(f, NULL, "Acme-6-9A-0"));
	EXPECT_STREQ("x86/generic", table_of(f, "x86", "Acme-6-9AB-0"));
	EXPECT_STREQ("arm64/acme/little",
		     table_of(f, "arm64", "0x00000000411fd034"));
	EXPECT_STREQ("arm64/acme/little",
		     table_of(f, NULL, "0x00000000410fd030"));
	EXPECT_STREQ("not found", table_of(f, "arm64", "Acme-6-55-4"));
	EXPECT_STREQ("not found", table_of(f, "x8", "Acme-6-55-4"));
	EXPECT_STREQ("not found", table_of(f, NULL, "Other-6-55-4"));
	EXPECT_STREQ("not found", table_of(f, NULL, ""));
	EXPECT_STREQ("bad argument", table_of(f, "x86", NULL));
	EXPECT_EQ(0, fixture_blocks(f));
}

FIXTURE_TEST(a_cpu_id_has_a_stated_limit)
{
	char id[PMUTAB_CPUID_MAX + 2] = { 0 };

	memset(id, '1', PMUTAB_CPUID_MAX);
	memcpy(id, "Acme-", 5);
	EXPECT_STREQ("x86/generic", table_of(f, "x86", id));
	id[PMUTAB_CPUID_MAX] = '1';
	EXPECT_STREQ("beyond a limit", table_of(f, "x86", id));
}

FIXTURE_TEST(mapfile_rows_are_listed_as_they_are_tried)
{
	struct pmutab_mapping row;

	ASSERT_EQ(0, pmutab_mapping_at(&f->pt, 0, &row));
	EXPECT_STREQ("arm64", row.arch);
	EXPECT_EQ(PMUTAB_RULE_MIDR, row.rule);
	ASSERT_EQ(0, pmutab_mapping_at(&f->pt, 1, &row));
	EXPECT_STREQ("x86", row.arch);
	EXPECT_STREQ("Acme-6-55-[01234]", row.pattern);
	EXPECT_EQ(PMUTAB_RULE_X86, row.rule);
	EXPECT_EQ(f->alpha.index, row.table);
	EXPECT_FALSE(row.fallback);
	ASSERT_EQ(0, pmutab_mapping_at(&f->pt, 3, &row));
	EXPECT_STREQ("Acme-.*", row.pattern);
	EXPECT_TRUE(row.fallback);
	EXPECT_EQ(PMUTAB_ENOENT, pmutab_mapping_at(&f->pt, 4, &row));
	EXPECT_EQ(PMUTAB_ENOENT, pmutab_mapping_at(&f->pt, ~0u, &row));
	EXPECT_EQ(0, fixture_blocks(f));
}

FIXTURE_TEST(pmus_are_listed_by_kind_with_their_counts)
{
	const struct pmutab_table *alpha = &f->alpha;
	const char *pmu;

	ASSERT_EQ(5, pmutab_table_pmu(alpha, PMUTAB_EVENT, 0, &pmu));
	EXPECT_STREQ("default_core", pmu);
	ASSERT_EQ(1, pmutab_table_pmu(alpha, PMUTAB_EVENT, 1, &pmu));
	EXPECT_STREQ("uncore_cha", pmu);
	ASSERT_EQ(2, pmutab_table_pmu(alpha, PMUTAB_EVENT, 2, &pmu));
	EXPECT_STREQ("uncore_imc", pmu);
	EXPECT_EQ(PMUTAB_ENOENT,
		  pmutab_table_pmu(alpha, PMUTAB_EVENT, 3, &pmu));
	EXPECT_EQ(3, pmutab_table_pmu(alpha, PMUTAB_METRIC, 0, &pmu));
	EXPECT_EQ(PMUTAB_ENOENT,
		  pmutab_table_pmu(alpha, PMUTAB_METRIC, 1, &pmu));
	ASSERT_EQ(3, pmutab_table_pmu(alpha, PMUTAB_GROUP, 0, &pmu));
	EXPECT_STREQ("", pmu);

	EXPECT_EQ(8, pmutab_table_count(alpha, PMUTAB_EVENT, NULL));
	EXPECT_EQ(2, pmutab_table_count(alpha, PMUTAB_EVENT, "uncore_imc"));
	EXPECT_EQ(0, pmutab_table_count(alpha, PMUTAB_EVENT, "uncore"));
	EXPECT_EQ(0, pmutab_table_count(alpha, PMUTAB_EVENT, "software"));
	EXPECT_EQ(0, pmutab_table_count(alpha, PMUTAB_FORMAT, NULL));
	EXPECT_EQ(0, fixture_blocks(f));
}

TEST_MAIN(tables_come_in_order_with_their_flags,
	  a_table_is_found_by_its_whole_name_in_any_case,
	  the_first_row_that_matches_wins_and_fallbacks_come_last,
	  a_cpu_id_has_a_stated_limit,
	  mapfile_rows_are_listed_as_they_are_tried,
	  pmus_are_listed_by_kind_with_their_counts)
