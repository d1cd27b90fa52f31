// SPDX-License-Identifier: MIT
/* Sets of a table's metrics: references, groups, thresholds and needs. */
#include <stdio.h>

#include "acme.image.h"
#include "fixture.h"

static struct fixture f;
static struct pmutab_metric_result result;

/* Run a test's body in both memory modes. */
#define SET_TEST(name, table_name)                                             \
	static void name##_body(void);                                         \
	TEST(name)                                                             \
	{                                                                      \
		for (int shared = 0; shared < 2; shared++) {                   \
			if (fixture_open(&f, acme_image, acme_size, shared) && \
			    EXPECT_EQ(0, pmutab_table_find(&f.pt, table_name,  \
							   &f.table)))         \
				name##_body();                                 \
			fixture_close(&f);                                     \
		}                                                              \
	}                                                                      \
	static void name##_body(void)

static int add(const char *name)
{
	return pmutab_metric_add_named(&f.set, &f.table, NULL, name);
}

static int add_one(const char *name)
{
	EXPECT_EQ(1, add(name));
	return fixture_metric(&f, NULL, name);
}

/* "name", or "name on pmu" for an input that is bound to one. */
static const char *title(int id)
{
	static char text[128];
	struct pmutab_metric_info metric;
	struct pmutab_input_info input;

	if (!pmutab_metric_describe(&f.set, id, &metric))
		return metric.name;
	pmutab_input_describe(&f.set, id, &input);
	snprintf(text, sizeof(text), "%s%s%s", input.name,
		 input.pmu ? " on " : "", input.pmu ? input.pmu : "");
	return text;
}

static int input_id(const char *name)
{
	pmutab_metric_for_each(id, &f.set, PMUTAB_WALK_INPUTS)
		if (!strcmp(title(id), name))
			return id;
	return 0;
}

static void give(const char *name, double value)
{
	EXPECT_EQ(0, pmutab_input_set(&f.set, input_id(name), value));
}

static const char *walk(enum pmutab_metric_walk what)
{
	static char list[512];
	size_t used = 0;

	*list = '\0';
	pmutab_metric_for_each(id, &f.set, what)
		used += (size_t)snprintf(list + used, sizeof(list) - used,
					 "%s%s", used ? "; " : "", title(id));
	return list;
}

static bool comes_to(int metric, double value)
{
	return !pmutab_metric_read(&f.set, metric, &result) &&
	       result.value == value;
}

SET_TEST(a_compiled_metric_follows_its_counts, "x86/plain")
{
	int cpi = add_one("CPI");

	EXPECT_STREQ("CPI", walk(PMUTAB_WALK_METRICS));
	give("INST.ANY", 400);
	give("CLK.THREAD", 100);
	EXPECT_TRUE(comes_to(cpi, 0.25));
	give("CLK.THREAD", 800);
	EXPECT_TRUE(comes_to(cpi, 2));

	EXPECT_EQ(0, pmutab_input_clear(&f.set, input_id("INST.ANY")));
	EXPECT_EQ(PMUTAB_EMISSING, pmutab_metric_read(&f.set, cpi, &result));
	EXPECT_EQ(2, pmutab_metric_needs(&f.set, cpi, 0));
	EXPECT_STREQ("INST.ANY", walk(PMUTAB_WALK_MISSING));
	EXPECT_STREQ("IPC; CPI", walk(PMUTAB_WALK_USED));
}

SET_TEST(a_threshold_may_use_other_metrics, "x86/plain")
{
	int memory = add_one("memory");

	give("CLK.THREAD", 8);
	give("STALL.MEM", 1);
	EXPECT_TRUE(comes_to(memory, 0.125) && result.scaled == 12.5);
	EXPECT_EQ(PMUTAB_THRESHOLD_WITHIN, result.threshold);
	give("STALL.MEM", 4);
	EXPECT_TRUE(comes_to(memory, 0.5));
	EXPECT_EQ(PMUTAB_THRESHOLD_UNKNOWN, result.threshold);
	EXPECT_EQ(2, pmutab_metric_needs(&f.set, memory, 0));
	EXPECT_EQ(3,
		  pmutab_metric_needs(&f.set, memory, PMUTAB_NEEDS_THRESHOLD));
	give("STALL.BACK", 6);
	EXPECT_TRUE(comes_to(memory, 0.5));
	EXPECT_EQ(PMUTAB_THRESHOLD_OVER, result.threshold);

	/* One that was only used gets its threshold when it is added. */
	EXPECT_TRUE(comes_to(add_one("back"), 0.75));
	EXPECT_EQ(PMUTAB_THRESHOLD_OVER, result.threshold);
}

