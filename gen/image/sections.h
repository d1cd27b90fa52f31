/* SPDX-License-Identifier: MIT */
/* The content of each section of an image, before it has a width. */
#ifndef GEN_SECTIONS_H
#define GEN_SECTIONS_H

#include "layout.h"

/* A section has cells if it comes before SECTION_ATTRS, and else bytes. */
struct section {
	uint32_t *cells;
	size_t cell_count;
	struct buf bytes;
};

void sections_fill(const struct layout *layout,
		   struct section sections[SECTION_COUNT]);
void sections_free(struct section sections[SECTION_COUNT]);

#endif /* GEN_SECTIONS_H */
