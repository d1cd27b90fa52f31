// SPDX-License-Identifier: MIT
/*
 * Set the inputs of a report from one sample of a counts file.
 *
 * Each input has a list of the file's events that match it, best rank first (see
 * bind_match.c). Its value is the sum of the best rank that the sample counted,
 * with at most one event for each PMU. Formulas take raw counts, so the scale
 * that perf multiplied each by is divided out first.
 */
#define _POSIX_C_SOURCE 200809L
#include <strings.h>

#include "eval.h"

/* The units in which the events that count nanoseconds are printed. */
static const struct {
	const char *unit;
	double ns;
} clock_units[] = {
	{ "ns", 1 },   { "nsec", 1 },	{ "us", 1e3 }, { "usec", 1e3 },
	{ "ms", 1e6 }, { "msec", 1e6 }, { "s", 1e9 },  { "sec", 1e9 },
};

static bool unscale_clock(const char *event, const char *unit, double *value)
{
	struct legacy_event generic;

	/* Of the generic events, only the clocks have a unit. */
	if (!pmutab__legacy_find(event, &generic) ||
	    !*pmutab__legacy_unit(&generic))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(clock_units); i++) {
		if (!strcasecmp(unit, clock_units[i].unit)) {
			*value *= clock_units[i].ns;
			return true;
		}
	}
	return false;
}

static bool unscale_by_table(const struct pmutab_table *table,
			     const struct event_name *event, const char *unit,
			     double *value)
{
	struct pmutab_record rec;
	const char *text;
	double scale;

	if (event_name_find(event, table, &rec) ||
	    pmutab_field_borrow(&rec, PMUTAB_FIELD_UNIT, &text))
		return false;
	if (pmutab_scale_read(text, &scale) < 0 || scale == 0 ||
	    strcasecmp(pmutab__scale_unit(text), unit))
		return false;
	*value /= scale;
	return true;
}

/* The raw count, or false when it has a unit whose scale is not known. */
static bool unscale(const struct binding *binding, const struct count *count,
		    double *value)
{
	const struct bind_event *event = &binding->events[count->event];
	const char *unit = atom_text(&binding->counts->units, count->unit);
	const struct pmutab_table *table = &binding->report->table;

	*value = count->value;
	if (event->user_scale != 0)
		*value /= event->user_scale;
	return event->user_scale != 0 || !*unit ||
	       unscale_clock(event->name.event, unit, value) ||
	       unscale_by_table(table, &event->name, unit, value);
}

static void refuse_scale(struct binding *binding, struct bind_event *event)
{
	const struct counts *counts = binding->counts;
	const char *name = atom_text(&counts->events, event->count->event);

	if (event->is_refused)
		return;
	event->is_refused = true;
	binding->status = cli_error(
		"%s:%lu: %s is in %s, and its scale is not known; give it with --scale '%s=FACTOR'",
		counts->path, (unsigned long)event->count->line, name,
		atom_text(&counts->units, event->count->unit), name);
}

static void warn_of_duplicate(struct binding *binding, const struct count *used,
			      const struct count *duplicate)
{
	if (binding->warned_of_duplicate || !duplicate ||
	    duplicate->value == used->value)
		return;
	binding->warned_of_duplicate = true;
	cli_warn(
		"%s:%lu: %s was counted before, on line %lu; the first count of an event is used",
		binding->counts->path, (unsigned long)duplicate->line,
		atom_text(&binding->counts->events, duplicate->event),
		(unsigned long)used->line);
}

/* What the events of the best rank in a sample add up to. */
struct bind_sum {
	double value;
	double sources;
	double counters;
	bool lacks_counters; /* some line does not tell its own */
	bool has_event;
	const struct bind_match *last; /* that was added, or NULL */
	bool is_refused;
};

/* How many counters are behind the event's line, or 0 if that is not known. */
static uint32_t counters_of(const struct binding *binding,
			    const struct bind_event *event)
{
	/* The line of one CPU and one PMU has no counters column. */
	if (!event->count->counters && binding->is_one_cpu)
		return *event->name.pmu != '\0';
	return event->count->counters;
}

