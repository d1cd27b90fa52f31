// SPDX-License-Identifier: MIT
/* pmutab stat: count events while a program runs, and compute metrics. */
#define _DEFAULT_SOURCE
#include <sys/resource.h>

#include "stat.h"

#define DEFAULT_SOFTWARE \
	"task-clock,context-switches,cpu-migrations,page-faults"

static const char *const default_hardware[] = { "cycles", "instructions",
						"branches", "branch-misses" };

/* An event that is unknown here may be a metric, or that of another CPU. */
static void explain_unknown(struct cli *cli, const char *list,
			    struct pmutab_span where)
{
	struct pmutab_table table;
	struct pmutab_record rec;
	const char *first;
	char *name;

	if (cli_table_or_common(cli, &table))
		return;
	name = xformat("%.*s", (int)where.length, list + where.at);
	if (!pmutab_record_find(&table, PMUTAB_METRIC, NULL, name, &rec))
		cli_note("'%s' is a metric: ask for it with -M", name);
	else if (pmutab_record_find(&table, PMUTAB_EVENT, NULL, name, &rec) &&
		 cli_tables_with(table.pt, name, &first))
		cli_note(
			"this CPU lacks it, though %s has it; see 'pmutab list'",
			first);
	free(name);
}

static int add_list(struct stat_run *run, const char *list)
{
	struct pmutab_encoding *encs;
	struct pmutab_diag diag;
	int ret = pmutab_encode(run->machine, list, NULL, 0, &diag);
	size_t count;
	int status;

	if (ret == PMUTAB_EMISSING)
		return cli_error("cannot count %.*s: %s",
				 (int)diag.where.length, list + diag.where.at,
				 PMU_NO_CORE_MESSAGE);
	status = cli_encode(run->cli, list, &encs, &count);
	if (ret == PMUTAB_ENOENT)
		explain_unknown(run->cli, list, diag.where);
	stat_add_encoded(run, list, encs, count, STAT_ASKED);
	free(encs);
	return status;
}

static int add_defaults(struct stat_run *run)
{
	int status = add_list(run, DEFAULT_SOFTWARE);
	struct pmutab_diag diag;

	for (size_t i = 0; i < ARRAY_SIZE(default_hardware); i++)
		if (stat_add(run, default_hardware[i], NULL, STAT_ASKED, &diag))
			stat_add_refused(run, default_hardware[i],
					 diag.message);
	/* -x prints no elapsed time, and eval needs it for rates. */
	if (!status && run->separator)
		status = add_list(run, "duration_time");
	return status;
}

static int plan(struct stat_run *run)
{
	struct cli *cli = run->cli;
	int status = CLI_OK;
	const char *list;

	for (size_t i = 0; !status && (list = cli_value_at(cli, "event", i));
	     i++)
		status = add_list(run, list);
	if (!status && cli_flag(cli, "metrics"))
		status = stat_plan_metrics(run);
	if (!status && cli_flag(cli, "smi-cost"))
		status = stat_plan_smi(run);
	if (!status && !run->event_count && !cli_flag(cli, "metrics"))
		status = add_defaults(run);
	return status;
}

static bool shares_refusal(const struct stat_event *a,
			   const struct stat_event *b)
{
	return a->refusal && b->refusal && !strcmp(a->refusal, b->refusal);
}

/* One message for each cause, with the first few events that it stops. */
static void explain_refusals(const struct stat_run *run)
{
	const struct stat_event *end = run->events + run->event_count;

	for (const struct stat_event *event = run->events; event < end;
	     event++) {
		const struct stat_event *other = run->events;
		size_t more = 0;

		while (other < event && !shares_refusal(other, event))
			other++;
		if (!event->refusal || other < event)
			continue;
		while (++other < end)
			more += shares_refusal(other, event) &&
				strcmp(other->text, event->text);
		if (more)
			cli_note("cannot count %s and %zu more: %s",
				 event->text, more, event->refusal);
		else
			cli_note("cannot count %s: %s", event->text,
				 event->refusal);
	}
	if (run->user_only)
		cli_note(
			"perf_event_paranoid lets this user count user space alone, which :u marks");
}

/* Whether to run the program at all. */
static bool can_count(struct stat_run *run)
{
	if (run->smi.file_count)
		return stat_smi_is_open(run);
	for (size_t i = 0; i < run->counter_count; i++)
		if (run->counters[i].state == STAT_OPEN &&
		    run->events[run->counters[i].event].role == STAT_ASKED)
			return true;
	if (stat_compute_metrics(run, true))
		return true;
	stat_explain_metrics(run, true);
	return false;
}

