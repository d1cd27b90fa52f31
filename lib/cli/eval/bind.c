// SPDX-License-Identifier: MIT
/* Turn the counts of one sample into the raw values that formulas take. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bind.h"

/* The events that count nanoseconds, and the units that they are printed in. */
static const char *const clock_events[] = {
	"task-clock", "cpu-clock", "duration_time", "user_time", "system_time",
};

static const struct {
	const char *unit;
	double ns;
} clock_units[] = {
	{ "ns", 1 },   { "nsec", 1 },	{ "us", 1e3 }, { "usec", 1e3 },
	{ "ms", 1e6 }, { "msec", 1e6 }, { "s", 1e9 },  { "sec", 1e9 },
};

static bool unscale_clock(const char *event, const char *unit, double *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(clock_events); i++) {
		if (strcmp(event, clock_events[i]))
			continue;
		for (size_t j = 0; j < ARRAY_SIZE(clock_units); j++) {
			if (strcasecmp(unit, clock_units[j].unit))
				continue;
			*value *= clock_units[j].ns;
			return true;
		}
	}
	return false;
}

static bool unscale_by_table(const struct pmutab_table *table,
			     const struct spelling *event, const char *unit,
			     double *value)
{
	struct pmutab_record rec;
	const char *text;
	double scale;
	int length;

	if (spelling_find(event, table, &rec) ||
	    pmutab_field_borrow(&rec, PMUTAB_FIELD_UNIT, &text))
		return false;
	length = pmutab_scale_read(text, &scale);
	if (length < 0 || scale == 0 || strcasecmp(text + length, unit))
		return false;
	*value /= scale;
	return true;
}

/* The raw count, or false when it has a unit whose scale is not known. */
static bool unscale(const struct supply *supply, const struct count *count,
		    double *value)
{
	const struct supply_event *event = &supply->events[count->event];
	const char *unit = supply->counts->units.names[count->unit];
	const struct pmutab_table *table = &supply->report->table;

	*value = count->value;
	if (event->user_scale != 0)
		*value /= event->user_scale;
	return event->user_scale != 0 || !*unit ||
	       unscale_clock(event->spelling.event, unit, value) ||
	       unscale_by_table(table, &event->spelling, unit, value);
}

static void refuse_scale(struct supply *supply, struct supply_event *event)
{
	const struct counts *counts = supply->counts;
	const char *name = counts->events.names[event->count->event];

	if (event->is_refused)
		return;
	event->is_refused = true;
	supply->status = cli_error(
		"%s:%lu: %s is in %s, and its scale is not known; give it with --scale '%s=FACTOR'",
		counts->path, (unsigned long)event->count->line, name,
		counts->units.names[event->count->unit], name);
}

static void tell_of_rival(struct supply *supply, const struct count *used,
			  const struct count *rival)
{
	if (supply->told_of_rival || !rival || rival->value == used->value)
		return;
	supply->told_of_rival = true;
	cli_warn(
		"%s:%lu: %s was counted before, on line %lu; the first count of an event is used",
		supply->counts->path, (unsigned long)rival->line,
		supply->counts->events.names[rival->event],
		(unsigned long)used->line);
}

/* What the events of the best rank in a sample add up to. */
struct supply_sum {
	double value;
	double sources;
	double counters;
	bool lacks_counters; /* some line does not tell its own */
	bool has_event;
	const struct supply_match *last; /* that was added, or NULL */
	bool is_refused;
};

/* How many counters are behind the event's line, or 0 if that is not known. */
static uint32_t counters_of(const struct supply *supply,
			    const struct supply_event *event)
{
	/* The line of one CPU and one PMU has no counters column. */
	if (!event->count->counters && supply->is_one_cpu)
		return *event->spelling.pmu != '\0';
	return event->count->counters;
}

