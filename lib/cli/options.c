// SPDX-License-Identifier: MIT
/* Take the command line apart. */
#include <stdlib.h>
#include <string.h>

#include "frame.h"

const struct cli_option cli_global_options[] = {
	{ "image", 0, "FILE", "use this image, not the one that is built in" },
	{ "table", 0, "ARCH/MODEL",
	  "use this table, not that of the host's CPU" },
	{ "cpuid", 0, "ID",
	  "use the table of this CPU, such as GenuineIntel-6-8F-8" },
	{ "arch", 0, "ARCH", "consider only the tables of this architecture" },
	{ "sysfs", 0, "DIR", "read the machine's PMUs below DIR, not /sys" },
	{ "help", 'h', NULL, "describe pmutab, or one command" },
	{ "version", 'V', NULL, "print the version" },
	{ 0 },
};

static const struct {
	int least, most; /* -1 for no limit */
} operand_counts[] = {
	[CLI_OPERANDS_NONE] = { 0, 0 },
	[CLI_OPERANDS_ONE] = { 1, 1 },
	[CLI_OPERANDS_ONE_OR_TWO] = { 1, 2 },
	[CLI_OPERANDS_SOME] = { 1, -1 },
	[CLI_OPERANDS_ANY] = { 0, -1 },
	[CLI_OPERANDS_PROGRAM] = { 1, -1 },
};

/* @word is "--name" or "-n", with no value. */
static const struct cli_option *search_table(const struct cli_option *option,
					     const char *word)
{
	for (; option && option->name; option++)
		if (word[1] == '-' ? !strcmp(word + 2, option->name)
				   : word[1] == option->letter)
			return option;
	return NULL;
}

/* Until the command is known, the options of all are taken. */
static bool is_candidate(const struct cli *cli, const struct command *command)
{
	return !cli->command || cli->command == command;
}

static const struct cli_option *find_option(const struct cli *cli,
					    const char *word)
{
	const struct cli_option *found = search_table(cli_global_options, word);

	for (size_t i = 0; !found && cli_commands[i]; i++)
		if (is_candidate(cli, cli_commands[i]))
			found = search_table(cli_commands[i]->options, word);
	return found;
}

static void suggest_options(struct cli_suggest *s,
			    const struct cli_option *option)
{
	for (; option && option->name; option++) {
		char *word = cli_format("--%s", option->name);

		cli_suggest_add(s, word);
		free(word);
	}
}

static int refuse_option(const struct cli *cli, const char *word)
{
	struct cli_suggest s;

	cli_suggest_start(&s, word);
	suggest_options(&s, cli_global_options);
	for (size_t i = 0; cli_commands[i]; i++)
		if (is_candidate(cli, cli_commands[i]))
			suggest_options(&s, cli_commands[i]->options);
	if (!s.count)
		return cli_usage(cli, "unknown option '%s'", word);
	cli_error("unknown option '%s'", word);
	cli_suggest_print(&s);
	return CLI_USAGE;
}

/* Note one use. Without a @value of its own it may take the word after *@at. */
static int add_use(struct cli *cli, const char *word, const char *value,
		   char ***at)
{
	const struct cli_option *option = find_option(cli, word);

	if (!option)
		return refuse_option(cli, word);
	if (value && !option->value)
		return cli_usage(cli, "%s takes no value", word);
	if (option->value && !value && (*at)[1])
		value = *++*at;
	if (option->value && (!value || !*value))
		return cli_usage(cli, "%s needs a value: %s %s", word, word,
				 option->value);
	cli->uses = cli_grow(cli->uses, cli->nr_uses, sizeof(*cli->uses));
	cli->uses[cli->nr_uses++] = (struct cli_use){ option, value };
	return CLI_OK;
}

static int parse_long(struct cli *cli, char ***at)
{
	size_t len = strcspn(**at, "=");
	const char *value = (**at)[len] ? **at + len + 1 : NULL;
	char *word = cli_format("%.*s", (int)len, **at);
	int status = add_use(cli, word, value, at);

	free(word);
	return status;
}

