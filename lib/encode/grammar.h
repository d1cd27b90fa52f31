/* SPDX-License-Identifier: MIT */
/*
 * The syntax of events. Nothing here knows a machine.
 *
 *	list      = (group | event) {"," (group | event)}
 *	group     = "{" event {"," event} "}" [":" modifiers]
 *	event     = word [":" modifiers]
 *	          | word "/" [term {"," term}] "/" [[":"] modifiers]
 *	term      = word ["=" value]
 */
#ifndef PMUTAB_GRAMMAR_H
#define PMUTAB_GRAMMAR_H

#include "text.h"

struct grammar {
	const char *text;
	const char *at;
	struct pmutab_diag *diag;
};

struct grammar_modifiers {
	uint32_t bits; /* of enum pmutab_modifier */
	uint32_t precise;
};

#define GRAMMAR_PRECISE_MAX 3

struct grammar_event {
	const char *start;
	size_t head_length; /* of the name of an event or a PMU, at @start */
	const char *terms; /* behind the first slash, or NULL */
	const char *end;
	struct grammar_modifiers modifiers;
};

struct grammar_term {
	const char *name;
	size_t name_length;
	const char *value; /* without its quotes, or NULL */
	size_t value_length;
};

/* Whether a list of terms, an event's or a table's, has ended at @at. */
static inline bool grammar_terms_end(const char *at)
{
	return !*at || *at == '/';
}

/* Each of these steps over what it reads, and over the space behind it. */

/* One term and its comma. */
int pmutab__grammar_term(struct grammar *g, struct grammar_term *term);
int pmutab__grammar_event(struct grammar *g, struct grammar_event *event);
/* A whole group, of which it gives only the modifiers. */
int pmutab__grammar_group(struct grammar *g,
			  struct grammar_modifiers *modifiers);
/* The comma between two items of a list. Returns 1, or 0 at the end. */
int pmutab__grammar_comma(struct grammar *g);

#endif /* PMUTAB_GRAMMAR_H */
