// SPDX-License-Identifier: MIT
/* Append the records that a program uses to the file of PMUTAB_TRACE. */
#include "linux.h"

/* One write() with O_APPEND keeps a line whole among threads and processes. */
static void tracefile_append(void *ctx, const struct pmutab_record *rec,
			     enum pmutab_field field)
{
	char line[PMUTAB_TRACE_LINE_SIZE];
	int length = pmutab_trace_format(rec, field, line);
	int fd = (int)(intptr_t)ctx;
	int saved = errno;

	while (length > 0 && write(fd, line, (size_t)length) < 0 &&
	       errno == EINTR)
		continue;
	errno = saved;
}

int pmutab__tracefile_start(struct pmutab *pt)
{
	const char *path = libc_getenv(TRACEFILE_VARIABLE);
	int fd;

	if (!path)
		return 0;
	fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY,
		  0666);
	if (fd < 0)
		return PMUTAB_ESYSTEM;
	pmutab_trace_set(pt, tracefile_append, (void *)(intptr_t)fd);
	return 0;
}

void pmutab__tracefile_close(void *trace_ctx)
{
	close((int)(intptr_t)trace_ctx);
}
