// SPDX-License-Identifier: MIT
/* What may name a record, a PMU or a table. */
#include "source.h"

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