SET_TEST(facts_rule_events_out, "x86/plain")
{
	add("core_clks");
	add("in_tx");
	add("IPC");
	EXPECT_EQ(7, pmutab_metric_needs(&f.set, 0, 0));
	EXPECT_EQ(0, pmutab_metric_literal(&f.set, "#smt_ON", 0));
	EXPECT_EQ(PMUTAB_ENOENT, pmutab_metric_literal(&f.set, "slots", 0));
	pmutab_metric_for_each(id, &f.set, PMUTAB_WALK_INPUTS) {
		struct pmutab_input_info input;

		pmutab_input_describe(&f.set, id, &input);
		if (input.kind == PMUTAB_INPUT_HAS_EVENT)
			pmutab_input_set(&f.set, id, 0);
	}
	pmutab_metric_needs(&f.set, 0, 0);
	EXPECT_STREQ("CLK.THREAD; INST.ANY", walk(PMUTAB_WALK_MISSING));
	pmutab_metric_literal(&f.set, "smt_on", 1);
	pmutab_metric_needs(&f.set, 0, 0);
	EXPECT_STREQ("CLK.ANY; CLK.THREAD; INST.ANY",
		     walk(PMUTAB_WALK_MISSING));
}

SET_TEST(groups_match_whole_and_in_any_case, "x86/plain")
{
	EXPECT_EQ(1, add("bad"));
	EXPECT_STREQ("IPC", walk(PMUTAB_WALK_METRICS));
	EXPECT_EQ(1, add("BADSPEC"));
	EXPECT_EQ(PMUTAB_ENOENT, add("Ba"));
	EXPECT_EQ(PMUTAB_ENOENT, add(""));
	EXPECT_EQ(PMUTAB_ENOENT, add("Summary;Bad"));
	EXPECT_EQ(3, add("Summary"));
	EXPECT_STREQ("IPC; CPI; load", walk(PMUTAB_WALK_METRICS));
}

SET_TEST(an_exact_name_wins, "x86/plain")
{
	int lower = add_one("case"), upper = add_one("Case");

	pmutab_metric_literal(&f.set, "slots", 4);
	EXPECT_TRUE(comes_to(upper, 5) && comes_to(lower, 6));
	EXPECT_EQ(2, add("CASE"));
}

SET_TEST(a_tables_metric_hides_the_common_one, "x86/plain")
{
	add_one("faults_each");
	EXPECT_STREQ("INST.ANY; page-faults", walk(PMUTAB_WALK_INPUTS));
	EXPECT_EQ(26 + 2, add(NULL));
}

SET_TEST(a_cycle_is_named_when_it_is_read, "x86/plain")
{
	int farmer = add_one("farmer"), snake = add_one("snake");
	int hen = add_one("hen"), ipc = add_one("IPC");
	char text[32];

	give("INST.ANY", 2);
	give("CLK.THREAD", 1);
	EXPECT_TRUE(comes_to(ipc, 2));
	EXPECT_EQ(0, pmutab_metric_cycle(&f.set, ipc, text, sizeof(text)));
	EXPECT_EQ(PMUTAB_ECYCLE, pmutab_metric_read(&f.set, farmer, &result));
	EXPECT_EQ(PMUTAB_ECYCLE, pmutab_metric_read(&f.set, hen, &result));
	EXPECT_EQ(17, pmutab_metric_cycle(&f.set, farmer, text, sizeof(text)));
	EXPECT_STREQ("egg -> hen -> egg", text);
	EXPECT_EQ(17, pmutab_metric_cycle(&f.set, hen, text, 9));
	EXPECT_STREQ("hen -> e", text);
	pmutab_metric_cycle(&f.set, snake, text, sizeof(text));
	EXPECT_STREQ("snake -> snake", text);
}

SET_TEST(a_latency_falls_back_to_the_tables_mean, "x86/plain")
{
	int l2 = add_one("l2_cost"), l3 = add_one("l3_cost");

	give("LOAD.L2", 2);
	give("LOAD.L3", 2);
	EXPECT_TRUE(comes_to(l2, 25));
	give("LOAD.L2:R", 20);
	EXPECT_TRUE(comes_to(l2, 40));
	pmutab_input_clear(&f.set, input_id("LOAD.L2:R"));
	EXPECT_TRUE(comes_to(l2, 25));
	EXPECT_EQ(PMUTAB_EMISSING, pmutab_metric_read(&f.set, l3, &result));
}

SET_TEST(a_metric_tells_its_unit_and_parameter, "x86/plain")
{
	struct pmutab_metric_info info;

	ASSERT_EQ(0,
		  pmutab_metric_describe(&f.set, add_one("twice_link"), &info));
	EXPECT_TRUE(info.has_parameter && info.scale == 1);
	EXPECT_STREQ("nest/flits,chip=3/", walk(PMUTAB_WALK_INPUTS));
	ASSERT_EQ(0,
		  pmutab_metric_describe(&f.set, add_one("read_rate"), &info));
	EXPECT_TRUE(!info.has_parameter && info.scale == 1.0 / (1 << 20));
	EXPECT_STREQ("MiB/s", info.unit);
}

