// SPDX-License-Identifier: MIT
/*
 * One line of the table that perf stat and pmutab stat print for people:
 *
 * 	[TIME] [PLACE [COUNTERS]] VALUE [UNIT] EVENT [CGROUP] [# METRIC] [(PERCENT%)]
 *
 * The value has the locale's marks. Pasting may have changed any run of blanks,
 * and may have left the title out.
 */
#define _POSIX_C_SOURCE 200809L
#include <strings.h>

#include "counts.h"

#define WORDS_MAX 3 /* unit, event and cgroup */

/* The first that opens the line counts. */
static const struct {
	const char *start;
	enum counts_target target;
} titles[] = {
	{ "Performance counter stats for 'system wide'", COUNTS_CPUS },
	{ "Performance counter stats for 'CPU(s) ", COUNTS_CPUS },
	{ "Performance counter stats for ", COUNTS_TASK },
	{ "Counts on all CPUs", COUNTS_CPUS },
	{ "Counts for ", COUNTS_TASK },
};

static const struct {
	const char *words;
	enum pmutab_tool tool;
} footers[] = {
	{ "seconds time elapsed", PMUTAB_TOOL_DURATION_TIME },
	{ "seconds elapsed", PMUTAB_TOOL_DURATION_TIME },
	{ "seconds user", PMUTAB_TOOL_USER_TIME },
	{ "seconds sys", PMUTAB_TOOL_SYSTEM_TIME },
};

static char *skip_blanks(char *text)
{
	return text + strspn(text, BLANKS);
}

/* End the word at *@at with a NUL, and step over it and its blanks. */
static char *take_word(char **at)
{
	char *word = *at, *end = word + strcspn(word, BLANKS);

	*at = skip_blanks(end);
	*end = '\0';
	return word;
}

/* pmutab stat -I gives each interval a table of its own. */
static void take_title_time(struct counts *counts, const char *title)
{
	static const char words[] = ", in the interval up to ";
	const char *time = strstr(title, words);

	time = time ? time + strlen(words) : "";
	snprintf(counts->title_time, sizeof(counts->title_time), "%.*s",
		 (int)strspn(time, DIGITS "."), time);
}

static bool take_title(struct counts *counts, const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(titles); i++) {
		if (strncmp(text, titles[i].start, strlen(titles[i].start)))
			continue;
		if (!counts->target)
			counts_add_fact(counts, "target_cpu",
					titles[i].target == COUNTS_CPUS);
		counts->target = titles[i].target;
		take_title_time(counts, text);
		return counts->in_table = true;
	}
	/* The heading of -I. */
	if (*text != '#' || !strstr(text, " time ") || !strstr(text, " events"))
		return false;
	return counts->in_table = counts->has_start = true;
}

/* "0,004 seconds time elapsed", perhaps with "+- 0,001" after the number. */
static bool take_footer(struct counts *counts, char *text)
{
	const char *words = strstr(text, "seconds ");
	double seconds, *time;
	size_t i = 0;
	char *comma;

	while (words && i < ARRAY_SIZE(footers) &&
	       !text_after(words, footers[i].words))
		i++;
	if (!words || i == ARRAY_SIZE(footers) ||
	    text + strspn(text, DIGITS ".,+-" BLANKS) != words)
		return false;
	comma = strchr(text = take_word(&(char *){ text }), ',');
	if (comma)
		*comma = '.';
	if (!cli_number(text, &seconds))
		return true;
	time = &counts_interval(counts, "")->times[footers[i].tool];
	if (*time == 0)
		*time = seconds * 1e9;
	else if (footers[i].tool == PMUTAB_TOOL_DURATION_TIME)
		cli_warn(
			"%s:%zu: this is the time of another run; that of the first is used",
			counts->path, counts->lines.number);
	return true;
}

/* "(49.98%)", the older "[49.98%]", or our own "(counted 49.98% of". Or 100. */
static double find_percent(const char *text)
{
	for (const char *at = text; (at = strpbrk(at, "([")); at++) {
		const char *number = text_after(at, "(counted ");
		char copy[8];
		double percent;
		size_t length;

		number = text_skip_space(number ? number : at + 1);
		length = strspn(number, DIGITS ".,");
		snprintf(copy, sizeof(copy), "%.*s", (int)length, number);
		if (number[length] == '%' && cli_number(copy, &percent))
			return percent;
	}
	return 100;
}

/* The length of the value that opens @text, if a blank follows it; or 0. */
static size_t value_length(const char *text)
{
	const char *at = text;

	if (*at == '<') {
		at += strcspn(at, ">");
		at += *at == '>';
		return !strncasecmp(text, "<not ", 5) ? (size_t)(at - text) : 0;
	}
	if (!ascii_is_digit(*at))
		return 0;
	at += strspn(at, DIGITS ".,'");
	while (*at == ' ' && strspn(at + 1, DIGITS) == 3)
		at += 1 + strspn(at + 1, DIGITS ".,");
	return *at && strchr(BLANKS, *at) ? (size_t)(at - text) : 0;
}

/* The blank behind a thread's "NAME-TID", or NULL. */
static char *find_thread_end(char *text)
{
	for (char *at = text; (at = strchr(at, '-')) && at - text < 64;) {
		char *value;

		if (!ascii_is_digit(*++at))
			continue;
		at += strspn(at, DIGITS);
		value = skip_blanks(at);
		if (value > at && value_length(value) &&
		    ascii_is_alpha(*skip_blanks(value + value_length(value))))
			return at;
	}
	return NULL;
}

