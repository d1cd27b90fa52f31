// SPDX-License-Identifier: MIT
/* Print --help from the tables of commands and options. */
#include <stdlib.h>
#include <string.h>

#include "frame.h"

#define COMMAND_COLUMN 10
#define OPTION_COLUMN 29

static void print_entry(FILE *out, const char *head, const char *text,
			size_t column)
{
	if (strlen(head) + 2 > column)
		fprintf(out, "%s\n%*s", head, (int)column, "");
	else
		cli_put_padded(out, head, column);
	cli_put_wrapped(out, text, column, column);
	putc('\n', out);
}

static void print_options(FILE *out, const char *title,
			  const struct cli_option *option)
{
	fprintf(out, "\n%s:\n", title);
	for (; option->name; option++) {
		char letter[] = { '-', option->letter, ',', '\0' };
		char *head = cli_format("  %-3s --%s%s%s",
					option->letter ? letter : "",
					option->name, option->value ? " " : "",
					option->value ? option->value : "");

		print_entry(out, head, option->help, OPTION_COLUMN);
		free(head);
	}
}

void cli_print_help(FILE *out)
{
	fputs("Usage: pmutab [OPTION]... COMMAND [ARGUMENT]...\n"
	      "\n"
	      "Look up, encode and count the performance events and metrics of a CPU.\n"
	      "\n"
	      "Commands:\n",
	      out);
	for (size_t i = 0; cli_commands[i]; i++) {
		char *head = cli_format("  %s", cli_commands[i]->name);

		print_entry(out, head, cli_commands[i]->summary,
			    COMMAND_COLUMN);
		free(head);
	}
	print_options(out, "Options, before or after the command",
		      cli_global_options);
	fputs("\n'pmutab COMMAND --help' describes a command.\n", out);
}

void cli_print_command_help(FILE *out, const struct command *command)
{
	const char *help = command->help;
	size_t column = strlen("Usage: pmutab ") + strlen(command->name) + 1;

	fprintf(out, "Usage: pmutab %s%s", command->name,
		*command->synopsis ? " " : "");
	cli_put_wrapped(out, command->synopsis, column, column);
	fprintf(out, "\n\n%s%s", help,
		help[strlen(help) - 1] == '\n' ? "" : "\n");
	if (command->options)
		print_options(out, "Options", command->options);
	print_options(out, "Options of every command", cli_global_options);
}
