// SPDX-License-Identifier: MIT
/* A JSON file, read as standard entries, as a table's, and as metric groups. */
#include "../../gen/gen.h"
#include "../gen/reading.h"

/* What is accepted must also go into an image and come back. */
static void check_reading(struct reading *reading)
{
	struct build_options options = { .codec = PMUTAB_CODEC_NONE };
	struct model *model = &reading->model;
	struct buf image = { 0 };

	if (reading_finish(reading) &&
	    !(reading_is_sound(model) && build_image(model, &options, &image) &&
	      readback_check(model, &image, false)))
		abort();
	buf_free(&image);
	model_free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct reading reading;

	reading_start(&reading);
	diag_start(stderr, false);
	reading_json(&reading, NULL, "standard.json", data, size);
	reading_json(&reading, "x86/m", "events.json", data, size);
	check_reading(&reading);

	reading_start(&reading);
	reading_json(&reading, "x86/m", "metricgroups.json", data, size);
	check_reading(&reading);
	return 0;
}
