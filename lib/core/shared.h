/* SPDX-License-Identifier: MIT */
/* The shared cache: decoded blocks, and the answers of earlier lookups. */
#ifndef PMUTAB_SHARED_H
#define PMUTAB_SHARED_H

#include "core.h"

/* A compact build remembers no answers, and links none of memo.c. */
#define MEMO_ENABLED (PMUTAB_WITH_CAS && !PMUTAB_SMALL)

/* One record that a name was found to be. It never changes once published. */
struct pmutab_memo {
	struct pmutab_memo *chain; /* another name of the same bucket */
	struct pmutab_memo *also; /* the next record of this name */
	struct pmutab_record rec;
	uint32_t depth; /* how many names the chain has from here on */
	uint32_t name_length;
	uint32_t encoding_length;
	char text[]; /* the name, then the encoding, each with a NUL */
};

struct pmutab_cache {
	uintptr_t lookups; /* counted only until the memo begins */
	struct pmutab_memo **buckets;
	const uint8_t *blocks[];
};

/* Set @it->memo to the first record of its name, or else seek as usual. */
void pmutab__memo_seek(struct pmutab_iter *it);
void pmutab__memo_free(struct pmutab *pt);

static inline void *shared_alloc(const struct pmutab *pt, size_t size)
{
	return pt->allocator.alloc(pt->allocator.ctx, size);
}

static inline void shared_free(const struct pmutab *pt, const void *ptr)
{
	pt->allocator.free(pt->allocator.ctx, (void *)ptr);
}

static inline void *shared_zalloc(const struct pmutab *pt, size_t size)
{
	void *ptr = shared_alloc(pt, size);

	return ptr ? memset(ptr, 0, size) : NULL;
}

static inline void shared_add(uintptr_t *counter, uintptr_t amount)
{
	uintptr_t old;

	do
		old = port_load(counter);
	while (!port_cas(counter, old, old + amount));
}

#endif /* PMUTAB_SHARED_H */
