// SPDX-License-Identifier: MIT
/* The ways in which a mapfile row is compared with a CPU id. */
#include "ascii.h"

/* MIDR's variant and revision, which read as "r1p2" and order as one number. */
#define CPUID_MIDR_VERSION 0x00f0000fU

/* A hex number of at most 64 bits, with or without "0x", and nothing else. */
static bool cpuid_read_midr(const char *text, uint64_t *midr)
{
	if (text[0] == '0' && ascii_lower(text[1]) == 'x')
		text += 2;
	*midr = 0;
	do {
		int digit = ascii_hex(*text);

		if (digit < 0 || *midr >> 60)
			return false;
		*midr = *midr << 4 | (unsigned int)digit;
	} while (*++text);
	return true;
}

static int cpuid_match_midr(const char *pattern, const char *cpuid)
{
	uint64_t row, cpu;

	if (!cpuid_read_midr(pattern, &row))
		return PMUTAB_ESYNTAX;
	return cpuid_read_midr(cpuid, &cpu) &&
	       (row | CPUID_MIDR_VERSION) == (cpu | CPUID_MIDR_VERSION) &&
	       cpu >= row;
}

/* Step over a decimal number of at most 16 bits and give it, or -1. */
static int32_t cpuid_read_decimal(const char **text)
{
	int32_t value = 0;

	do {
		if (!ascii_is_digit(**text))
			return -1;
		value = value * 10 + (*(*text)++ - '0');
		if (value > 0xffff)
			return -1;
	} while (**text && **text != ',');
	return value;
}

/* perf.data's "128,512" is "0x00800200". Any other id stays as it is. */
static const char *cpuid_convert_pvr(const char *cpuid, char *id)
{
	const char *at = cpuid;
	int32_t version = cpuid_read_decimal(&at), revision;
	uint32_t pvr;

	if (version < 0 || *at++ != ',')
		return cpuid;
	revision = cpuid_read_decimal(&at);
	if (revision < 0 || *at)
		return cpuid;

	pvr = (uint32_t)version << 16 | (uint32_t)revision;
	id[0] = '0';
	id[1] = 'x';
	id[10] = '\0';
	for (int i = 9; i >= 2; i--, pvr >>= 4)
		id[i] = (char)ascii_lower("0123456789ABCDEF"[pvr & 15]);
	return id;
}

/* Count the hyphens outside brackets. A bad pattern is refused later. */
static unsigned int cpuid_count_hyphens(const char *at)
{
	unsigned int hyphens = 0, depth = 0;

	for (; *at; at++) {
		if (depth) {
			depth += at[0] == '[' && at[1] == ':';
			depth -= at[0] == ']';
		} else if (at[0] == '[') {
			depth = 1;
			at += at[1] == '^';
			at += at[1] == ']';
		} else {
			at += at[0] == '\\' && at[1];
			hyphens += at[0] == '-';
		}
	}
	return hyphens;
}

/*
 * Copy an id, with its stepping only if @stepping. perf.data's decimal
 * "GenuineIntel,6,85,4" is "GenuineIntel-6-55-4", which is never the longer.
 */
static void cpuid_convert_x86(const char *cpuid, bool stepping, char *id)
{
	unsigned int cell = 0;

	while (*cpuid) {
		char c = *cpuid++;
		const char *rest = cpuid;
		int32_t value;

		if ((c == '-' || c == ',') && ++cell == 3 && !stepping)
			break;
		*id++ = (char)(c == ',' ? '-' : c);
		if (c != ',' || cell < 2)
			continue;
		value = cpuid_read_decimal(&rest);
		if (value < 0) {
			id[-1] = c;
			continue;
		}
		cpuid = rest;
		for (int shift = 12; shift >= 0; shift -= 4)
			if (value >> shift || !shift)
				*id++ = "0123456789ABCDEF"[value >> shift & 15];
	}
	*id = '\0';
}

int pmutab_cpuid_match(enum pmutab_rule rule, const char *pattern,
		       const char *cpuid)
{
	char id[PMUTAB_CPUID_MAX + 1];

	if (!pattern || !cpuid)
		return PMUTAB_EINVAL;
	if (ascii_length(cpuid) > PMUTAB_CPUID_MAX)
		return PMUTAB_ELIMIT;

	if (rule == PMUTAB_RULE_MIDR)
		return cpuid_match_midr(pattern, cpuid);
	if (rule == PMUTAB_RULE_X86) {
		cpuid_convert_x86(cpuid, cpuid_count_hyphens(pattern) == 3, id);
		cpuid = id;
	} else if (rule == PMUTAB_RULE_PVR) {
		cpuid = cpuid_convert_pvr(cpuid, id);
	} else if (rule != PMUTAB_RULE_PATTERN) {
		return PMUTAB_EINVAL;
	}
	return pmutab_pattern_match(pattern, cpuid, NULL);
}
