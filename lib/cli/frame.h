/* SPDX-License-Identifier: MIT */
/* What the files of the frame share, and no command needs. */
#ifndef PMUTAB_CLI_FRAME_H
#define PMUTAB_CLI_FRAME_H

#include <stdarg.h>

#include "cli.h"

/* One option as the command line gave it. */
struct cli_use {
	const struct cli_option *option;
	const char *value;
};

/* commands.c; ends with NULL. */
extern const struct command *const cli_commands[];

/* options.c */
extern const struct cli_option cli_global_options[];
/* Leaves @cli->command NULL when the line names none. */
int cli_parse(struct cli *cli, int argc, char **argv);
int cli_check_operands(const struct cli *cli);

/* help.c */
void cli_print_help(FILE *out);
void cli_print_command_help(FILE *out, const struct command *command);

/* target.c */
void cli_close_target(struct cli *cli);

/* message.c */
int cli_check_output(void);

/* memory.c */
char *cli_vformat(const char *fmt, va_list args) CLI_PRINTF(1, 0);

/* suggest.c */
void cli_suggest_cpuids(struct pmutab *pt, const char *arch, const char *cpuid);

/*
 * text.c: the length of the UTF-8 character at @text, which goes to *@code,
 * or 0 when the bytes there are not one.
 */
size_t cli_decode_char(const char *text, uint32_t *code);
/* Whether a terminal would obey the character instead of showing it. */
bool cli_is_control(uint32_t code);

#endif /* PMUTAB_CLI_FRAME_H */
