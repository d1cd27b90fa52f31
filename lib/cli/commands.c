// SPDX-License-Identifier: MIT
/* The commands, in the order of --help. */
#include "frame.h"

const struct command *const cli_commands[] = {
	&tables_command, &list_command,	  &show_command, &encode_command,
	&decode_command, &eval_command,	  &stat_command, &dump_command,
	&size_command,	 &verify_command, NULL,
};