static void add_match(struct binding *binding, struct bind_input *input,
		      const struct bind_match *match, struct bind_sum *sum)
{
	struct bind_event *event = &binding->events[match->event];
	const struct count *count = event->count, *before = NULL;
	bool takes_value = input->info.kind <= PMUTAB_INPUT_LATENCY;
	uint32_t counters;
	double value = 0;

	sum->has_event |= count->state != COUNT_NOT_SUPPORTED;
	if (count->state != COUNT_OK) {
		input->why_missing = sum->has_event ? "(not counted)"
						    : "(not supported)";
		return;
	}
	/* Only the counts of different PMUs add up. */
	if (sum->last && !strcmp(sum->last->part, match->part))
		before = binding->events[sum->last->event].count;
	if (takes_value)
		warn_of_duplicate(binding, before ? before : count,
				  before ? count : event->duplicate);
	if (before)
		return;

	if (takes_value && !unscale(binding, count, &value)) {
		refuse_scale(binding, event);
		sum->is_refused = true;
	}
	if (takes_value && match->rank >= BIND_USER && !binding->told_of_user) {
		binding->told_of_user = true;
		cli_note(
			"%s stands for %s: events that end in 'u' were counted in user mode only",
			atom_text(&binding->counts->events, match->event),
			input->info.name);
	}
	sum->last = match;
	sum->value += value;
	sum->sources++;
	counters = counters_of(binding, event);
	sum->counters += counters;
	sum->lacks_counters |= !counters;
}

static struct bind_sum add_matches(struct binding *binding,
				   struct bind_input *input)
{
	struct bind_sum sum = { 0 };

	input->why_missing = NULL;
	for (size_t i = 0; i < input->match_count; i++) {
		const struct bind_match *match = &input->matches[i];

		if (sum.last && sum.last->rank != match->rank)
			break;
		if (binding->events[match->event].count)
			add_match(binding, input, match, &sum);
	}
	if (sum.is_refused)
		input->why_missing = "(scale not known)";
	return sum;
}

static void bind_aggr_nr(struct pmutab_metric_set *set, int id,
			 const struct bind_sum *sum)
{
	if (sum->last && !sum->lacks_counters)
		pmutab_input_set(set, id, sum->counters);
	else
		pmutab_input_clear(set, id);
}

static void bind_input(struct binding *binding, struct bind_input *input,
		       double duration)
{
	struct pmutab_metric_set *set = &binding->report->set;
	struct bind_sum sum = add_matches(binding, input);
	uint32_t kind = input->info.kind;

	binding->has_absent |= kind == PMUTAB_INPUT_HAS_EVENT && !sum.has_event;
	if (kind == PMUTAB_INPUT_SOURCE_COUNT && input->given == 0 &&
	    sum.last && !*sum.last->part && sum.sources == 1)
		binding->guessed = input;
	if (kind == PMUTAB_INPUT_HAS_EVENT)
		pmutab_input_set(set, input->id, sum.has_event);
	else if (input->given != 0)
		pmutab_input_set(set, input->id, input->given);
	else if (kind == PMUTAB_INPUT_AGGR_NR)
		bind_aggr_nr(set, input->id, &sum);
	else if (kind == PMUTAB_INPUT_SOURCE_COUNT && sum.last)
		pmutab_input_set(set, input->id, sum.sources);
	else if (sum.last && !sum.is_refused)
		pmutab_input_set(set, input->id, sum.value);
	else if (duration != 0 &&
		 !strcasecmp(input->info.name, "duration_time"))
		pmutab_input_set(set, input->id, duration);
	else
		pmutab_input_clear(set, input->id);
}

void bind_sample(struct binding *binding, const struct counts_sample *sample)
{
	const char *place = atom_text(&binding->counts->places, sample->place);

	for (size_t i = 0; i < sample->length; i++) {
		const struct count *count = &sample->counts[i];
		struct bind_event *event = &binding->events[count->event];

		if (!event->count || count->state < event->count->state)
			event->count = count;
		else if (count->state == COUNT_OK &&
			 count->value != event->count->value &&
			 !event->duplicate)
			event->duplicate = count;
	}
	binding->has_absent = false;
	binding->is_one_cpu = !strncmp(place, "CPU", strlen("CPU"));
	for (size_t i = 0; i < binding->input_count; i++)
		bind_input(binding, &binding->inputs[i],
			   binding->durations[sample->interval]);
	for (size_t i = 0; i < sample->length; i++) {
		struct bind_event *event =
			&binding->events[sample->counts[i].event];

		event->count = event->duplicate = NULL;
	}
}

/*
 * perf prints duration_time for the first CPU alone, and it holds for all.
 * Without it, an interval lasts from the timestamp before to its own.
 */
