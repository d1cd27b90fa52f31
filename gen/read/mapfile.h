/* SPDX-License-Identifier: MIT */
/* Mapfiles: which CPU id selects which table. */
#ifndef GEN_MAPFILE_H
#define GEN_MAPFILE_H

#include "gather.h"
#include "source.h"

#define MAPFILE_ROWS_MAX 65536
#define MAPFILE_TEST_ARCH "testarch"

/*
 * Append the rows of @arch's mapfile to the model. @folders has the name of
 * every folder of every input, chosen or not.
 */
void mapfile_read(struct model *model, struct source *source, const char *arch,
		  const struct atoms *folders);

/* Append one row. Returns false past the limit, which is then reported. */
bool mapfile_add(struct model *model, const struct model_mapping *row,
		 const struct place *place);

/*
 * Once all tables and rows are in: add the test table's row, drop those that
 * lead nowhere, move the fallbacks to the end and flag their tables.
 */
void mapfile_finish(const struct gather *gather);

#endif /* GEN_MAPFILE_H */
