/* SPDX-License-Identifier: MIT */
/* What the examples of docs/porting.md define, and the one call that they need. */
#ifndef SELFTESTS_CROSS_EXAMPLES_H
#define SELFTESTS_CROSS_EXAMPLES_H

#include <pmutab.h>

const char *event_name(unsigned int number);
int event_number(const char *name, uint64_t *number);
int count(void (*work)(void), uint64_t *instructions, uint64_t *cycles);
int measure(void (*work)(void), double *ipc);

void console_put(void *ctx, const char *text);

#endif /* SELFTESTS_CROSS_EXAMPLES_H */
