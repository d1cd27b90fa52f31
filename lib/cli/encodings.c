// SPDX-License-Identifier: MIT
/* Encode events for a command, and report what is wrong with them. */
#include "cli.h"

void cli_explain_missing_sysfs(void)
{
	cli_note("give a copy of that machine's /sys with --sysfs DIR");
	cli_note(
		"for core PMUs, an image will do that pmutab-gen made with --base PREFIX/share/pmutab/arch-json, which is arch-json in the source");
}

int cli_encode(struct cli *cli, const char *events,
	       struct pmutab_encoding **out, size_t *count)
{
	const struct pmutab_machine *machine;
	struct pmutab_diag diag;
	int ret = 1;

	*out = NULL;
	*count = 0;
	if (cli_machine(cli, &machine))
		return CLI_FAILED;
	while (ret > 0 && (size_t)ret != *count) {
		*count = (size_t)ret;
		*out = xrealloc(*out, *count, sizeof(**out));
		ret = pmutab_encode(machine, events, *out, *count, &diag);
	}
	if (ret > 0)
		return CLI_OK;

	free(*out);
	*out = NULL;
	*count = 0;
	cli_error("column %u: %s", (unsigned int)diag.where.at + 1,
		  diag.message);
	cli_point_at(events, diag.where.at);
	if (ret == PMUTAB_ENOENT)
		cli_explain_missing_table(cli);
	if (ret == PMUTAB_EMISSING)
		cli_explain_missing_sysfs();
	return CLI_FAILED;
}

const char *cli_decoding_kind(const struct pmutab_decoding *found)
{
	if (found->exact)
		return "exact";
	if (found->stray[0] || found->stray[1])
		return "partial";
	return *found->name ? "with terms" : "terms alone";
}
