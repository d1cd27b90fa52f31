/* SPDX-License-Identifier: MIT */
/* CPU ids from /proc. Every architecture's reader is built on every host. */
#ifndef PMUTAB_LINUX_PROCFS_H
#define PMUTAB_LINUX_PROCFS_H

#include "file.h"

#define PROCFS_ID_SIZE (PMUTAB_CPUID_MAX + 1)

/*
 * The id of CPU number @cpu, or of the first when that is -1, on a machine of
 * @arch whose /proc is at @proc. Returns 0, PMUTAB_ENOTSUP or PMUTAB_ELIMIT.
 */
int pmutab__procfs_cpuid(const char *proc, const char *arch, int cpu,
			 char id[PROCFS_ID_SIZE]);

#endif /* PMUTAB_LINUX_PROCFS_H */
