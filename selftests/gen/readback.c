// SPDX-License-Identifier: MIT
/* The read-back notices each way in which an image can differ from its model. */
#include "../../gen/gen.h"
#include "../harness.h"
#include "reading.h"

static struct reading reading;
static struct model *const model = &reading.model;
static struct buf image;

static void build(bool no_text)
{
	static const char entries[] =
		"[{\"EventName\": \"a\", \"BriefDescription\": \"d\"},"
		" {\"EventName\": \"a\", \"Unit\": \"u\", \"UMask\": 1},"
		" {\"MetricName\": \"m\", \"MetricExpr\": \"a\"},"
		" {\"MetricName\": \"M\", \"MetricExpr\": \"m\"}]";
	static const char rows[] = "A,1,m,core\nB,1,n,core\n";
	struct build_options options = { .codec = PMUTAB_CODEC_LZ4,
					 .no_text = no_text };

	model_free(model);
	buf_free(&image);
	reading_start(&reading);
	reading_json(&reading, "x86/m", "e.json", entries, strlen(entries));
	reading_json(&reading, "x86/n", "e.json", entries, strlen(entries));
	reading_mapfile(&reading, "x86", rows, strlen(rows));
	EXPECT_TRUE(reading_finish(&reading));
	EXPECT_TRUE(build_image(model, &options, &image));
	EXPECT_TRUE(readback_check(model, &image, no_text));
}

static bool differs(void)
{
	size_t errors = diag_error_count();

	return !readback_check(model, &image, false) &&
	       diag_error_count() == errors + 1;
}

/* Change one number of the model for the time of one read-back. */
static bool differs_with(uint32_t *number, uint32_t value)
{
	uint32_t old = *number;
	bool noticed;

	*number = value;
	noticed = differs();
	*number = old;
	return noticed;
}

TEST(any_field_of_any_record)
{
	struct model_table *table;
	uint32_t other;

	build(false);
	other = atom_add_text(&model->strings, "2");
	table = &model->tables[1];
	for (size_t i = 0; i < table->record_count; i++) {
		for (size_t field = 0; field < MODEL_FIELDS; field++) {
			test_context("record %zu, field %zu", i, field);
			EXPECT_TRUE(differs_with(
				&table->records[i].field[field], other));
		}
	}
}

TEST(a_record_too_many_or_too_few)
{
	struct model_table *table;
	struct model_record extra;

	build(false);
	table = &model->tables[0];
	extra = table->records[0];
	extra.field[PMUTAB_FIELD_NAME] = atom_add_text(&model->strings, "z");
	*ARRAY_PUSH(table->records, table->record_count) = extra;
	EXPECT_TRUE(differs());
	table->record_count -= 2;
	EXPECT_TRUE(differs());
}

TEST(a_table_or_a_row)
{
	build(false);
	EXPECT_TRUE(differs_with(&model->tables[0].flags, PMUTAB_TABLE_SYSTEM));
	EXPECT_TRUE(differs_with(&model->tables[0].name,
				 atom_add_text(&model->strings, "x86/M")));
	EXPECT_TRUE(differs_with(&model->mappings[0].table,
				 model->mappings[1].table));
	EXPECT_TRUE(differs_with(&model->mappings[0].pattern,
				 model->mappings[1].pattern));
	model->mapping_count--;
	EXPECT_TRUE(differs());
}

TEST(lost_text_or_a_changed_byte)
{
	build(true);
	EXPECT_TRUE(differs());
	build(false);
	image.data[image.size - 1] ^= 1;
	EXPECT_TRUE(differs());
}

TEST_MAIN(any_field_of_any_record, a_record_too_many_or_too_few,
	  a_table_or_a_row, lost_text_or_a_changed_byte)
