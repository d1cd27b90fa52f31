// SPDX-License-Identifier: MIT
/* The cells that every form of counts file has. */
#define _POSIX_C_SOURCE 200809L
#include <ctype.h>
#include <strings.h>

#include "eval.h"

bool counts_fault(struct counts_line *line, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(line->cause, sizeof(line->cause), fmt, args);
	va_end(args);
	return false;
}

bool counts_set_value(struct counts_line *line, const char *text)
{
	struct count *count = &line->count;

	if (!strcasecmp(text, "<not counted>"))
		count->state = COUNT_NOT_COUNTED;
	else if (!strcasecmp(text, "<not supported>"))
		count->state = COUNT_NOT_SUPPORTED;
	else if (cli_number(text, &count->value))
		count->state = COUNT_OK;
	else if (isdigit((unsigned char)*text) && strpbrk(text, ",'") &&
		 !text[strspn(text, "0123456789,.'")])
		return counts_fault(
			line,
			"'%.40s' is not a count: leave out the thousands separators",
			text);
	else
		return counts_fault(line, "'%.40s' is not a count", text);
	return true;
}

bool counts_set_counters(struct counts_line *line, const char *text)
{
	const char *end = text;
	uint64_t value;

	if (pmutab__number_read(&end, false, &value) || *end ||
	    value > UINT32_MAX)
		return counts_fault(line, "'%.40s' is not a number of counters",
				    text);
	/* As perf's aggr_nr(), it is at least 1. */
	line->count.counters = value ? (uint32_t)value : 1;
	return true;
}

bool counts_add_place(struct counts_line *line, const char *prefix,
		      const char *text)
{
	size_t used = strlen(line->place), room = sizeof(line->place) - used;
	int length = snprintf(line->place + used, room, "%s%s%s",
			      used ? " " : "", prefix, text);

	if (length < 0 || (size_t)length >= room)
		return counts_fault(line, "the name '%.40s...' is too long",
				    text);
	return true;
}