/* "-a", "-x," or "-ax,": a letter that takes a value takes the rest. */
static int parse_letters(struct cli *cli, char ***at)
{
	int status = CLI_OK;

	for (const char *rest = **at + 1; *rest && !status;) {
		const char word[] = { '-', *rest++, '\0' };
		const struct cli_option *option = find_option(cli, word);

		if (option && option->value)
			return add_use(cli, word, *rest ? rest : NULL, at);
		status = add_use(cli, word, NULL, at);
	}
	return status;
}

static int choose_command(struct cli *cli, const char *name)
{
	struct cli_suggest s;

	cli_suggest_start(&s, name);
	for (size_t i = 0; cli_commands[i]; i++) {
		if (!strcmp(cli_commands[i]->name, name)) {
			cli->command = cli_commands[i];
			return CLI_OK;
		}
		cli_suggest_add(&s, cli_commands[i]->name);
	}
	if (!s.count)
		return cli_usage(cli, "unknown command '%s'", name);
	cli_error("unknown command '%s'", name);
	cli_suggest_print(&s);
	return CLI_USAGE;
}

/* Stops at the command's name if it is not known yet. */
static int parse_words(struct cli *cli, char **at)
{
	bool in_options = true, named = false;
	int status = CLI_OK;

	cli->nr_uses = 0;
	for (; *at && !status; at++) {
		const char *word = *at;

		if (in_options && !strcmp(word, "--")) {
			in_options = false;
		} else if (in_options && word[0] == '-' && word[1]) {
			status = word[1] == '-' ? parse_long(cli, &at)
						: parse_letters(cli, &at);
		} else if (!named && !strcmp(word, "help")) {
			status = add_use(cli, "--help", NULL, &at);
		} else if (!cli->command) {
			return choose_command(cli, word);
		} else if (!named) {
			named = true;
		} else {
			cli->argv[cli->argc++] = *at;
			if (cli->command->operands == CLI_OPERANDS_PROGRAM)
				in_options = false;
		}
	}
	return status;
}

int cli_parse(struct cli *cli, int argc, char **argv)
{
	int status;

	cli->argv = cli_alloc((size_t)argc + 1, sizeof(*cli->argv));
	status = parse_words(cli, argv);
	/* Once more, now that the command says which options there are. */
	if (!status && cli->command)
		status = parse_words(cli, argv);
	cli->image_path = cli_value(cli, "image");
	cli->table_name = cli_value(cli, "table");
	cli->cpuid = cli_value(cli, "cpuid");
	cli->arch = cli_value(cli, "arch");
	cli->sysfs = cli_value(cli, "sysfs");
	return status;
}

int cli_check_operands(const struct cli *cli)
{
	const struct command *command = cli->command;
	int most = operand_counts[command->operands].most;

	if (cli->argc < operand_counts[command->operands].least)
		return cli_usage(cli, "an argument is missing: pmutab %s %s",
				 command->name, command->synopsis);
	if (most >= 0 && cli->argc > most)
		return cli_usage(cli, "unexpected argument '%s'",
				 cli->argv[most]);
	return CLI_OK;
}

static const struct cli_use *find_use(const struct cli *cli, const char *name,
				      size_t index)
{
	for (size_t i = 0; i < cli->nr_uses; i++)
		if (!strcmp(cli->uses[i].option->name, name) && !index--)
			return &cli->uses[i];
	return NULL;
}

bool cli_flag(const struct cli *cli, const char *name)
{
	return find_use(cli, name, 0) != NULL;
}

const char *cli_value_at(const struct cli *cli, const char *name, size_t index)
{
	const struct cli_use *use = find_use(cli, name, index);

	return use ? use->value : NULL;
}

const char **cli_values(const struct cli *cli, const char *name, size_t *count)
{
	const char **values = cli_alloc(cli->nr_uses + 1, sizeof(*values));

	for (*count = 0; (values[*count] = cli_value_at(cli, name, *count));)
		++*count;
	return values;
}

const char *cli_value(const struct cli *cli, const char *name)
{
	for (size_t i = cli->nr_uses; i--;)
		if (!strcmp(cli->uses[i].option->name, name))
			return cli->uses[i].value;
	return NULL;
}
