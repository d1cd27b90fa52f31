/* SPDX-License-Identifier: MIT */
/* An open image, one of its tables and an empty set, for the C tests. */
#ifndef SELFTESTS_METRIC_FIXTURE_H
#define SELFTESTS_METRIC_FIXTURE_H

#include <pmutab_metric.h>

#include "../harness.h"

struct fixture {
	struct pmutab pt;
	struct pmutab_table table;
	struct pmutab_metric_set set;
	void *buffer;
	void *work;
	/* The allocator fails once this many calls have succeeded; -1: never. */
	long allocations_left;
};

/* In a fixed buffer of the least size, unless @shared and this build has it. */
bool fixture_open(struct fixture *f, const void *image, size_t size,
		  bool shared);
void fixture_close(struct fixture *f);
/* Empty the set, in a workspace of exactly @size bytes. */
void fixture_reset(struct fixture *f, size_t size);
/* The id of a metric that was added, or 0. @pmu may be NULL. */
int fixture_metric(const struct fixture *f, const char *pmu, const char *name);

#endif /* SELFTESTS_METRIC_FIXTURE_H */
