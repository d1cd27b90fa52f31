// SPDX-License-Identifier: MIT
/*
 * Which events of a counts file match an input of a formula, and how well.
 *
 * A spelling of each must have a key in common, and their PMUs and modifiers must
 * fit. Matches rank by their modifiers first, so that any count of all privilege
 * levels beats any of user mode alone; then by the way, and then by the PMU.
 */
#include "eval.h"

static enum bind_pmu rank_pmu(const struct bind_input *input,
			      const struct spelling *wanted,
			      const struct spelling *had, enum bind_way way)
{
	const char *want = wanted->name.pmu, *have = had->name.pmu;

	/* A code means nothing apart from its PMU. */
	if (way == BIND_BY_CODE &&
	    (pmutab__pmu_is_core(wanted->home)
		     ? !pmutab__pmu_is_core(had->home)
		     : !pmutab__pmu_is_box(had->home, wanted->home)))
		return BIND_PMU_NONE;
	if (!strcmp(want, have))
		return BIND_EXACT;
	if (!*have)
		return input->takes_plain || (way == BIND_BY_CODE &&
					      !strcmp(want, "cpu"))
			       ? BIND_PLAIN
			       : BIND_PMU_NONE;
	if (input->is_coreless)
		return pmutab__pmu_is_core(have) ? BIND_PMU_NONE : BIND_PART;
	if (*want ? pmutab__pmu_is_box(have, want)
		  : !input->is_core || pmutab__pmu_is_core(have))
		return BIND_PART;
	return BIND_PMU_NONE;
}

/* Modifiers without those that together exclude nothing. */
static unsigned int mode_bits(const char *modifiers)
{
	static const char letters[] = "ukhGHIR";
	const unsigned int levels = 07, sides = 030;
	unsigned int bits = 0;

	for (; *modifiers; modifiers++)
		if (strchr(letters, *modifiers))
			bits |= 1u << (strchr(letters, *modifiers) - letters);
	if ((bits & levels) == levels)
		bits &= ~levels;
	return (bits & sides) == sides ? bits & ~sides : bits;
}

static enum bind_mode rank_mode(const char *wanted, const char *had)
{
	unsigned int want = mode_bits(wanted), have = mode_bits(had);
	unsigned int added = have & ~want;

	if (want & ~have || added & ~mode_bits("uH") ||
	    (added & mode_bits("u") && want & mode_bits("kh")))
		return BIND_MODE_NONE;
	if (added & mode_bits("u"))
		return BIND_USER;
	return added ? BIND_HOST : BIND_AS_ASKED;
}

static int compare_matches(const void *a, const void *b)
{
	const struct bind_match *x = a, *y = b;

	if (x->mode != y->mode)
		return order_of(x->mode, y->mode);
	if (x->way != y->way)
		return order_of(x->way, y->way);
	if (x->pmu != y->pmu)
		return order_of(x->pmu, y->pmu);
	return order_of(x->event, y->event);
}

/* Make @best the match of these two spellings, if that is better. */
static void rank_pair(const struct bind_input *input,
		      const struct spelling *want, const struct spelling *have,
		      enum bind_way ways, struct bind_match *best)
{
	struct bind_match match = { .event = best->event };

	for (; match.way < ways; match.way++) {
		if (want->keys[match.way] == ATOM_NONE ||
		    want->keys[match.way] != have->keys[match.way])
			continue;
		/* Two events of the table are two, however alike they look. */
		if (match.way == BIND_BY_LIKENESS && have->is_in_table &&
		    want->is_in_table)
			continue;
		match.pmu = rank_pmu(input, want, have, match.way);
		match.mode =
			rank_mode(want->name.modifiers, have->name.modifiers);
		if (match.pmu != BIND_PMU_NONE &&
		    match.mode != BIND_MODE_NONE &&
		    compare_matches(&match, best) < 0)
			*best = match;
	}
}

void match_input(struct binding *binding, struct bind_input *input, uint32_t id)
{
	struct bind_match best = { .event = id, .mode = BIND_MODE_NONE };
	/*
	 * Unless metrics are asked for, an event that has the vendor's name does
	 * not also bring up those of its synonyms, which say the same again.
	 */
	enum bind_way ways = binding->is_survey &&
					     binding->events[id].is_vendors
				     ? BIND_BY_CODE
				     : BIND_WAYS;

	if (input->match_count &&
	    input->matches[input->match_count - 1].event == id)
		return;
	for (size_t i = 0; i < SPELLINGS; i++)
		for (size_t j = 0; j < SPELLINGS; j++)
			rank_pair(input, &input->names[i],
				  &binding->events[id].names[j], ways, &best);
	if (best.mode == BIND_MODE_NONE)
		return;
	*ARRAY_PUSH(input->matches, input->match_count) = best;
	input->is_sorted = false;
}

void match_sort(struct bind_input *input)
{
	if (!input->is_sorted)
		sort_array(input->matches, input->match_count,
			   sizeof(*input->matches), compare_matches);
	input->is_sorted = true;
}

bool match_is_named(const struct binding *binding,
		    const struct event_name *event, const char *text)
{
	const struct bind_input freely = { .takes_plain = true };
	struct spelling want, have = { .name = *event };

	event_name_parse(&want.name, &binding->report->table, text);
	return (*event->event || *event->terms) &&
	       !strcmp(want.name.event, event->event) &&
	       !strcmp(want.name.terms, event->terms) &&
	       rank_pmu(&freely, &want, &have, BIND_BY_NAME) != BIND_PMU_NONE &&
	       rank_mode(want.name.modifiers, event->modifiers) !=
		       BIND_MODE_NONE;
}
