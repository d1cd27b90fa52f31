/* SPDX-License-Identifier: MIT */
/* A stand-in sysfs in the scratch folder, and a machine on top of it. */
#ifndef SELFTESTS_LINUX_STANDIN_H
#define SELFTESTS_LINUX_STANDIN_H

#include <pmutab_linux.h>

#include "../harness.h"

#define STANDIN_ROOM 8

extern char standin_root[];
extern struct pmutab_image standin_image;
extern struct pmutab_machine standin_machine;
extern struct pmutab_encoding standin_out[STANDIN_ROOM];
extern struct pmutab_diag standin_diag;

/* Close the machine, and begin a new and empty root. */
void standin_start(void);

/* Write @text and a newline to a file below the root. */
void standin_file(const char *path, const char *text);

/* Give a PMU files: "type=4", "format/event=config:0-7" and so on. */
void standin_pmu_files(const char *pmu, const char *const *files);
#define standin_pmu(pmu, ...) \
	standin_pmu_files(pmu, (const char *const[]){ __VA_ARGS__, NULL })

#define STANDIN_FORMATS "format/event=config:0-7", "format/umask=config:8-15"

/* Open the machine with a table of the toy image, or with the host's. */
bool standin_open(const char *table);

/* pmutab_encode() on the variables above. */
int standin_encode(const char *events);

/* Expect these encodings: "PMU:TYPE:CONFIG ...", with the config in hex. */
void expect_encodings(const char *events, const char *expected);

/* Expect @err, with @words in its message. */
void expect_refusal(const char *events, int err, const char *words);

#endif /* SELFTESTS_LINUX_STANDIN_H */
