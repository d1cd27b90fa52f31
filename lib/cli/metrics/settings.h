/* SPDX-License-Identifier: MIT */
/* Options of the form NAME=VALUE. */
#ifndef PMUTAB_CLI_SETTINGS_H
#define PMUTAB_CLI_SETTINGS_H

#include "../cli.h"

/* A number that the user gave for a name, such as an event's scale. */
struct setting {
	char *name;
	double value;
};

struct settings {
	struct setting *items;
	size_t count;
};

/* Read each --@option NAME=VALUE. A name may hold '=', as an event's does. */
int settings_read(const struct cli *cli, const char *option,
		  bool must_be_positive, struct settings *settings);
void settings_free(struct settings *settings);

#endif /* PMUTAB_CLI_SETTINGS_H */
