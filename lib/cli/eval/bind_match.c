// SPDX-License-Identifier: MIT
/* Which events of a counts file answer to a name in a formula. */
#include <stdlib.h>
#include <string.h>

#include "../record.h"
#include "bind.h"

/* The names that an input goes by. */
enum wanted_name {
	WANTED_OWN,
	WANTED_LABEL, /* its name=, if it has one */
	WANTED_SHOWN, /* the name= that "pmutab show" gives it */
	WANTED_NAMES
};

struct wanted {
	struct spelling names[WANTED_NAMES];
	/* Whether NAME may stand for the PMU/NAME/ that is wanted. */
	bool takes_plain;
	/* Whether it is a core's, and so not the "cycles" of an interconnect. */
	bool is_core;
};

/* How Linux begins the names of core PMUs. */
static const char *const core_prefixes[] = { "cpu", "armv", "apple_", "nds32" };

static bool is_core_pmu(const char *pmu)
{
	for (size_t i = 0; i < ARRAY_SIZE(core_prefixes); i++)
		if (!strncmp(pmu, core_prefixes[i], strlen(core_prefixes[i])))
			return true;
	return false;
}

static enum supply_rank rank_pmu(const struct spelling *want,
				 const struct spelling *have,
				 const struct wanted *wanted)
{
	if (!strcmp(want->pmu, have->pmu))
		return SUPPLY_EXACT;
	if (!*have->pmu)
		return wanted->takes_plain ? SUPPLY_PLAIN : SUPPLY_NONE;
	if (*want->pmu ? cli_pmu_matches(want->pmu, have->pmu)
		       : !wanted->is_core || is_core_pmu(have->pmu))
		return SUPPLY_PART;
	return SUPPLY_NONE;
}

static enum supply_rank rank_spelling(const struct spelling *want,
				      const struct spelling *have,
				      const struct wanted *wanted)
{
	enum supply_rank rank;

	if (strcmp(want->event, have->event) ||
	    strcmp(want->terms, have->terms) || !(*want->event || *want->terms))
		return SUPPLY_NONE;
	rank = rank_pmu(want, have, wanted);
	if (rank == SUPPLY_NONE || !strcmp(want->modifiers, have->modifiers))
		return rank;
	if (!*want->modifiers && !strcmp(have->modifiers, "u"))
		return rank + SUPPLY_USER;
	return SUPPLY_NONE;
}

bool supply_is_named(const struct spelling *event, const char *name)
{
	const struct wanted freely = { .takes_plain = true };
	struct spelling want;
	enum supply_rank rank;

	spelling_parse(&want, name);
	rank = rank_spelling(&want, event, &freely);
	spelling_free(&want);
	return rank != SUPPLY_NONE;
}

static enum supply_rank rank_event(const struct wanted *wanted,
				   const struct supply_event *event)
{
	const struct spelling *haves[] = { &event->spelling, &event->label };
	enum supply_rank best = SUPPLY_NONE;

	for (size_t i = 0; i < WANTED_NAMES; i++) {
		for (size_t j = 0; j < ARRAY_SIZE(haves); j++) {
			enum supply_rank rank = rank_spelling(&wanted->names[i],
							      haves[j], wanted);

			if (rank < best)
				best = rank;
		}
	}
	return best;
}

/*
 * Whether a plain NAME may stand for PMU/NAME/: 1, 0 or an error. It may not
 * where it could be the count of another PMU, or the sum of two kinds of core.
 */
static int takes_plain(const struct pmutab_table *table,
		       const struct spelling *want, bool is_bound)
{
	bool is_hybrid = !strncmp(want->pmu, "cpu_", strlen("cpu_"));
	struct pmutab_record rec;
	struct pmutab_iter it;
	int count = 0, err;

	if (!*want->event || !*want->pmu)
		return 0;
	pmutab_iter_start(&it, table, PMUTAB_EVENT, NULL, want->event);
	while (pmutab_iter_next(&it, &rec))
		count++;
	if (it.error)
		return it.error;
	if (count)
		return count == 1;

	err = pmutab_record_find(table, PMUTAB_EVENT, NULL, want->event, &rec);
	if (err != PMUTAB_ENOENT)
		return err ? err : !is_hybrid;
	return !is_hybrid && (is_bound || !strcmp(want->pmu, "cpu"));
}

static int compare_matches(const void *a, const void *b)
{
	const struct supply_match *x = a, *y = b;

	if (x->rank != y->rank)
		return (int)x->rank - (int)y->rank;
	if (strcmp(x->part, y->part))
		return strcmp(x->part, y->part);
	return (x->event > y->event) - (x->event < y->event);
}

static int describe_wanted(struct wanted *wanted,
			   const struct pmutab_table *table,
			   const struct pmutab_input_info *input)
{
	struct spelling *own = &wanted->names[WANTED_OWN];
	char *shown = spelling_label(input);
	struct pmutab_record rec;
	int ret;

	spelling_of_input(own, input);
	spelling_parse(&wanted->names[WANTED_LABEL], own->label);
	spelling_parse(&wanted->names[WANTED_SHOWN],
		       strcmp(shown, input->name) ? shown : "");
	free(shown);

	wanted->is_core = !spelling_find(own, table, &rec) &&
			  !strcmp(rec.pmu, CLI_ANY_CORE);
	ret = takes_plain(table, own, input->pmu != NULL);
	wanted->takes_plain = ret > 0;
	return ret;
}

int supply_match(struct supply *supply, struct supply_input *input)
{
	struct wanted wanted;
	int ret =
		describe_wanted(&wanted, &supply->report->table, &input->info);

	for (uint32_t i = 0; i < supply->counts->events.count; i++) {
		const struct supply_event *event = &supply->events[i];
		struct supply_match match = { i, rank_event(&wanted, event),
					      "" };

		if (match.rank == SUPPLY_NONE)
			continue;
		if (match.rank % SUPPLY_USER == SUPPLY_PART)
			match.part = event->spelling.pmu;
		input->matches = cli_grow(input->matches, input->nr_matches,
					  sizeof(match));
		input->matches[input->nr_matches++] = match;
	}
	if (input->nr_matches)
		qsort(input->matches, input->nr_matches,
		      sizeof(*input->matches), compare_matches);
	for (size_t i = 0; i < WANTED_NAMES; i++)
		spelling_free(&wanted.names[i]);
	return ret < 0 ? cli_fail(ret, "cannot look up %s", input->info.name)
		       : CLI_OK;
}
