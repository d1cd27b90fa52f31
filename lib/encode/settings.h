/* SPDX-License-Identifier: MIT */
/* The settings of one event on one PMU, as its terms build them up. */
#ifndef PMUTAB_SETTINGS_H
#define PMUTAB_SETTINGS_H

#include "grammar.h"
#include "topology.h"

/* Room for the encoding of a table's event. */
#define SETTINGS_TERMS_SIZE 256

struct settings {
	struct pmutab_topology *topology;
	const struct pmutab_pmu *pmu;
	struct pmutab_encoding *enc;
	const char *text; /* the user's, for the spans of @enc; or NULL */
	struct pmutab_diag *diag;
	/* The bits that the terms of the named event have set, to 0 or to 1. */
	uint64_t named_bits[PMUTAB_CONFIG_WORDS];
	bool in_named_event;
	bool is_generic; /* @enc has a legacy type rather than the PMU's */
	const char *config_term; /* a term of the PMU's that went to config */
};

/* What a name stands for on one PMU. */
struct named_event {
	const char *name;
	const char *terms;
	const char *scale; /* read up to the end of its number */
	const char *unit;
	uint32_t flags;
};

/* The terms that the user typed around a name; each list may be NULL. */
struct typed_terms {
	const char *all;
	const char *later; /* those behind the name */
};

/* A fault in a term is described, and its place is left to the caller. */

/* Clear @s->enc. The members of @s before @named_bits must be set. */
void pmutab__settings_start(struct settings *s);
int pmutab__settings_term(struct settings *s, const struct grammar_term *term);
int pmutab__settings_named(struct settings *s, const struct named_event *event,
			   const struct typed_terms *typed);
int pmutab__settings_finish(struct settings *s);

/* The terms of every PMU, from 0, and then NULL. */
const char *pmutab__settings_common_term(unsigned int index);

/* Fill @event in from @rec, but for its name. It points into @terms. */
int pmutab__named_from_record(const struct pmutab_record *rec,
			      char terms[SETTINGS_TERMS_SIZE],
			      struct named_event *event,
			      struct pmutab_diag *diag);

static inline void named_set_unit(struct named_event *event,
				  const char *scale_and_unit)
{
	event->scale = scale_and_unit;
	event->unit = text_skip_space(scale_and_unit +
				      pmutab__scale_length(scale_and_unit));
}

static inline void named_from_kernel(const struct pmutab_kernel_event *from,
				     struct named_event *event)
{
	event->name = from->name;
	event->terms = from->terms;
	event->scale = from->scale;
	event->unit = from->unit;
	event->flags = from->flags;
}

#endif /* PMUTAB_SETTINGS_H */
