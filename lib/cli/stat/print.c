// SPDX-License-Identifier: MIT
/* The results of "pmutab stat", for people and in the form of perf's -x. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

#include "stat.h"

#define VALUE_WIDTH 18
#define MOST_DECIMALS 12

/* An event's count, or its part on one PMU. */
struct line {
	char *label;
	const struct pmutab_encoding *enc; /* or NULL */
	struct stat_total total;
	bool tells_counters;
};

struct lines {
	struct line *line;
	size_t count;
};

/* Add the privilege levels that came from its group, or from a fallback. */
static char *with_levels(const char *text, uint32_t modifiers)
{
	struct event_parts parts;
	bool colon = true, u, k, h;

	/* The label of a name= term need not be in the syntax of events. */
	if (!pmutab__event_split(text, NULL, NULL, &parts, NULL)) {
		modifiers &= ~parts.modifiers.bits;
		colon = !parts.terms && !parts.letters.length;
	}
	u = modifiers & PMUTAB_MOD_USER;
	k = modifiers & PMUTAB_MOD_KERNEL;
	h = modifiers & PMUTAB_MOD_HYPERVISOR;
	colon &= u || k || h;
	return xformat("%s%s%s%s%s", text, colon ? ":" : "", u ? "u" : "",
		       k ? "k" : "", h ? "h" : "");
}

static char *label_of(const struct stat_run *run,
		      const struct stat_event *event,
		      const struct pmutab_encoding *enc, bool with_pmu)
{
	uint32_t modifiers = enc ? enc->modifiers : 0;
	char *plain, *label;

	/* A name of the user's choice stands for the modifiers too. */
	if (event->name)
		modifiers &= run->user_only ? PMUTAB_MOD_USER : 0;
	plain = with_levels(event->name ? event->name : event->text, modifiers);
	if (!with_pmu || !enc)
		return plain;
	label = event_on_pmu(plain, enc->pmu->name);
	free(plain);
	return label;
}

static void add_line(struct lines *lines, const struct stat_run *run,
		     const struct stat_event *event, size_t first, size_t count)
{
	const struct pmutab_encoding *enc = count ? &run->counters[first].enc
						  : NULL;
	struct line line = {
		label_of(run, event, enc,
			 event->on_one_core || count < event->count),
		enc, stat_sum(run, first, count), event->tells_counters
	};

	/* Metrics may count an event in several groups; a reader wants one. */
	for (size_t i = 0; event->role == STAT_INPUT && i < lines->count; i++) {
		if (strcasecmp(lines->line[i].label, line.label))
			continue;
		if (line.total.running > lines->line[i].total.running)
			lines->line[i].total = line.total;
		free(line.label);
		return;
	}
	*ARRAY_PUSH(lines->line, lines->count) = line;
}

/* Boxes are summed, and the kinds of core of a hybrid CPU are not. */
static void make_lines(struct lines *lines, const struct stat_run *run)
{
	for (size_t i = 0; i < run->event_count; i++) {
		const struct stat_event *event = &run->events[i];

		if (event->role == STAT_HELPER ||
		    (event->role == STAT_INPUT && !run->shows_inputs))
			continue;
		if (event->count > 1 &&
		    (run->counters[event->first].enc.pmu->flags &
			     PMUTAB_PMU_CORE ||
		     (event->by_box && run->separator)))
			for (size_t k = 0; k < event->count; k++)
				add_line(lines, run, event, event->first + k,
					 1);
		else
			add_line(lines, run, event, event->first, event->count);
	}
}

static const char *unit_of(const struct line *line)
{
	return line->enc ? line->enc->unit : "";
}

static char *value_of(const struct line *line, bool exact)
{
	double scale = 1, step;
	int decimals = 2;

	if (!line->enc || !line->total.counted)
		return xstrdup(line->total.supported ? "<not counted>"
						     : "<not supported>");
	/* Without a unit, a reader of -x could not tell that it was scaled. */
	if (!exact || *line->enc->unit)
		pmutab_scale_read(line->enc->scale, &scale);
	if (scale == 1)
		return xformat("%" PRIu64, line->total.value);
	for (step = scale * 100;
	     exact && step < 0.999 && decimals < MOST_DECIMALS; step *= 10)
		decimals++;
	return xformat("%.*f", decimals, (double)line->total.value * scale);
}

static double percent_running(const struct stat_total *total)
{
	if (total->running >= total->enabled)
		return 100;
	return 100 * (double)total->running / (double)total->enabled;
}

static void print_separated(const struct stat_run *run, const struct line *line)
{
	const char *sep = run->separator;
	char *value = value_of(line, true);

	fprintf(run->out, "%s%s", value, sep);
	cli_put_cell(run->out, unit_of(line), sep);
	fputs(sep, run->out);
	/* As in perf, the commas between an event's slashes stay. */
	cli_put_cell(run->out, line->label, strcmp(sep, ",") ? sep : "");
	fprintf(run->out, "%s%" PRIu64 "%s%.2f%s", sep, line->total.running,
		sep, percent_running(&line->total), sep);
	if (line->tells_counters)
		fprintf(run->out, "%" PRIu32 "%s" COUNTS_AGGR_NR "\n",
			line->total.counters, sep);
	else
		fprintf(run->out, "%s\n", sep);
	free(value);
}

