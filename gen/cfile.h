/* SPDX-License-Identifier: MIT */
/* An image as C source, and the header that goes with it. */
#ifndef GEN_CFILE_H
#define GEN_CFILE_H

#include "../lib/host/host.h"

/* Define @symbol_image[] and @symbol_size. */
void cfile_write_array(struct buf *out, const char *symbol,
		       const struct buf *image);
/* Declare them, and define the sizes of the buffers that the image needs. */
void cfile_write_header(struct buf *out, const char *symbol,
			const struct buf *image);

#endif /* GEN_CFILE_H */