static void find_durations(struct binding *binding)
{
	const struct counts *counts = binding->counts;
	double before = 0, now, value;

	binding->durations = xcalloc(counts->intervals.count, sizeof(double));
	for (size_t i = 0; i < counts->intervals.count; i++) {
		if (!cli_number(atom_text(&counts->intervals, (uint32_t)i),
				&now))
			continue;
		if (now > before)
			binding->durations[i] = (now - before) * 1e9;
		before = now;
	}
	for (size_t i = counts->sample_count; i--;) {
		const struct counts_sample *sample = &counts->samples[i];

		for (size_t j = sample->length; j--;) {
			const struct count *count = &sample->counts[j];

			if (count->state == COUNT_OK &&
			    !strcmp(binding->events[count->event].name.event,
				    "duration_time") &&
			    unscale(binding, count, &value))
				binding->durations[sample->interval] = value;
		}
	}
}

/* The last of @assignments that names @event, or 0. */
static double assigned_to(const struct binding *binding,
			  const struct assignments *assignments,
			  const struct event_name *event)
{
	for (size_t i = assignments->count; i--;)
		if (bind_is_named(binding, event, assignments->items[i].name))
			return assignments->items[i].value;
	return 0;
}

/* A misspelt name would otherwise leave the result wrong, and say nothing. */
static void check_assignments(const struct binding *binding, const char *option,
			      const struct assignments *assignments)
{
	for (size_t i = 0; i < assignments->count; i++) {
		const char *name = assignments->items[i].name;
		bool found = false;

		for (size_t j = 0; !found && j < binding->counts->events.count;
		     j++)
			found = bind_is_named(binding, &binding->events[j].name,
					      name) ||
				bind_is_named(binding,
					      &binding->events[j].label, name);
		if (!found)
			cli_warn("--%s: %s has no event %s", option,
				 binding->counts->path, name);
	}
}

static int add_input(struct binding *binding, int id,
		     const struct bind_given *given)
{
	struct bind_input input = { .id = id };
	struct event_name name;

	pmutab_input_describe(&binding->report->set, id, &input.info);
	if (input.info.kind == PMUTAB_INPUT_LITERAL ||
	    input.info.kind == PMUTAB_INPUT_CPUID)
		return CLI_OK;
	event_name_of_input(&name, &binding->report->table, &input.info);
	if (input.info.kind == PMUTAB_INPUT_SOURCE_COUNT)
		input.given = assigned_to(binding, &given->sources, &name);
	if (input.info.kind == PMUTAB_INPUT_AGGR_NR)
		input.given = assigned_to(binding, &given->counters, &name);

	binding->inputs = array_grow(binding->inputs, binding->input_count,
				     sizeof(input));
	binding->inputs[binding->input_count] = input;
	return bind_match(binding, &binding->inputs[binding->input_count++]);
}

static int compare_ids(const void *id, const void *input)
{
	return *(const int *)id - ((const struct bind_input *)input)->id;
}

static const char *why_input_is_missing(void *ctx, int id)
{
	const struct binding *binding = ctx;
	const struct bind_input *input = NULL;

	if (binding->input_count)
		input = bsearch(&id, binding->inputs, binding->input_count,
				sizeof(*input), compare_ids);
	return input ? input->why_missing : NULL;
}

int bind_open(struct binding *binding, struct report *report,
	      const struct counts *counts, const struct bind_given *given)
{
	const struct assignments *scales = &given->scales;

	*binding = (struct binding){ .report = report, .counts = counts };
	report->why_missing = why_input_is_missing;
	report->why_missing_ctx = binding;
	report->is_from_file = true;

	binding->events =
		xcalloc(counts->events.count, sizeof(*binding->events));
	for (size_t i = 0; i < counts->events.count; i++) {
		struct bind_event *event = &binding->events[i];

		event_name_parse(&event->name, &report->table,
				 atom_text(&counts->events, (uint32_t)i));
		event_name_parse(&event->label, &report->table,
				 event->name.label);
		if (!*event->label.modifiers)
			event->label.modifiers = event->name.modifiers;
		event->user_scale = assigned_to(binding, scales, &event->name);
		if (event->user_scale == 0)
			event->user_scale =
				assigned_to(binding, scales, &event->label);
	}
	check_assignments(binding, "scale", scales);
	check_assignments(binding, "source-count", &given->sources);
	check_assignments(binding, "aggr-nr", &given->counters);
	find_durations(binding);
	pmutab_metric_for_each(id, &report->set, PMUTAB_WALK_INPUTS)
		if (add_input(binding, id, given))
			return CLI_FAILED;
	return CLI_OK;
}

void bind_close(struct binding *binding)
{
	for (size_t i = 0; i < binding->input_count; i++)
		free(binding->inputs[i].matches);
	free(binding->inputs);
	free(binding->events);
	free(binding->durations);
}
