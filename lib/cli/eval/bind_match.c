// SPDX-License-Identifier: MIT
/*
 * Which events of a counts file match an input of a formula, and how well.
 *
 * The event and its terms must be equal. The rank, where lower is better, is then
 * the sum of two penalties:
 *
 * 	PMU		0  the same, or neither names one (BIND_EXACT)
 * 			1  one of several PMUs that add up to it (BIND_PART)
 * 			2  the input names a PMU, the file does not (BIND_PLAIN)
 * 	modifiers	0  the same
 * 			3  the file has NAME:u, the input NAME (BIND_USER)
 *
 * So any count of all privilege levels beats any of user mode alone, and
 * rank % BIND_USER is the PMU's penalty. Each side also goes by its name= label,
 * and the best pair of names counts.
 */
#include "eval.h"

/* The names that an input goes by. */
enum wanted_name {
	WANTED_OWN,
	WANTED_LABEL, /* its name=, if it has one */
	WANTED_SHOWN, /* the name= that "pmutab show" gives it */
	WANTED_NAMES
};

struct wanted {
	struct event_name names[WANTED_NAMES];
	/* Whether NAME may stand for the PMU/NAME/ that is wanted. */
	bool takes_plain;
	/* A core's event must not match the "cycles" of an interconnect. */
	bool is_core;
};

static enum bind_rank rank_pmu(const struct event_name *want,
			       const struct event_name *have,
			       const struct wanted *wanted)
{
	if (!strcmp(want->pmu, have->pmu))
		return BIND_EXACT;
	if (!*have->pmu)
		return wanted->takes_plain ? BIND_PLAIN : BIND_NONE;
	if (*want->pmu ? pmutab__pmu_is_box(have->pmu, want->pmu)
		       : !wanted->is_core || pmutab__pmu_is_core(have->pmu))
		return BIND_PART;
	return BIND_NONE;
}

static enum bind_rank rank_name(const struct event_name *want,
				const struct event_name *have,
				const struct wanted *wanted)
{
	enum bind_rank rank;

	if (strcmp(want->event, have->event) ||
	    strcmp(want->terms, have->terms) || !(*want->event || *want->terms))
		return BIND_NONE;
	rank = rank_pmu(want, have, wanted);
	if (rank == BIND_NONE || !strcmp(want->modifiers, have->modifiers))
		return rank;
	if (!*want->modifiers && !strcmp(have->modifiers, "u"))
		return rank + BIND_USER;
	return BIND_NONE;
}

bool bind_is_named(const struct binding *binding,
		   const struct event_name *event, const char *name)
{
	const struct wanted freely = { .takes_plain = true };
	struct event_name want;

	event_name_parse(&want, &binding->report->table, name);
	return rank_name(&want, event, &freely) != BIND_NONE;
}

static enum bind_rank rank_event(const struct wanted *wanted,
				 const struct bind_event *event)
{
	const struct event_name *haves[] = { &event->name, &event->label };
	enum bind_rank best = BIND_NONE;

	for (size_t i = 0; i < WANTED_NAMES; i++) {
		for (size_t j = 0; j < ARRAY_SIZE(haves); j++) {
			enum bind_rank rank =
				rank_name(&wanted->names[i], haves[j], wanted);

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
		       const struct event_name *want, bool is_bound)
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
	const struct bind_match *x = a, *y = b;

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
	struct event_name *own = &wanted->names[WANTED_OWN];
	char *shown = input_label(input);
	struct pmutab_record rec;
	int ret;

	event_name_of_input(own, table, input);
	event_name_parse(&wanted->names[WANTED_LABEL], table, own->label);
	event_name_parse(&wanted->names[WANTED_SHOWN], table,
			 strcmp(shown, input->name) ? shown : "");
	free(shown);

	wanted->is_core = !event_name_find(own, table, &rec) &&
			  !strcmp(rec.pmu, PMUTAB_PMU_DEFAULT_CORE);
	ret = takes_plain(table, own, input->pmu != NULL);
	wanted->takes_plain = ret > 0;
	return ret;
}

int bind_match(struct binding *binding, struct bind_input *input)
{
	struct wanted wanted;
	int ret =
		describe_wanted(&wanted, &binding->report->table, &input->info);

	for (uint32_t i = 0; i < binding->counts->events.count; i++) {
		const struct bind_event *event = &binding->events[i];
		struct bind_match match = { i, rank_event(&wanted, event), "" };

		if (match.rank == BIND_NONE)
			continue;
		if (match.rank % BIND_USER == BIND_PART)
			match.part = event->name.pmu;
		*ARRAY_PUSH(input->matches, input->match_count) = match;
	}
	sort_array(input->matches, input->match_count, sizeof(*input->matches),
		   compare_matches);
	return ret < 0 ? cli_fail(ret, "cannot look up %s", input->info.name)
		       : CLI_OK;
}
