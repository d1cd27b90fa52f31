// SPDX-License-Identifier: MIT
/* An image with a forged checksum, as the input of the generator. */
#include "../../gen/gen.h"
#include "../../lib/core/format.h"
#include "../gen/reading.h"

static void write_forged(const char *path, const uint8_t *data, size_t size)
{
	int stated = pmutab_image_query(data, size, PMUTAB_IMAGE_SIZE);
	FILE *file = fopen(path, "wb");
	struct buf image = { 0 };

	buf_add(&image, data, size);
	if (stated >= 0) {
		uint32_t sum = pmutab__checksum(data, (uint32_t)stated);

		for (int i = 0; i < 4; i++)
			image.data[HEADER_CHECKSUM + i] =
				(uint8_t)(sum >> 8 * i);
	}
	if (!file || fwrite(image.data, 1, size, file) != size || fclose(file))
		abort();
	buf_free(&image);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = "forged.img";
	struct load_options load = { .inputs = &path, .input_count = 1 };
	struct build_options build = { 0 };
	struct buf image = { 0 };
	struct model model;

	write_forged(path, data, size);
	diag_start(stderr, false);
	model_init(&model);
	load_model(&model, &load, &build.no_text);
	if (!diag_error_count() &&
	    !(reading_is_sound(&model) && build_image(&model, &build, &image) &&
	      readback_check(&model, &image, build.no_text)))
		abort();
	buf_free(&image);
	model_free(&model);
	return 0;
}
