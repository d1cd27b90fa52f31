// SPDX-License-Identifier: MIT
/* Print a report: aligned columns and trees with bars, or TSV, or JSON. */
#include <math.h>

#include "metrics.h"

#define BAR_WIDTH 20
#define TREE_INDENT 2

struct shown_row {
	const struct report_row *row;
	char value[32];
	size_t whole; /* how much of it comes before the decimal point */
};

struct column_widths {
	size_t name;
	size_t whole;
	size_t fraction;
	size_t unit;
};

static bool is_percent(const char *unit)
{
	return *unit == '%' || !strncmp(unit, "percent", strlen("percent"));
}

static void format_value(struct shown_row *shown)
{
	const struct report_row *row = shown->row;
	double value = row->result.scaled == 0 ? 0 : row->result.scaled;
	double size = value < 0 ? -value : value;
	size_t room = sizeof(shown->value);

	if (row->error)
		strcpy(shown->value, "-");
	else if (isnan(value))
		strcpy(shown->value, "nan");
	else if (size >= 1e15 || (size > 0 && size < 0.001))
		snprintf(shown->value, room, "%.2e", value);
	else if (size >= 1e5)
		snprintf(shown->value, room, "%.0f", value);
	else if (is_percent(row->info.unit) && (size == 0 || size >= 0.1))
		snprintf(shown->value, room, "%.1f", value);
	else
		snprintf(shown->value, room, "%.3f", value);
	shown->whole = strcspn(shown->value, ".");
}

static void widen(size_t *width, size_t wanted)
{
	if (*width < wanted)
		*width = wanted;
}

static void measure(struct column_widths *widths, const struct shown_row *shown)
{
	const struct report_row *row = shown->row;

	widen(&widths->name, (size_t)row->depth * TREE_INDENT +
				     cli_text_width(row->info.name));
	widen(&widths->whole, shown->whole);
	widen(&widths->fraction, strlen(shown->value) - shown->whole);
	widen(&widths->unit, cli_text_width(row->info.unit));
}

static void print_bar(FILE *out, double percent)
{
	fputs("  [", out);
	for (int i = 0; i < BAR_WIDTH; i++)
		putc(percent * BAR_WIDTH >= 100 * (i + 0.5) ? '#' : ' ', out);
	putc(']', out);
}

static void print_row(FILE *out, const struct shown_row *shown,
		      const struct column_widths *widths)
{
	const struct report_row *row = shown->row;
	const char *unit = row->error ? "" : row->info.unit;
	size_t indent = (size_t)row->depth * TREE_INDENT;
	bool is_over = row->result.threshold == PMUTAB_THRESHOLD_OVER;
	bool has_bar = row->in_tree && is_percent(unit);

	if (is_over)
		cli_set_style(out, CLI_ALERT);
	fprintf(out, "%*s", (int)indent, "");
	cli_put_padded(out, row->info.name, widths->name - indent);
	fprintf(out, "  %*s%s", (int)(widths->whole - shown->whole), "",
		shown->value);
	if (*unit || is_over) {
		size_t fraction = strlen(shown->value) - shown->whole;

		fprintf(out, "%*s ", (int)(widths->fraction - fraction), "");
		cli_put_padded(out, unit,
			       has_bar || is_over ? widths->unit : 0);
	}
	if (has_bar)
		print_bar(out, row->result.scaled);
	if (is_over) {
		fputs("  over threshold", out);
		cli_set_style(out, CLI_PLAIN);
	}
	putc('\n', out);
}

/* The rows with a result, and those above them in a tree, in their order. */
static size_t choose_rows(const struct report *report, struct shown_row *shown)
{
	bool *is_shown = xcalloc(report->row_count, sizeof(*is_shown));
	size_t count = 0;

	for (size_t i = 0; i < report->row_count; i++) {
		const struct report_row *row = &report->rows[i];

		for (row = row->error ? NULL : row; row; row = row->parent)
			is_shown[row - report->rows] = true;
	}
	for (size_t i = 0; i < report->row_count; i++) {
		if (!is_shown[report->order[i] - report->rows])
			continue;
		shown[count].row = report->order[i];
		format_value(&shown[count++]);
	}
	free(is_shown);
	return count;
}

