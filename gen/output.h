/* SPDX-License-Identifier: MIT */
/* Writing files so that a failure leaves the old ones whole. */
#ifndef GEN_OUTPUT_H
#define GEN_OUTPUT_H

#include "../lib/host/host.h"

struct output {
	const char *path; /* "-" is standard output */
	const struct buf *content;
	/* private: */
	struct buf target;
	struct buf temporary;
};

/*
 * Write every file beside its target, and rename them only once all are whole.
 * A symbolic link is followed and stays. A device or a pipe is written into.
 */
bool output_write(struct output *outputs, size_t count);

#endif /* GEN_OUTPUT_H */
