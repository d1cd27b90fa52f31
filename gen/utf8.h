/* SPDX-License-Identifier: MIT */
/* What counts as text, and what as a name. */
#ifndef GEN_UTF8_H
#define GEN_UTF8_H

#include "util.h"

/* How many bytes at the start of @text are UTF-8 and not NUL. */
size_t utf8_span(const char *text, size_t size);
/* Why @name cannot name a record, a PMU or a table: "is empty". Or NULL. */
const char *name_fault(const char *name);

#endif /* GEN_UTF8_H */
