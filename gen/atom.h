/* SPDX-License-Identifier: MIT */
/* A set of byte strings that numbers each in order of first sight. */
#ifndef GEN_ATOM_H
#define GEN_ATOM_H

#include "util.h"

#define ATOM_NONE UINT32_MAX

struct atom {
	const char *bytes; /* they never move, and a NUL follows them */
	uint32_t size;
	uint32_t hash;
};

/* Zeroed is empty. */
struct atoms {
	struct atom *items;
	size_t count;
	uint32_t *slots; /* open addressing: an id plus one, or 0 */
	size_t slot_count;
	char **chunks;
	size_t chunk_count;
	char *spare; /* the unused end of the last chunk */
	size_t spare_size;
};

/* The id of these bytes, which are copied in if they are new. */
uint32_t atom_add(struct atoms *set, const void *bytes, size_t size);
/* The id of these bytes, or ATOM_NONE. */
uint32_t atom_find(const struct atoms *set, const void *bytes, size_t size);
void atoms_free(struct atoms *set);

static inline uint32_t atom_add_text(struct atoms *set, const char *text)
{
	return atom_add(set, text, strlen(text));
}

static inline const char *atom_text(const struct atoms *set, uint32_t id)
{
	return set->items[id].bytes;
}

#endif /* GEN_ATOM_H */
