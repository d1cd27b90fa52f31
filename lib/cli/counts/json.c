// SPDX-License-Identifier: MIT
/*
 * One line of "perf stat -j": a flat object. perf does not always write valid
 * JSON: a locale may put a comma in a number, and a line may lack its end.
 */
#include <ctype.h>

#include "counts.h"

/* The keys that tell where a count was taken, each with its prefix in "-x". */
static const struct {
	const char *key;
	const char *prefix;
	enum counts_target target;
} place_keys[] = {
	{ "cpu", "CPU", COUNTS_CPUS },	{ "core", "", COUNTS_CPUS },
	{ "cluster", "", COUNTS_CPUS }, { "cache", "", COUNTS_CPUS },
	{ "die", "", COUNTS_CPUS },	{ "socket", "", COUNTS_CPUS },
	{ "node", "", COUNTS_CPUS },	{ "thread", "", COUNTS_TASK },
	{ "cgroup", "", COUNTS_CPUS },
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

/* perf escapes nothing in a thread's name, which ends with its id. */
static char *read_thread(struct json_line *json)
{
	char *text = json->at + 1, *end = strstr(text, "\", \"counter-value\"");

	if (!end)
		end = strstr(text, "\", \"metric");
	if (!end || !isdigit((unsigned char)end[-1]) ||
	    strstr(text, "\", \"") != end)
		return read_string(json);
	*end = '\0';
	json->at = end + 1;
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
			return counts_add_place(line, place_keys[i].target,
						place_keys[i].prefix, value);
	if (!strcmp(key, "event-runtime"))
		cli_number(value, &line->count.running);
	if (!strcmp(key, "pcnt-running"))
		cli_number(value, &line->count.percent);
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
	if (next_byte(json) != '"')
		value = read_bare(json);
	else if (!strcmp(key, "thread"))
		value = read_thread(json);
	else
		value = read_string(json);
	if (!value)
		return counts_fault(
			json->line,
			"malformed JSON: expected a string or a number for \"%.40s\"",
			key);
	return take_member(json, key, value);
}

static bool parse_object(struct counts_line *line, char *text)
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
		if (!next_byte(&json) && (line->event || json.has_metric))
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

enum counts_parse counts_parse_json(struct counts_line *line, char *text)
{
	text += strspn(text, BLANKS);
	if (*text != '{')
		return PARSE_OTHER;
	/* What the counted program prints may be JSON too. */
	if (parse_object(line, text))
		return line->event ? PARSE_COUNT : PARSE_NO_COUNT;
	return strstr(line->whole, "\"counter-") ||
			       strstr(line->whole, "\"event\"") ||
			       strstr(line->whole, "\"interval\"")
		       ? PARSE_FAULT
		       : PARSE_OTHER;
}
