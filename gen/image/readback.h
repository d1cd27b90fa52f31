/* SPDX-License-Identifier: MIT */
/* The check of a new image against the model that it was built from. */
#ifndef GEN_READBACK_H
#define GEN_READBACK_H

#include "../model.h"

/* Reports the first difference, and returns whether there was none. */
bool readback_check(const struct model *model, const struct buf *image,
		    bool no_text);

#endif /* GEN_READBACK_H */
