// SPDX-License-Identifier: MIT
/* The way to the linked-in image. No layer has it, for none needs an image. */
#include <pmutab.h>

const void *pmutab_builtin(size_t *size)
{
	if (size)
		*size = pmutab_builtin_size;
	return pmutab_builtin_image;
}
