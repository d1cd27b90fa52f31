/* SPDX-License-Identifier: MIT */
/* Make every call of the core on an image that may hold anything. */
#ifndef EXERCISE_H
#define EXERCISE_H

#include <pmutab.h>

struct exercise_result {
	const char *fault; /* the first promise that was broken, or NULL */
	int open_error;
	size_t records; /* that a walk handed out */
	size_t errors; /* calls that gave PMUTAB_ECORRUPT */
};

/* The work is bounded, so only a call that does not return can hang it. */
struct exercise_result exercise(const void *image, size_t size, bool shared);

#endif /* EXERCISE_H */
