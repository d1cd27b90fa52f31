/* SPDX-License-Identifier: MIT */
/* Machines made from the tables of tree/, with no heap and no sysfs. */
#ifndef SELFTESTS_ENCODE_FIXTURE_H
#define SELFTESTS_ENCODE_FIXTURE_H

#include <pmutab_encode.h>

#include "../harness.h"

#define FIXTURE_ROOM 6

extern struct pmutab_table fixture_table;
extern struct pmutab_machine fixture_machine;
extern struct pmutab_encoding fixture_out[FIXTURE_ROOM];
extern struct pmutab_diag fixture_diag;

/* Make the machine that of this table. A failure fails the test. */
bool fixture_use(const char *table);

/* pmutab_encode() on the variables above. */
int fixture_encode(const char *events);

/* Expect one encoding, with this type and config. */
void expect_code(const char *event, uint32_t type, uint64_t config);

/* Expect @err, blamed on the byte at @at, with @words in its message. */
void expect_fault(const char *events, int err, size_t at, const char *words);

#endif /* SELFTESTS_ENCODE_FIXTURE_H */
