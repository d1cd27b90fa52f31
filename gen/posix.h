/* SPDX-License-Identifier: MIT */
/* What the generator needs of POSIX. It goes before any other header. */
#ifndef GEN_POSIX_H
#define GEN_POSIX_H

#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
/* Without it, readdir() fails on a 32-bit host with a modern file system. */
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#endif /* GEN_POSIX_H */
