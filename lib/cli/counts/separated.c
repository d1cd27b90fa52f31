// SPDX-License-Identifier: MIT
/*
 * One line of "perf stat -x", or two columns from a spreadsheet. perf's cells are:
 *
 * 	[TIME] [PLACE [COUNTERS]] VALUE UNIT EVENT [CGROUP] [NOISE] RUNTIME PERCENT ...
 *
 * There is no header, so the optional cells are recognised by their shape. perf
 * quotes nothing: with "-x," a comma may also be a locale's decimal point, or lie
 * between the terms of an event, and a thread's name may hold any separator.
 */
#define _POSIX_C_SOURCE 200809L
#include <strings.h>

#include "counts.h"

#define SEPARATORS ",;|\t"
#define THREAD_NAME_MAX 64 /* the kernel's own threads exceed TASK_COMM_LEN */

/* A line that is cut into cells, each ended by a NUL. */
struct cells {
	char *next;
	char *end;
	char separator;
};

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
				slashed = !slashed && counts_opens_terms(from);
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
	return *cell == '<' || ascii_is_digit(*cell);
}

/* In any way that a spreadsheet may write one. */
static bool is_number(const char *cell)
{
	return ascii_is_digit(*cell) && counts_is_all(cell, DIGITS ".,' Ee+-");
}

/* The first separator. A comma before a digit counts only if no other does. */
static char find_separator(const char *text)
{
	bool quoted = false, slashed = false;

	for (const char *at = text; *at; at++) {
		if (*at == '"')
			quoted = !quoted;
		else if (*at == '/')
			slashed = !slashed && counts_opens_terms(at);
		else if (!quoted &&
			 (*at == ';' || *at == '|' || *at == '\t' ||
			  (*at == ',' && !slashed && !ascii_is_digit(at[1]))))
			return *at;
	}
	return strchr(text, ',') ? ',' : '\0';
}

/* Whether "VALUE,UNIT,EVENT" opens @text. */
static bool opens_count(const char *text, char separator)
{
	const char stops[] = { separator, '\0' };

	text += strspn(text, " \"");
	if (!looks_like_value(text) || memchr(text, '-', strcspn(text, stops)))
		return false;
	text += strcspn(text, stops);
	if (separator == ',' && *text && ascii_is_digit(text[1]))
		text += 1 + strspn(text + 1, DIGITS "\"");
	if (*text != separator ||
	    ascii_is_digit(text[1 + strspn(text + 1, " \"")]))
		return false;
	text += 1 + strcspn(text + 1, stops);
	return *text && ascii_is_alpha(text[1 + strspn(text + 1, " \"")]);
}

/*
 * The separator behind a thread's "NAME-TID", or NULL. A count must follow, so
 * that neither a cgroup nor an event is taken for a thread.
 */
static char *find_thread_end(char *text)
{
	char *at = text;

	while ((at = strchr(at, '-')) && at - text < 2 * THREAD_NAME_MAX) {
		if (!ascii_is_digit(*++at))
			continue;
		at += strspn(at, DIGITS);
		at += strspn(at, " \"");
		if (*at && strchr(SEPARATORS, *at) && opens_count(at + 1, *at))
			return at;
	}
	return NULL;
}

static char *unquote(char *text)
{
	size_t length = strlen(text = counts_trim(text));

	if (length < 2 || *text != '"' || text[length - 1] != '"')
		return text;
	text[length - 1] = '\0';
	return counts_trim(text + 1);
}

/* @text is "[TIME,]NAME-TID". */
static bool take_thread(struct counts_line *line, char *text, char separator)
{
	char *end = strchr(text, separator), *time = text + strspn(text, " \"");
	size_t whole = strspn(time, DIGITS);

	if (end && ((whole &&
		     (time[whole] == '.' ||
		      (time[whole] == ',' && separator != ',')) &&
		     time + strspn(time, DIGITS ".,\" ") >= end) ||
		    !strncasecmp(time, "summary", strlen("summary")))) {
		*end = '\0';
		line->interval = unquote(text);
		text = end + 1;
	}
	return counts_add_place(line, COUNTS_TASK, "", unquote(text));
}

