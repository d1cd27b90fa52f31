// SPDX-License-Identifier: MIT
/*
 * Say why metrics have no value. A sample is gone once its batch is, and a pipe
 * may never end, so each row is explained after the batch in which it first fails.
 */
#include "eval.h"

/* Each member of a cycle would print the whole cycle: report only so many. */
#define CYCLES_TOLD 5
/* Each takes a pass over all formulas. No vendor's table has so many. */
#define ROWS_EXPLAINED 1000

char *eval_title(const struct counts *counts, size_t index)
{
	const struct counts_sample *sample = &counts->samples[index];
	const char *interval = atom_text(&counts->labels, sample->interval);
	const char *place = atom_text(&counts->places, sample->place);
	double time;

	return xformat("%s%s%s%s", interval,
		       cli_number(interval, &time) ? " s" : "",
		       *interval && *place ? ", " : "", place);
}

/* With no metric named, nothing else would tell why those of time are left out. */
static void tell_of_time(struct eval *eval, size_t sample)
{
	const struct binding *binding = &eval->binding;
	const struct counts *counts = eval->counts;
	uint32_t interval = counts->samples[sample].interval;
	const char *why = NULL;

	if (eval->told_of_time ||
	    counts->intervals[interval].times[PMUTAB_TOOL_DURATION_TIME] > 0)
		return;
	for (size_t i = 0; i < binding->input_count && !why; i++)
		if (binding->inputs[i].tool == PMUTAB_TOOL_DURATION_TIME)
			why = binding->inputs[i].why_missing;
	if (!why)
		return;
	eval->told_of_time = true;
	if (counts->intervals[interval].is_in_doubt)
		cli_note(
			"%s: the length of the interval that ends at %s s is not known, as the one before it may be missing; such intervals have no metric of duration_time, unless that is counted too",
			counts->path, atom_text(&counts->labels, interval));
	else if (!eval->job->request.name_count)
		cli_note("%s: duration_time has no value %s", counts->path,
			 why);
}

void eval_tally(struct eval *eval, size_t sample)
{
	bool is_named = eval->job->request.name_count;

	eval->sample_count++;
	tell_of_time(eval, sample);
	for (size_t i = 0; i < eval->report.row_count; i++) {
		const struct report_row *row = &eval->report.rows[i];
		struct eval_tally *tally = &eval->tallies[i];
		bool is_news = is_named && !tally->failures;

		if (tally->has_value)
			continue;
		tally->failures++;
		if (row->result.lacks == PMUTAB_LACKS_FACT &&
		    !tally->lacks_only_facts)
			is_news = tally->lacks_only_facts = true;
		if (is_news) {
			tally->is_due = true;
			tally->sample = sample;
		}
	}
}

/* No metric was named: report only cycles, and those that lack just facts. */
static void sum_up_all(struct eval *eval)
{
	struct report *report = &eval->report;
	const char *first = NULL;
	size_t cycles = 0, waiting = 0;

	for (size_t i = 0; i < report->row_count; i++) {
		if (report->rows[i].error == PMUTAB_ECYCLE &&
		    !eval->told_of_cycles && cycles++ < CYCLES_TOLD)
			report_explain(report, &report->rows[i]);
		if (eval->tallies[i].is_due && !waiting++)
			first = report->rows[i].info.name;
	}
	eval->told_of_cycles = true;
	eval->is_waiting |= waiting != 0;
	if (waiting > 1)
		cli_note("%s and %zu more lack only facts of the machine",
			 first, waiting - 1);
	else if (waiting)
		cli_note("%s lacks only facts of the machine", first);
}

static void tell_of_guess(struct eval *eval)
{
	const struct bind_input *guessed = eval->binding.guessed;

	if (eval->job->output != EVAL_TABLE || !guessed || eval->told_of_guess)
		return;
	eval->told_of_guess = true;
	cli_note(
		"source_count(%s) is taken as 1; if perf summed N boxes, add --source-count '%s=N'",
		guessed->info.name, guessed->info.name);
}

void eval_explain_batch(struct eval *eval)
{
	struct report *report = &eval->report;
	size_t bound = SIZE_MAX;
	bool has_asked_all = false;

	tell_of_guess(eval);
	if (!eval->job->request.name_count)
		sum_up_all(eval);
	for (size_t i = 0; i < report->row_count; i++) {
		struct eval_tally *tally = &eval->tallies[i];

		if (!tally->is_due)
			continue;
		tally->is_due = false;
		free(tally->title);
		tally->title = eval_title(eval->counts, tally->sample);
		if (has_asked_all || eval->explained++ >= ROWS_EXPLAINED)
			continue;
		if (bound != tally->sample) {
			bound = tally->sample;
			bind_sample(&eval->binding,
				    &eval->counts->samples[bound]);
			report_compute(report);
		}
		if (eval->job->request.name_count) {
			report_explain(report, &report->rows[i]);
			continue;
		}
		report_ask_for_facts(report, &report->rows[i]);
		has_asked_all = !report_facts_to_ask(report);
	}
}

/* A metric that was asked for must have a value in some sample. */
static int conclude_named(struct eval *eval)
{
	int status = CLI_OK;

	if (eval->explained > ROWS_EXPLAINED)
		cli_note("%zu more metrics lack a value",
			 eval->explained - ROWS_EXPLAINED);
	for (size_t i = 0; i < eval->report.row_count; i++) {
		const struct eval_tally *tally = &eval->tallies[i];

		if (tally->failures == eval->sample_count)
			status = CLI_FAILED;
		else if (tally->failures)
			cli_warn(
				"%s has no value in %zu of %zu samples, such as %s",
				eval->report.rows[i].info.name, tally->failures,
				eval->sample_count, tally->title);
	}
	return status;
}

int eval_conclude(struct eval *eval)
{
	if (eval->job->request.name_count)
		return conclude_named(eval);
	if (eval->printed)
		return CLI_OK;
	return cli_error("no metric of %s can be computed from %s%s",
			 eval->report.table.name, eval->counts->path,
			 eval->is_waiting ? " alone"
					  : "; name one to see what it needs");
}
