/* SPDX-License-Identifier: MIT */
/* A machine whose PMUs are the folders of bus/event_source/devices. */
#ifndef PMUTAB_LINUX_SYSFS_H
#define PMUTAB_LINUX_SYSFS_H

#include "file.h"

#define SYSFS_DEVICES "/bus/event_source/devices/"

struct sysfs_machine {
	struct pmutab_pmus pmus;
	struct file_list *names; /* of the PMUs */
	void *stand_ins; /* the PMUs that are made from a table */
	char devices[]; /* the path of the folder, with a closing slash */
};

static inline struct sysfs_machine *sysfs_of(struct pmutab_pmus *pmus)
{
	return container_of(pmus, struct sysfs_machine, pmus);
}

/* Make the machine read what it lacks from sysfs. */
void pmutab__sysfs_attach(struct pmutab_pmus *pmus);
/* Free all that it has read. */
void pmutab__sysfs_release(struct pmutab_pmus *pmus);

#endif /* PMUTAB_LINUX_SYSFS_H */
