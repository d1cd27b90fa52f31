// SPDX-License-Identifier: MIT
/* A report's results for programs: TSV and JSON. */
#include <math.h>

#include "report.h"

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
	for (size_t i = 0; i < report->nr_rows; i++) {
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
	for (size_t i = 0; i < report->nr_rows; i++) {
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
