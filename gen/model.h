/* SPDX-License-Identifier: MIT */
/*
 * The model: tables as plain data. It is the seam of the generator: read/ fills
 * it and image/ is built from it, and neither knows the other.
 */
#ifndef GEN_MODEL_H
#define GEN_MODEL_H

#include "../lib/host/host.h"

#define MODEL_KINDS (PMUTAB_FORMAT + 1)
#define MODEL_FIELDS (PMUTAB_FIELD_DEFAULT_SHOW + 1)
#define MODEL_TABLES_MAX 16384

/*
 * Fields are ids in model.strings, and 0 is the empty string. A name or a PMU
 * has at most PMUTAB_NAME_MAX bytes and no control character, a name is not
 * empty, and no other field has more than PMUTAB_FIELD_MAX bytes. No field
 * holds a NUL, and all are UTF-8.
 */
struct model_record {
	enum pmutab_kind kind;
	uint32_t field[MODEL_FIELDS];
};

/* The records are in any order. No two have the same kind, PMU and name. */
struct model_table {
	uint32_t name;
	uint32_t flags; /* bits of enum pmutab_table_flag */
	struct model_record *records;
	size_t record_count;
};

struct model_mapping {
	uint32_t arch;
	uint32_t pattern;
	uint32_t table; /* the name of a table of the model */
	enum pmutab_rule rule;
	bool fallback;
};

struct model {
	struct atoms strings;
	struct model_table *tables; /* in any order, each name once */
	size_t table_count;
	struct model_mapping *mappings; /* in the order they are tried */
	size_t mapping_count;
	/* What the inputs are: lines without paths, and safe in a comment. */
	struct atoms origins;
};

void model_init(struct model *model);
void model_free(struct model *model);
/* Why @name cannot name a record, a PMU or a table: "is empty". Or NULL. */
const char *name_fault(const char *name);

static inline const char *model_text(const struct model *model, uint32_t id)
{
	return atom_text(&model->strings, id);
}

#endif /* GEN_MODEL_H */
