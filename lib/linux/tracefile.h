/* SPDX-License-Identifier: MIT */
/* PMUTAB_TRACE=FILE. This needs only the core and libc.h, so perf takes it. */
#ifndef PMUTAB_LINUX_TRACEFILE_H
#define PMUTAB_LINUX_TRACEFILE_H

#include <pmutab.h>

#define TRACEFILE_VARIABLE "PMUTAB_TRACE"

/*
 * If the variable names a file, append each use of a record of @pt to it. No
 * other thread may be using @pt yet. Returns 0, or PMUTAB_ESYSTEM with errno.
 */
int pmutab__tracefile_start(struct pmutab *pt);

/* Close the file, if there is one. Call it before pmutab_close(). */
void pmutab__tracefile_stop(struct pmutab *pt);

#endif /* PMUTAB_LINUX_TRACEFILE_H */
