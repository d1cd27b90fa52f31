// SPDX-License-Identifier: MIT
/* pmutab_builtin(). It is in no layer, so that each links without an image. */
#include <pmutab.h>

const void *pmutab_builtin(size_t *size)
{
	if (size)
		*size = pmutab_builtin_size;
	return pmutab_builtin_image;
}
