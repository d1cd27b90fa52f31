/* SPDX-License-Identifier: MIT */
/* formats.csv: where the terms of each PMU go, for use without sysfs. */
#ifndef GEN_FORMATS_H
#define GEN_FORMATS_H

#include "model.h"

/*
 * Read one DIR/ARCH/formats.csv, which need not exist, and add its records to
 * those tables of the finished @model that its rows choose. A table's PMU that
 * has formats already gets no more, so pass the file that should win first.
 * Faults are reported as diagnostics.
 */
void formats_add(struct model *model, const char *path);

#endif /* GEN_FORMATS_H */
