/* SPDX-License-Identifier: MIT */
/* The three kinds of JSON file: a table's entries, standard ones and groups. */
#ifndef GEN_EVENTS_H
#define GEN_EVENTS_H

#include "gather.h"
#include "rules.h"

/* What ArchStdEvent can name in one tree. Zeroed is empty. */
struct standards {
	const struct standards *next; /* where to look after these */
	/* "ARCH/name" in lower case; "ARCH/" when a file could not be read. */
	struct atoms names;
	struct draft *drafts;
	size_t draft_count;
};

struct events_reader {
	struct rules rules;
	struct gather gather;
	struct entry_keys keys;
};

/* One file to read. Its source's path must outlive the reader. */
struct events_file {
	struct source *source;
	const char *name; /* without its folder */
	const char *arch;
	const char *table; /* NULL for the architecture's standard entries */
	struct standards *standards;
};

void events_start(struct events_reader *reader, struct model *model);
void events_read(struct events_reader *reader, const struct events_file *file);
/* Give the warnings that sum up all files, and free. */
void events_finish(struct events_reader *reader);

/* Some of @arch's are unread, so a name that is not found is no new fault. */
void standards_mark_broken(struct standards *standards, const char *arch);
void standards_free(struct standards *standards);

#endif /* GEN_EVENTS_H */
