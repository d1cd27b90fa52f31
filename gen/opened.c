// SPDX-License-Identifier: MIT
/* An image that the generator reads, through the public API alone. */
#include "opened.h"

int opened_open(struct opened *opened, const void *image, size_t size,
		enum opened_mode mode)
{
	int err = pmutab_image_verify(image, size), longest, ample;

	*opened = (struct opened){ 0 };
	if (err)
		return err;
	longest = pmutab_image_query(image, size, PMUTAB_IMAGE_LONGEST_FIELD);
	ample = pmutab_image_query(image, size, PMUTAB_IMAGE_AMPLE_BUFFER);
	if (longest < 0 || longest > PMUTAB_FIELD_MAX || ample < 0)
		return PMUTAB_ECORRUPT;
	opened->field_size = (size_t)longest + 1;
	opened->field = xcalloc(opened->field_size, 1);

	if (mode == OPENED_SHARED) {
		err = pmutab_open_shared(&opened->pt, image, size,
					 pmutab_allocator_malloc());
		if (err != PMUTAB_ENOTSUP)
			return err;
	}
	opened->buffer = xcalloc((size_t)ample, 1);
	return pmutab_open_fixed(&opened->pt, image, size, opened->buffer,
				 (size_t)ample);
}

void opened_close(struct opened *opened)
{
	if (opened->field)
		pmutab_close(&opened->pt);
	free(opened->buffer);
	free(opened->field);
	*opened = (struct opened){ 0 };
}

int opened_field(struct opened *opened, const struct pmutab_record *rec,
		 enum pmutab_field field)
{
	int size = pmutab_field_read(rec, field, opened->field,
				     opened->field_size);

	return size >= (int)opened->field_size ? PMUTAB_ECORRUPT : size;
}
