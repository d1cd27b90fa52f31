/* SPDX-License-Identifier: MIT */
/* What a name stands for on each PMU that has it. */
#ifndef PMUTAB_RESOLVE_H
#define PMUTAB_RESOLVE_H

#include "settings.h"

struct resolver {
	const struct pmutab_machine *machine;
	struct pmutab_diag *diag;
	/* Called for each PMU that has the name. An error ends the search. */
	int (*found)(struct resolver *r, struct pmu_slot *slot,
		     const struct named_event *event);
	bool is_raw; /* tells @found that the name is a code such as r1c2 */
};

/*
 * Seek @name on the PMU @only, or on all when that is NULL. Returns how many
 * have it, or an error.
 */
int pmutab__resolve(struct resolver *r, const char *name, size_t length,
		    struct pmu_slot *only);

#endif /* PMUTAB_RESOLVE_H */
