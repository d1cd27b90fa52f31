// SPDX-License-Identifier: MIT
/*
 * Encode a list of events, in one pass and with no memory but the caller's array.
 *
 * The head of an event is tried as a PMU, then as an event's name, and last as a
 * PMU's alias. Whichever way it goes, encoder_emit() is called for each PMU that
 * has the event, and appends one encoding. Encodings past the caller's room are
 * still made, so that their errors are found, and are only counted.
 */
#include "encode.h"

#define ENCODER_LEADER_ONLY (PMUTAB_MOD_PINNED | PMUTAB_MOD_EXCLUSIVE)

struct encoder {
	struct resolver resolver;
	struct pmutab_pmus *pmus;
	struct grammar g;
	struct pmutab_encoding *out;
	size_t room;
	uint32_t count; /* of encodings so far; it may exceed @room */

	/* Outside a group, @group_modifiers is zero. */
	uint32_t groups; /* how many have begun */
	bool in_group;
	bool group_has_hardware; /* some PMU has @group_first as its leader */
	uint32_t group_first; /* its first encoding that is no tool event */
	struct grammar_modifiers group_modifiers;

	uint32_t events; /* how many have ended */
	struct grammar_event event; /* the one at hand */
	const char *name; /* its name, in its head or its terms; or NULL */
	uint32_t type; /* for the form TYPE:CONFIG */
	uint64_t config;

	const char *fault; /* the word that an error is blamed on */
	struct pmu_entry *lacks_term; /* the PMU, if that is an unknown term */
};

/*
 * The kernel takes a group only on one PMU, which software events may join. So a
 * group is split, with a leader for each PMU, and the software events go with
 * the first. The modifier X asks for the group as it was typed.
 */
static uint32_t encoder_leader(struct encoder *e, const struct pmutab_pmu *pmu)
{
	bool is_first_hardware = !e->group_has_hardware;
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
	e->group_has_hardware = true;
	if (is_first_hardware ||
	    (e->event.modifiers.bits | e->group_modifiers.bits) &
		    PMUTAB_MOD_NO_REGROUP)
		return e->group_first;
	/* The PMU's last member is the nearest, which keeps the time linear. */
	for (i = e->count; i-- > e->group_first;)
		if (e->out[i].pmu == pmu)
			return e->out[i].leader;
	return e->count;
}

/* Fill in the members of @enc that come from its place in the list. */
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
	enc->text.at = (uint32_t)(event->head.at - e->g.text);
	enc->text.length = (uint32_t)(event->end - event->head.at);
}

/* Apply the named event, if any, and the user's terms, in their order. */
static int encoder_apply(struct encoder *e, struct terms_state *t,
			 const struct named_event *named)
{
	const char *typed = e->event.terms, *later = typed;
	struct grammar_term term;
	int err = 0;

	if (e->name == e->event.head.at)
		err = pmutab__terms_apply_named(t, named, typed, later);
	while (!err && later && pmutab__grammar_next_term(&later, &term)) {
		e->fault = term.name.at;
		if (named &&
		    (term.name.at == e->name || term.value.at == e->name)) {
			err = pmutab__terms_apply_named(t, named, typed, later);
			continue;
		}
		err = pmutab__terms_apply(t, &term);
		if (err == PMUTAB_ENOENT)
			e->lacks_term = pmu_entry_of(t->enc->pmu);
	}
	if (err)
		return err;
	e->fault = e->name ? e->name : e->event.head.at;
	return pmutab__terms_finish(t, !e->event.config);
}

