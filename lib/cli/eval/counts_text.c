// SPDX-License-Identifier: MIT
/*
 * One line of "perf stat -x", or one of the form "NAME VALUE". perf's cells are:
 *
 * 	[TIME] [PLACE [COUNTERS]] VALUE UNIT EVENT [CGROUP] RUNTIME PERCENT ...
 *
 * There is no header, so the optional cells are recognised by their shape. perf
 * quotes nothing: with "-x," a comma may also be a locale's decimal point, or lie
 * between the terms of an event.
 */
#define _POSIX_C_SOURCE 200809L
#include <ctype.h>
#include <strings.h>

#include "eval.h"

#define DIGITS "0123456789"
#define BLANKS " \t"

/* A line that is cut into cells, each ended by a NUL. */
struct cells {
	char *next;
	char *end;
	char separator;
};

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

static bool is_all(const char *text, const char *bytes)
{
	return *text && !text[strspn(text, bytes)];
}

/*
 * Whether terms follow @slash, up to the next. A unit or a thread may have a
 * slash of its own, but no term is empty or starts with a digit, as cells do.
 */
static bool opens_terms(const char *slash)
{
	const char *close = strchr(slash + 1, '/');

	for (const char *at = slash; close && at < close; at++)
		if (*at == ',' && !isalpha((unsigned char)at[1]))
			return false;
	return close != NULL;
}

/*
 * Cut @text up, without the spaces around cells or a spreadsheet's quotes. perf
 * quotes nothing, so commas between an event's two slashes separate nothing.
 */
static void cut_cells(struct cells *cells, char *text)
{
	bool quoted = false, slashed = false;
	char *to = text, *start = text;

	cells->next = text;
	for (const char *from = text; *from; from++) {
		if (*from == '"') {
			quoted = !quoted;
		} else if (*from == cells->separator && !quoted && !slashed) {
			while (to > start && to[-1] == ' ')
				to--;
			*to++ = '\0';
			start = to;
		} else if (*from != ' ' || to > start) {
			if (*from == '/' && cells->separator == ',')
				slashed = !slashed && opens_terms(from);
			*to++ = *from;
		}
	}
	*to = '\0';
	cells->end = to;
}

/* The cell that is @ahead of the next one; "" past the last. */
static char *peek(const struct cells *cells, unsigned int ahead)
{
	char *at = cells->next;

	while (ahead-- && at < cells->end)
		at += strlen(at) + 1;
	return at < cells->end ? at : cells->end;
}

static char *take(struct cells *cells)
{
	char *cell = peek(cells, 0);

	cells->next = peek(cells, 1);
	return cell;
}

static bool looks_like_value(const char *cell)
{
	return *cell == '<' || isdigit((unsigned char)*cell);
}

/* "S0", "S0-D0-C1" or "N1", which the counters column follows. */
static bool is_aggregate(const char *cell)
{
	return (*cell == 'S' || *cell == 'N') &&
	       isdigit((unsigned char)cell[1]) &&
	       is_all(cell, DIGITS "-SNDCLI");
}

/* "CPU3", or a thread's "bash-4711". */
static bool is_single(const char *cell)
{
	const char *hyphen = strrchr(cell, '-');

	if (!strncasecmp(cell, "CPU", 3) && is_all(cell + 3, DIGITS))
		return true;
	return hyphen && hyphen > cell && is_all(hyphen + 1, DIGITS) &&
	       !isdigit((unsigned char)*cell);
}

static bool starts_with_interval(const struct cells *cells)
{
	const char *first = peek(cells, 0), *second = peek(cells, 1);
	const char *point = strchr(first, '.');

	if (!strcasecmp(first, "summary"))
		return true;
	if (!is_all(first, DIGITS ".,") || (!point && cells->separator == ','))
		return false;
	if (looks_like_value(second) || is_aggregate(second) ||
	    is_single(second))
		return true;
	/* One of perf's lines with nothing but a time and a metric. */
	return point && strlen(point + 1) == 9 && !*second && !*peek(cells, 2);
}

static bool take_place(struct counts_line *line, struct cells *cells)
{
	if (is_aggregate(peek(cells, 0)))
		return counts_add_place(line, "", take(cells)) &&
		       (!*peek(cells, 0) ||
			counts_set_counters(line, take(cells)));
	if (!is_single(peek(cells, 0)))
		return true;
	if (!strncasecmp(peek(cells, 0), "CPU", 3) &&
	    is_all(peek(cells, 0) + 3, DIGITS))
		return counts_add_place(line, "CPU", take(cells) + 3);
	return counts_add_place(line, "", take(cells));
}

