// SPDX-License-Identifier: MIT
/* pmutab eval: metrics from a file of counts, for any table. */
#include "eval.h"

static int read_options(const struct cli *cli, struct eval_job *job)
{
	if (!cli_value(cli, "counts"))
		return cli_usage(cli, "eval needs --counts FILE");
	if (cli_value_at(cli, "counts", 1))
		return cli_usage(
			cli,
			"eval takes one --counts; join the files with cat");
	if (cli_flag(cli, "tsv") && cli_flag(cli, "json"))
		return cli_usage(cli, "give --tsv or --json, not both");
	if (cli_flag(cli, "tsv"))
		job->output = EVAL_TSV;
	if (cli_flag(cli, "json"))
		job->output = EVAL_JSON;

	if (cli_assignments(cli, "scale", true, &job->given.scales) ||
	    cli_assignments(cli, "source-count", true, &job->given.sources) ||
	    cli_assignments(cli, "aggr-nr", true, &job->given.counters))
		return CLI_USAGE;
	return report_read_options(cli, &job->request);
}

static int read_counts(const char *path, struct counts *counts)
{
	struct cli_lines lines;
	int status = cli_lines_open(&lines, path);

	if (status)
		return status;
	status = counts_read(counts, &lines);
	cli_lines_close(&lines);
	return status;
}

static int run_eval(struct cli *cli)
{
	static struct counts counts;
	static struct pmutab_table table;
	static struct eval_job job = { .counts = &counts };
	struct report_request *request = &job.request;
	int status = read_options(cli, &job);

	request->identifiers =
		cli_values(cli, "identifier", &request->identifier_count);
	request->any_system = !request->identifier_count;
	request->table = &table;
	request->names = (const char *const *)cli->argv;
	request->name_count = (size_t)cli->argc;

	if (!status)
		status = cli_table_or_common(cli, &table);
	if (!status)
		status = read_counts(cli_value(cli, "counts"), &counts);
	if (!status) {
		request->cpuid = cli_cpuid(cli);
		status = eval_run(&job);
		if (status)
			cli_explain_missing_table(cli);
	}
	return status;
}

static const struct option_spec eval_options[] = {
	{ "counts", 0, "FILE",
	  "read the counts from FILE, or - for standard input" },
	{ "literal", 0, "NAME=VALUE",
	  "give #NAME, a fact of the machine such as smt_on=1; may be repeated" },
	{ "scale", 0, "EVENT=FACTOR",
	  "what perf multiplied this event's count by; may be repeated" },
	{ "source-count", 0, "EVENT=N",
	  "how many PMUs perf summed into this event; may be repeated" },
	{ "aggr-nr", 0, "EVENT=N",
	  "how many counters, over all PMUs and CPUs, perf summed into this event; may be repeated" },
	{ "identifier", 0, "ID",
	  "add the system tables' metrics for a PMU with this identifier; may be repeated" },
	{ "parameter", 0, "N",
	  "what '?' stands for in formulas, such as the chip; 0 by default" },
	{ "tsv", 0, NULL, "print PMU, metric, unscaled value and threshold" },
	{ "json", 'j', NULL, "print JSON" },
	{ 0 },
};

const struct command eval_command = {
	.name = "eval",
	.synopsis = "--counts FILE [--literal NAME=VALUE]... [METRIC|GROUP]...",
	.summary = "compute metrics from a file of counts",
	.help = "Compute the named metrics and groups, or every metric that the counts allow.\n"
		"FILE holds the output of 'perf stat -x' or 'perf stat -j' from any machine, or\n"
		"lines of NAME VALUE. Choose that machine's table with --table or --cpuid. Each\n"
		"interval and each CPU in the file gets its own results.\n",
	.options = eval_options,
	.operands = CLI_OPERANDS_ANY,
	.run = run_eval,
};
