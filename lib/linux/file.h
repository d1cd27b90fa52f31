/* SPDX-License-Identifier: MIT */
/* Paths, small files and folders, as sysfs has them. */
#ifndef PMUTAB_LINUX_FILE_H
#define PMUTAB_LINUX_FILE_H

#include "libc.h"

#include <pmutab_linux.h>

#include "../encode/encode.h"

#define FILE_PATH_SIZE 4096
#define FILE_TEXT_MAX 65535 /* sysfs gives at most a page */
#define FILE_LIST_MAX 65535

/* The names in a folder. One free() releases it all. */
struct file_list {
	size_t count;
	const char *names[];
};

static inline const char *file_sysfs(const char *sysfs)
{
	return sysfs ? sysfs : "/sys";
}

/* Say "PATH: what errno means", and give PMUTAB_ESYSTEM or PMUTAB_ENOMEM. */
int pmutab__file_fail(const char *path, struct pmutab_diag *diag);

/* Join the strings of @parts, which ends with NULL. */
int pmutab__file_path(char path[FILE_PATH_SIZE], const char *const *parts,
		      struct pmutab_diag *diag);

#define FILE_PATH(path, diag, ...) \
	pmutab__file_path(path, DIAG_ARGS(__VA_ARGS__, NULL), diag)

/* Read to the end of @fd, into a NUL-terminated buffer for free(). */
int pmutab__file_slurp(int fd, const char *path, size_t limit, char **bytes,
		       size_t *size, struct pmutab_diag *diag);

/*
 * Read a text without a BOM or the space around it, for free(). A file that
 * does not exist is no fault: it gives 0, and NULL.
 */
int pmutab__file_read(const char *path, char **text, struct pmutab_diag *diag);

/*
 * List a folder but for its hidden files, in the order of ascii_fold_compare().
 * One that does not exist is empty.
 */
int pmutab__file_list(const char *path, struct file_list **list,
		      struct pmutab_diag *diag);

#endif /* PMUTAB_LINUX_FILE_H */