static bool starts_with_interval(const struct cells *cells)
{
	const char *first = peek(cells, 0), *second = peek(cells, 1);
	const char *point = strchr(first, '.');

	if (!strcasecmp(first, "summary"))
		return true;
	/* "1,17,msec" has a decimal comma. */
	if (!is_number(first) ||
	    (!point && cells->separator == ',' && looks_like_value(second) &&
	     !strchr(second, '.')))
		return false;
	if (looks_like_value(second) || counts_is_aggregate(second) ||
	    counts_is_cpu(second))
		return true;
	/* No count has nine decimals. */
	return point && strlen(point + 1) == 9 &&
	       !ascii_is_alpha(*peek(cells, 2));
}

static bool take_place(struct counts_line *line, struct cells *cells)
{
	const char *cell = peek(cells, 0), *hyphen = strrchr(cell, '-');

	if (counts_is_cpu(cell))
		return counts_add_place(line, COUNTS_CPUS, "CPU",
					take(cells) + 3);
	if (!counts_is_aggregate(cell))
		/* A thread with no count behind it. */
		return !hyphen || !counts_is_all(hyphen + 1, DIGITS) ||
		       ascii_is_digit(*cell) || hyphen == cell ||
		       counts_add_place(line, COUNTS_TASK, "", take(cells));
	/* An event with the term "percore" has no counters column. */
	return counts_add_place(line, COUNTS_CPUS, "", take(cells)) &&
	       (!*peek(cells, 0) ||
		(!looks_like_value(peek(cells, 1)) &&
		 ascii_is_alpha(*peek(cells, 2))) ||
		counts_set_counters(line, take(cells)));
}

/* The next cell, with its decimals where a comma is both point and separator. */
static char *take_number(struct cells *cells, size_t decimals)
{
	char *number = take(cells);

	if (cells->separator == ',' && counts_is_all(number, DIGITS) &&
	    counts_is_all(peek(cells, 0), DIGITS) &&
	    strlen(peek(cells, 0)) == decimals)
		take(cells)[-1] = ',';
	return number;
}

/* What follows the event. */
static bool take_tail(struct counts_line *line, struct cells *cells)
{
	struct count *count = &line->count;
	const char *cell = peek(cells, 0);
	char *running;

	if (cell < cells->end && looks_like_value(peek(cells, 1)) &&
	    !is_number(cell) && !strchr(cell, '%')) {
		take(cells);
		if (*cell && !counts_add_place(line, COUNTS_CPUS, "", cell))
			return false;
	}
	if (strchr(peek(cells, 0), '%')) {
		take(cells);
	} else if (cells->separator == ',' && strchr(peek(cells, 1), '%') &&
		   strlen(peek(cells, 1)) == strlen("00%")) {
		take(cells);
		take(cells);
	}
	running = take(cells);
	counts_ungroup(running, true);
	cli_number(running, &count->running);
	cli_number(take_number(cells, 2), &count->percent);
	if (!strcmp(peek(cells, 1), COUNTS_AGGR_NR))
		return counts_set_counters(line, peek(cells, 0));
	return true;
}

/* Gives PARSE_FAULT for any line that is not perf's. */
static enum counts_parse parse_cells(struct counts_line *line,
				     struct cells *cells)
{
	char *value;

	if (!*line->place) {
		if (starts_with_interval(cells))
			line->interval = take(cells);
		if (!take_place(line, cells))
			return PARSE_FAULT;
	}
	value = take_number(cells, strlen(peek(cells, 1)));
	line->unit = take(cells);
	line->event = take(cells);
	/* perf gives each further metric, and each group of them, a line. */
	if (!*value && (!*line->event || is_number(line->event)) &&
	    !counts_is_cpu(line->unit) && !counts_is_aggregate(line->unit))
		return PARSE_NO_COUNT;
	counts_ungroup(value, false);
	if (!counts_set_value(line, value))
		return PARSE_FAULT;
	if (!*line->event || counts_is_all(line->event, DIGITS ".,") ||
	    looks_like_value(line->unit) ||
	    (strchr(line->event, '=') && !strchr(line->event, '/'))) {
		counts_fault(line,
			     "expected a value, a unit or none, and an event");
		return PARSE_FAULT;
	}
	counts_mend_old_clock(line, value);
	counts_doubt_point(line, value);
	return take_tail(line, cells) ? PARSE_COUNT : PARSE_FAULT;
}

/* "NAME,VALUE", or "VALUE,NAME" as perf wrote before it had units. */
static enum counts_parse parse_columns(struct counts_line *line,
				       struct cells *cells)
{
	char *name = take(cells), *value = take(cells);
	bool is_turned = looks_like_value(name);

