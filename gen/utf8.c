// SPDX-License-Identifier: MIT
/* What counts as text, and what as a name. */
#include "utf8.h"

/* The length of the character at @at, or 0 if it is none. */
static size_t utf8_length(const uint8_t *at, size_t left)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
	uint32_t code = *at & (0x7fu >> length);

	if (*at < 0x80)
		return *at != 0;
	if (*at < 0xc0 || *at > 0xf4 || length > left)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (at[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || code >> 11 == 0x1b)
		return 0;
	return length;
}

size_t utf8_span(const char *text, size_t size)
{
	const uint64_t ones = 0x0101010101010101;
	size_t at = 0, length;
	uint64_t word;

	for (; at < size; at += length) {
		length = sizeof(word);
		if (size - at >= length) {
			memcpy(&word, text + at, sizeof(word));
			if (!((word | (word - ones)) & ones << 7))
				continue;
		}
		length = utf8_length((const uint8_t *)text + at, size - at);
		if (!length)
			break;
	}
	return at;
}

const char *name_fault(const char *name)
{
	size_t size = strlen(name);

	_Static_assert(PMUTAB_NAME_MAX == 255, "the message has the limit");
	if (!size)
		return "is empty";
	if (size > PMUTAB_NAME_MAX)
		return "is longer than the limit of 255 bytes";
	for (size_t i = 0; i < size; i++)
		if ((uint8_t)name[i] < ' ' || name[i] == 0x7f)
			return "has a control character";
	return utf8_span(name, size) < size ? "is not UTF-8" : NULL;
}
