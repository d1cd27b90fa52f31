/* SPDX-License-Identifier: MIT */
/* Characters and strings, without libc and without a locale. */
#ifndef PMUTAB_ASCII_H
#define PMUTAB_ASCII_H

#include "port.h"

static inline bool ascii_is_digit(int c)
{
	return (unsigned int)(c - '0') < 10;
}

static inline bool ascii_is_alpha(int c)
{
	return (unsigned int)((c | 0x20) - 'a') < 26;
}

static inline bool ascii_is_space(int c)
{
	return c == ' ' || (unsigned int)(c - '\t') < 5;
}

static inline int ascii_lower(int c)
{
	return (unsigned int)(c - 'A') < 26 ? c + 0x20 : c;
}

static inline int ascii_upper(int c)
{
	return (unsigned int)(c - 'a') < 26 ? c - 0x20 : c;
}

/* The value of a hex digit, or -1. */
static inline int ascii_hex(int c)
{
	if (ascii_is_digit(c))
		return c - '0';
	c |= 0x20;
	return (unsigned int)(c - 'a') < 6 ? c - 'a' + 10 : -1;
}

static inline size_t ascii_length(const char *s)
{
	const char *end = s;

	/* Two steps a turn, or the compiler makes a strlen() call of it. */
	while (end[0] && end[1])
		end += 2;
	return (size_t)(end - s) + (end[0] != 0);
}

static inline bool ascii_equal(const char *a, const char *b)
{
	while (*a && *a == *b) {
		a++;
		b++;
	}
	return *a == *b;
}

/* As strcmp() on the two strings in lower case. */
static inline int ascii_fold_compare(const char *a, const char *b)
{
	for (;; a++, b++) {
		int diff = ascii_lower((uint8_t)*a) - ascii_lower((uint8_t)*b);

		if (diff || !*a)
			return diff;
	}
}

#endif /* PMUTAB_ASCII_H */