/* A line of -x that holds a metric and no count, as perf writes them. */
static void print_metric_line(const struct stat_run *run, double value,
			      const char *unit, const char *name)
{
	const char *sep = run->separator;

	fprintf(run->out, "%s%s%s%s%s%.10g%s", sep, sep, sep, sep, sep, value,
		sep);
	cli_put_cell(run->out, unit, sep);
	fputs(*unit ? "  " : "", run->out);
	cli_put_cell(run->out, name, sep);
	putc('\n', run->out);
}

static void print_metric_lines(const struct stat_run *run)
{
	for (size_t i = 0; i < run->report.row_count; i++) {
		const struct report_row *row = &run->report.rows[i];
		const char *pmu = row->info.record.pmu;
		char *name;

		if (row->error)
			continue;
		name = strcmp(pmu, PMUTAB_PMU_DEFAULT_CORE)
			       ? xformat("%s [%s]", row->info.name, pmu)
			       : xstrdup(row->info.name);
		print_metric_line(run, row->result.scaled, row->info.unit,
				  name);
		free(name);
	}
}

/* At a terminal, with commas between the thousands. */
static void print_value(FILE *out, const char *value)
{
	size_t digits = isatty(fileno(out)) ? strspn(value, "0123456789") : 0;
	size_t commas = digits ? (digits - 1) / 3 : 0;

	for (size_t len = strlen(value) + commas; len < VALUE_WIDTH; len++)
		putc(' ', out);
	while (digits) {
		putc(*value++, out);
		if (--digits && digits % 3 == 0)
			putc(',', out);
	}
	fputs(value, out);
}

static void print_table(FILE *out, const struct lines *lines)
{
	size_t unit_width = 0, label_width = 0;

	for (size_t i = 0; i < lines->count; i++) {
		if (cli_text_width(unit_of(&lines->line[i])) > unit_width)
			unit_width = cli_text_width(unit_of(&lines->line[i]));
		if (cli_text_width(lines->line[i].label) > label_width)
			label_width = cli_text_width(lines->line[i].label);
	}
	for (size_t i = 0; i < lines->count; i++) {
		const struct line *line = &lines->line[i];
		double percent = percent_running(&line->total);
		bool is_scaled = line->total.counted && percent < 99.995;
		char *value = value_of(line, false);

		print_value(out, value);
		putc(' ', out);
		cli_put_padded(out, unit_of(line), unit_width + 1);
		cli_put_padded(out, line->label, is_scaled ? label_width : 0);
		if (is_scaled)
			fprintf(out, "  (counted %.2f%% of the time)", percent);
		putc('\n', out);
		free(value);
	}
	if (lines->count)
		putc('\n', out);
}

static void print_title(const struct stat_run *run)
{
	fprintf(run->out, "\nCounts %s '",
		run->target.pid == PMUTAB_ALL_CPUS ? "on all CPUs during"
						   : "for");
	for (char **word = run->cli->argv; *word; word++) {
		cli_put_text(run->out, *word);
		fputs(word[1] ? " " : "':\n\n", run->out);
	}
}

static void print_times(FILE *out, const struct stat_child *child)
{
	fprintf(out,
		"%*.6f seconds elapsed\n%*.6f seconds user\n%*.6f seconds system\n",
		VALUE_WIDTH, (double)child->elapsed / 1e9, VALUE_WIDTH,
		(double)child->user / 1e9, VALUE_WIDTH,
		(double)child->system / 1e9);
}

static void explain_not_counted(const struct lines *lines)
{
	for (size_t i = 0; i < lines->count; i++) {
		const struct stat_total *total = &lines->line[i].total;

		if (total->supported && total->enabled && !total->counted) {
			cli_note(
				"%s never got a counter: the run was too short, it was on other cores, or its group is too large beside the NMI watchdog",
				lines->line[i].label);
			return;
		}
	}
}

static int print_smi(const struct stat_run *run)
{
	size_t first = run->smi.first, cores = run->smi.file_count;
	struct stat_total cycles = stat_sum(run, first, cores);
	struct stat_total aperf = stat_sum(run, first + cores, 1);
	struct stat_total smis = stat_sum(run, first + cores + 1, 1);
	double percent = 0;

	if (!cycles.counted || !aperf.counted || !smis.counted)
		return cli_error("--smi-cost: its events were not all counted");
	if (smis.value && aperf.value)
		percent = 100 * ((double)aperf.value - (double)cycles.value) /
			  (double)aperf.value;
	if (run->separator) {
		print_metric_line(run, percent, "", "SMI cycles%");
		print_metric_line(run, (double)smis.value, "", "SMI#");
	} else {
		fprintf(run->out, "%18s %12s\n%17.1f%% %12.0f\n\n",
			"SMI cycles%", "SMI#", percent, (double)smis.value);
	}
	return CLI_OK;
}

int stat_print(struct stat_run *run)
{
	size_t computed = stat_compute_metrics(run, false);
	struct lines lines = { 0 };
	int status = CLI_OK;

	make_lines(&lines, run);
	if (run->separator) {
		for (size_t i = 0; i < lines.count; i++)
			print_separated(run, &lines.line[i]);
		print_metric_lines(run);
	} else {
		print_title(run);
		print_table(run->out, &lines);
		if (computed) {
			report_print(&run->report, run->out);
			putc('\n', run->out);
		}
	}
	if (run->smi.file_count)
		status = print_smi(run);
	if (!run->separator)
		print_times(run->out, &run->child);
	explain_not_counted(&lines);
	stat_explain_metrics(run, false);

	for (size_t i = 0; i < lines.count; i++)
		free(lines.line[i].label);
	free(lines.line);
	return status;
}
