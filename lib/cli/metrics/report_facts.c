// SPDX-License-Identifier: MIT
/* The facts of a machine that formulas use: take the user's, and ask for more. */
#define _POSIX_C_SOURCE 200809L
#include <strings.h>

#include "../eval/counts.h"
#include "report.h"

/* The facts that perf knows of a machine. */
static const struct {
	const char *name;
	const char *meaning;
} known_literals[] = {
	{ "smt_on", "1 if the cores ran several threads each, else 0" },
	{ "core_wide", "1 if all threads of each core were counted, else 0" },
	{ "target_cpu",
	  "0 if a command or a process was counted, 1 if whole CPUs were, as with -a" },
	{ "num_packages", "the number of sockets" },
	{ "num_dies", "the number of dies" },
	{ "num_cores", "the number of cores" },
	{ "num_cpus", "the number of CPUs" },
	{ "num_cpus_online", "the number of CPUs that were online" },
	{ "slots", "the issue slots of a core in each cycle" },
	{ "has_pmem", "1 if there is persistent memory, else 0" },
	{ "system_tsc_freq", "the TSC's frequency in Hz, such as 2.5e9" },
};

static const char *literal_meaning(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_literals); i++)
		if (!strcasecmp(name, known_literals[i].name))
			return known_literals[i].meaning;
	return NULL;
}

static int read_parameter(const struct cli *cli, uint32_t *parameter)
{
	const char *text = cli_value(cli, "parameter");
	double value;

	if (!text)
		return CLI_OK;
	if (!counts_number(text, &value) || value > UINT32_MAX ||
	    value != (uint32_t)value)
		return cli_usage(cli,
				 "--parameter takes a whole number, not '%s'",
				 text);
	*parameter = (uint32_t)value;
	return CLI_OK;
}

int report_read_options(const struct cli *cli, struct report_request *request)
{
	int status = settings_read(cli, "literal", false, &request->literals);

	return status ? status : read_parameter(cli, &request->parameter);
}

static void set_literal(struct report *report, const struct setting *literal)
{
	const char *name = literal->name + (*literal->name == '#');
	struct cli_suggest suggest;

	if (!pmutab_metric_literal(&report->set, name, literal->value) ||
	    literal_meaning(name))
		return;
	cli_warn("no formula has the literal #%s", name);
	cli_suggest_start(&suggest, name);
	for (size_t i = 0; i < ARRAY_SIZE(known_literals); i++)
		cli_suggest_add(&suggest, known_literals[i].name);
	cli_suggest_print(&suggest);
}

int report_set_facts(struct report *report,
		     const struct report_request *request)
{
	const char *cpuid = request->cpuid;
	int err;

	for (size_t i = 0; i < request->literals.count; i++)
		set_literal(report, &request->literals.items[i]);
	if (!cpuid)
		return CLI_OK;
	err = pmutab_metric_cpuid(&report->set, &report->table, cpuid);
	return err ? cli_fail(err, "cannot compare the CPU id '%s'", cpuid)
		   : CLI_OK;
}

static bool is_asked(struct report *report, int id)
{
	for (size_t i = 0; i < report->nr_asked; i++)
		if (report->asked[i] == id)
			return true;
	report->asked = cli_grow(report->asked, report->nr_asked, sizeof(id));
	report->asked[report->nr_asked++] = id;
	return false;
}

void report_ask_for_facts(struct report *report, const struct report_row *row)
{
	struct pmutab_metric_set *set = &report->set;
	struct pmutab_input_info input;

	pmutab_metric_needs(set, row->id, 0);
	pmutab_metric_for_each(id, set, PMUTAB_WALK_MISSING) {
		const char *meaning;

		pmutab_input_describe(set, id, &input);
		meaning = literal_meaning(input.name);
		if (input.kind == PMUTAB_INPUT_LITERAL && !is_asked(report, id))
			cli_note("give #%s with --literal %s=VALUE%s%s",
				 input.name, input.name, meaning ? ": " : "",
				 meaning ? meaning : "");
		else if (input.kind == PMUTAB_INPUT_AGGR_NR &&
			 report->is_from_file && !is_asked(report, id))
			cli_note(
				"give aggr_nr() with --aggr-nr '%s=N', where N is its boxes times the sockets; or count with perf stat --per-socket",
				input.name);
		else if (input.kind == PMUTAB_INPUT_CPUID &&
			 !is_asked(report, 0))
			cli_note("give the CPU's id with --cpuid");
	}
}
