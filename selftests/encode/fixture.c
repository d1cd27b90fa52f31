// SPDX-License-Identifier: MIT
/* Machines made from the tables of tree/, with no heap and no sysfs. */
#include "fixture.h"

#include "toy.image.h"

struct pmutab_table fixture_table;
struct pmutab_machine fixture_machine;
struct pmutab_encoding fixture_out[FIXTURE_ROOM];
struct pmutab_diag fixture_diag;

bool fixture_use(const char *table)
{
	static char blocks[1024], pmus[2048];
	static struct pmutab pt;

	return EXPECT_EQ(0, pmutab_open_fixed(&pt, toy_image, toy_size, blocks,
					      sizeof(blocks))) &&
	       EXPECT_EQ(0, pmutab_table_find(&pt, table, &fixture_table)) &&
	       EXPECT_EQ(0, pmutab_machine_init(
				    &fixture_machine, &fixture_table, pmus + 1,
				    sizeof(pmus) - 1, &fixture_diag));
}

int fixture_encode(const char *events)
{
	test_context("%s", events);
	return pmutab_encode(&fixture_machine, events, fixture_out,
			     FIXTURE_ROOM, &fixture_diag);
}

void expect_code(const char *event, uint32_t type, uint64_t config)
{
	ASSERT_EQ(1, fixture_encode(event));
	EXPECT_EQ(type, fixture_out[0].type);
	EXPECT_EQ(config, fixture_out[0].config[0]);
}

void expect_fault(const char *events, int err, size_t at, const char *words)
{
	ASSERT_EQ(err, fixture_encode(events));
	EXPECT_EQ(at, fixture_diag.where.at);
	EXPECT_CONTAINS(fixture_diag.message, words);
	EXPECT_EQ(err, pmutab_encode(&fixture_machine, events, NULL, 0, NULL));
}
