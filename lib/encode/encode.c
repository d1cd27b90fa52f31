// SPDX-License-Identifier: MIT
/* Encode a list of events: choose the PMUs of each, and form the groups. */
#include "nearest.h"
#include "resolve.h"

#define ENCODER_LEADER_ONLY (PMUTAB_MOD_PINNED | PMUTAB_MOD_EXCLUSIVE)

struct encoder {
	struct resolver resolver; /* first: the one leads to the other */
	struct pmutab_topology *topology;
	struct grammar g;
	struct pmutab_encoding *out;
	size_t room;
	uint32_t count;

	uint32_t groups; /* how many have begun */
	bool in_group;
	bool group_has_hardware;
	uint32_t group_first; /* its first encoding that is not the tool's */
	struct grammar_modifiers group_modifiers;

	uint32_t events; /* how many have ended */
	struct grammar_event event;
	const char *name; /* of the named event: the head, a term, or NULL */
	const char *fault; /* what an error is blamed on */
};

/*
 * The kernel takes a group only on one PMU, which software events may join.
 * So each PMU gets a leader, and they go with the first.
 */
static uint32_t encoder_leader(struct encoder *e, const struct pmutab_pmu *pmu)
{
	uint32_t i;

	if (!e->in_group)
		return e->count;
	if (pmu->flags & PMUTAB_PMU_TOOL) {
		if (e->group_first == e->count)
			e->group_first++;
		return e->count;
	}
	if (pmu->flags & PMUTAB_PMU_SOFTWARE)
		return e->group_first;
	if (!e->group_has_hardware) {
		e->group_has_hardware = true;
		return e->group_first;
	}
	/* Going backward, no stretch is searched twice for one PMU. */
	for (i = e->count; i-- > e->group_first;)
		if (e->out[i].pmu == pmu)
			return e->out[i].leader;
	return e->count;
}

/* Give @enc, the next of the output, its place in the list. */
static void encoder_place(struct encoder *e, struct pmutab_encoding *enc)
{
	const struct grammar_event *event = &e->event;
	uint32_t shared = e->group_modifiers.bits;

	enc->event = e->events;
	enc->group = e->in_group ? e->groups : 0;
	enc->leader = encoder_leader(e, enc->pmu);
	if (enc->leader != e->count)
		shared &= ~(uint32_t)ENCODER_LEADER_ONLY;
	enc->modifiers = event->modifiers.bits | shared;
	enc->precise = event->modifiers.precise + e->group_modifiers.precise;
	enc->text.at = (uint32_t)(event->start - e->g.text);
	enc->text.length = (uint32_t)(event->end - event->start);
}

/* Apply the named event, if any, and the user's terms, in their order. */
static int encoder_apply(struct encoder *e, struct settings *s,
			 const struct named_event *named)
{
	struct typed_terms typed = { e->event.terms, e->event.terms };
	struct grammar g = { .text = e->g.text, .at = e->event.terms };
	struct grammar_term term;
	int err = 0;

	if (e->name == e->event.start)
		err = pmutab__settings_named(s, named, &typed);
	while (!err && g.at && !grammar_terms_end(g.at)) {
		e->fault = g.at;
		pmutab__grammar_term(&g, &term);
		typed.later = g.at;
		if (term.name == e->name)
			err = pmutab__settings_named(s, named, &typed);
		else
			err = pmutab__settings_term(s, &term);
	}
	if (err)
		return err;
	e->fault = e->name ? e->name : e->event.start;
	return pmutab__settings_finish(s);
}

static int encoder_emit(struct resolver *r, struct pmu_slot *slot,
			const struct named_event *named)
{
	struct encoder *e = (struct encoder *)(void *)r;
	struct pmutab_encoding spare;
	struct settings s;
	int err;

	s.topology = e->topology;
	s.enc = e->count < e->room ? &e->out[e->count] : &spare;
	s.text = e->g.text;
	s.diag = r->diag;
	err = pmutab__pmu_info(e->topology, slot, &s.pmu, r->diag);
	if (err)
		return err;
	pmutab__settings_start(&s);
	/* The kernel hands this type to the core PMU, whatever its own is. */
	if (e->name == e->event.start && r->is_raw &&
	    e->topology->core_count == 1)
		s.enc->type = PMUTAB_TYPE_RAW;
	err = encoder_apply(e, &s, named);
	if (err)
		return err;
	if (s.enc != &spare)
		encoder_place(e, s.enc);
	e->count++;
	return 0;
}

static bool encoder_is_common_term(const struct grammar_term *term)
{
	const char *name;
	unsigned int i;

	for (i = 0; (name = pmutab__settings_common_term(i)); i++)
		if (text_is(term->name, term->name_length, name))
			return true;
	return false;
}

/* Between a PMU's slashes, a bare word that is no term names an event. */
static int encoder_find_name(struct encoder *e, struct pmu_slot *slot)
{
	struct grammar g = { .text = e->g.text, .at = e->event.terms };
	const struct pmutab_format *format;
	struct grammar_term term;
	int err;

	e->name = NULL;
	while (!grammar_terms_end(g.at)) {
		e->fault = g.at;
		pmutab__grammar_term(&g, &term);
		if (term.value || encoder_is_common_term(&term))
			continue;
		err = pmutab__pmu_format(e->topology, slot, term.name,
					 term.name_length, &format, e->g.diag);
		if (err)
			return err;
		if (!format) {
			e->name = term.name;
			return 0;
		}
	}
	e->fault = e->event.start;
	return 0;
}