static bool parse_cells(struct counts_line *line, struct cells *cells)
{
	const char *after;
	char *value;

	if (starts_with_interval(cells))
		line->interval = take(cells);
	if (!take_place(line, cells))
		return false;

	value = take(cells);
	/* A decimal comma where commas also separate: "1,17,msec". */
	if (cells->separator == ',' && is_all(value, DIGITS) &&
	    is_all(peek(cells, 0), DIGITS))
		take(cells)[-1] = ',';
	line->unit = take(cells);
	/* perf gives each further metric a line with no count. */
	if (!*value && !*line->unit && !*peek(cells, 0))
		return true;
	if (!counts_set_value(line, value))
		return false;

	line->event = take(cells);
	if (is_all(line->event, DIGITS ".,") || !*line->event)
		return counts_fault(
			line, "expected a value, a unit or none, and an event");
	after = take(cells);
	if (*after && !looks_like_value(after) &&
	    looks_like_value(peek(cells, 0)))
		return counts_add_place(line, "", after); /* a cgroup */
	if (!strcmp(peek(cells, 2), COUNTS_AGGR_NR))
		return counts_set_counters(line, peek(cells, 1));
	return true;
}

/* The length of the event that opens @text, in the form "NAME VALUE"; or 0. */
static size_t typed_name_length(const char *text)
{
	bool slashed = false, has_letter = false;
	size_t length;

	for (length = 0; text[length]; length++) {
		char c = text[length];

		if (c == '/' && !slashed && !opens_terms(text + length))
			return 0;
		if (c == '/')
			slashed = !slashed;
		else if (c == ' ' || c == '\t' || (c == '=' && !slashed))
			break;
		else if (strchr(slashed ? ";|\"<" : ";|\"<,", c))
			return 0;
		has_letter |= isalpha((unsigned char)c) != 0;
	}
	return has_letter && !slashed ? length : 0;
}

static bool parse_typed(struct counts_line *line, char *name, size_t length)
{
	char *value = name + length + strspn(name + length, BLANKS);

	value = trim(value + (*value == '='));
	if (*value == '"' &&
	    strchr(value + 1, '"') == value + strlen(value) - 1) {
		value++;
		*strchr(value, '"') = '\0';
	}
	if (name[length - 1] == ':')
		length--;
	name[length] = '\0';
	line->event = name;
	if (!*value)
		return counts_fault(line, "'%.60s' has no value", name);
	return counts_set_value(line, value);
}

/* Whether more than one cell follows the @length bytes that open @text. */
static bool has_cells_after(const char *text, size_t length)
{
	text += length;
	if (strpbrk(text, ";|"))
		return true;
	text += strspn(text, BLANKS "=");
	return strchr(text, '\t') != NULL;
}

/* The first separator. A comma before a digit counts only if no other does. */
static char find_separator(const char *text)
{
	for (const char *at = text; *at; at++)
		if (strchr(";|\t", *at) ||
		    (*at == ',' && !isdigit((unsigned char)at[1])))
			return *at;
	return strchr(text, ',') ? ',' : '\0';
}

/* Gives what is left, without blanks around it. */
static char *cut_comment(char *text)
{
	for (char *at = text; (at = strchr(at, '#')); at++) {
		if (at > text && strchr(BLANKS, at[-1])) {
			*at = '\0';
			break;
		}
	}
	return trim(text);
}

bool counts_parse_text(struct counts_line *line, char *text)
{
	char *start = cut_comment(text);
	size_t length = typed_name_length(start);
	struct cells cells = { .separator = find_separator(start) };

	if (!strncmp(start, "Performance counter stats", 25))
		return counts_fault(
			line,
			"this is perf's table for people: run perf stat with -x ';' or -j");
	if (length && !has_cells_after(start, length))
		return parse_typed(line, start, length);
	if (!cells.separator)
		return counts_fault(
			line,
			"expected NAME VALUE, or a line of perf stat -x or -j");

	cut_cells(&cells, cells.separator == '\t' ? text : start);
	return parse_cells(line, &cells);
}