static void add_match(struct supply *supply, struct supply_input *input,
		      const struct supply_match *match, struct supply_sum *sum)
{
	struct supply_event *event = &supply->events[match->event];
	const struct count *count = event->count, *before = NULL;
	bool takes_value = input->info.kind <= PMUTAB_INPUT_LATENCY;
	uint32_t counters;
	double value = 0;

	sum->has_event |= count->state != COUNT_NOT_SUPPORTED;
	if (count->state != COUNT_OK) {
		input->excuse = sum->has_event ? "(not counted)"
					       : "(not supported)";
		return;
	}
	/* Only the counts of different PMUs add up. */
	if (sum->last && !strcmp(sum->last->part, match->part))
		before = supply->events[sum->last->event].count;
	if (takes_value)
		tell_of_rival(supply, before ? before : count,
			      before ? count : event->rival);
	if (before)
		return;

	if (takes_value && !unscale(supply, count, &value)) {
		refuse_scale(supply, event);
		sum->is_refused = true;
	}
	if (takes_value && match->rank >= SUPPLY_USER &&
	    !supply->told_of_user) {
		supply->told_of_user = true;
		cli_note(
			"%s stands for %s: events that end in 'u' were counted in user mode only",
			supply->counts->events.names[match->event],
			input->info.name);
	}
	sum->last = match;
	sum->value += value;
	sum->sources++;
	counters = counters_of(supply, event);
	sum->counters += counters;
	sum->lacks_counters |= !counters;
}

static struct supply_sum add_matches(struct supply *supply,
				     struct supply_input *input)
{
	struct supply_sum sum = { 0 };

	input->excuse = NULL;
	for (size_t i = 0; i < input->nr_matches; i++) {
		const struct supply_match *match = &input->matches[i];

		if (sum.last && sum.last->rank != match->rank)
			break;
		if (supply->events[match->event].count)
			add_match(supply, input, match, &sum);
	}
	if (sum.is_refused)
		input->excuse = "(scale not known)";
	return sum;
}

static void supply_aggr_nr(struct pmutab_metric_set *set, int id,
			   const struct supply_sum *sum)
{
	if (sum->last && !sum->lacks_counters)
		pmutab_input_set(set, id, sum->counters);
	else
		pmutab_input_clear(set, id);
}

