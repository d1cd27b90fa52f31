/* SPDX-License-Identifier: MIT */
/* perf's rules for turning an entry into the fields of its records. */
#ifndef GEN_RULES_H
#define GEN_RULES_H

#include "entry.h"
#include "../model.h"

/* A draft has these besides the fields of a record. */
enum {
	DRAFT_EVENT_NAME = MODEL_FIELDS,
	DRAFT_METRIC_NAME,
	/* The long description, kept even when it equals the short one. */
	DRAFT_FULL_DESC,
	DRAFT_FIELDS
};

/* An entry after the rules: it may be an event, a metric, both or neither. */
struct draft {
	uint32_t field[DRAFT_FIELDS];
};

/* Start with only @model set. */
struct rules {
	struct model *model;
	struct buf text;
	struct buf notes;
};

void rules_free(struct rules *rules);

/* @standard is what ArchStdEvent names, or NULL. Faults are reported. */
void rules_apply(struct rules *rules, const struct entry *entry,
		 const struct draft *standard, struct draft *draft);

/* Take the event or the metric out of @draft, if it is one. */
bool rules_record(struct rules *rules, const struct draft *draft,
		  enum pmutab_kind kind, struct model_record *record);

/* The topic of the events in the file of this name. */
uint32_t rules_topic(struct rules *rules, const char *file_name);
/* Whether the file of this name describes metric groups. */
bool rules_is_group_file(const char *file_name);
/* The flags that follow from a table's name. */
uint32_t rules_table_flags(const char *table);
/* Append a pattern for ids, which never start a number with "0X". */
void rules_add_pattern(struct buf *out, const char *pattern);
/* What an error of pmutab_pattern_match() says of the pattern. */
const char *rules_pattern_fault(int err);

#endif /* GEN_RULES_H */
