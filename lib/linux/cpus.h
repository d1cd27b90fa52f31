/* SPDX-License-Identifier: MIT */
/* Sets of CPUs, and the cores, dies and packages that they lie in. */
#ifndef PMUTAB_LINUX_CPUS_H
#define PMUTAB_LINUX_CPUS_H

#include "file.h"

#define CPUS_FOLDER "/devices/system/cpu/"

struct cpus {
	uint8_t bits[CPUS_MAX / 8];
};

/* Each lies within the one before. */
enum cpus_level {
	CPUS_PACKAGE,
	CPUS_DIE,
	CPUS_CLUSTER,
	CPUS_CORE,
};

static inline bool cpus_has(const struct cpus *set, int cpu)
{
	return set->bits[cpu / 8] >> cpu % 8 & 1;
}

static inline void cpus_remove(struct cpus *set, int cpu)
{
	set->bits[cpu / 8] &= (uint8_t) ~(1u << cpu % 8);
}

static inline unsigned int cpus_count(const struct cpus *set)
{
	unsigned int count = 0;

	for (int cpu = 0; cpu < CPUS_MAX; cpu++)
		count += cpus_has(set, cpu);
	return count;
}

/* Read a list such as "0-3,8". Returns 0 or PMUTAB_ESYNTAX. */
int pmutab__cpus_parse(const char *text, struct cpus *set,
		       struct pmutab_diag *diag);

/* The list "online" or "present". Without the file, libc gives the number. */
int pmutab__cpus_read(const char *sysfs, const char *name, struct cpus *set,
		      struct pmutab_diag *diag);

/*
 * Keep the first CPU of each package, die or core. When sysfs does not tell,
 * this gives PMUTAB_EMISSING and leaves @set as it was.
 */
int pmutab__cpus_thin(const char *sysfs, enum cpus_level level,
		      struct cpus *set);

/* Read the file that @parts spell. Without it, this gives PMUTAB_EMISSING. */
int pmutab__cpus_number(const char *const *parts, long *value);

#define CPUS_NUMBER(value, ...) \
	pmutab__cpus_number(DIAG_ARGS(__VA_ARGS__, NULL), value)

#endif /* PMUTAB_LINUX_CPUS_H */
