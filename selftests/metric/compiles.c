// SPDX-License-Identifier: MIT
/* Every formula and threshold of the reference tables compiles. */
#include <stdlib.h>

#include "fixture.h"

/* Gives how many of the table's metrics run into a cycle. */
static int compile_table(struct fixture *f)
{
	struct pmutab_metric_result result;
	struct pmutab_record rec;
	struct pmutab_iter it;
	int cycles = 0;

	test_context("%s", f->table.name);
	fixture_reset(f, (size_t)1 << 20);
	pmutab_for_each(&it, &rec, &f->table, PMUTAB_METRIC, NULL)
		EXPECT_GT(pmutab_metric_add(&f->set, &rec), 0);
	EXPECT_EQ(0, it.error);

	pmutab_metric_for_each(id, &f->set, PMUTAB_WALK_INPUTS)
		pmutab_input_set(&f->set, id, id);
	pmutab_metric_for_each(id, &f->set, PMUTAB_WALK_METRICS) {
		int err = pmutab_metric_read(&f->set, id, &result);

		cycles += err == PMUTAB_ECYCLE;
		EXPECT_TRUE(!err || err == PMUTAB_ECYCLE);
	}
	return cycles;
}

/* Gives how many metrics the image has. */
static int compile_image(const void *image, size_t size)
{
	struct fixture f;
	int count = 0;

	if (!EXPECT_TRUE(fixture_open(&f, image, size, true)))
		return 0;
	for (unsigned int i = 0; !pmutab_table_at(&f.pt, i, &f.table); i++) {
		bool is_test = !strcmp(f.table.name, "test/test_soc/cpu");

		EXPECT_EQ(is_test ? 3 : 0, compile_table(&f));
		pmutab_metric_for_each(id, &f.set, PMUTAB_WALK_METRICS)
			count++;
	}
	fixture_close(&f);
	return count;
}

TEST(every_reference_metric_compiles_and_computes)
{
	size_t size;
	const void *image = test_reference_image(&size);

	if (!image)
		SKIP("no reference data");
	EXPECT_EQ(7602, compile_image(image, size));
}

TEST(every_metric_of_linux_7_3_compiles_and_computes)
{
	const char *path = test_env("PMUTAB_REF73_IMAGE");
	void *image;
	size_t size;

	if (!path || !test_env("PMUTAB_DATA"))
		SKIP("no tables of Linux 7.3");
	image = test_read_file(path, &size);
	ASSERT_TRUE(image != NULL);
	EXPECT_EQ(11415, compile_image(image, size));
	free(image);
}

TEST_MAIN(every_reference_metric_compiles_and_computes,
	  every_metric_of_linux_7_3_compiles_and_computes)
