// SPDX-License-Identifier: MIT
/* Formats: the bits of a config word that the value of a term goes to. */
#include "topology.h"

bool pmutab__format_pack(uint64_t bits, uint64_t value, uint64_t *word)
{
	uint64_t packed = 0;

	for (; value && bits; value >>= 1, bits &= bits - 1)
		packed |= bits & -bits & -(value & 1);
	*word = packed;
	return !value;
}

uint64_t pmutab__format_unpack(uint64_t bits, uint64_t word)
{
	uint64_t value = 0, place = 1;

	for (; bits; place <<= 1, bits &= bits - 1)
		if (word & bits & -bits)
			value |= place;
	return value;
}

int pmutab__format_word(const char *name, size_t length)
{
	const size_t stem = sizeof("config") - 1;

	if (length < stem || length > stem + 1 ||
	    !text_is(name, stem, "config"))
		return -1;
	if (length == stem)
		return 0;
	if (name[stem] < '1' || name[stem] >= '0' + PMUTAB_CONFIG_WORDS)
		return -1;
	return name[stem] - '0';
}

/* These step over what they read, or stop at a fault and return its cause. */
static const char *format_read_bit(const char **text, unsigned int *bit)
{
	const char *p = *text = text_skip_space(*text);
	uint64_t value;
	int err = pmutab__number_read(&p, false, &value);

	if (err == PMUTAB_ESYNTAX)
		return "expected the number of a bit";
	if (err || value > 63)
		return "a word has only the bits 0 to 63";
	*bit = (unsigned int)value;
	*text = text_skip_space(p);
	return NULL;
}

static const char *format_read_range(const char **text, uint64_t *bits)
{
	const char *start = text_skip_space(*text);
	unsigned int low = 0, high;
	const char *cause = format_read_bit(text, &low);
	uint64_t range;

	high = low;
	if (!cause && **text == '-') {
		++*text;
		cause = format_read_bit(text, &high);
	}
	if (cause)
		return cause;
	range = ~0ull << low & ~0ull >> (63 - high);
	if (range && !(range & *bits)) {
		*bits |= range;
		return NULL;
	}
	*text = start;
	return range ? "a bit is listed twice"
		     : "a range must go from its low bit to its high one";
}

static const char *format_read(const char **text, struct pmutab_format *format)
{
	const char *start = *text = text_skip_space(*text);
	const char *end = text_word_end(start);
	int word = pmutab__format_word(start, (size_t)(end - start));
	const char *cause;
	uint64_t bits = 0;

	if (word < 0)
		return "expected config, config1, config2 or config3";
	*text = text_skip_space(end);
	if (**text != ':')
		return "expected ':' and a list of bits";
	do {
		++*text;
		cause = format_read_range(text, &bits);
		if (cause)
			return cause;
	} while (**text == ',');
	if (**text)
		return "expected ',' or the end of the list of bits";
	format->word = (uint32_t)word;
	format->reserved = 0;
	format->bits = bits;
	return NULL;
}

int pmutab_format_parse(const char *text, struct pmutab_format *format,
			struct pmutab_diag *diag)
{
	const char *at = text, *cause;

	if (!text || !format)
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	cause = format_read(&at, format);
	if (!cause)
		return 0;
	DIAG_FAIL(diag, PMUTAB_ESYNTAX, "%s", cause);
	return pmutab__diag_blame(diag, PMUTAB_ESYNTAX, text, at);
}
