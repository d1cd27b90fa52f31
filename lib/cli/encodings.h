/* SPDX-License-Identifier: MIT */
/* Encode events for a command, and report what is wrong with them. */
#ifndef PMUTAB_CLI_ENCODINGS_H
#define PMUTAB_CLI_ENCODINGS_H

#include <pmutab_encode.h>

#include "cli.h"

/* Set *@out, for free(), to all the encodings of @events; to NULL on failure. */
int cli_encode(struct cli *cli, const char *events,
	       struct pmutab_encoding **out, size_t *count);

/* After PMUTAB_EMISSING: say how to get at what only sysfs can tell. */
void cli_explain_missing_sysfs(void);

#endif /* PMUTAB_CLI_ENCODINGS_H */
