/* SPDX-License-Identifier: MIT */
/* Replay a trace, to see what it decodes. */
#ifndef PMUTAB_CLI_REPLAY_H
#define PMUTAB_CLI_REPLAY_H

#include "cli.h"

struct cli_replay {
	size_t blocks;
	size_t bytes;
	size_t uses;
	size_t missing; /* lines that name nothing in the image */
};

/* Runs on an empty cache of its own. cli_image() must have succeeded. */
int cli_replay(const struct cli *cli, const char *path,
	       struct cli_replay *result);

#endif /* PMUTAB_CLI_REPLAY_H */
