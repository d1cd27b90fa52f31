// SPDX-License-Identifier: MIT
/* An open image, one of its tables and an empty set, for the C tests. */
#include <stdlib.h>

#include "fixture.h"

#define AMPLE_WORK ((size_t)1 << 20)

static void *counted_alloc(void *ctx, size_t size)
{
	struct fixture *f = ctx;

	return f->allocations_left-- ? malloc(size) : NULL;
}

static void counted_free(void *ctx, void *ptr)
{
	(void)ctx;
	free(ptr);
}

bool fixture_open(struct fixture *f, const void *image, size_t size,
		  bool shared)
{
	struct pmutab_allocator heap = { counted_alloc, counted_free, f };
	int err = PMUTAB_ENOTSUP;

	*f = (struct fixture){ .allocations_left = -1 };
	if (shared)
		err = pmutab_open_shared(&f->pt, image, size, &heap);
	if (err == PMUTAB_ENOTSUP) {
		size_t least = (size_t)pmutab_image_query(
			image, size, PMUTAB_IMAGE_LEAST_BUFFER);

		f->buffer = malloc(least);
		err = pmutab_open_fixed(&f->pt, image, size, f->buffer, least);
	}
	fixture_reset(f, AMPLE_WORK);
	return EXPECT_EQ(0, err);
}

void fixture_close(struct fixture *f)
{
	pmutab_close(&f->pt);
	free(f->buffer);
	free(f->work);
	f->buffer = f->work = NULL;
}

void fixture_reset(struct fixture *f, size_t size)
{
	free(f->work);
	f->work = size ? malloc(size) : NULL;
	EXPECT_EQ(0, pmutab_metric_init(&f->set, f->work, size, 3));
}

int fixture_metric(const struct fixture *f, const char *pmu, const char *name)
{
	struct pmutab_metric_info info;

	pmutab_metric_for_each(id, &f->set, PMUTAB_WALK_METRICS) {
		pmutab_metric_describe(&f->set, id, &info);
		if (!strcmp(info.name, name) &&
		    (!pmu || !strcmp(info.record.pmu, pmu)))
			return id;
	}
	return 0;
}
