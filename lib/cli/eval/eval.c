// SPDX-License-Identifier: MIT
/* Compute metrics for each sample of a counts file, and tell what is lacking. */
#include <stdlib.h>

#include "eval.h"

/* Each metric of a circle names all of it, so only the first few are told of. */
#define CIRCLES_TOLD 5

/* How one row has fared over the samples. */
struct eval_tally {
	size_t failures;
	size_t first_failure; /* a sample */
	bool lacks_only_facts;
};

struct eval {
	const struct eval_job *job;
	struct report report;
	struct supply supply;
	struct eval_tally *tallies; /* by row */
	struct cli_json json;
	size_t printed; /* samples */
	size_t sample; /* whose results the report holds */
};

/* Whether a row is 0 only because has_event() finds its events absent. */
static bool is_placeholder(struct report *report, const struct report_row *row)
{
	struct pmutab_input_info input;
	bool has_absent = false;

	if (row->error || row->result.value != 0)
		return false;
	pmutab_metric_needs(&report->set, row->id, 0);
	pmutab_metric_for_each(id, &report->set, PMUTAB_WALK_NEEDED) {
		pmutab_input_describe(&report->set, id, &input);
		if (input.kind == PMUTAB_INPUT_COUNT)
			return false;
		has_absent |= input.kind == PMUTAB_INPUT_HAS_EVENT &&
			      input.value == 0;
	}
	return has_absent;
}

/* Gives the number of rows with a result. */
static size_t compute_sample(struct eval *eval, size_t sample)
{
	struct report *report = &eval->report;
	size_t count;

	eval->sample = sample;
	supply_sample(&eval->supply, &eval->job->counts->samples[sample]);
	count = report_compute(report);
	if (eval->job->request.nr_names || !eval->supply.has_absent)
		return count;
	for (size_t i = 0; i < report->nr_rows; i++) {
		if (is_placeholder(report, &report->rows[i])) {
			report->rows[i].error = PMUTAB_EMISSING;
			count--;
		}
	}
	return count;
}

/* The name of one interval or place; NULL when the file tells none apart. */
static const char *label_of(const struct counts_names *set, uint32_t index)
{
	return set->count > 1 || *set->names[0] ? set->names[index] : NULL;
}

static char *sample_title(const struct counts *counts, size_t index)
{
	const struct counts_sample *sample = &counts->samples[index];
	const char *interval = counts->intervals.names[sample->interval];
	const char *place = counts->places.names[sample->place];
	double time;

	return cli_format("%s%s%s%s", interval,
			  counts_number(interval, &time) ? " s" : "",
			  *interval && *place ? ", " : "", place);
}

static void print_sample(struct eval *eval, size_t index)
{
	const struct counts *counts = eval->job->counts;
	const struct counts_sample *sample = &counts->samples[index];
	const char *interval = label_of(&counts->intervals, sample->interval);
	const char *place = label_of(&counts->places, sample->place);

	if (eval->job->output == EVAL_TSV) {
		report_print_tsv(&eval->report, interval, place);
	} else if (eval->job->output == EVAL_JSON) {
		report_print_json(&eval->report, interval, place, &eval->json);
	} else {
		char *title = sample_title(counts, index);

		if (eval->printed)
			putchar('\n');
		if (*title) {
			fputs("# ", stdout);
			cli_put_text(stdout, title);
			putchar('\n');
		}
		free(title);
		report_print(&eval->report, stdout);
	}
	eval->printed++;
}

static void tally_sample(struct eval *eval, size_t sample)
{
	for (size_t i = 0; i < eval->report.nr_rows; i++) {
		const struct report_row *row = &eval->report.rows[i];
		struct eval_tally *tally = &eval->tallies[i];

		if (!row->error)
			continue;
		if (!tally->failures++)
			tally->first_failure = sample;
		if (row->result.lacks == PMUTAB_LACKS_FACT &&
		    !tally->lacks_only_facts) {
			tally->lacks_only_facts = true;
			tally->first_failure = sample;
		}
	}
}

static void recall_failure(struct eval *eval, const struct eval_tally *tally)
{
	if (eval->sample != tally->first_failure)
		compute_sample(eval, tally->first_failure);
}

/* A metric that was asked for must have a value in some sample. */
static int explain_named(struct eval *eval)
{
	const struct counts *counts = eval->job->counts;
	struct report *report = &eval->report;
	int status = CLI_OK;

	for (size_t i = 0; i < report->nr_rows; i++) {
		const struct eval_tally *tally = &eval->tallies[i];

		if (!tally->failures)
			continue;
		recall_failure(eval, tally);
		if (tally->failures == counts->nr_samples) {
			status = CLI_FAILED;
		} else {
			char *title = sample_title(counts, eval->sample);

			cli_warn(
				"%s has no value in %zu of %zu samples, such as %s",
				report->rows[i].info.name, tally->failures,
				counts->nr_samples, title);
			free(title);
		}
		report_explain(report, &report->rows[i]);
	}
	return status;
}

/* With no names, only what a few options would bring in is worth a word. */
static int explain_all(struct eval *eval)
{
	struct report *report = &eval->report;
	const char *first = NULL;
	size_t circles = 0, waiting = 0;

	for (size_t i = 0; i < report->nr_rows; i++) {
		if (report->rows[i].error == PMUTAB_ECYCLE &&
		    circles++ < CIRCLES_TOLD)
			report_explain(report, &report->rows[i]);
		if (eval->tallies[i].lacks_only_facts && !waiting++)
			first = report->rows[i].info.name;
	}
	if (waiting > 1)
		cli_note("%s and %zu more lack only facts of the machine",
			 first, waiting - 1);
	else if (waiting)
		cli_note("%s lacks only facts of the machine", first);
	for (size_t i = 0; i < report->nr_rows; i++) {
		if (!eval->tallies[i].lacks_only_facts)
			continue;
		recall_failure(eval, &eval->tallies[i]);
		report_ask_for_facts(report, &report->rows[i]);
	}
	if (eval->printed)
		return CLI_OK;
	return cli_error("no metric of %s can be computed from %s%s",
			 report->table.name, eval->job->counts->path,
			 waiting ? " alone"
				 : "; name one to see what it needs");
}

static int run_samples(struct eval *eval)
{
	const struct eval_job *job = eval->job;
	int status;

	eval->tallies = cli_alloc(eval->report.nr_rows, sizeof(*eval->tallies));
	if (job->output == EVAL_JSON)
		cli_json_open(&eval->json, NULL, '[');
	for (size_t i = 0; i < job->counts->nr_samples; i++) {
		if (compute_sample(eval, i))
			print_sample(eval, i);
		tally_sample(eval, i);
	}
	if (job->output == EVAL_JSON)
		cli_json_close(&eval->json, ']');
	if (job->output == EVAL_TABLE && eval->supply.guessed)
		cli_note(
			"source_count(%s) is taken as 1; if perf summed N boxes, add --source-count '%s=N'",
			eval->supply.guessed->info.name,
			eval->supply.guessed->info.name);

	status = job->request.nr_names ? explain_named(eval)
				       : explain_all(eval);
	return status ? status : eval->supply.status;
}

int eval_run(const struct eval_job *job)
{
	struct eval eval = { .job = job, .json.out = stdout };
	int status = report_open(&eval.report, &job->request);

	if (!status)
		status = supply_open(&eval.supply, &eval.report, job->counts,
				     &job->given);
	if (!status)
		status = run_samples(&eval);
	free(eval.tallies);
	supply_close(&eval.supply);
	report_close(&eval.report);
	return status;
}
