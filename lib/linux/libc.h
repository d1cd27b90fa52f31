/* SPDX-License-Identifier: MIT */
/* What this layer needs of libc. It goes before any other header. */
#ifndef PMUTAB_LINUX_LIBC_H
#define PMUTAB_LINUX_LIBC_H

#if !defined(_GNU_SOURCE) && !defined(_XOPEN_SOURCE)
#define _XOPEN_SOURCE 700
#endif
/* Without it, fstat() fails on a 32-bit host with a modern file system. */
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* No standard has it, so libc hides it from a strict compile. */
#if !defined(_GNU_SOURCE) && !defined(_DEFAULT_SOURCE) && !defined(_BSD_SOURCE)
long syscall(long number, ...);
#endif

/* A variable that is set and not empty, unless the program is privileged. */
static inline const char *libc_getenv(const char *name)
{
	const char *value = getenv(name);

	return value && *value && !getauxval(AT_SECURE) ? value : NULL;
}

/* Close @fd on the way out of a failure, and keep that failure's errno. */
static inline void libc_close(int fd)
{
	int saved = errno;

	close(fd);
	errno = saved;
}

#endif /* PMUTAB_LINUX_LIBC_H */
