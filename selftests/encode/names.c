// SPDX-License-Identifier: MIT
/* What needs no machine: the splitter, the rules for PMU names, the synonyms. */
#include "../../lib/encode/encode.h"
#include "fixture.h"

static bool is_event(void *ctx, const char *word)
{
	return ascii_equal(word, ctx);
}

static void put_slice(struct sink *sink, struct text_slice slice,
		      const char *end)
{
	if (slice.length)
		pmutab__put(sink, slice.at, slice.length);
	pmutab__put_text(sink, end);
}

TEST(an_event_splits_into_pmu_name_terms_and_modifiers)
{
	static const char *const cases[][2] = {
		{ "cycles:uk", "|cycles||uk" },
		{ "ops.any/cmask=1,inv/u", "|ops.any|cmask=1,inv=,|u" },
		{ "cpu/inv,ops.any/:k", "cpu|ops.any|inv=,|k" },
		{ "cpu/inv,known/", "cpu|known|inv=,|" },
		{ "msr/tsc,cpu=cpu_core/", "msr|tsc|cpu=cpu_core,|" },
		{ "cpu/event=slots/", "cpu|slots||" },
		{ "cpu/inv,event=0xc0/", "cpu||inv=,event=0xc0,|" },
		{ "cpu_cycles/period=1000/", "|cpu_cycles|period=1000,|" },
		{ "known/cmask=1/", "|known|cmask=1,|" },
		{ "r1c2/cmask=1/", "|r1c2|cmask=1,|" },
		{ "arm_cmn/type=5/", "arm_cmn||type=5,|" },
		{ "intel_pt//u", "intel_pt|||u" },
		{ "4:0x1c2/name='a,b'/u", "|4:0x1c2|name=a,b,|u" },
	};
	static char known[] = "known";
	struct event_parts parts;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char text[64] = "";
		struct sink sink = { text, sizeof(text) - 1, 0 };
		struct grammar_term term;
		const char *cursor;

		test_context("%s", cases[i][0]);
		ASSERT_EQ(0, pmutab__event_split(cases[i][0], is_event, known,
						 &parts, NULL));
		put_slice(&sink, parts.pmu, "|");
		put_slice(&sink, parts.name, "|");
		for (cursor = parts.terms;
		     pmutab__event_next_term(&parts, &cursor, &term);) {
			put_slice(&sink, term.name, "=");
			put_slice(&sink, term.value, ",");
		}
		pmutab__put_text(&sink, "|");
		put_slice(&sink, parts.letters, "");
		EXPECT_STREQ(cases[i][1], text);
	}
	EXPECT_EQ(PMUTAB_ESYNTAX,
		  pmutab__event_split("cs,cs", NULL, NULL, &parts, NULL));
}

TEST(a_box_is_its_family_and_a_suffix)
{
	static const struct {
		const char *name, *family;
		bool is_box;
	} cases[] = {
		{ "uncore_imc_10", "uncore_imc", true },
		{ "IMC", "uncore_imc", true },
		{ "smmuv3_pmcg_10002", "uncore_smmuv3_pmcg", true },
		{ "ali_drw_21a00", "ali_drw", true },
		{ "imx8_ddr0", "imx8_ddr", true },
		{ "hisi_sccl1_ddrc2", "hisi_sccl,ddrc", true },
		{ "hisi_sccl1_ddrc2_0", "hisi_sccl,ddrc", true },
		{ "hisi_sccl1_hha2", "hisi_sccl,ddrc", false },
		{ "uncore_imc_free_running_0", "uncore_imc", false },
		{ "uncore_cha_10", "uncore_cha_1", false },
		{ "uncore_imc", "uncore_imc_0", false },
		{ "cpum_cf", "cpum", false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		test_context("%s of %s", cases[i].name, cases[i].family);
		EXPECT_EQ(cases[i].is_box,
			  pmutab__pmu_is_box(cases[i].name, cases[i].family));
	}
}

TEST(a_core_pmu_is_known_by_its_name)
{
	static const char *const cores[] = {
		"cpu",
		"cpu_atom",
		"uncore_cpu_lowpower",
		"default_core",
		"cpum_cf",
		"armv8_pmuv3_0",
		"apple_icestorm_pmu",
	};
	static const char *const others[] = {
		"", "cpum_sf", "arm_dsu_0", "cstate_core", "msr",
	};

	for (size_t i = 0; i < ARRAY_SIZE(cores); i++)
		EXPECT_TRUE(pmutab__pmu_is_core(cores[i]));
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		EXPECT_FALSE(pmutab__pmu_is_core(others[i]));
}

TEST(synonyms_have_one_canonical_name)
{
	static const char *const cases[][2] = {
		{ "CPU-CYCLES", "cycles" },
		{ "cs", "context-switches" },
		{ "branch-instructions", "branches" },
		{ "l1d-miss", "L1-dcache-load-misses" },
		{ "Ops.Any", "Ops.Any" },
	};
	char buf[LEGACY_NAME_SIZE];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_STREQ(cases[i][1],
			     pmutab__legacy_canonical(cases[i][0], buf));
}

TEST_MAIN(an_event_splits_into_pmu_name_terms_and_modifiers,
	  a_box_is_its_family_and_a_suffix, a_core_pmu_is_known_by_its_name,
	  synonyms_have_one_canonical_name)
