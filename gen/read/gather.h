/* SPDX-License-Identifier: MIT */
/* Putting records into the model, and what happens when two have one name. */
#ifndef GEN_GATHER_H
#define GEN_GATHER_H

#include "../diag.h"
#include "../model.h"

/* In all tables of all inputs together. */
#define GATHER_RECORDS_MAX 2000000
/* Of one table. A lookup walks past every PMU that has the same name. */
#define GATHER_PMUS_MAX 4096

/* Start with only @model set, whose tables are then all made here. */
struct gather {
	struct model *model;
	bool full; /* a limit was passed and reported: stop reading */
	/* private: */
	struct atoms tables; /* an id is an index in model.tables */
	struct atoms pmus; /* pairs of a table's index and a PMU */
	uint32_t *pmu_counts; /* one for each table */
	struct atoms keys; /* an id is an index in @origins */
	struct gather_origin *origins;
	size_t origin_count;
	size_t offered;
	uint32_t input;
};

/* Records that are added after this replace those that were added before. */
void gather_next_input(struct gather *gather);

/* Count towards the limit a record that is kept elsewhere; false past it. */
bool gather_admit(struct gather *gather, const struct place *place);

/* A table comes to be with its first record. @place->path must last. */
void gather_add(struct gather *gather, const char *table,
		const struct model_record *record, const struct place *place);

/* The table of this name, until the next gather_add(); or NULL. */
struct model_table *gather_table(const struct gather *gather, const char *name);
void gather_free(struct gather *gather);

#endif /* GEN_GATHER_H */
