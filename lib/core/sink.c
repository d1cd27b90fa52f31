// SPDX-License-Identifier: MIT
/* The bounded text builder of all freestanding layers. */
#include "ascii.h"

void pmutab__put(struct sink *sink, const void *bytes, size_t count)
{
	if (sink->length < sink->size) {
		size_t room = sink->size - sink->length;

		memcpy(sink->buf + sink->length, bytes,
		       count < room ? count : room);
	}
	sink->length += count;
}

void pmutab__put_text(struct sink *sink, const char *text)
{
	size_t length = sink->length, size = sink->size;
	char *buf = sink->buf;

	for (; *text; text++, length++)
		if (length < size)
			buf[length] = *text;
	sink->length = length;
}
