// SPDX-License-Identifier: MIT
/* The core's id as text, spelt as on Linux. */
#include "../core/ascii.h"
#include "bare.h"

const char *pmutab_bare_cpuid(const struct pmutab_bare *bare,
			      char cpuid[PMUTAB_CPUID_MAX + 1])
{
#ifdef BARE_RISCV
	char *end = cpuid;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(bare->id); i++) {
		if (i)
			*end++ = '-';
		end += ascii_length(pmutab__hex(end, bare->id[i]));
	}
#else
	char hex[TEXT_NUMBER_SIZE];
	size_t digits = ascii_length(pmutab__hex(hex, bare->id[0])) - 2;

	memcpy(cpuid, "0x0000000000000000", 18);
	memcpy(cpuid + 18 - digits, hex + 2, digits + 1);
#endif
	return cpuid;
}
