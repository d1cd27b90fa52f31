/* SPDX-License-Identifier: MIT */
/* Errors and warnings, as "file:line:column: cause" on standard error. */
#ifndef GEN_DIAG_H
#define GEN_DIAG_H

#include <stdarg.h>
#include <stdio.h>

#include "../lib/host/host.h"

/* Errors past this many are counted and not shown. So are warnings. */
#define DIAG_SHOWN_MAX 100

/* A line or a column of 0 is left out. Columns count characters from 1. */
struct place {
	const char *path;
	uint32_t line;
	uint32_t column;
};

#define PLACE_OF(file) (&(struct place){ .path = (file) })

/* Start counting anew. Messages go to @stream, or nowhere if that is NULL. */
void diag_start(FILE *stream, bool strict);

/* @place is NULL for a fault that has none. --strict makes errors of all. */
void diag_error(const struct place *place, const char *format, ...)
	port_printf(2, 3);
void diag_warning(const struct place *place, const char *format, ...)
	port_printf(2, 3);
void diag_report(bool is_error, const struct place *place, const char *format,
		 va_list args) port_printf(3, 0);
/* For what is no fault, even with --strict. */
void diag_notice(const char *format, ...) port_printf(1, 2);

size_t diag_error_count(void);
/* Whether the next such message will be shown, and so is worth any work. */
bool diag_has_room(bool is_error);
/* Say how many messages were not shown. */
void diag_finish(void);

/* The search for the known name that is nearest to an unknown one. */
struct hint {
	const char *unknown;
	const char *nearest;
	unsigned int distance;
	char text[PMUTAB_NAME_MAX + 32];
};

/* @known must outlive @hint. A run that has searched for long gives up. */
void hint_offer(struct hint *hint, const char *known);
void hint_offer_all(struct hint *hint, const struct atoms *known);
/* The end of a message that names the nearest, or "" if none was offered. */
const char *hint_text(struct hint *hint);

#endif /* GEN_DIAG_H */
