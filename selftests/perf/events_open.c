// SPDX-License-Identifier: MIT
/*
 * A library to preload into perf, in which every perf_event_open() succeeds and
 * counts nothing. perf fits an attr to what the kernel takes: without this it
 * would drop, say, the extended type on a host that is not hybrid.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>

long syscall(long number, ...);

long syscall(long number, ...)
{
	void *address = dlsym(RTLD_NEXT, "syscall");
	long (*next)(long, ...);
	long arg[6];
	va_list list;

	if (number == SYS_perf_event_open)
		return open("/dev/zero", O_RDONLY | O_CLOEXEC);
	va_start(list, number);
	for (int i = 0; i < 6; i++)
		arg[i] = va_arg(list, long);
	va_end(list);
	memcpy(&next, &address, sizeof(next));
	return next(number, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);
}
