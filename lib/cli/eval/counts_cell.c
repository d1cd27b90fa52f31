// SPDX-License-Identifier: MIT
/* The cells that every form of counts file has. */
#define _POSIX_C_SOURCE 200809L
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <pmutab_metric.h>

#include "counts.h"

bool counts_fault(struct counts_line *line, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(line->cause, sizeof(line->cause), fmt, args);
	va_end(args);
	return false;
}

static bool read_hex(const char *digits, double *value)
{
	if (!*digits || digits[strspn(digits, "0123456789abcdefABCDEF")])
		return false;
	errno = 0;
	*value = (double)strtoull(digits, NULL, 16);
	return !errno;
}

bool counts_number(const char *text, double *value)
{
	char copy[128], *comma;
	size_t length = strlen(text);

	if (!strncasecmp(text, "0x", 2))
		return read_hex(text + 2, value);
	if (!length || length >= sizeof(copy))
		return false;
	comma = strchr(memcpy(copy, text, length + 1), ',');
	/* perf never writes three decimals, so "1,234" may be a thousand. */
	if (comma && (comma == copy || !isdigit((unsigned char)comma[1]) ||
		      strlen(comma + 1) == 3))
		return false;
	if (comma)
		*comma = '.';
	return pmutab_scale_read(copy, value) == (int)length;
}

bool counts_set_value(struct counts_line *line, const char *text)
{
	struct count *count = &line->count;

	if (!strcasecmp(text, "<not counted>"))
		count->state = COUNT_NOT_COUNTED;
	else if (!strcasecmp(text, "<not supported>"))
		count->state = COUNT_NOT_SUPPORTED;
	else if (counts_number(text, &count->value))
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
	size_t length = strspn(text, "0123456789");

	if (!length || length > 9 || text[length])
		return counts_fault(line, "'%.40s' is not a number of counters",
				    text);
	line->count.counters = (uint32_t)strtoul(text, NULL, 10);
	/* As perf's aggr_nr(), it is at least 1. */
	if (!line->count.counters)
		line->count.counters = 1;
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
