// SPDX-License-Identifier: MIT
/* Every formula and threshold of the reference tables compiles. */
#include "fixture.h"

/* Gives how many of the table's metrics run into a circle. */
static int compile_table(struct fixture *f)
{
	struct pmutab_metric_result result;
	struct pmutab_record rec;
	struct pmutab_iter it;
	int circles = 0;

	test_context("%s", f->table.name);
	fixture_reset(f, (size_t)1 << 20);
	pmutab_for_each(&it, &rec, &f->table, PMUTAB_METRIC, NULL)
		EXPECT_GT(pmutab_metric_add(&f->set, &rec), 0);
	EXPECT_EQ(0, it.error);

	pmutab_metric_for_each(id, &f->set, PMUTAB_WALK_INPUTS)
		pmutab_input_set(&f->set, id, id);
	pmutab_metric_for_each(id, &f->set, PMUTAB_WALK_METRICS) {
		int err = pmutab_metric_read(&f->set, id, &result);

		circles += err == PMUTAB_ECYCLE;
		EXPECT_TRUE(!err || err == PMUTAB_ECYCLE);
	}
	return circles;
}

TEST(every_reference_metric_compiles_and_computes)
{
	size_t size;
	const void *image = test_reference_image(&size);
	struct fixture f;
	int count = 0;

	if (!image)
		SKIP("no reference data");
	ASSERT_TRUE(fixture_open(&f, image, size, true));
	for (unsigned int i = 0; !pmutab_table_at(&f.pt, i, &f.table); i++) {
		bool is_test = !strcmp(f.table.name, "test/test_soc/cpu");

		EXPECT_EQ(is_test ? 3 : 0, compile_table(&f));
		pmutab_metric_for_each(id, &f.set, PMUTAB_WALK_METRICS)
			count++;
	}
	EXPECT_EQ(7602, count);
	fixture_close(&f);
}

TEST_MAIN(every_reference_metric_compiles_and_computes)
