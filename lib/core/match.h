/* SPDX-License-Identifier: MIT */
/* What the matchers of patterns and of CPU ids share, to keep them small. */
#ifndef PMUTAB_MATCH_H
#define PMUTAB_MATCH_H

#include "ascii.h"

/* Step over a decimal number. With none up to @limit, stay and give @limit + 1. */
int pmutab__match_number(const uint8_t **at, int limit);
/* ascii_length(), out of line. */
size_t pmutab__match_length(const char *text);

#endif /* PMUTAB_MATCH_H */
