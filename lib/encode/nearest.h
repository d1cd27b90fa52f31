/* SPDX-License-Identifier: MIT */
/*
 * Errors for names that the machine lacks, each with the nearest that it has.
 * A name is the word at that address. The place is left to the caller.
 */
#ifndef PMUTAB_NEAREST_H
#define PMUTAB_NEAREST_H

#include "topology.h"

int pmutab__unknown_formats(const struct pmutab_pmu *pmu,
			    struct pmutab_diag *diag);
int pmutab__unknown_term(const struct pmutab_pmu *pmu, const char *name,
			 struct pmutab_diag *diag);
int pmutab__unknown_pmu(const struct pmutab_machine *machine, const char *name,
			struct pmutab_diag *diag);
/* A word that should be an event; @or_pmu when terms follow it. */
int pmutab__unknown_event(const struct pmutab_machine *machine,
			  const char *name, bool or_pmu,
			  struct pmutab_diag *diag);
/* A word between the slashes of @pmu that is no term and no event. */
int pmutab__unknown_word(const struct pmutab_machine *machine,
			 const struct pmutab_pmu *pmu, const char *name,
			 struct pmutab_diag *diag);

#endif /* PMUTAB_NEAREST_H */
