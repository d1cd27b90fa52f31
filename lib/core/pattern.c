// SPDX-License-Identifier: MIT
/*
 * POSIX extended patterns, matched without compiling and without backtracking.
 *
 * A text has at most 63 bytes, so a set of places in it is one 64-bit word.
 * The pattern is read from left to right, and each piece turns the places
 * where it may begin into those where it may end. A repeated group is read
 * again until its set stops changing.
 *
 * What POSIX leaves undefined is refused, such as "a**", "\d" or a lone ')'.
 */
#include "ascii.h"

#define PATTERN_DEPTH_MAX 8
#define PATTERN_COUNT_MAX 255
#define PATTERN_UNBOUNDED (PATTERN_COUNT_MAX + 1)
/* Bytes that may be read again. Nested repeats would multiply without it. */
#define PATTERN_REREAD_MAX 131072

struct pattern_piece {
	uint64_t from; /* where this turn may begin */
	uint64_t to; /* where the alternatives read so far may end */
	const uint8_t *start;
	unsigned int turns;
};

struct pattern_scan {
	const uint8_t *at; /* on an error, the byte at fault */
	const uint8_t *text;
	uint64_t end; /* the place after the text */
	uint64_t places;
	unsigned int least;
	unsigned int most;
	int32_t budget;
};

/* Each name, with its closing ":]", is followed by the ends of its ranges. */
static const char pattern_classes[] = "alnum:]09AZaz\0"
				      "alpha:]AZaz\0"
				      "blank:]\t\t  \0"
				      "cntrl:]\1\37\177\177\0"
				      "digit:]09\0"
				      "graph:]!~\0"
				      "lower:]az\0"
				      "print:] ~\0"
				      "punct:]!/:@[`{~\0"
				      "space:]\t\r  \0"
				      "upper:]AZ\0"
				      "xdigit:]09AFaf\0";

/* The places that come before a byte from @low to @high. */
static port_noinline uint64_t pattern_range(const struct pattern_scan *scan,
					    unsigned int low, unsigned int high)
{
	uint64_t found = 0, place = 1;

	/* Once a match is out of reach, only the syntax is left to check. */
	if (!scan->places)
		return 0;
	for (const uint8_t *c = scan->text; *c; c++, place <<= 1)
		if (*c >= low && *c <= high)
			found |= place;
	return found;
}

/* Step over "[:name:]" and give its ranges, or NULL. */
static const char *pattern_class(struct pattern_scan *scan)
{
	const char *entry = pattern_classes;

	while (*entry) {
		const uint8_t *name = scan->at + 2;

		while (*name++ == (uint8_t)*entry) {
			if (*entry++ == ']') {
				scan->at = name;
				return entry;
			}
		}
		while (*entry++)
			;
	}
	return NULL;
}

static bool pattern_at_name(const uint8_t *at)
{
	return at[0] == '[' && (at[1] == ':' || at[1] == '.' || at[1] == '=');
}

/* Read what follows a '[', and add the places that it accepts to @accept. */
static bool pattern_bracket(struct pattern_scan *scan, uint64_t *accept)
{
	bool negated = *scan->at == '^';

	scan->at += negated;
	do {
		const uint8_t *low = scan->at;

		if (!*low)
			return false;
		if (pattern_at_name(low)) {
			const char *ends = low[1] == ':' ? pattern_class(scan)
							 : NULL;

			if (!ends)
				return false;
			for (; *ends; ends += 2)
				*accept |= pattern_range(scan, (uint8_t)ends[0],
							 (uint8_t)ends[1]);
		} else {
			if (low[1] == '-' && low[2] != ']') {
				scan->at += 2;
				if (*scan->at < *low ||
				    pattern_at_name(scan->at))
					return false;
			}
			*accept |= pattern_range(scan, *low, *scan->at++);
			if (scan->at == low + 1)
				continue;
		}
		/* No range begins with a class or with the end of another. */
		if (scan->at[0] == '-' && scan->at[1] != ']')
			return false;
	} while (*scan->at != ']');
	scan->at++;
	if (negated)
		*accept ^= scan->end - 1;
	return true;
}

/* Read a piece that stands for one byte, and give the places before those. */
static bool pattern_atom(struct pattern_scan *scan, uint64_t *accept)
{
	unsigned int c = *scan->at;

	*accept = 0;
	if (c == '*' || c == '+' || c == '?' || c == '{')
		return false;
	scan->at++;
	if (c == '[')
		return pattern_bracket(scan, accept);
	if (c == '.') {
		*accept = scan->end - 1;
		return true;
	}
	if (c == '\\') {
		c = *scan->at;
		if (!c || ascii_is_alpha((int)c) || ascii_is_digit((int)c))
			return false;
		scan->at++;
	}
	*accept = pattern_range(scan, c, c);
	return true;
}

