/* SPDX-License-Identifier: MIT */
/* What a lookup with an empty cache decodes, for each record of an image. */
#ifndef BLOCKS_H
#define BLOCKS_H

#include "bench.h"

struct blocks_cost {
	size_t blocks;
	size_t bytes;
};

/*
 * In an empty cache on @image, find what @rec is by its table, PMU and name,
 * and read @field. @rec may be of another image of the same tables.
 */
struct blocks_cost blocks_cost(const struct bench_image *image,
			       const struct pmutab_record *rec,
			       enum pmutab_field field);

/* Print the mean and the worst cost of a name's encoding or formula. */
void blocks_print(const char *path, enum pmutab_kind kind);

#endif /* BLOCKS_H */
