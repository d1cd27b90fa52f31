// SPDX-License-Identifier: MIT
/* Options of the form NAME=VALUE. */
#include <stdlib.h>
#include <string.h>

#include "../eval/counts.h"
#include "settings.h"

int settings_read(const struct cli *cli, const char *option,
		  bool must_be_positive, struct settings *settings)
{
	const char *text;

	while ((text = cli_value_at(cli, option, settings->count))) {
		const char *equals = strrchr(text, '=');
		bool is_negative = equals && equals[1] == '-';
		struct setting setting;

		if (!equals || equals == text ||
		    !counts_number(equals + 1 + is_negative, &setting.value))
			return cli_usage(
				cli,
				"--%s takes a name, '=' and a number, not '%s'",
				option, text);
		if (must_be_positive && (is_negative || setting.value == 0))
			return cli_usage(
				cli, "--%s takes a number above 0, not '%s'",
				option, equals + 1);
		if (is_negative)
			setting.value = -setting.value;
		setting.name = cli_format("%.*s", (int)(equals - text), text);
		settings->items = cli_grow(settings->items, settings->count,
					   sizeof(setting));
		settings->items[settings->count++] = setting;
	}
	return CLI_OK;
}

void settings_free(struct settings *settings)
{
	for (size_t i = 0; i < settings->count; i++)
		free(settings->items[i].name);
	free(settings->items);
}
