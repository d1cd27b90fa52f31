/* SPDX-License-Identifier: MIT */
/* The events that perf_event_open() itself defines, and the tool events. */
#ifndef PMUTAB_LEGACY_H
#define PMUTAB_LEGACY_H

#include "text.h"

#define LEGACY_NAME_SIZE 32
/* In the type of a tool event, which the kernel has no number for. */
#define LEGACY_TOOL 0xff

struct legacy_event {
	uint32_t type; /* an enum pmutab_type, or LEGACY_TOOL */
	uint32_t config;
};

/*
 * A cache event is a cache, then an operation and a result in either order,
 * each of which may be left out. Its config has a byte for each of the three.
 */
enum legacy_part {
	LEGACY_CACHE,
	LEGACY_OPERATION,
	LEGACY_RESULT,
};

static inline bool legacy_is_core(uint32_t type)
{
	return type == PMUTAB_TYPE_HARDWARE || type == PMUTAB_TYPE_HW_CACHE;
}

/* Whether @name, in any case, is such an event. */
bool pmutab__legacy_find(const char *name, struct legacy_event *event);

/*
 * List them, with one name for each cache event. Start with *@cursor at 0.
 * Returns whether there was another.
 */
bool pmutab__legacy_next(unsigned int *cursor, char name[LEGACY_NAME_SIZE],
			 struct legacy_event *event);

/* Every spelling of one part of a cache event, from 0; NULL past the last. */
const char *pmutab__legacy_word(enum legacy_part part, unsigned int index);

/* The event's scale and unit, written as the tables do: "1e-6msec". */
const char *pmutab__legacy_unit(const struct legacy_event *event);

#endif /* PMUTAB_LEGACY_H */
