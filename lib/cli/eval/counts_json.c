// SPDX-License-Identifier: MIT
/*
 * One line of "perf stat -j": a flat object. perf does not always write valid
 * JSON: a locale may put a comma in a number, and a line may lack its end.
 */
#include <ctype.h>

#include "eval.h"

/* The keys that tell where a count was taken, each with its prefix in "-x". */
static const struct {
	const char *key;
	const char *prefix;
} place_keys[] = {
	{ "cpu", "CPU" }, { "core", "" },   { "cluster", "" },
	{ "cache", "" },  { "die", "" },    { "socket", "" },
	{ "node", "" },	  { "thread", "" }, { "cgroup", "" },
};

struct json_line {
	struct counts_line *line;
	char *at;
	bool has_value;
	bool has_metric;
};

static char next_byte(struct json_line *json)
{
	json->at += strspn(json->at, " \t");
	return *json->at;
}

/* The byte that the escape at @from stands for, or 0; names are ASCII. */
static char unescape(char **from)
{
	static const char letters[] = "\"\\/bfnrt", bytes[] = "\"\\/\b\f\n\r\t";
	const char *letter = **from ? strchr(letters, **from) : NULL;
	char digits[5] = "";
	long code;

	if (letter)
		return bytes[letter - letters];
	if (**from != 'u' || strspn(*from + 1, "0123456789abcdefABCDEF") < 4)
		return 0;
	code = strtol(memcpy(digits, *from + 1, 4), NULL, 16);
	*from += 4;
	return (char)(code > 0x7f ? '?' : code);
}

static char *read_string(struct json_line *json)
{
	char *text = json->at + 1, *to = text;

	for (json->at = text; *json->at != '"'; json->at++) {
		*to = *json->at;
		if (*to == '\\') {
			json->at++;
			*to = unescape(&json->at);
		}
		if (!*to++)
			return NULL;
	}
	*to = '\0';
	json->at++;
	return text;
}

/* A number or a word. It moves back by a byte, to make room for its NUL. */
static char *read_bare(struct json_line *json)
{
	char *text = json->at - 1;
	size_t length = 0;

	for (char *at = json->at;; length++)
		if (strchr(" \t\"{}[]:", at[length]) ||
		    (at[length] == ',' &&
		     !isdigit((unsigned char)at[length + 1])))
			break;
	memmove(text, json->at, length);
	text[length] = '\0';
	json->at += length;
	return length ? text : NULL;
}

static bool take_member(struct json_line *json, const char *key,
			const char *value)
{
	struct counts_line *line = json->line;

	for (size_t i = 0; i < ARRAY_SIZE(place_keys); i++)
		if (!strcmp(key, place_keys[i].key))
			return counts_add_place(line, place_keys[i].prefix,
						value);
	if (!strcmp(key, "counter-value")) {
		json->has_value = true;
		return counts_set_value(line, value);
	}
	if (!strcmp(key, "aggregate-number") || !strcmp(key, "counters"))
		return counts_set_counters(line, value);
	if (!strcmp(key, "event") && *value)
		line->event = value;
	else if (!strcmp(key, "unit"))
		line->unit = value;
	else if (!strcmp(key, "interval"))
		line->interval = value;
	json->has_metric |= !strncmp(key, "metric", strlen("metric"));
	return true;
}

static bool read_member(struct json_line *json)
{
	const char *key = next_byte(json) == '"' ? read_string(json) : NULL;
	const char *value;

	if (!key || next_byte(json) != ':')
		return counts_fault(json->line,
				    "malformed JSON: expected a key and ':'");
	json->at++;
	value = next_byte(json) == '"' ? read_string(json) : read_bare(json);
	if (!value)
		return counts_fault(
			json->line,
			"malformed JSON: expected a string or a number for \"%.40s\"",
			key);
	return take_member(json, key, value);
}

bool counts_parse_json(struct counts_line *line, char *text)
{
	struct json_line json = { .line = line, .at = text + 1 };
	bool is_empty = next_byte(&json) == '}';

	while (next_byte(&json) != '}') {
		if (!read_member(&json))
			return false;
		if (next_byte(&json) == '}')
			break;
		if (*json.at != ',')
			return counts_fault(
				line, "malformed JSON: expected ',' or '}'");
		json.at++;
		if (!next_byte(&json) && line->event)
			break;
	}
	json.at += *json.at == '}';
	if (next_byte(&json))
		return counts_fault(line, "expected one JSON object on a line");

	if (json.has_value && !line->event)
		return counts_fault(line, "the object has no \"event\"");
	if (!json.has_value && (line->event || !(json.has_metric || is_empty)))
		return counts_fault(line,
				    "the object has no \"counter-value\"");
	return true;
}
