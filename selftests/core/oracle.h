/* SPDX-License-Identifier: MIT */
/* Compare what an image answers with the tables that it was built from. */
#ifndef ORACLE_H
#define ORACLE_H

#include "sample.h"

/*
 * Ask @pt, open on @image, for every record of @model, by lookup and by walk,
 * and for the names next to each. Returns 0, or the first error that is not
 * PMUTAB_ENOENT; a wrong answer fails the test.
 */
int oracle_check(struct pmutab *pt, const struct buf *image,
		 const struct model *model, bool no_text);

/* The same on @image in each memory mode, where no error is allowed. */
void oracle_check_image(const struct buf *image, const struct model *model,
			bool no_text);

#endif /* ORACLE_H */
