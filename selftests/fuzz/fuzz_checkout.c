// SPDX-License-Identifier: MIT
/* A file of a vendor's checkout: Arm's, Intel's mapfile, or one that it names. */
#include "../gen/reading.h"

static const char mapfile[] = "I-1,1,/haswellx_uncore.json,uncore\n"
			      "I-1,1,/haswellx_latency.json,retire latency\n"
			      "I-2,1,/p_big_core.json,hybridcore,1,1,Core\n";

/* The row "metrics" of intel.c's types. Such a file is listed only if it exists. */
#define INTEL_TYPE_METRICS 4

/* Read the input in place of each file that @checkout lists. */
static void read_files(struct reading *reading, struct checkout *checkout,
		       const struct vendor *vendor, struct source *input)
{
	records_next_input(&reading->reader.records, true);
	for (size_t i = 0; i < min_size(checkout->file_count, 4); i++)
		vendor->read(&reading->reader, &checkout->files[i], input);
	if (vendor == &vendor_intel && checkout->file_count) {
		checkout->files->type = INTEL_TYPE_METRICS;
		vendor->read(&reading->reader, checkout->files, input);
	}
	for (size_t i = 0; i < checkout->row_count; i++)
		mapfile_add(&reading->model, &checkout->rows[i], NULL);
}

static void check(unsigned int layout, const uint8_t *data, size_t size)
{
	struct reading reading;
	struct checkout checkout = { .model = &reading.model };
	struct source input, rows;

	reading_start(&reading);
	source_from_bytes(&rows, "mapfile.csv", mapfile, strlen(mapfile));
	if (source_from_bytes(&input, "pmu/core.json", data, size)) {
		if (layout)
			intel_list_files(&checkout, "/dev/null",
					 layout == 1 ? &rows : &input);
		else
			arm_list_file(&checkout, &input);
		read_files(&reading, &checkout,
			   layout ? &vendor_intel : &vendor_arm, &input);
	}
	if (reading_finish(&reading) && !reading_is_sound(&reading.model))
		abort();
	source_free(&input);
	source_free(&rows);
	checkout_free(&checkout);
	model_free(&reading.model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	for (unsigned int layout = 0; layout < 3; layout++)
		check(layout, data, size);
	return 0;
}
