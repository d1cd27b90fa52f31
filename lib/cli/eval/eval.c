// SPDX-License-Identifier: MIT
/* Compute and print the metrics of each sample of a counts file. */
#include "eval.h"

static void clear_inputs(struct binding *binding, uint32_t kind)
{
	for (size_t i = 0; i < binding->input_count; i++) {
		const struct bind_input *input = &binding->inputs[i];

		if (input->info.kind == kind &&
		    (kind != PMUTAB_INPUT_HAS_EVENT || input->is_absent))
			pmutab_input_clear(&binding->report->set, input->id);
	}
}

/*
 * Find the rows that are 0 only because has_event() finds their events absent:
 * they keep their value without any count, and lose it without those answers.
 */
static void find_placeholders(struct eval *eval)
{
	struct report *report = &eval->report;
	struct pmutab_metric_result result;

	eval->binding.has_new_absent = false;
	clear_inputs(&eval->binding, PMUTAB_INPUT_COUNT);
	for (size_t i = 0; i < report->row_count; i++)
		eval->tallies[i].is_placeholder =
			!pmutab_metric_read(&report->set, report->rows[i].id,
					    &result) &&
			result.value == 0;
	clear_inputs(&eval->binding, PMUTAB_INPUT_HAS_EVENT);
	for (size_t i = 0; i < report->row_count; i++)
		eval->tallies[i].is_placeholder &=
			pmutab_metric_read(&report->set, report->rows[i].id,
					   &result) != 0;
}

/* Gives the number of rows with a result that they have not had before. */
static size_t compute(struct eval *eval, const struct counts_sample *sample)
{
	struct report *report = &eval->report;
	size_t count = 0;

	bind_sample(&eval->binding, sample);
	report_compute(report);
	if (!eval->job->request.name_count && eval->binding.has_new_absent)
		find_placeholders(eval);
	for (size_t i = 0; i < report->row_count; i++) {
		struct report_row *row = &report->rows[i];

		if (!row->error && (eval->tallies[i].is_placeholder ||
				    eval->tallies[i].is_whole))
			row->error = PMUTAB_EMISSING;
		eval->tallies[i].has_value |= !row->error;
		count += !row->error;
	}
	return count;
}

static void print_sample(struct eval *eval, size_t index)
{
	const struct counts *counts = eval->counts;
	const struct counts_sample *sample = &counts->samples[index];
	const char *interval = NULL, *place = NULL;

	if (counts->has_intervals)
		interval = atom_text(&counts->labels, sample->interval);
	if (counts->has_places)
		place = atom_text(&counts->places, sample->place);

	if (eval->job->output == EVAL_TSV) {
		report_print_tsv(&eval->report, interval, place);
	} else if (eval->job->output == EVAL_JSON) {
		report_print_json(&eval->report, interval, place, &eval->json);
	} else {
		char *title = eval_title(counts, index);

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

/* Print what a row has on one kind of core as a result of that PMU. */
static void print_on_pmu(struct eval *eval, size_t index, const char *pmu)
{
	struct report *report = &eval->report;
	const char **own = xcalloc(report->row_count, sizeof(*own));

	if (!eval->told_of_apart)
		cli_note(
			"%s does not tell how the counts of its kinds of core add up, so each has its own results; keep perf's run times in it, and give --literal target_cpu=0 for a task or =1 for perf stat -a",
			eval->counts->path);
	eval->told_of_apart = true;
	for (size_t i = 0; i < report->row_count; i++) {
		own[i] = report->rows[i].info.record.pmu;
		report->rows[i].info.record.pmu = pmu;
	}
	print_sample(eval, index);
	for (size_t i = 0; i < report->row_count; i++)
		report->rows[i].info.record.pmu = own[i];
	free(own);
}

static void run_sample(struct eval *eval, size_t index)
{
	const struct counts_sample *sample = &eval->counts->samples[index];
	struct binding *binding = &eval->binding;
	size_t rows = eval->report.row_count;

	for (size_t i = 0; i < rows; i++)
		eval->tallies[i].has_value = eval->tallies[i].is_whole = false;
	if (compute(eval, sample))
		print_sample(eval, index);
	for (size_t i = 0; binding->apart_count && i < rows; i++)
		eval->tallies[i].is_whole = eval->tallies[i].has_value;
	for (size_t i = 0; i < binding->apart_count; i++) {
		binding->only_pmu = binding->apart[i];
		if (compute(eval, sample))
			print_on_pmu(eval, index,
				     atom_text(&binding->pmus,
					       binding->only_pmu));
	}
	binding->only_pmu = ATOM_NONE;
	eval_tally(eval, index);
}

/* What the file tells of its machine holds, unless an option says otherwise. */
static void set_facts(struct eval *eval)
{
	const struct assignments *lists[] = { &eval->counts->facts,
					      &eval->job->request.literals };

	for (size_t k = 0; k < ARRAY_SIZE(lists); k++) {
		for (size_t i = 0; i < lists[k]->count; i++) {
			const struct assignment *fact = &lists[k]->items[i];
			const char *name = fact->name + (*fact->name == '#');

			pmutab_metric_literal(&eval->report.set, name,
					      fact->value);
			if (!ascii_fold_compare(name, "target_cpu"))
				eval->binding.target = fact->value != 0
							       ? COUNTS_CPUS
							       : COUNTS_TASK;
		}
	}
}

static int run_batches(struct eval *eval)
{
	struct counts *counts = eval->counts;
	int status;

	eval->tallies = xcalloc(eval->report.row_count, sizeof(*eval->tallies));
	eval->binding.is_survey = !eval->job->request.name_count;
	set_facts(eval);
	if (eval->job->output == EVAL_JSON)
		cli_json_open(&eval->json, NULL, '[');
	do {
		bind_batch(&eval->binding);
		for (size_t i = counts->first_sample; i < counts->sample_count;
		     i++)
			run_sample(eval, i);
		/* A file's last batch is explained after the closing bracket. */
		if (counts->has_more)
			eval_explain_batch(eval);
	} while (counts->has_more && !fflush(stdout) && !ferror(stdout) &&
		 counts_next(counts, &eval->report));
	if (eval->job->output == EVAL_JSON)
		cli_json_close(&eval->json, ']');
	if (counts->status)
		return counts->status;
	eval_explain_batch(eval);
	status = eval_conclude(eval);
	return status ? status : eval->binding.status;
}

int eval_run(const struct eval_job *job)
{
	struct eval eval = { .job = job,
			     .counts = job->counts,
			     .json.out = stdout };
	int status = report_open(&eval.report, &job->request);

	if (!status && !counts_next(job->counts, &eval.report))
		status = CLI_FAILED;
	if (!status)
		status = bind_open(&eval.binding, &eval.report, job->counts,
				   &job->given);
	if (!status)
		status = run_batches(&eval);
	for (size_t i = 0; eval.tallies && i < eval.report.row_count; i++)
		free(eval.tallies[i].title);
	free(eval.tallies);
	bind_close(&eval.binding);
	report_close(&eval.report);
	return status;
}