/* @named is NULL when the event has no name, and then so is @e->name. */
static int encoder_emit(struct resolver *r, struct pmu_entry *entry,
			const struct named_event *named)
{
	struct encoder *e = container_of(r, struct encoder, resolver);
	const struct pmutab_pmu *pmu;
	struct pmutab_encoding scratch;
	struct terms_state t;
	int err = pmutab__pmu_get(entry, &pmu, r->diag);

	if (err)
		return err;
	t.enc = e->count < e->room ? &e->out[e->count] : &scratch;
	t.text = e->g.text;
	t.diag = r->diag;
	pmutab__terms_start(&t, pmu);
	if (e->event.config) {
		t.enc->type = e->type;
		t.enc->config[0] = e->config;
		t.is_generic = legacy_is_core(e->type);
	} else if (e->name == e->event.head.at && r->is_raw &&
		   e->pmus->core_count == 1) {
		/* The kernel offers a raw event to a core PMU of any type. */
		t.enc->type = PMUTAB_TYPE_RAW;
	}
	err = encoder_apply(e, &t, named);
	if (err)
		return err;
	if (t.enc != &scratch)
		encoder_place(e, t.enc);
	e->count++;
	return 0;
}

/* Set @e->name to the first word between the slashes that is no term. */
static int encoder_find_name(struct encoder *e, struct pmu_entry *entry)
{
	const char *cursor = e->event.terms;
	struct grammar_term term;

	while (pmutab__grammar_next_term(&cursor, &term)) {
		const struct pmutab_format *format = NULL;
		int err = 0;

		e->fault = term.name.at;
		e->name = pmutab__grammar_event_name(&term);
		if (e->name && !term.value.at)
			err = pmutab__pmu_format(entry, term.name, &format,
						 e->g.diag);
		if (err || (e->name && !format))
			return err;
	}
	e->name = NULL;
	e->fault = e->event.head.at;
	return 0;
}

/* Returns 1, or 0 when the PMU lacks the named event, or an error. */
static int encoder_on_pmu(struct encoder *e, struct pmu_entry *entry)
{
	int err = encoder_find_name(e, entry);

	if (err)
		return err;
	if (e->name)
		return pmutab__resolve(&e->resolver, text_word(e->name), entry);
	err = encoder_emit(&e->resolver, entry, NULL);
	return err ? err : 1;
}

/*
 * PMU/TERMS/. Returns 1 or an error.
 *
 * A PMU that lacks the named event is skipped if another has it. But a bare word
 * that is a term to one PMU looks like an event's name to a PMU without that
 * term. To skip that PMU would count a part for the whole, so it is an error.
 */
static int encoder_on_pmus(struct encoder *e,
			   const struct pmu_selection *selection)
{
	const char *missing = NULL, *found = NULL;
	struct pmu_entry *missing_on = NULL;
	uint32_t i;

	for (i = selection->first; i < selection->end; i++) {
		struct pmu_entry *entry = &e->pmus->entries[i];
		int count;

		if (!pmutab__pmu_selected(selection, entry))
			continue;
		count = encoder_on_pmu(e, entry);
		if (count < 0)
			return count;
		if (count) {
			found = e->name;
		} else if (!missing || e->name < missing) {
			missing = e->name;
			missing_on = entry;
		}
	}
	if (!missing || missing == found)
		return 1;
	e->fault = missing;
	return pmutab__unknown_word(missing_on, missing, e->g.diag);
}

/* Read the word at @text as a number of at most @max. */
static int encoder_number(struct encoder *e, const char *text, uint64_t max,
			  uint64_t *value)
{
	const char *end = e->fault = text;
	int err = pmutab__number_read(&end, false, value);

	if (text_is_word(*end))
		err = PMUTAB_ESYNTAX;
	else if (!err && *value > max)
		err = PMUTAB_ERANGE;
	if (!err)
		return 0;
	return DIAG_FAIL(
		e->g.diag, err,
		"'%w' is wrong in TYPE:CONFIG, which are numbers of 32 and 64 bits, as in 4:0x1c2",
		text);
}