/* A count, or PATTERN_UNBOUNDED and no step where there is no valid one. */
static unsigned int pattern_count(struct pattern_scan *scan)
{
	const uint8_t *at = scan->at;
	unsigned int count = 0;

	do {
		if (!ascii_is_digit(*at))
			return PATTERN_UNBOUNDED;
		count = count * 10 + (*at++ - '0');
		if (count > PATTERN_COUNT_MAX)
			return PATTERN_UNBOUNDED;
	} while (ascii_is_digit(*at));
	scan->at = at;
	return count;
}

/* Read how often the piece before may occur. */
static bool pattern_repeat(struct pattern_scan *scan)
{
	unsigned int c = *scan->at;

	scan->least = c != '*' && c != '?';
	scan->most = c == '*' || c == '+' ? PATTERN_UNBOUNDED : 1;
	if (c == '{') {
		scan->at++;
		scan->least = scan->most = pattern_count(scan);
		if (scan->least == PATTERN_UNBOUNDED)
			return false;
		if (*scan->at == ',') {
			scan->at++;
			scan->most = pattern_count(scan);
		}
		if (*scan->at != '}' || scan->most < scan->least)
			return false;
	} else if (scan->least == scan->most) {
		return true;
	}
	scan->at++;
	return true;
}

/*
 * A turn through @piece has ended at @piece->to. Move the scan there, and tell
 * whether one more turn could reach anything new.
 */
static port_noinline bool pattern_turn(struct pattern_scan *scan,
				       struct pattern_piece *piece)
{
	uint64_t from = piece->from, to = scan->most ? piece->to : 0;

	if (piece->turns++ >= scan->least)
		to |= from;
	scan->places = piece->from = to;
	piece->to = 0;
	return to != from && piece->turns < scan->most;
}

static bool pattern_bytes(struct pattern_scan *scan,
			  struct pattern_piece *piece)
{
	uint64_t accept;

	if (!pattern_atom(scan, &accept) || !pattern_repeat(scan))
		return false;
	do
		piece->to = (piece->from & accept) << 1;
	while (pattern_turn(scan, piece));
	return true;
}

static int pattern_run(struct pattern_scan *scan)
{
	/* The whole pattern, the open groups, and the piece at hand. */
	struct pattern_piece stack[PATTERN_DEPTH_MAX + 2];
	struct pattern_piece *group = stack;

	group->from = scan->places;
	group->to = 0;
	for (;;) {
		unsigned int c = *scan->at;

		group[1].from = scan->places;
		group[1].to = 0;
		group[1].turns = 0;
		if (!c || c == ')' || c == '|')
			group->to |= scan->places;

		if (!c) {
			break;
		} else if (c == '(') {
			if (group == stack + PATTERN_DEPTH_MAX)
				return PMUTAB_ELIMIT;
			(++group)->start = ++scan->at;
		} else if (c == ')') {
			if (group == stack)
				return PMUTAB_ESYNTAX;
			scan->at++;
			if (!pattern_repeat(scan))
				return PMUTAB_ESYNTAX;
			if (pattern_turn(scan, group) && scan->budget >= 0) {
				scan->budget -=
					(int32_t)(scan->at - group->start);
				scan->at = group->start;
			} else {
				group--;
			}
		} else if (c == '|' || c == '^' || c == '$') {
			scan->at++;
			if (c == '|')
				scan->places = group->from;
			else
				scan->places &= c == '^' ? 1 : scan->end;
		} else if (!pattern_bytes(scan, group + 1)) {
			return PMUTAB_ESYNTAX;
		}
	}
	if (group != stack)
		return PMUTAB_ESYNTAX;
	if (scan->budget < 0)
		return PMUTAB_ELIMIT;
	return (group->to & scan->end) != 0;
}

int pmutab_pattern_match(const char *pattern, const char *text,
			 size_t *error_at)
{
	struct pattern_scan scan;
	int ret = PMUTAB_ELIMIT;

	if (!pattern || !text)
		return PMUTAB_EINVAL;

	scan.at = (const uint8_t *)pattern;
	scan.text = (const uint8_t *)text;
	scan.places = 1;
	scan.budget = PATTERN_REREAD_MAX;
	/* The bit falls off the end for a text that is too long. */
	for (scan.end = 1; *text; text++)
		scan.end <<= 1;

	if (ascii_length(pattern) > PMUTAB_PATTERN_MAX)
		scan.at += PMUTAB_PATTERN_MAX;
	else
		ret = pattern_run(&scan);
	if (ret >= 0 && !scan.end)
		ret = PMUTAB_ELIMIT;
	if (ret < 0 && error_at)
		*error_at = (size_t)(scan.at - (const uint8_t *)pattern);
	return ret;
}
