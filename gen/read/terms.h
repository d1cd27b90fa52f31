/* SPDX-License-Identifier: MIT */
/* perf's rules for an event's encoding, such as "event=0xc0,umask=1". */
#ifndef GEN_TERMS_H
#define GEN_TERMS_H

#include "entry.h"

/* Append the terms that the keys of @entry give, and report its faults. */
void terms_write(const struct entry *entry, struct buf *out);

/* The encoding that perf forces on this lower-case name, or NULL. */
const char *terms_fixed(const char *name);

#endif /* GEN_TERMS_H */
