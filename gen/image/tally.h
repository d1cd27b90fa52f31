/* SPDX-License-Identifier: MIT */
/* Numbering by frequency, so that common values get the short varints. */
#ifndef GEN_TALLY_H
#define GEN_TALLY_H

#include "../../lib/host/host.h"

struct tally_item {
	uint32_t id;
	uint32_t uses;
};

/* Zeroed is empty. */
struct tally {
	struct atoms values;
	struct tally_item *items; /* by id, and by rank after tally_rank() */
	size_t count;
	uint32_t *ranks; /* by id */
};

/* Count one use, and return the value's id. */
uint32_t tally_add(struct tally *tally, const void *bytes, size_t size);
/* The most used comes first, and among equals the first seen. */
void tally_rank(struct tally *tally);
void tally_free(struct tally *tally);

static inline const struct atom *tally_at(const struct tally *tally,
					  size_t rank)
{
	return &tally->values.items[tally->items[rank].id];
}

#endif /* GEN_TALLY_H */