	if (is_turned) {
		char *first = name;

		name = value;
		value = first;
	}
	line->event = name;
	line->count.percent = 100;
	if (is_turned)
		counts_mend_old_clock(line, value);
	if (!ascii_is_alpha(*name) || strpbrk(name, BLANKS) ||
	    (strchr(name, '=') && !strchr(name, '/')) ||
	    (is_turned && !counts_is_event(line, name)))
		return PARSE_OTHER;
	return counts_take_typed(line, value);
}

static bool has_two_columns(const struct cells *cells)
{
	for (const char *at = peek(cells, 2); at < cells->end; at++)
		if (*at)
			return false;
	return *peek(cells, 0) && *peek(cells, 1);
}

/* Returns whether @text has cells at all. */
static bool open_cells(struct counts_line *line, struct cells *cells,
		       char *text)
{
	char *end = find_thread_end(text);

	if (end) {
		cells->separator = *end;
		*end = '\0';
		if (!take_thread(line, text, cells->separator))
			return false;
		text = end + 1;
	}
	end = counts_cut_comment(text);
	if (!cells->separator)
		cells->separator = find_separator(end);
	if (cells->separator)
		cut_cells(cells, cells->separator == '\t' ? text : end);
	return cells->separator;
}

enum counts_parse counts_parse_separated(struct counts_line *line, char *text)
{
	struct cells cells = { 0 };
	enum counts_parse result;

	if (!open_cells(line, &cells, text))
		return PARSE_OTHER;
	if (has_two_columns(&cells))
		return parse_columns(line, &cells);
	result = parse_cells(line, &cells);
	/* Other forms may have separators too, as in a log's prefix. */
	if (result != PARSE_COUNT ||
	    (!*line->place && counts_has_pair(line->whole) &&
	     !counts_is_event(line, line->event)))
		return PARSE_OTHER;
	return PARSE_COUNT;
}

/* The separator around perf's "RUNTIME,PERCENT" in @text: its length, or 0. */
static int find_any_separator(const char *text, const char **separator)
{
	for (const char *point = text; (point = strpbrk(point, ".,"));
	     point++) {
		const char *end = point, *start, *at;
		size_t length;

		while (end > text && ascii_is_digit(end[-1]))
			end--;
		for (start = end; start > text && !ascii_is_digit(start[-1]) &&
				  end - start < 8;)
			start--;
		for (at = start; at > text && ascii_is_digit(at[-1]);)
			at--;
		length = (size_t)(end - start);
		if (end < point && strspn(point + 1, DIGITS) == 2 && length &&
		    at < start && (size_t)(at - text) > length &&
		    !memcmp(at - length, start, length) &&
		    !strncmp(point + 3, start, length) && point - end <= 3) {
			*separator = start;
			return (int)length;
		}
	}
	return 0;
}

/* Whether the cells have an event beside a number or a gap, or open as perf's. */
static bool is_meant(const struct counts_line *line, struct cells cells)
{
	bool has_event = false, has_value = false;

	if (looks_like_value(peek(&cells, 0)) &&
	    !strpbrk(peek(&cells, 0), " :") && !*peek(&cells, 1))
		return true;
	while (cells.next < cells.end) {
		const char *cell = take(&cells);

		has_value |= !*cell || looks_like_value(cell);
		has_event = has_event || counts_is_event(line, cell);
	}
	return has_event && has_value;
}

enum counts_parse counts_blame_separated(struct counts_line *line, char *text)
{
	const char *separator = "";
	int length = find_any_separator(line->whole, &separator);
	struct cells cells = { 0 };
	enum counts_parse result;
	bool meant;

	if (length && strcspn(separator, SEPARATORS) >= (size_t)length) {
		counts_fault(
			line,
			"the separator '%.*s' is not one that is read: give perf stat -x a comma, ';', '|' or a tab",
			length, separator);
		return PARSE_FAULT;
	}
	if (!open_cells(line, &cells, text)) {
		if (counts_is_all(counts_trim(text), DIGITS))
			counts_fault(
				line,
				"expected NAME VALUE, or a line of perf stat");
		return *line->cause ? PARSE_FAULT : PARSE_NO_COUNT;
	}
	meant = length || is_meant(line, cells);
	result = parse_cells(line, &cells);
	return meant && result == PARSE_FAULT ? result : PARSE_NO_COUNT;
}
