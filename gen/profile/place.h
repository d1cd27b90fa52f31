/* SPDX-License-Identifier: MIT */
/* Placement: which of the things that traces use get blocks of their own. */
#ifndef GEN_PLACE_H
#define GEN_PLACE_H

#include "../../lib/host/host.h"

#define PLACE_TRACES_MAX 64
#define PLACE_HOME UINT32_MAX

/* What moves as one: a text, or the rows that some tables have of a name. */
struct unit {
	uint64_t traces; /* a bit for each that uses it */
	uint32_t family; /* only units of one family can share a block */
	uint32_t room; /* in a block of that family */
	uint32_t size;
	uint32_t home; /* its block without a profile */
	uint32_t home_size;
	bool pinned; /* it cannot leave home */
	/* The result: PLACE_HOME, or the unit that its new block is named for. */
	uint32_t bin;
};

struct placement {
	struct unit *units;
	size_t unit_count;
	uint32_t *
		uses; /* units in order of use, with PLACE_HOME after a trace */
	size_t use_count;
	size_t trace_count;
};

/* cluster.c: give every unit that can move a bin, by the sequence graph. */
void cluster_units(struct placement *placement);
/* anneal.c: improve on those bins. */
void anneal_units(struct placement *placement, uint32_t size_weight,
		  uint32_t steps);

#endif /* GEN_PLACE_H */
