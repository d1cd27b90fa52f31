// SPDX-License-Identifier: MIT
/* Errors and warnings, as "file:line:column: cause" on standard error. */
#include "diag.h"

#define DIAG_CAUSE_SIZE 1024
/* Pairs of letters that one run compares for hints: about half a second. */
#define HINT_WORK_MAX 100000000

static struct {
	FILE *stream;
	bool strict;
	size_t errors;
	size_t warnings;
	size_t hint_work;
} diag_state;

void diag_start(FILE *stream, bool strict)
{
	diag_state.stream = stream;
	diag_state.strict = strict;
	diag_state.errors = 0;
	diag_state.warnings = 0;
	diag_state.hint_work = 0;
}

/* Messages quote the input, which must not get to steer a terminal. */
static void diag_add_escaped(struct buf *line, const char *text)
{
	const uint8_t *at = (const uint8_t *)text, *good = at;

	for (; *at; at++) {
		if (at >= good)
			good = at + utf8_span((const char *)at,
					      strlen((const char *)at));
		if (at == good || *at < ' ' || *at == 0x7f)
			buf_printf(line, "\\x%02x", *at);
		else if (at[0] == 0xc2 && at[1] < 0xa0)
			buf_printf(line, "\\u%04x", *++at);
		else
			buf_add_byte(line, *at);
	}
}

port_printf(3, 0) static void diag_print(const struct place *place,
					 const char *label, const char *format,
					 va_list args)
{
	char cause[DIAG_CAUSE_SIZE];
	struct buf line = { 0 };

	if (!diag_state.stream)
		return;
	vsnprintf(cause, sizeof(cause), format, args);

	diag_add_escaped(&line, place ? place->path : "pmutab-gen");
	if (place && place->line)
		buf_printf(&line, ":%lu", (unsigned long)place->line);
	if (place && place->column)
		buf_printf(&line, ":%lu", (unsigned long)place->column);
	buf_printf(&line, ": %s", label);
	diag_add_escaped(&line, cause);
	fprintf(diag_state.stream, "%s\n", buf_text(&line));
	buf_free(&line);
}

bool diag_has_room(bool is_error)
{
	if (is_error || diag_state.strict)
		return diag_state.errors < DIAG_SHOWN_MAX;
	return diag_state.warnings < DIAG_SHOWN_MAX;
}

void diag_report(bool is_error, const struct place *place, const char *format,
		 va_list args)
{
	is_error = is_error || diag_state.strict;
	if (diag_has_room(is_error))
		diag_print(place, is_error ? "" : "warning: ", format, args);
	if (is_error)
		diag_state.errors++;
	else
		diag_state.warnings++;
}

void diag_error(const struct place *place, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	diag_report(true, place, format, args);
	va_end(args);
}

void diag_warning(const struct place *place, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	diag_report(false, place, format, args);
	va_end(args);
}

void diag_notice(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	diag_print(NULL, "", format, args);
	va_end(args);
}

size_t diag_error_count(void)
{
	return diag_state.errors;
}

void diag_finish(void)
{
	if (diag_state.warnings > DIAG_SHOWN_MAX)
		diag_notice("%zu more warnings are not shown",
			    diag_state.warnings - DIAG_SHOWN_MAX);
	if (diag_state.errors > DIAG_SHOWN_MAX)
		diag_notice("%zu more errors are not shown",
			    diag_state.errors - DIAG_SHOWN_MAX);
}

void hint_offer(struct hint *hint, const char *known)
{
	unsigned int distance;

	if (diag_state.hint_work > HINT_WORK_MAX) {
		hint->nearest = NULL;
		return;
	}
	diag_state.hint_work += strlen(hint->unknown) * strlen(known);
	distance = pmutab_name_distance(hint->unknown, known);
	if (!hint->nearest || distance < hint->distance) {
		hint->nearest = known;
		hint->distance = distance;
	}
}

void hint_offer_all(struct hint *hint, const struct atoms *known)
{
	for (uint32_t id = 0; id < known->count; id++)
		hint_offer(hint, atom_text(known, id));
}

const char *hint_text(struct hint *hint)
{
	if (!hint->nearest)
		return "";
	snprintf(hint->text, sizeof(hint->text), "; the nearest is \"%.*s\"",
		 PMUTAB_NAME_MAX, hint->nearest);
	return hint->text;
}
