// SPDX-License-Identifier: MIT
/* The text of a struct pmutab_diag. */
#include "text.h"

/* A longer string loses its middle, so that the cause behind it still fits. */
#define MESSAGE_PART_MAX 160

static void message_put(struct pmutab_diag *diag, const char *text,
			size_t length)
{
	size_t at = ascii_length(diag->message);

	for (; length && at < sizeof(diag->message) - 1; length--, text++) {
		bool control = (uint8_t)*text < ' ' || *text == 0x7f;

		diag->message[at++] = control ? '?' : *text;
	}
	diag->message[at] = '\0';
}

static void message_put_part(struct pmutab_diag *diag, const char *text,
			     size_t length)
{
	const size_t half = MESSAGE_PART_MAX / 2;

	if (length > MESSAGE_PART_MAX) {
		message_put(diag, text, half);
		message_put(diag, "...", 3);
		text += length - half;
		length = half;
	}
	message_put(diag, text, length);
}

/* The word at @text, or its first byte when that is not part of one. */
static size_t message_word_length(const char *text)
{
	size_t length = (size_t)(text_word_end(text) - text);

	return length ? length : *text != '\0';
}

void pmutab__diag_add(struct pmutab_diag *diag, const char *format,
		      const char *const *args)
{
	while (diag && *format) {
		size_t length = 0;

		while (format[length] && format[length] != '%')
			length++;
		message_put(diag, format, length);
		format += length;
		if (!*format)
			break;
		length = format[1] == 'w' ? message_word_length(*args)
					  : ascii_length(*args);
		message_put_part(diag, *args++, length);
		format += 2;
	}
}

int pmutab__diag_set(struct pmutab_diag *diag, int err, const char *format,
		     const char *const *args)
{
	if (diag)
		memset(diag, 0, sizeof(*diag));
	pmutab__diag_add(diag, format, args);
	return err;
}

int pmutab__diag_plain(struct pmutab_diag *diag, int err)
{
	return DIAG_FAIL(diag, err, "%s", pmutab_strerror(err));
}

int pmutab__diag_blame(struct pmutab_diag *diag, int err, const char *text,
		       const char *at)
{
	if (diag) {
		diag->where.at = (uint32_t)(at - text);
		diag->where.length = (uint32_t)message_word_length(at);
	}
	return err;
}
