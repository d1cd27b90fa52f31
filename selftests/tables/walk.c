// SPDX-License-Identifier: MIT
/* Walks over the image of arch-json/. */
#include "bundled.image.h"
#include "walk.h"

struct field field_of(const struct pmutab_record *rec, enum pmutab_field id)
{
	struct field field = { "" };

	EXPECT_GE(pmutab_field_read(rec, id, field.text, sizeof(field.text)),
		  0);
	return field;
}

bool open_bundled(struct pmutab *pt)
{
	static char buf[IMAGE_BUFFER_SIZE];

	return EXPECT_EQ(0, pmutab_open_fixed(pt, bundled_image, bundled_size,
					      buf, sizeof(buf)));
}

void each_table(void (*check)(const struct pmutab_table *table))
{
	struct pmutab_table table;
	unsigned int count = 0;
	struct pmutab pt;

	ASSERT_TRUE(open_bundled(&pt));
	for (; !pmutab_table_at(&pt, count, &table); count++) {
		test_context("%s", table.name);
		check(&table);
	}
	EXPECT_GT(count, 0);
	pmutab_close(&pt);
}

void each_record(enum pmutab_kind kind,
		 void (*check)(const struct pmutab_table *table,
			       const struct pmutab_record *rec))
{
	struct pmutab_table table;
	struct pmutab_record rec;
	unsigned int count = 0;
	struct pmutab_iter it;
	struct pmutab pt;

	ASSERT_TRUE(open_bundled(&pt));
	for (unsigned int i = 0; !pmutab_table_at(&pt, i, &table); i++) {
		pmutab_for_each(&it, &rec, &table, kind, NULL) {
			struct field name = field_of(&rec, PMUTAB_FIELD_NAME);

			test_context("%s %s", table.name, name.text);
			check(&table, &rec);
			count++;
		}
		EXPECT_EQ(0, it.error);
	}
	EXPECT_GT(count, 0);
	pmutab_close(&pt);
}
