/* SPDX-License-Identifier: MIT */
/* An image as input, in place of a tree. */
#ifndef GEN_IMPORT_H
#define GEN_IMPORT_H

#include "gather.h"
#include "../opened.h"
#include "source.h"

/* It must not move while it is open. After one fault no more of it is read. */
struct import {
	struct source file;
	struct opened image;
	bool failed;
};

/* Close it even if this fails. */
bool import_open(struct import *import, const char *path);
void import_close(struct import *import);
bool import_has_text(const struct import *import);

/* Get table number @index, and tell whether there is one. */
bool import_table_at(struct import *import, unsigned int index,
		     struct pmutab_table *table);
/* Add a table's events, metrics and groups. */
void import_records(struct import *import, const struct pmutab_table *table,
		    struct gather *gather);
void import_mappings(struct import *import, struct model *model);
/* Give the model's tables those of their formats that they lack so far. */
void import_formats(struct import *import, struct gather *gather);

#endif /* GEN_IMPORT_H */
