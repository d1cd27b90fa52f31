// SPDX-License-Identifier: MIT
/* A meter's counts as lines of a console's log, for "pmutab eval". */
#include "meter.h"

/*
 * An event's name with the levels that it was counted at, which may have come
 * from its group or its metric.
 */
static void print_name(const struct bare_event *event, struct sink *sink)
{
	const char *name = event->base.result.name;
	struct text_slice head = text_word(name);
	unsigned int level;

	if (!event->pass) {
		pmutab__put_text(sink, name);
		return;
	}
	pmutab__put(sink, head.at, head.length);
	if (event->levels == BARE_ALL_LEVELS)
		return;
	pmutab__put_text(sink, ":");
	for (level = 0; level < 3; level++)
		if (event->levels >> level & 1)
			pmutab__put(sink, &"ukh"[level], 1);
}

static bool print_is_same(const struct bare_event *a,
			  const struct bare_event *b)
{
	struct text_slice left = text_word(a->base.result.name);
	struct text_slice right = text_word(b->base.result.name);
	size_t i;

	if (!a->pass || !b->pass)
		return !a->pass && !b->pass &&
		       ascii_equal(a->base.result.name, b->base.result.name);
	if (a->levels != b->levels || left.length != right.length)
		return false;
	for (i = 0; i < left.length; i++)
		if (ascii_lower(left.at[i]) != ascii_lower(right.at[i]))
			return false;
	return true;
}

/* Of the copies of an event in several groups: the first that has a count. */
static bool print_is_chosen(struct bare_plan *plan,
			    const struct bare_event *event)
{
	struct bare_event *other, *first = NULL;

	for (other = bare_first(plan); other; other = bare_next(other)) {
		if (!print_is_same(other, event))
			continue;
		if (!other->base.result.status)
			return other == event;
		if (!first)
			first = other;
	}
	return first == event;
}

void pmutab_bare_meter_print(const struct pmutab_meter *meter,
			     void (*put)(void *ctx, const char *text),
			     void *ctx)
{
	char name[PMUTAB_NAME_MAX + sizeof(":ukh")], count[TEXT_NUMBER_SIZE];
	struct bare_event *event;
	struct bare_plan *plan;

	if (!meter->plan)
		return;
	plan = bare_plan_of(meter->plan);
	for (event = bare_first(plan); event; event = bare_next(event)) {
		const struct pmutab_result *result = &event->base.result;
		struct sink sink = { name, sizeof(name) - 1, 0 };

		if (!print_is_chosen(plan, event))
			continue;
		print_name(event, &sink);
		name[sink.length < sink.size ? sink.length : sink.size] = '\0';
		if (result->status)
			put(ctx, "# ");
		put(ctx, name);
		put(ctx, result->status ? ": " : "=");
		put(ctx, result->status
				 ? result->why
				 : pmutab__decimal(count, result->count));
		put(ctx, "\n");
	}
}