static bool same_pmu(const struct report_row *a, const struct report_row *b)
{
	return !strcmp(a->info.record.pmu, b->info.record.pmu);
}

/* A PMU's trees are one section, and its other rows the next. */
static size_t section_end(const struct shown_row *shown, size_t start,
			  size_t count)
{
	size_t end = start + 1;

	while (end < count && same_pmu(shown[start].row, shown[end].row) &&
	       shown[start].row->in_tree == shown[end].row->in_tree)
		end++;
	return end;
}

static void print_section(FILE *out, const struct shown_row *shown,
			  size_t count)
{
	struct column_widths widths = { 0 };

	for (size_t i = 0; i < count; i++)
		measure(&widths, &shown[i]);
	for (size_t i = 0; i < count; i++)
		print_row(out, &shown[i], &widths);
}

void report_print(const struct report *report, FILE *out)
{
	struct shown_row *shown = xcalloc(report->row_count, sizeof(*shown));
	size_t count = choose_rows(report, shown);

	for (size_t start = 0, end; start < count; start = end) {
		const struct report_row *row = shown[start].row;
		const char *pmu = row->info.record.pmu;

		if (start)
			putc('\n', out);
		if (start ? !same_pmu(row, shown[start - 1].row)
			  : strcmp(pmu, PMUTAB_PMU_DEFAULT_CORE) != 0) {
			cli_set_style(out, CLI_BOLD);
			cli_put_text(out, pmu);
			cli_set_style(out, CLI_PLAIN);
			fputs(":\n", out);
		}
		end = section_end(shown, start, count);
		print_section(out, shown + start, end - start);
	}
	free(shown);
}

static const char threshold_marks[] = {
	[PMUTAB_THRESHOLD_UNKNOWN] = '-',
	[PMUTAB_THRESHOLD_WITHIN] = '0',
	[PMUTAB_THRESHOLD_OVER] = '1',
};

static void put_cell(const char *text)
{
	if (!text)
		return;
	cli_put_tsv(stdout, text);
	putchar('\t');
}

void report_print_tsv(const struct report *report, const char *interval,
		      const char *place)
{
	for (size_t i = 0; i < report->row_count; i++) {
		const struct report_row *row = &report->rows[i];
		double value = row->result.value;

		if (row->error)
			continue;
		put_cell(interval);
		put_cell(place);
		put_cell(row->info.record.pmu);
		put_cell(row->info.name);
		/* The signs of NaN and of 0 mean nothing. */
		if (isnan(value))
			fputs("nan", stdout);
		else
			printf("%.12g", value == 0 ? 0 : value);
		printf("\t%c\n", threshold_marks[row->result.threshold]);
	}
}

void report_print_json(const struct report *report, const char *interval,
		       const char *place, struct cli_json *json)
{
	for (size_t i = 0; i < report->row_count; i++) {
		const struct report_row *row = &report->rows[i];
		uint32_t threshold = row->result.threshold;

		if (row->error)
			continue;
		cli_json_open(json, NULL, '{');
		if (interval)
			cli_json_string(json, "interval", interval);
		if (place)
			cli_json_string(json, "place", place);
		cli_json_string(json, "pmu", row->info.record.pmu);
		cli_json_string(json, "name", row->info.name);
		cli_json_number(json, "value", row->result.value);
		cli_json_number(json, "scaled", row->result.scaled);
		cli_json_string(json, "unit", row->info.unit);
		if (threshold == PMUTAB_THRESHOLD_UNKNOWN)
			cli_json_string(json, "over_threshold", NULL);
		else
			cli_json_bool(json, "over_threshold",
				      threshold == PMUTAB_THRESHOLD_OVER);
		cli_json_string(json, "parent",
				row->parent ? row->parent->info.name : NULL);
		cli_json_close(json, '}');
	}
}
