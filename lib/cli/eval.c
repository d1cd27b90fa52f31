// SPDX-License-Identifier: MIT
/* Compute metrics for each sample of a counts file, and tell what is lacking. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "eval.h"

/* Each metric of a circle names all of it, so only the first few are told of. */
#define CIRCLES_TOLD 5

/* The facts that perf knows of a machine. */
static const struct {
	const char *name;
	const char *meaning;
} known_literals[] = {
	{ "smt_on", "1 if the cores ran several threads each, else 0" },
	{ "core_wide", "1 if all threads of each core were counted, else 0" },
	{ "target_cpu", "1 if CPUs were counted, 0 if a process was" },
	{ "num_packages", "the number of sockets" },
	{ "num_dies", "the number of dies" },
	{ "num_cores", "the number of cores" },
	{ "num_cpus", "the number of CPUs" },
	{ "num_cpus_online", "the number of CPUs that were online" },
	{ "slots", "the issue slots of a core in each cycle" },
	{ "has_pmem", "1 if there is persistent memory, else 0" },
	{ "system_tsc_freq",
	  "the TSC's frequency in Hz, summed over the CPUs" },
};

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
	int *asked; /* the facts that have been asked for */
	size_t nr_asked;
};

static const char *literal_meaning(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_literals); i++)
		if (!strcasecmp(name, known_literals[i].name))
			return known_literals[i].meaning;
	return NULL;
}

static int set_facts(struct eval *eval)
{
	const struct eval_job *job = eval->job;
	struct pmutab_metric_set *set = &eval->report.set;
	int err;

	for (size_t i = 0; i < job->literals.count; i++) {
		const struct supply_setting *literal = &job->literals.items[i];
		const char *name = literal->name + (*literal->name == '#');
		struct cli_suggest suggest;

		if (!pmutab_metric_literal(set, name, literal->value) ||
		    literal_meaning(name))
			continue;
		cli_warn("no formula has the literal #%s", name);
		cli_suggest_start(&suggest, name);
		for (size_t j = 0; j < ARRAY_SIZE(known_literals); j++)
			cli_suggest_add(&suggest, known_literals[j].name);
		cli_suggest_print(&suggest);
	}
	if (!job->cpuid)
		return CLI_OK;
	err = pmutab_metric_cpuid(set, &eval->report.table, job->cpuid);
	return err ? cli_fail(err, "cannot compare the CPU id '%s'", job->cpuid)
		   : CLI_OK;
}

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

static bool is_asked(struct eval *eval, int id)
{
	for (size_t i = 0; i < eval->nr_asked; i++)
		if (eval->asked[i] == id)
			return true;
	eval->asked = cli_grow(eval->asked, eval->nr_asked, sizeof(id));
	eval->asked[eval->nr_asked++] = id;
	return false;
}

/* Name the option for each fact that a row lacks, once in a run. */
static void ask_for_facts(struct eval *eval, const struct report_row *row)
{
	struct pmutab_metric_set *set = &eval->report.set;
	struct pmutab_input_info input;

	pmutab_metric_needs(set, row->id, 0);
	pmutab_metric_for_each(id, set, PMUTAB_WALK_MISSING) {
		const char *meaning;

		pmutab_input_describe(set, id, &input);
		meaning = literal_meaning(input.name);
		if (input.kind == PMUTAB_INPUT_LITERAL && !is_asked(eval, id))
			cli_note("give #%s with --literal %s=VALUE%s%s",
				 input.name, input.name, meaning ? ": " : "",
				 meaning ? meaning : "");
		else if (input.kind == PMUTAB_INPUT_CPUID && !is_asked(eval, 0))
			cli_note("give the CPU's id with --cpuid");
	}
}

/* A metric that was asked for must have a value in some sample. */
static int explain_named(struct eval *eval)
{
	const struct counts *counts = eval->job->counts;
	struct report *report = &eval->report;
	size_t loaded = counts->nr_samples - 1;
	int status = CLI_OK;

	for (size_t i = 0; i < report->nr_rows; i++) {
		const struct eval_tally *tally = &eval->tallies[i];

		if (!tally->failures)
			continue;
		if (loaded != tally->first_failure)
			compute_sample(eval, loaded = tally->first_failure);
		if (tally->failures == counts->nr_samples) {
			status = CLI_FAILED;
		} else {
			char *title = sample_title(counts, loaded);

			cli_warn(
				"%s has no value in %zu of %zu samples, such as %s",
				report->rows[i].info.name, tally->failures,
				counts->nr_samples, title);
			free(title);
		}
		report_explain(report, &report->rows[i]);
		ask_for_facts(eval, &report->rows[i]);
	}
	return status;
}

/* With no names, only what a few options would bring in is worth a word. */
static int explain_all(struct eval *eval)
{
	struct report *report = &eval->report;
	size_t loaded = eval->job->counts->nr_samples - 1, waiting = 0;
	size_t circles = 0;

	for (size_t i = 0; i < report->nr_rows; i++) {
		if (report->rows[i].error == PMUTAB_ECYCLE &&
		    circles++ < CIRCLES_TOLD)
			report_explain(report, &report->rows[i]);
		waiting += eval->tallies[i].lacks_only_facts;
	}
	if (waiting)
		cli_note("%zu %s only facts of the machine", waiting,
			 waiting == 1 ? "metric lacks" : "metrics lack");
	for (size_t i = 0; i < report->nr_rows; i++) {
		if (!eval->tallies[i].lacks_only_facts)
			continue;
		if (loaded != eval->tallies[i].first_failure)
			compute_sample(eval,
				       loaded = eval->tallies[i].first_failure);
		ask_for_facts(eval, &report->rows[i]);
	}
	if (eval->printed)
		return CLI_OK;
	return cli_error(
		"no metric of %s can be computed from %s; name one to see what it needs",
		report->table.name, eval->job->counts->path);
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

	status = job->request.nr_names ? explain_named(eval)
				       : explain_all(eval);
	return status ? status : eval->supply.status;
}

int eval_run(const struct eval_job *job)
{
	struct eval eval = { .job = job, .json.out = stdout };
	int status = report_open(&eval.report, &job->request);

	if (!status)
		status = set_facts(&eval);
	if (!status)
		status = supply_open(&eval.supply, &eval.report, job->counts,
				     &job->scales, &job->sources);
	if (!status)
		status = run_samples(&eval);
	free(eval.asked);
	free(eval.tallies);
	supply_close(&eval.supply);
	report_close(&eval.report);
	return status;
}
