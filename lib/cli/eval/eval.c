// SPDX-License-Identifier: MIT
/* Compute metrics for each sample of a counts file, and tell what is lacking. */
#include "eval.h"

/* Each member of a cycle would print the whole cycle: report only so many. */
#define CYCLES_TOLD 5

/* How one row has fared over the samples. */
struct eval_tally {
	size_t failures;
	size_t first_failure; /* a sample */
	bool lacks_only_facts;
};

struct eval {
	const struct eval_job *job;
	struct report report;
	struct binding binding;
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
	bind_sample(&eval->binding, &eval->job->counts->samples[sample]);
	count = report_compute(report);
	if (eval->job->request.name_count || !eval->binding.has_absent)
		return count;
	for (size_t i = 0; i < report->row_count; i++) {
		if (is_placeholder(report, &report->rows[i])) {
			report->rows[i].error = PMUTAB_EMISSING;
			count--;
		}
	}
	return count;
}

/* The name of one interval or place; NULL when the file tells none apart. */
static const char *label_of(const struct atoms *set, uint32_t index)
{
	return set->count > 1 || *atom_text(set, 0) ? atom_text(set, index)
						    : NULL;
}

static char *sample_title(const struct counts *counts, size_t index)
{
	const struct counts_sample *sample = &counts->samples[index];
	const char *interval = atom_text(&counts->intervals, sample->interval);
	const char *place = atom_text(&counts->places, sample->place);
	double time;

	return xformat("%s%s%s%s", interval,
		       cli_number(interval, &time) ? " s" : "",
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
	for (size_t i = 0; i < eval->report.row_count; i++) {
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

/* Compute the sample in which a row first failed again, to explain it. */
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

	for (size_t i = 0; i < report->row_count; i++) {
		const struct eval_tally *tally = &eval->tallies[i];

		if (!tally->failures)
			continue;
		recall_failure(eval, tally);
		if (tally->failures == counts->sample_count) {
			status = CLI_FAILED;
		} else {
			char *title = sample_title(counts, eval->sample);

			cli_warn(
				"%s has no value in %zu of %zu samples, such as %s",
				report->rows[i].info.name, tally->failures,
				counts->sample_count, title);
			free(title);
		}
		report_explain(report, &report->rows[i]);
	}
	return status;
}

/* No metric was named: report only cycles, and those that lack just facts. */
static int explain_all(struct eval *eval)
{
	struct report *report = &eval->report;
	const char *first = NULL;
	size_t cycles = 0, waiting = 0;

	for (size_t i = 0; i < report->row_count; i++) {
		if (report->rows[i].error == PMUTAB_ECYCLE &&
		    cycles++ < CYCLES_TOLD)
			report_explain(report, &report->rows[i]);
		if (eval->tallies[i].lacks_only_facts && !waiting++)
			first = report->rows[i].info.name;
	}
	if (waiting > 1)
		cli_note("%s and %zu more lack only facts of the machine",
			 first, waiting - 1);
	else if (waiting)
		cli_note("%s lacks only facts of the machine", first);
	for (size_t i = 0; i < report->row_count; i++) {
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

	eval->tallies = xcalloc(eval->report.row_count, sizeof(*eval->tallies));
	if (job->output == EVAL_JSON)
		cli_json_open(&eval->json, NULL, '[');
	for (size_t i = 0; i < job->counts->sample_count; i++) {
		if (compute_sample(eval, i))
			print_sample(eval, i);
		tally_sample(eval, i);
	}
	if (job->output == EVAL_JSON)
		cli_json_close(&eval->json, ']');
	if (job->output == EVAL_TABLE && eval->binding.guessed)
		cli_note(
			"source_count(%s) is taken as 1; if perf summed N boxes, add --source-count '%s=N'",
			eval->binding.guessed->info.name,
			eval->binding.guessed->info.name);

	status = job->request.name_count ? explain_named(eval)
					 : explain_all(eval);
	return status ? status : eval->binding.status;
}

int eval_run(const struct eval_job *job)
{
	struct eval eval = { .job = job, .json.out = stdout };
	int status = report_open(&eval.report, &job->request);

	if (!status)
		status = bind_open(&eval.binding, &eval.report, job->counts,
				   &job->given);
	if (!status)
		status = run_samples(&eval);
	free(eval.tallies);
	bind_close(&eval.binding);
	report_close(&eval.report);
	return status;
}
