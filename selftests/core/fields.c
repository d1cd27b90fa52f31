// SPDX-License-Identifier: MIT
/* Reading, borrowing and converting the fields of a record. */
#include "fixture.h"

#define FIELD_COUNT (PMUTAB_FIELD_DEFAULT_SHOW + 1)

static const struct {
	enum pmutab_kind kind;
	const char *field[FIELD_COUNT];
} records[] = {
	{ PMUTAB_EVENT,
	  {
		  [PMUTAB_FIELD_NAME] = "loads.miss",
		  [PMUTAB_FIELD_PMU] = "default_core",
		  [PMUTAB_FIELD_DESC] = "Loads that missed",
		  [PMUTAB_FIELD_LONG_DESC_SAME] = "1",
		  [PMUTAB_FIELD_ENCODING] = "event=0xd1,period=100003,umask=8",
		  [PMUTAB_FIELD_TOPIC] = "memory bus",
		  [PMUTAB_FIELD_LATENCY_MEAN] = "40.5",
		  [PMUTAB_FIELD_LATENCY_MIN] = "7",
		  [PMUTAB_FIELD_LATENCY_MAX] = "900",
	  } },
	{ PMUTAB_EVENT,
	  {
		  [PMUTAB_FIELD_NAME] = "loads.any",
		  [PMUTAB_FIELD_PMU] = "default_core",
		  [PMUTAB_FIELD_DESC] = "Loads that retired",
		  [PMUTAB_FIELD_LONG_DESC] =
			  "Loads that retired, as LOADS.ANY counts them",
		  [PMUTAB_FIELD_ENCODING] = "event=0xd0,umask=0x81",
		  [PMUTAB_FIELD_TOPIC] = "memory bus",
	  } },
	{ PMUTAB_EVENT,
	  {
		  [PMUTAB_FIELD_NAME] = "loads.far",
		  [PMUTAB_FIELD_PMU] = "default_core",
		  [PMUTAB_FIELD_DESC] = "Loads that took ≥ 1 µs 🐢",
		  [PMUTAB_FIELD_ENCODING] =
			  "event=0xb7,umask=1,offcore_rsp=0x3FFC400001",
		  [PMUTAB_FIELD_TOPIC] = "memory bus",
		  [PMUTAB_FIELD_DEPRECATED] = "1",
	  } },
	{ PMUTAB_EVENT,
	  {
		  [PMUTAB_FIELD_NAME] = "unc_reads",
		  [PMUTAB_FIELD_PMU] = "uncore_imc",
		  [PMUTAB_FIELD_DESC] = "Lines read from memory",
		  [PMUTAB_FIELD_UNIT] = "64Bytes",
		  [PMUTAB_FIELD_ENCODING] = "event=4,umask=3",
		  [PMUTAB_FIELD_TOPIC] = "memory bus",
		  [PMUTAB_FIELD_PERPKG] = "1",
	  } },
	{ PMUTAB_METRIC,
	  {
		  [PMUTAB_FIELD_NAME] = "Miss_Rate",
		  [PMUTAB_FIELD_PMU] = "default_core",
		  [PMUTAB_FIELD_DESC] = "Share of loads that missed",
		  [PMUTAB_FIELD_LONG_DESC] = "High when the data does not fit",
		  [PMUTAB_FIELD_UNIT] = "100%",
		  [PMUTAB_FIELD_FORMULA] = "loads.miss / loads.any",
		  [PMUTAB_FIELD_THRESHOLD] = "Miss_Rate > 0.1",
		  [PMUTAB_FIELD_GROUPS] = "Bad;BadSpec",
		  [PMUTAB_FIELD_NO_GROUP] = "Bad",
		  [PMUTAB_FIELD_DEFAULT_GROUP] = "BadSpec",
		  [PMUTAB_FIELD_AGGR_MODE] = "2",
		  [PMUTAB_FIELD_GROUPING] = "3",
		  [PMUTAB_FIELD_DEFAULT_SHOW] = "1",
	  } },
	{ PMUTAB_GROUP,
	  {
		  [PMUTAB_FIELD_NAME] = "Bad",
		  [PMUTAB_FIELD_DESC] = "Anything that went wrong",
	  } },
};

/* Call @check on each field of each of the records above. */
static void each_field(struct fixture *f,
		       void (*check)(struct fixture *f,
				     const struct pmutab_record *rec,
				     enum pmutab_field field, const char *want))
{
	struct pmutab_record rec[ARRAY_SIZE(records)];

	/* All at once, as a handle must outlive its block's stay in a buffer. */
	for (size_t i = 0; i < ARRAY_SIZE(records); i++)
		ASSERT_EQ(0, fixture_find(f, records[i].kind,
					  records[i].field[0], &rec[i]));
	for (int field = 0; field < FIELD_COUNT; field++) {
		for (size_t i = 0; i < ARRAY_SIZE(records); i++) {
			const char *want = records[i].field[field];

			check(f, &rec[i], field, want ? want : "");
			if (test_failed()) {
				test_log("field %d of %s", field,
					 records[i].field[0]);
				return;
			}
		}
	}
}

static void check_read(struct fixture *f, const struct pmutab_record *rec,
		       enum pmutab_field field, const char *want)
{
	size_t length = ascii_length(want);
	char buf[64];

