/* SPDX-License-Identifier: MIT */
/* The pool of plain strings, with equal strings and equal endings folded. */
#ifndef GEN_POOL_H
#define GEN_POOL_H

#include "../../lib/host/host.h"

/* Zeroed is empty. */
struct pool {
	struct atoms strings;
	uint32_t *offsets; /* by id, once the pool is written */
};

/* Before pool_write() this adds @text and gives 0; after it, the offset. */
uint32_t pool_string(struct pool *pool, const char *text);
void pool_write(struct pool *pool, struct buf *out);
void pool_free(struct pool *pool);

#endif /* GEN_POOL_H */
