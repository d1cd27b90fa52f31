// SPDX-License-Identifier: MIT
/* The harness's hooks where there is a libc. */
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

void test_write(const char *text)
{
	fputs(text, stdout);
	fflush(stdout);
}

const char *test_env(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

void *test_read_file(const char *path, size_t *size)
{
	FILE *file = fopen(path, "rb");
	size_t used = 0, room = 0;
	char *data = NULL;

	if (!file)
		return NULL;
	while (used == room) {
		char *more;

		room = room * 2 + 4096;
		more = realloc(data, room);
		if (!more)
			goto fail;
		data = more;
		used += fread(data + used, 1, room - used, file);
	}
	if (ferror(file))
		goto fail;
	fclose(file);
	data[used] = '\0';
	if (size)
		*size = used;
	return data;
fail:
	fclose(file);
	free(data);
	return NULL;
}

const void *test_reference_image(size_t *size)
{
	const char *path = test_env("PMUTAB_REF_IMAGE");
	static size_t image_size;
	static void *image;

	if (path && !image) {
		image = test_read_file(path, &image_size);
		if (!image)
			FAIL("cannot read %s", path);
	}
	*size = image_size;
	return image;
}