/* Step over the time and the place. Gives NULL after a fault. */
static char *take_head(struct counts_line *line, char *at)
{
	size_t whole = strspn(at, DIGITS);
	char word[32], *end;

	if (whole && at[whole] == '.' && strspn(at + whole + 1, DIGITS) == 9)
		line->interval = take_word(&at);
	else
		line->interval = line->counts->title_time;
	end = find_thread_end(at);
	if (end) {
		*end = '\0';
		return counts_add_place(line, COUNTS_TASK, "", at)
			       ? skip_blanks(end + 1)
			       : NULL;
	}
	snprintf(word, sizeof(word), "%.*s", (int)strcspn(at, BLANKS), at);
	if (counts_is_cpu(word)) {
		counts_add_place(line, COUNTS_CPUS, "CPU", word + 3);
		take_word(&at);
	} else if (counts_is_aggregate(word)) {
		counts_add_place(line, COUNTS_CPUS, "", word);
		take_word(&at);
		end = skip_blanks(at + strspn(at, DIGITS));
		if (end > at && (value_length(end) || *end == '#') &&
		    !counts_set_counters(line, take_word(&at)))
			return NULL;
	}
	return at;
}

/* Gives how many words @at has before the metric, or more than WORDS_MAX. */
static size_t take_words(struct counts_line *line, char *at,
			 char *words[WORDS_MAX])
{
	size_t count = 0;

	while (*at && !strchr("#([", *at)) {
		char *end = at + strcspn(at, BLANKS);

		if (count == WORDS_MAX)
			return count + 1;
		/* The PMU in "NAME [uncore_cha_0]" belongs to the name. */
		if (end[0] == ' ' && end[1] == '[' && ascii_is_alpha(end[2]))
			end += 1 + strcspn(end + 1, BLANKS);
		words[count++] = at;
		at = skip_blanks(end);
		*end = '\0';
	}
	if (text_after(at, "(msec)"))
		line->unit = "msec";
	return count;
}

static bool is_event(const struct counts_line *line, const char *word)
{
	return strstr(word, " [") || counts_is_event(line, word);
}

/* perf puts one blank between a value and its unit, and more before an event. */
static bool opens_with_unit(const struct counts_line *line, char *const *words,
			    size_t count, bool is_close)
{
	if (count != 2)
		return count == WORDS_MAX;
	if (is_event(line, words[0]))
		return false;
	return is_close || is_event(line, words[1]);
}

/* An event's percentage stands behind its last metric, on whatever line. */
static enum counts_parse continue_count(struct counts_line *line)
{
	struct counts *counts = line->counts;
	double percent = find_percent(line->whole);

	if (!counts->item_count ||
	    counts->open_line + 1 != counts->lines.number)
		return PARSE_OTHER;
	counts->open_line++;
	if (percent != 100)
		counts->items[counts->item_count - 1].percent = percent;
	return PARSE_DONE;
}

/*
 * Whether a number and a word that is no known event are a log's prefix, or what
 * the counted program printed: "12 files".
 */
static bool is_prose(const struct counts_line *line, bool is_close)
{
	if (counts_has_pair(line->whole))
		return true;
	if (*line->interval || *line->place)
		return false;
	return line->counts->has_intervals ||
	       (!line->counts->in_table && is_close &&
		!strchr(line->whole, '#'));
}

static enum counts_parse take_count(struct counts_line *line, char *value,
				    size_t length)
{
	bool is_close = skip_blanks(value + length) == value + length + 1;
	char *words[WORDS_MAX];
	size_t count = take_words(line, skip_blanks(value + length), words);
	size_t event = opens_with_unit(line, words, count, is_close);
	bool is_known;

	if (!count || count > WORDS_MAX || !ascii_is_alpha(*words[event]) ||
	    (count > event + 1 && counts_is_all(words[event + 1], DIGITS)))
		return PARSE_OTHER;
	is_known = is_event(line, words[event]);
	if (!is_known && is_prose(line, is_close))
		return PARSE_OTHER;
	line->event = words[event];
	if (event)
		line->unit = words[0];
	value[length] = '\0';
	/* A clock always has its decimals, so "1.500 msec" is no thousand. */
	counts_ungroup(value, strcmp(line->unit, "msec") != 0);
	counts_mend_old_clock(line, value);
	if (!counts_set_value(line, value) ||
	    (count > event + 1 &&
	     !counts_add_place(line, COUNTS_CPUS, "", words[event + 1])))
		return is_known || line->counts->in_table ? PARSE_FAULT
							  : PARSE_OTHER;
	counts_doubt_point(line, value);
	line->count.percent = find_percent(line->whole);
	line->counts->open_line = line->count.line;
	return PARSE_COUNT;
}

enum counts_parse counts_parse_table(struct counts_line *line, char *text)
{
	char *value;

	text = counts_trim(text);
	if (take_title(line->counts, text) || take_footer(line->counts, text))
		return PARSE_DONE;
	text = take_head(line, text);
	if (!text)
		return PARSE_FAULT;
	if (*text == '#')
		return continue_count(line);
	if (value_length(text))
		return take_count(line, text, value_length(text));

	/* A damaged number before an event. */
	value = take_word(&text);
	if (!ascii_is_digit(value[*value == '-']) || strpbrk(value, ":;|") ||
	    !counts_is_event(line, take_word(&text)) ||
	    (*text && !strchr("#([", *text)))
		return PARSE_OTHER;
	counts_fault(line, "'%.40s' is not a count", value);
	return PARSE_FAULT;
}