/* Returns 1, or 0 when the PMU lacks the named event, or an error. */
static int encoder_on_pmu(struct encoder *e, struct pmu_slot *slot)
{
	int err = encoder_find_name(e, slot);

	if (err)
		return err;
	if (e->name)
		return pmutab__resolve(
			&e->resolver, e->name,
			(size_t)(text_word_end(e->name) - e->name), slot);
	err = encoder_emit(&e->resolver, slot, NULL);
	return err ? err : 1;
}

/*
 * A PMU that lacks the event is passed over when another has it. One that
 * lacks what is a term to the others is an error.
 */
static int encoder_on_pmus(struct encoder *e, const struct pmu_choice *choice)
{
	struct pmutab_topology *topology = e->topology;
	const char *lacked = NULL, *served = NULL;
	struct pmu_slot *lacker = NULL;
	const struct pmutab_pmu *pmu;
	uint32_t i;
	int err;

	for (i = 0; i < topology->slot_count; i++) {
		struct pmu_slot *slot = &topology->slots[i];

		if (!pmutab__pmu_chosen(topology, choice, slot))
			continue;
		err = encoder_on_pmu(e, slot);
		if (err < 0)
			return err;
		if (err) {
			served = e->name;
		} else if (!lacker || e->name < lacked) {
			lacker = slot;
			lacked = e->name;
		}
	}
	if (!lacker || lacked == served)
		return 0;
	e->fault = lacked;
	err = pmutab__pmu_info(topology, lacker, &pmu, e->g.diag);
	return err ? err
		   : pmutab__unknown_word(e->resolver.machine, pmu, lacked,
					  e->g.diag);
}

/* Returns 1, or 0 when the event's head names no PMU, or an error. */
static port_noinline int encoder_try_pmus(struct encoder *e)
{
	char name[PMUTAB_NAME_MAX + 1];
	struct pmu_choice choice;
	int err;

	memcpy(name, e->event.start, e->event.head_length);
	name[e->event.head_length] = '\0';
	if (!pmutab__pmu_choose(e->topology, name, &choice))
		return 0;
	err = encoder_on_pmus(e, &choice);
	return err ? err : 1;
}

static int encoder_event(struct encoder *e)
{
	const struct grammar_event *event = &e->event;
	struct pmutab_diag *diag = e->g.diag;
	int err = pmutab__grammar_event(&e->g, &e->event);

	if (err)
		return err;
	e->fault = event->start;
	if (event->modifiers.precise + e->group_modifiers.precise >
	    GRAMMAR_PRECISE_MAX)
		err = DIAG_FAIL(
			diag, PMUTAB_ESYNTAX,
			"with those of its group, '%w' has modifier 'p' more than 3 times",
			event->start);
	else if (event->terms)
		err = encoder_try_pmus(e);
	if (!err) {
		e->name = event->start;
		err = pmutab__resolve(&e->resolver, event->start,
				      event->head_length, NULL);
	}
	if (!err)
		err = pmutab__unknown_event(e->resolver.machine, event->start,
					    event->terms, diag);
	if (err < 0)
		return pmutab__diag_blame(diag, err, e->g.text, e->fault);
	e->events++;
	return 0;
}

/* The group is parsed twice, for its modifiers come last. */
static int encoder_group(struct encoder *e)
{
	struct grammar behind = e->g;
	int err = pmutab__grammar_group(&behind, &e->group_modifiers);

	e->groups++;
	e->in_group = true;
	e->group_has_hardware = false;
	e->group_first = e->count;
	while (!err && *e->g.at != '}') {
		e->g.at = text_skip_space(e->g.at + 1);
		err = encoder_event(e);
	}
	e->g = behind;
	e->in_group = false;
	e->group_modifiers.bits = 0;
	e->group_modifiers.precise = 0;
	return err;
}

int pmutab_encode(const struct pmutab_machine *machine, const char *events,
		  struct pmutab_encoding *out, size_t room,
		  struct pmutab_diag *diag)
{
	struct encoder e;
	int err;

	if (!machine || !machine->topology || !events || (room && !out))
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	if (ascii_length(events) > PMUTAB_EVENTS_MAX)
		return DIAG_FAIL(diag, PMUTAB_ELIMIT, "%s",
				 "a list of events has at most 65535 bytes");
	e.resolver.machine = machine;
	e.resolver.diag = diag;
	e.resolver.found = encoder_emit;
	e.topology = machine->topology;
	e.g.text = events;
	e.g.at = text_skip_space(events);
	e.g.diag = diag;
	e.out = out;
	e.room = room;
	e.count = 0;
	e.groups = 0;
	e.in_group = false;
	e.group_modifiers.bits = 0;
	e.group_modifiers.precise = 0;
	e.events = 0;

	do {
		err = *e.g.at == '{' ? encoder_group(&e) : encoder_event(&e);
		if (!err)
			err = pmutab__grammar_comma(&e.g);
	} while (err > 0);
	return err ? err : (int)e.count;
}