/* Events times CPUs is soon more than the usual limit on open files. */
static void allow_many_files(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

static int open_output(struct stat_run *run)
{
	const char *path = cli_value(run->cli, "output");

	run->out = path ? fopen(path, "we") : stdout;
	return run->out ? CLI_OK : cli_fail(PMUTAB_ESYSTEM, "%s", path);
}

static int close_output(struct stat_run *run)
{
	bool failed;

	if (!run->out || run->out == stdout)
		return CLI_OK;
	failed = ferror(run->out);
	if (fclose(run->out) || failed)
		return cli_fail(PMUTAB_ESYSTEM, "cannot write %s",
				cli_value(run->cli, "output"));
	return CLI_OK;
}

static int measure(struct stat_run *run)
{
	int status = stat_child_fork(&run->child, run->cli->argv);
	int thawed;

	if (status)
		return status;
	if (run->target.pid != PMUTAB_ALL_CPUS)
		run->target.pid = run->child.pid;
	allow_many_files();
	stat_open(run);
	explain_refusals(run);
	status = can_count(run) ? open_output(run) : CLI_FAILED;
	if (!status)
		status = stat_freeze(&run->smi);
	if (!status)
		status = stat_start(run);
	if (!status)
		status = stat_child_run(&run->child, run->cli->argv[0]);
	if (!status)
		status = stat_stop(run);
	thawed = stat_thaw(&run->smi);
	stat_child_finish(&run->child);
	if (!status)
		status = stat_print(run);
	if (close_output(run) || thawed)
		return CLI_FAILED;
	return status ? status : run->child.status;
}

static int run_stat(struct cli *cli)
{
	static struct stat_run run;
	int status;

	run = (struct stat_run){
		.cli = cli,
		.separator = cli_value(cli, "field-separator"),
		.shows_inputs = cli_flag(cli, "no-metric-only") ||
				!(cli_flag(cli, "metric-only") ||
				  cli_flag(cli, "smi-cost")),
	};
	if (run.separator && !strcmp(run.separator, "\\t"))
		run.separator = "\t";
	/* Whatever the table, it is this machine that counts. */
	if (!cli->sysfs)
		cli->sysfs = "/sys";
	run.target = (struct pmutab_target){
		.pid = cli_flag(cli, "all-cpus") ? PMUTAB_ALL_CPUS : 0,
		.flags = PMUTAB_TARGET_CHILDREN | PMUTAB_TARGET_FROM_EXEC,
		.sysfs = cli->sysfs,
	};
	status = cli_machine(cli, &run.machine);
	if (!status)
		status = plan(&run);
	if (!status)
		status = measure(&run);
	return status;
}

static const struct option_spec stat_options[] = {
	{ "event", 'e', "EVENTS",
	  "count these, in perf's syntax; may be repeated" },
	{ "metrics", 'M', "NAMES",
	  "compute these metrics or groups; may be repeated" },
	{ "all-cpus", 'a', NULL, "count all that runs on any CPU meanwhile" },
	{ "smi-cost", 0, NULL,
	  "measure the time lost to System Management Mode" },
	{ "metric-only", 0, NULL, "leave out the counts behind the metrics" },
	{ "no-metric-only", 0, NULL,
	  "print those counts, also with --smi-cost" },
	{ "literal", 0, "NAME=VALUE",
	  "give a #literal, in place of the machine's" },
	{ "parameter", 0, "N",
	  "what '?' stands for in formulas, such as the chip; 0 by default" },
	{ "field-separator", 'x', "SEP",
	  "print a line of cells for each count, which eval reads" },
	{ "output", 'o', "FILE", "write the results to FILE" },
	{ 0 },
};

const struct command stat_command = {
	.name = "stat",
	.synopsis = "[-e EVENTS] [-M NAMES] [OPTION]... -- COMMAND...",
	.summary = "count events and compute metrics while a program runs",
	.help = "Run COMMAND, count events for it and its children, and exit with its status.\n"
		"Without -e, -M or --smi-cost, count time, faults, cycles, instructions and\n"
		"branches. The results go to standard output, after the program's own.\n",
	.options = stat_options,
	.operands = CLI_OPERANDS_PROGRAM,
	.run = run_stat,
};