	EXPECT_LE(length, QUERY(f, LONGEST_FIELD));
	EXPECT_EQ(length, pmutab_field_read(rec, field, NULL, 0));
	for (size_t size = 1; size <= length + 2; size++) {
		size_t kept = size <= length ? size - 1 : length;

		memset(buf, '~', sizeof(buf));
		ASSERT_EQ(length, pmutab_field_read(rec, field, buf, size));
		ASSERT_MEMEQ(want, buf, kept);
		ASSERT_EQ(0, buf[kept]);
		for (size_t i = size; i < sizeof(buf); i++)
			ASSERT_TRUE(buf[i] == '~');
	}
}

FIXTURE_TEST(a_field_is_read_as_snprintf_would_at_every_size)
{
	each_field(f, check_read);
}

static void check_borrow(struct fixture *f, const struct pmutab_record *rec,
			 enum pmutab_field field, const char *want)
{
	bool copied =
		field == PMUTAB_FIELD_NAME || field == PMUTAB_FIELD_ENCODING ||
		field == PMUTAB_FIELD_DESC || field == PMUTAB_FIELD_LONG_DESC;
	bool in_block = field == PMUTAB_FIELD_FORMULA ||
			field == PMUTAB_FIELD_THRESHOLD ||
			field == PMUTAB_FIELD_GROUPS;
	struct pmutab_record other;
	const char *text;
	int err = pmutab_field_borrow(rec, field, &text);

	if (err == PMUTAB_ECOPY && (copied || (in_block && !f->shared)))
		return;
	ASSERT_EQ(0, err);
	/* What is lent must survive other blocks being decoded. */
	ASSERT_EQ(0, fixture_find(f, PMUTAB_EVENT, "ticks", &other));
	EXPECT_STREQ("Cycles of the core", FIELD(&other, DESC));
	EXPECT_STREQ(want, text);
}

FIXTURE_TEST(a_field_is_borrowed_where_that_is_promised)
{
	each_field(f, check_borrow);
}

static void check_number(struct fixture *f, const struct pmutab_record *rec,
			 enum pmutab_field field, const char *want)
{
	int value = 0;

	(void)f;
	for (; *want && value >= 0; want++)
		value = ascii_is_digit(*want) ? 10 * value + *want - '0'
					      : PMUTAB_EINVAL;
	EXPECT_EQ(value, pmutab_field_number(rec, field));
}

FIXTURE_TEST(only_digits_make_a_number)
{
	each_field(f, check_number);
}

FIXTURE_TEST(only_descriptions_need_a_second_block)
{
	struct pmutab_record rec;

	ASSERT_EQ(0, fixture_find(f, PMUTAB_EVENT, "loads.any", &rec));
	for (int field = 0; field < FIELD_COUNT; field++)
		if (field != PMUTAB_FIELD_DESC &&
		    field != PMUTAB_FIELD_LONG_DESC)
			EXPECT_GE(pmutab_field_read(&rec, field, NULL, 0), 0);
	EXPECT_EQ(fixture_event_blocks(f), fixture_blocks(f));
	EXPECT_STREQ("Loads that retired", FIELD(&rec, DESC));
	EXPECT_GT(fixture_blocks(f), fixture_event_blocks(f));
}

FIXTURE_TEST(a_term_is_read_as_a_number)
{
	static const struct {
		const char *event, *term;
		int result;
		uint64_t value;
	} cases[] = {
		{ "loads.any", "event", 0, 0xd0 },
		{ "loads.any", "umask", 0, 0x81 },
		{ "loads.miss", "period", 0, 100003 },
		{ "loads.far", "offcore_rsp", 0, 0x3ffc400001 },
		{ "loads.any", "even", PMUTAB_ENOENT, 0 },
		{ "loads.any", "mask", PMUTAB_ENOENT, 0 },
		{ "loads.any", "cmask", PMUTAB_ENOENT, 0 },
		{ "loads.any", "", PMUTAB_EINVAL, 0 },
	};
	struct pmutab_record rec;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		uint64_t value = 7;

		ASSERT_EQ(0,
			  fixture_find(f, PMUTAB_EVENT, cases[i].event, &rec));
		EXPECT_EQ(cases[i].result,
			  pmutab_record_term(&rec, cases[i].term, &value));
		EXPECT_EQ(cases[i].value, value);
	}
}

FIXTURE_TEST(a_bad_argument_is_refused)
{
	struct pmutab_record rec;
	char buf[8];

	ASSERT_EQ(0, fixture_find(f, PMUTAB_EVENT, "ticks", &rec));
	EXPECT_EQ(PMUTAB_EINVAL,
		  pmutab_field_read(&rec, PMUTAB_FIELD_NAME, NULL, 8));
	EXPECT_EQ(PMUTAB_EINVAL,
		  pmutab_field_read(NULL, PMUTAB_FIELD_NAME, buf, sizeof(buf)));
}

TEST_MAIN(a_field_is_read_as_snprintf_would_at_every_size,
	  a_field_is_borrowed_where_that_is_promised, only_digits_make_a_number,
	  only_descriptions_need_a_second_block, a_term_is_read_as_a_number,
	  a_bad_argument_is_refused)
