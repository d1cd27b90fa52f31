/* SPDX-License-Identifier: MIT */
/* Walks over the image of arch-json/, whatever tables the build links in. */
#ifndef SELFTESTS_TABLES_WALK_H
#define SELFTESTS_TABLES_WALK_H

#include "../harness.h"

#define IMAGE_BUFFER_SIZE (1 << 16)

/* A field, returned by value. A longer one is cut. */
struct field {
	char text[1024];
};

struct field field_of(const struct pmutab_record *rec, enum pmutab_field id);

/* One at a time may be open. On failure the test fails. */
bool open_bundled(struct pmutab *pt);

/* Each names the case at hand, and fails the test if there is none at all. */
void each_table(void (*check)(const struct pmutab_table *table));
void each_record(enum pmutab_kind kind,
		 void (*check)(const struct pmutab_table *table,
			       const struct pmutab_record *rec));

#endif /* SELFTESTS_TABLES_WALK_H */