static void supply_input(struct supply *supply, struct supply_input *input,
			 double duration)
{
	struct pmutab_metric_set *set = &supply->report->set;
	struct supply_sum sum = add_matches(supply, input);
	uint32_t kind = input->info.kind;

	supply->has_absent |= kind == PMUTAB_INPUT_HAS_EVENT && !sum.has_event;
	if (kind == PMUTAB_INPUT_SOURCE_COUNT && input->given == 0 &&
	    sum.last && !*sum.last->part && sum.sources == 1)
		supply->guessed = input;
	if (kind == PMUTAB_INPUT_HAS_EVENT)
		pmutab_input_set(set, input->id, sum.has_event);
	else if (input->given != 0)
		pmutab_input_set(set, input->id, input->given);
	else if (kind == PMUTAB_INPUT_AGGR_NR)
		supply_aggr_nr(set, input->id, &sum);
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

void supply_sample(struct supply *supply, const struct counts_sample *sample)
{
	const char *place = supply->counts->places.names[sample->place];

	for (size_t i = 0; i < sample->nr_counts; i++) {
		const struct count *count = &sample->counts[i];
		struct supply_event *event = &supply->events[count->event];

		if (!event->count || count->state < event->count->state)
			event->count = count;
		else if (count->state == COUNT_OK &&
			 count->value != event->count->value && !event->rival)
			event->rival = count;
	}
	supply->has_absent = false;
	supply->is_one_cpu = !strncmp(place, "CPU", strlen("CPU"));
	for (size_t i = 0; i < supply->nr_inputs; i++)
		supply_input(supply, &supply->inputs[i],
			     supply->durations[sample->interval]);
	for (size_t i = 0; i < sample->nr_counts; i++) {
		struct supply_event *event =
			&supply->events[sample->counts[i].event];

		event->count = event->rival = NULL;
	}
}

/*
 * perf gives duration_time to the first CPU alone, and it holds for all. An
 * interval without it lasts from the time of the one before to its own.
 */
static void find_durations(struct supply *supply)
{
	const struct counts *counts = supply->counts;
	double before = 0, now, value;

	supply->durations = cli_alloc(counts->intervals.count, sizeof(double));
	for (size_t i = 0; i < counts->intervals.count; i++) {
		if (!counts_number(counts->intervals.names[i], &now))
			continue;
		if (now > before)
			supply->durations[i] = (now - before) * 1e9;
		before = now;
	}
	for (size_t i = counts->nr_samples; i--;) {
		const struct counts_sample *sample = &counts->samples[i];

		for (size_t j = sample->nr_counts; j--;) {
			const struct count *count = &sample->counts[j];

			if (count->state == COUNT_OK &&
			    !strcmp(supply->events[count->event].spelling.event,
				    "duration_time") &&
			    unscale(supply, count, &value))
				supply->durations[sample->interval] = value;
		}
	}
}

/* The last of @settings that names @event, or 0. */
static double setting_for(const struct settings *settings,
			  const struct spelling *event)
{
	for (size_t i = settings->count; i--;)
		if (supply_is_named(event, settings->items[i].name))
			return settings->items[i].value;
	return 0;
}

/* A misspelt name would otherwise leave the result wrong, and say nothing. */
static void check_settings(const struct supply *supply, const char *option,
			   const struct settings *settings)
{
	for (size_t i = 0; i < settings->count; i++) {
		const char *name = settings->items[i].name;
		bool found = false;

		for (size_t j = 0; !found && j < supply->counts->events.count;
		     j++)
			found = supply_is_named(&supply->events[j].spelling,
						name) ||
				supply_is_named(&supply->events[j].label, name);
		if (!found)
			cli_warn("--%s: %s has no event %s", option,
				 supply->counts->path, name);
	}
}

static int add_input(struct supply *supply, int id,
		     const struct supply_given *given)
{
	struct supply_input input = { .id = id };
	struct spelling spelling;

	pmutab_input_describe(&supply->report->set, id, &input.info);
	if (input.info.kind == PMUTAB_INPUT_LITERAL ||
	    input.info.kind == PMUTAB_INPUT_CPUID)
		return CLI_OK;
	spelling_of_input(&spelling, &input.info);
	if (input.info.kind == PMUTAB_INPUT_SOURCE_COUNT)
		input.given = setting_for(&given->sources, &spelling);
	if (input.info.kind == PMUTAB_INPUT_AGGR_NR)
		input.given = setting_for(&given->counters, &spelling);
	spelling_free(&spelling);

	supply->inputs =
		cli_grow(supply->inputs, supply->nr_inputs, sizeof(input));
	supply->inputs[supply->nr_inputs] = input;
	return supply_match(supply, &supply->inputs[supply->nr_inputs++]);
}

static int compare_ids(const void *id, const void *input)
{
	return *(const int *)id - ((const struct supply_input *)input)->id;
}

static const char *excuse_input(void *ctx, int id)
{
	const struct supply *supply = ctx;
	const struct supply_input *input = NULL;

	if (supply->nr_inputs)
		input = bsearch(&id, supply->inputs, supply->nr_inputs,
				sizeof(*input), compare_ids);
	return input ? input->excuse : NULL;
}

int supply_open(struct supply *supply, struct report *report,
		const struct counts *counts, const struct supply_given *given)
{
	const struct settings *scales = &given->scales;

	*supply = (struct supply){ .report = report, .counts = counts };
	report->excuse = excuse_input;
	report->excuse_ctx = supply;
	report->is_from_file = true;

	supply->events =
		cli_alloc(counts->events.count, sizeof(*supply->events));
	for (size_t i = 0; i < counts->events.count; i++) {
		struct supply_event *event = &supply->events[i];

		spelling_parse(&event->spelling, counts->events.names[i]);
		spelling_parse(&event->label, event->spelling.label);
		if (!*event->label.modifiers) {
			free(event->label.modifiers);
			event->label.modifiers =
				cli_strdup(event->spelling.modifiers);
		}
		event->user_scale = setting_for(scales, &event->spelling);
		if (event->user_scale == 0)
			event->user_scale = setting_for(scales, &event->label);
	}
	check_settings(supply, "scale", scales);
	check_settings(supply, "source-count", &given->sources);
	check_settings(supply, "aggr-nr", &given->counters);
	find_durations(supply);
	pmutab_metric_for_each(id, &report->set, PMUTAB_WALK_INPUTS)
		if (add_input(supply, id, given))
			return CLI_FAILED;
	return CLI_OK;
}

void supply_close(struct supply *supply)
{
	for (size_t i = 0; supply->events && i < supply->counts->events.count;
	     i++) {
		spelling_free(&supply->events[i].spelling);
		spelling_free(&supply->events[i].label);
	}
	for (size_t i = 0; i < supply->nr_inputs; i++)
		free(supply->inputs[i].matches);
	free(supply->inputs);
	free(supply->events);
	free(supply->durations);
}
