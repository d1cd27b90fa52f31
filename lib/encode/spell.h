/* SPDX-License-Identifier: MIT */
/* Bits of the config words, written as terms. */
#ifndef PMUTAB_SPELL_H
#define PMUTAB_SPELL_H

#include "topology.h"

/* Each format of @formats must have been read. */

/* Add to @bits those of the terms that choose an event: event and umask. */
void pmutab__spell_selectors(struct pmu_list *formats,
			     uint64_t bits[PMUTAB_CONFIG_WORDS]);

/*
 * Fill in @out->terms and @out->stray for the bits of @config that @taken
 * lacks. Returns how many terms there are, or PMUTAB_EBUFFER.
 */
int pmutab__spell_rest(struct pmu_list *formats,
		       const uint64_t config[PMUTAB_CONFIG_WORDS],
		       const uint64_t taken[PMUTAB_CONFIG_WORDS],
		       struct pmutab_decoding *out);

/* Fill in @out->terms for all of @config, with no bit left over. */
void pmutab__spell_all(struct pmu_list *formats,
		       const uint64_t config[PMUTAB_CONFIG_WORDS],
		       struct pmutab_decoding *out);

#endif /* PMUTAB_SPELL_H */
