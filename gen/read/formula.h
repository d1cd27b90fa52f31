/* SPDX-License-Identifier: MIT */
/* Formulas in the one form that the image stores. */
#ifndef GEN_FORMULA_H
#define GEN_FORMULA_H

#include "../../lib/host/host.h"

struct formula_fault {
	size_t at; /* an offset in the text */
	const char *cause; /* a static string */
};

/* Parse @text, fold its constants and append it to @out. */
bool formula_rewrite(const char *text, struct buf *out,
		     struct formula_fault *fault);

/* Only parse @text: a threshold is stored as it was written. */
bool formula_check(const char *text, struct formula_fault *fault);

#endif /* GEN_FORMULA_H */
