/* SPDX-License-Identifier: MIT */
/* The kernel's perf_event_attr, for a libc that comes without <linux/...>. */
#ifndef PMUTAB_LINUX_ATTR_H
#define PMUTAB_LINUX_ATTR_H

#include <stdint.h>

/* The size of the first version, which every kernel takes. */
#define LINUX_ATTR_SIZE_MIN 64

/* Bit-fields, as in the kernel: their order follows the byte order. */
struct linux_attr {
	uint32_t type;
	uint32_t size;
	uint64_t config;
	uint64_t sample_period; /* with @freq, sample_freq */
	uint64_t sample_type;
	uint64_t read_format;
	unsigned int disabled : 1;
	unsigned int inherit : 1;
	unsigned int pinned : 1;
	unsigned int exclusive : 1;
	unsigned int exclude_user : 1;
	unsigned int exclude_kernel : 1;
	unsigned int exclude_hv : 1;
	unsigned int exclude_idle : 1;
	unsigned int unused_8_9 : 2;
	unsigned int freq : 1;
	unsigned int unused_11 : 1;
	unsigned int enable_on_exec : 1;
	unsigned int unused_13_14 : 2;
	unsigned int precise_ip : 2;
	unsigned int unused_17_18 : 2;
	unsigned int exclude_host : 1;
	unsigned int exclude_guest : 1;
	unsigned int unused_21_31 : 11;
	uint32_t unused_44[3];
	uint64_t config1;
	uint64_t config2;
	uint64_t unused_72[7];
	uint64_t config3;
	uint64_t config4;
};

#endif /* PMUTAB_LINUX_ATTR_H */