SET_TEST(each_kind_of_core_has_its_own_metrics, "x86/hybrid")
{
	EXPECT_EQ(1,
		  pmutab_metric_add_named(&f.set, &f.table, "cpu_core", "CPI"));
	EXPECT_EQ(2, add("CPI"));
	EXPECT_EQ(2, add("ticks"));
	EXPECT_STREQ("INST.ANY on cpu_core; cycles on cpu_core; "
		     "cpu_atom/INST.ANY/; cycles on cpu_atom; "
		     "UNC_TICKS; duration_time",
		     walk(PMUTAB_WALK_INPUTS));
	give("INST.ANY on cpu_core", 4);
	give("cycles on cpu_core", 1);
	give("cpu_atom/INST.ANY/", 4);
	give("cycles on cpu_atom", 8);
	EXPECT_TRUE(comes_to(fixture_metric(&f, "cpu_core", "CPI"), 0.25));
	EXPECT_TRUE(comes_to(fixture_metric(&f, "cpu_atom", "CPI"), 2));
	EXPECT_TRUE(comes_to(pmutab_metric_add_formula(&f.set, &f.table,
						       "cpu_atom", "3 * cpi"),
			     6));

	add("l2_cost");
	give("cpu_core/LOAD.L2/", 2);
	EXPECT_TRUE(comes_to(fixture_metric(&f, NULL, "l2_cost"), 14));
}

SET_TEST(cpu_ids_are_compared_as_the_mapfile_does, "arm64/acme/core")
{
	int stalls = add_one("stalls");

	give("STALL_SLOT", 10);
	give("CPU_CYCLES", 1);
	EXPECT_EQ(PMUTAB_EMISSING, pmutab_metric_read(&f.set, stalls, &result));
	EXPECT_EQ(0,
		  pmutab_metric_cpuid(&f.set, &f.table, "0x00000000410fd492"));
	EXPECT_TRUE(comes_to(stalls, 9));
	EXPECT_EQ(0,
		  pmutab_metric_cpuid(&f.set, &f.table, "0x00000000411fd490"));
	EXPECT_TRUE(comes_to(stalls, 10));
}

SET_TEST(system_metrics_go_by_identifier, "arm64/acme/core")
{
	EXPECT_EQ(PMUTAB_ENOENT, add("ddr_bytes"));
	EXPECT_EQ(PMUTAB_ENOENT,
		  pmutab_metric_add_system(&f.set, &f.pt, "soc3", NULL));
	EXPECT_EQ(1, pmutab_metric_add_system(&f.set, &f.pt, "soc2", "memory"));
	EXPECT_EQ(1,
		  pmutab_metric_add_system(&f.set, &f.pt, NULL, "ddr_bytes"));
	give("ddr.reads", 2);
	EXPECT_TRUE(comes_to(fixture_metric(&f, NULL, "ddr_bytes"), 32));
}

SET_TEST(wrong_arguments_are_refused, "x86/plain")
{
	int ipc = add_one("IPC"), input = input_id("INST.ANY");
	struct pmutab_record rec;
	struct fixture other;

	EXPECT_EQ(PMUTAB_EINVAL, pmutab_input_set(&f.set, ipc, 1));
	EXPECT_EQ(PMUTAB_EINVAL, pmutab_input_set(&f.set, 1 << 20, 1));
	EXPECT_EQ(PMUTAB_EINVAL, pmutab_metric_read(&f.set, input, &result));
	EXPECT_EQ(PMUTAB_EINVAL, pmutab_metric_read(&f.set, -1, &result));
	EXPECT_EQ(PMUTAB_EINVAL, pmutab_metric_needs(&f.set, ipc, 2));
	EXPECT_EQ(PMUTAB_EINVAL,
		  pmutab_metric_add_formula(&f.set, &f.table, "gpu", "1"));
	ASSERT_EQ(0, pmutab_record_find(&f.table, PMUTAB_EVENT, NULL,
					"inst.any", &rec));
	EXPECT_EQ(PMUTAB_EINVAL, pmutab_metric_add(&f.set, &rec));

	if (fixture_open(&other, acme_image, acme_size, false))
		EXPECT_EQ(PMUTAB_EINVAL,
			  pmutab_metric_add_system(&f.set, &other.pt, NULL,
						   NULL));
	fixture_close(&other);
}

TEST_MAIN(a_compiled_metric_follows_its_counts,
	  a_threshold_may_use_other_metrics, facts_rule_events_out,
	  groups_match_whole_and_in_any_case, an_exact_name_wins,
	  a_tables_metric_hides_the_common_one,
	  a_cycle_is_named_when_it_is_read,
	  a_latency_falls_back_to_the_tables_mean,
	  a_metric_tells_its_unit_and_parameter,
	  each_kind_of_core_has_its_own_metrics,
	  cpu_ids_are_compared_as_the_mapfile_does,
	  system_metrics_go_by_identifier, wrong_arguments_are_refused)
