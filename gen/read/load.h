/* SPDX-License-Identifier: MIT */
/* The first half of the pipeline: from trees and images to one model. */
#ifndef GEN_LOAD_H
#define GEN_LOAD_H

#include "choice.h"
#include "../model.h"

/* Each path is that of a tree or of an image. */
struct load_options {
	const char **inputs; /* a later one wins */
	size_t input_count;
	const char *base; /* or NULL */
	struct choice choice;
};

/*
 * Fill the empty @model, and report every fault that can be found. @no_text is
 * set when all inputs are images that were made without descriptions.
 */
void load_model(struct model *model, struct load_options *options,
		bool *no_text);

#endif /* GEN_LOAD_H */