/* TYPE:CONFIG. Returns 1 or an error. */
static int encoder_numeric(struct encoder *e)
{
	const struct pmutab_pmu *pmu;
	uint64_t type = 0;
	int err = encoder_number(e, e->event.config, ~0ull, &e->config);

	if (!err)
		err = encoder_number(e, e->event.head.at, 0xffffffff, &type);
	e->type = (uint32_t)type;
	e->name = NULL;
	if (!err)
		err = pmutab__pmu_of_type(e->pmus, e->type, e->config, &pmu,
					  e->g.diag);
	if (!err)
		err = encoder_emit(&e->resolver, pmu_entry_of(pmu), NULL);
	return err ? err : 1;
}

/* Returns a positive number, or an error. */
static int encoder_dispatch(struct encoder *e)
{
	const struct grammar_event *event = &e->event;
	struct pmu_selection selection;
	int found;

	if (event->config)
		return encoder_numeric(e);
	if (!event->terms ||
	    !pmutab__pmu_select(e->pmus, event->head, &selection)) {
		e->name = event->head.at;
		found = pmutab__resolve(&e->resolver, event->head, NULL);
		if (found)
			return found;
		if (event->terms)
			found = pmutab__pmu_select_alias(e->pmus, event->head,
							 &selection, e->g.diag);
		if (found < 0)
			return found;
		if (!found)
			return pmutab__unknown_event(e->pmus, event->head.at,
						     event->terms, e->g.diag);
	}
	return encoder_on_pmus(e, &selection);
}

static int encoder_event(struct encoder *e)
{
	const struct grammar_event *event = &e->event;
	struct pmutab_diag *diag = e->g.diag;
	int err = pmutab__grammar_event(&e->g, &e->event);

	if (err)
		return err;
	e->fault = event->head.at;
	if (event->modifiers.precise + e->group_modifiers.precise >
	    GRAMMAR_PRECISE_MAX)
		err = DIAG_FAIL(
			diag, PMUTAB_ESYNTAX,
			"with those of its group, '%w' has modifier 'p' more than 3 times",
			event->head.at);
	else
		err = encoder_dispatch(e);
	if (err < 0)
		return pmutab__diag_blame(diag, err, e->g.text, e->fault);
	e->events++;
	return 0;
}

/* A group is parsed twice: its members need its modifiers, which come last. */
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

/* An event or a group. A group's name, before its brace, is only a label. */
static int encoder_item(struct encoder *e)
{
	const char *brace = text_word_end(e->g.at);

	if (*brace != '{')
		return encoder_event(e);
	e->g.at = brace;
	return encoder_group(e);
}

int pmutab_encode(const struct pmutab_machine *machine, const char *events,
		  struct pmutab_encoding *out, size_t room,
		  struct pmutab_diag *diag)
{
	struct encoder e;
	int err;

	if (!machine || !machine->pmus || !events || (room && !out))
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	if (ascii_length(events) > PMUTAB_EVENTS_MAX)
		return DIAG_FAIL(diag, PMUTAB_ELIMIT, "%s",
				 "a list of events has at most 65535 bytes");
	e.resolver.machine = machine;
	e.resolver.diag = diag;
	e.resolver.found = encoder_emit;
	e.pmus = machine->pmus;
	e.g.text = events;
	e.g.at = text_skip_space(events);
	e.g.diag = diag;
	e.out = out;
	e.room = room;
	e.count = 0;
	e.groups = 0;
	e.in_group = false;
	e.group_has_hardware = false;
	e.group_modifiers.bits = 0;
	e.group_modifiers.precise = 0;
	e.events = 0;
	e.lacks_term = NULL;

	do {
		err = encoder_item(&e);
		if (!err)
			err = pmutab__grammar_comma(&e.g);
	} while (err > 0);
	if (!err)
		return (int)e.count;
	if (e.lacks_term)
		pmutab__suggest_term(e.lacks_term, e.fault, diag);
	else if (err == PMUTAB_ESYNTAX || err == PMUTAB_ENOENT)
		pmutab__suggest_dotted(e.pmus, events, diag);
	return err;
}
