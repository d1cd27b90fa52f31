/* SPDX-License-Identifier: MIT */
/* The second half of the pipeline: from a model to the bytes of an image. */
#ifndef GEN_BUILD_H
#define GEN_BUILD_H

#include "../model.h"

#define BUILD_BLOCK_SIZE_MIN 128
#define BUILD_BLOCK_SIZE_MAX 65536
#define BUILD_SIZE_WEIGHT 8
#define BUILD_ANNEAL_STEPS 200

/* The whole text of one trace file, and its name for messages. */
struct build_profile {
	const char *path;
	const char *text;
};

struct build_options {
	enum pmutab_codec codec;
	bool no_text;
	/* A cap on blocks, and so on the least buffer; 0 for the defaults. */
	uint32_t block_size;
	const struct build_profile *profiles;
	size_t profile_count;
	/* How many decoded bytes one byte of image is worth. */
	uint32_t size_weight;
	/* Moves that annealing tries for each record; 0 keeps greedy order. */
	uint32_t anneal_steps;
	/* Told of a fault at a line of a profile, or of one with no place. */
	void (*report)(bool is_error, const char *path, unsigned int line,
		       const char *message);
};

/*
 * Append the image to the empty @image. The bytes depend on the content of
 * @model alone, not on the order of its tables, records or strings. Returns
 * false once an error has been reported.
 */
bool build_image(const struct model *model, const struct build_options *options,
		 struct buf *image);

#endif /* GEN_BUILD_H */
