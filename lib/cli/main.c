// SPDX-License-Identifier: MIT
/* The pmutab command: find out which command is meant, and run it. */
#include <stdlib.h>

#include "frame.h"

static int dispatch(struct cli *cli)
{
	int status;

	if (cli_flag(cli, "help")) {
		if (cli->command)
			cli_print_command_help(stdout, cli->command);
		else
			cli_print_help(stdout);
		return CLI_OK;
	}
	if (cli_flag(cli, "version")) {
		printf("pmutab %s (image format %d)\n", PMUTAB_VERSION,
		       PMUTAB_FORMAT_VERSION);
		return CLI_OK;
	}
	if (!cli->command) {
		cli_print_help(stderr);
		return CLI_USAGE;
	}
	status = cli_check_operands(cli);
	return status ? status : cli->command->run(cli);
}

int main(int argc, char **argv)
{
	struct cli cli = { 0 };
	int status;

	/* Messages are written in pieces, and should arrive as lines. */
	setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
	status = cli_parse(&cli, argc, argc ? argv + 1 : argv);
	if (!status)
		status = dispatch(&cli);
	if (cli_check_output() && !status)
		status = CLI_FAILED;
	cli_close_target(&cli);
	free(cli.uses);
	free(cli.argv);
	return status;
}
