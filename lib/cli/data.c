// SPDX-License-Identifier: MIT
/* Text for programs: cells of TSV, and JSON. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "frame.h"

/* The letter that follows a backslash in both formats, or 0. */
static char escape_letter(uint32_t code)
{
	switch (code) {
	case '\\':
		return '\\';
	case '\t':
		return 't';
	case '\n':
		return 'n';
	case '\r':
		return 'r';
	}
	return 0;
}

/* The length of the start of @text that neither format needs to look at. */
static size_t plain_length(const char *text)
{
	size_t len = 0;

	while (text[len] >= ' ' && text[len] <= '~' && text[len] != '\\' &&
	       text[len] != '"')
		len++;
	return len;
}

void cli_put_tsv(FILE *out, const char *text)
{
	while (*text) {
		size_t len = plain_length(text);
		uint32_t code = ' ';

		if (!len)
			len = cli_decode_char(text, &code);
		if (len && escape_letter(code)) {
			fprintf(out, "\\%c", escape_letter(code));
		} else if (!len || cli_is_control(code)) {
			fprintf(out, "\\x%02x", (unsigned char)*text);
			len = 1;
		} else {
			fwrite(text, 1, len, out);
		}
		text += len;
	}
}

static void put_json_string(FILE *out, const char *text)
{
	putc('"', out);
	while (*text) {
		size_t len = plain_length(text);
		uint32_t code = ' ';

		if (!len)
			len = cli_decode_char(text, &code);
		if (!len)
			fputs("\\ufffd", out);
		else if (code == '"')
			fputs("\\\"", out);
		else if (escape_letter(code))
			fprintf(out, "\\%c", escape_letter(code));
		else if (cli_is_control(code))
			fprintf(out, "\\u%04" PRIx32, code);
		else
			fwrite(text, 1, len, out);
		text += len ? len : 1;
	}
	putc('"', out);
}

static void break_line(const struct cli_json *json)
{
	fprintf(json->out, "\n%*s", (int)(2 * json->depth), "");
}

static void start_member(struct cli_json *json, const char *key)
{
	if (json->depth) {
		if (json->has_members)
			putc(',', json->out);
		break_line(json);
	}
	json->has_members = true;
	if (key) {
		put_json_string(json->out, key);
		fputs(": ", json->out);
	}
}

void cli_json_open(struct cli_json *json, const char *key, char bracket)
{
	start_member(json, key);
	putc(bracket, json->out);
	json->depth++;
	json->has_members = false;
}

void cli_json_close(struct cli_json *json, char bracket)
{
	json->depth--;
	if (json->has_members)
		break_line(json);
	putc(bracket, json->out);
	if (!json->depth)
		putc('\n', json->out);
	json->has_members = true;
}

void cli_json_string(struct cli_json *json, const char *key, const char *text)
{
	start_member(json, key);
	if (text)
		put_json_string(json->out, text);
	else
		fputs("null", json->out);
}

void cli_json_number(struct cli_json *json, const char *key, double value)
{
	char text[32] = "null";

	/* The fewest digits that read back as the same number. */
	for (int digits = 15; isfinite(value) && digits <= 17; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, value);
		if (strtod(text, NULL) == value)
			break;
	}
	start_member(json, key);
	fputs(text, json->out);
}

void cli_json_integer(struct cli_json *json, const char *key, uint64_t value)
{
	start_member(json, key);
	fprintf(json->out, "%" PRIu64, value);
}

void cli_json_bool(struct cli_json *json, const char *key, bool value)
{
	start_member(json, key);
	fputs(value ? "true" : "false", json->out);
}
