/* SPDX-License-Identifier: MIT */
/* formats.csv: where the terms of each PMU go, for use without sysfs. */
#ifndef GEN_FORMATS_H
#define GEN_FORMATS_H

#include "../model.h"
#include "source.h"

/*
 * Read the file DIR/ARCH/formats.csv at @path, and add its records to those
 * tables of ARCH in the finished @model that its rows choose. A term that a
 * table's PMU has already stays, so pass the file that should win first.
 * Faults are reported as diagnostics.
 */
void formats_add(struct model *model, const char *path);
/* The same for a file that has been read. */
void formats_add_source(struct model *model, struct source *source);

#endif /* GEN_FORMATS_H */
