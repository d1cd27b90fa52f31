// SPDX-License-Identifier: MIT
/* Any bytes as an image, through every call of the core in both modes. */
#include <stdio.h>
#include <stdlib.h>

#include "../../lib/core/format.h"
#include "../damage/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint8_t *image = malloc(size ? size : 1);

	/* Keep the stated size right, or no input could grow or shrink. */
	memcpy(image, data, size);
	for (size_t i = 0; i < 4 && size >= HEADER_SIZE + 4; i++)
		image[HEADER_SIZE + i] = (uint8_t)(size >> 8 * i);
	pmutab_image_verify(data, size);

	for (int shared = 0; shared < 2; shared++) {
		const char *fault = exercise(image, size, shared).fault;

		if (fault) {
			fprintf(stderr, "%s\n", fault);
			abort();
		}
	}
	free(image);
	return 0;
}
