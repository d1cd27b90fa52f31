// SPDX-License-Identifier: MIT
/* pmutab decode: print the names that a raw code could have. */
#include <inttypes.h>

#include "../encode/encode.h"
#include "cli.h"

/* Decimal, or hex behind 0x or, as in perf's raw events, behind r. */
static bool parse_number(const char *text, uint64_t *value)
{
	bool is_hex = *text == 'r';

	text += is_hex;
	return !pmutab__number_read(&text, is_hex, value) && !*text;
}

static int parse_code(const struct cli *cli, struct pmutab_code *code)
{
	const char *type = cli_value(cli, "type");
	uint64_t value = PMUTAB_TYPE_UNKNOWN;

	*code = (struct pmutab_code){ .pmu = cli_value(cli, "pmu") };
	if (type && code->pmu)
		return cli_usage(cli, "give --type or --pmu, not both");
	if (type &&
	    (!parse_number(type, &value) || value >= PMUTAB_TYPE_UNKNOWN))
		return cli_usage(cli,
				 "--type takes a number of 32 bits, not '%s'",
				 type);
	code->type = (uint32_t)value;
	for (int i = 0; i < cli->argc; i++)
		if (!parse_number(cli->argv[i], &code->config[i]))
			return cli_usage(
				cli,
				"'%s' is not a number of 64 bits; write it as 450, 0x1c2 or r1c2",
				cli->argv[i]);
	return CLI_OK;
}

/* An event that "pmutab encode" takes back, for free(). */
static char *event_of(const struct pmutab_decoding *found)
{
	return xformat("%s/%s%s%s/", found->pmu->name, found->name,
		       *found->name && *found->terms ? "," : "", found->terms);
}

static const char *kind_of(const struct pmutab_decoding *found)
{
	if (found->exact)
		return "exact";
	if (found->stray[0] || found->stray[1])
		return "partial";
	return *found->name ? "with terms" : "terms alone";
}

static void print_line(const struct pmutab_decoding *found, size_t width)
{
	char *event = event_of(found);

	cli_put_padded(stdout, event, width);
	printf("  %s", kind_of(found));
	for (unsigned int i = 0; i < 2; i++)
		if (found->stray[i])
			printf(", no term has bits 0x%" PRIx64 " of %s",
			       found->stray[i], pmutab__config_name(i));
	puts(found->flags & PMUTAB_ENCODING_DEPRECATED ? ", deprecated" : "");
	free(event);
}

static void print_row(const struct pmutab_decoding *found)
{
	const char *cells[] = { found->name, found->pmu->name, found->terms };

	for (size_t i = 0; i < ARRAY_SIZE(cells); i++) {
		cli_put_tsv(stdout, cells[i]);
		putchar('\t');
	}
	puts(kind_of(found));
}

static void print_all(const struct pmutab_decoding *all, int count, bool tsv)
{
	size_t width = 0;

	for (int i = 0; i < count; i++) {
		char *event = event_of(&all[i]);

		if (cli_text_width(event) > width)
			width = cli_text_width(event);
		free(event);
	}
	for (int i = 0; i < count; i++) {
		if (tsv)
			print_row(&all[i]);
		else
			print_line(&all[i], width);
	}
}

static int run_decode(struct cli *cli)
{
	const struct pmutab_machine *machine;
	struct pmutab_decoding *all = NULL;
	struct pmutab_diag diag;
	struct pmutab_code code;
	int status, room = 0, count = 16;

	status = parse_code(cli, &code);
	if (!status)
		status = cli_machine(cli, &machine);
	if (status)
		return status;
	while (count > room) {
		room = count;
		all = xrealloc(all, (size_t)room, sizeof(*all));
		count = pmutab_decode(machine, &code, all, (size_t)room, &diag);
	}

	print_all(all, count, cli_flag(cli, "tsv"));
	if (count < 0)
		status = cli_error("%s", diag.message);
	else if (!count || !*all[0].name)
		status = cli_error("no event has the code 0x%" PRIx64,
				   code.config[0]);
	if (status)
		cli_explain_missing_table(cli);
	if (count == PMUTAB_EMISSING && code.type == PMUTAB_TYPE_UNKNOWN)
		cli_explain_missing_sysfs();
	free(all);
	return status;
}

static const struct option_spec decode_options[] = {
	{ .name = "type",
	  .value = "N",
	  .help = "the type in perf_event_attr; without it, every core PMU" },
	{ .name = "pmu",
	  .value = "PMU",
	  .help = "the PMU by name, such as cha_0" },
	{ .name = "tsv",
	  .help = "print a line for each result: name, PMU, terms and kind of match" },
	{ 0 },
};

const struct command decode_command = {
	.name = "decode",
	.synopsis = "[--type N | --pmu PMU] [--tsv] CONFIG [CONFIG1]",
	.summary = "find the names of a raw event code",
	.help = "Print the events that have this code: exact names first, then names with terms\n"
		"added, and last the code as terms alone. A code is decimal, or hex as in 0x1c2\n"
		"or r1c2. The command fails when it finds no name.\n",
	.options = decode_options,
	.operands = CLI_OPERANDS_ONE_OR_TWO,
	.run = run_decode,
};
