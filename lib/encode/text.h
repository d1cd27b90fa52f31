/* SPDX-License-Identifier: MIT */
/* Words, numbers and messages, without libc and without 64-bit division. */
#ifndef PMUTAB_ENCODE_TEXT_H
#define PMUTAB_ENCODE_TEXT_H

#include <pmutab_encode.h>

#include "../core/ascii.h"

/* Whether @c may be part of a name or a number. */
static inline bool text_is_word(int c)
{
	return ascii_is_alpha(c) || c == '_' || c == '.' || ascii_is_digit(c) ||
	       c == '-' || (uint8_t)c >= 0x80 || c == '*' || c == '?' ||
	       c == '+';
}

static inline const char *text_word_end(const char *text)
{
	while (text_is_word(*text))
		text++;
	return text;
}

static inline const char *text_skip_space(const char *text)
{
	while (ascii_is_space(*text))
		text++;
	return text;
}

/* Whether the @length bytes at @word are all of @name. */
static inline bool text_is(const char *word, size_t length, const char *name)
{
	size_t i;

	for (i = 0; i < length; i++)
		if (word[i] != name[i])
			return false;
	return !name[i];
}

/* What follows @prefix in @text, or NULL when @text does not start so. */
static inline const char *text_after(const char *text, const char *prefix)
{
	while (*prefix)
		if (*text++ != *prefix++)
			return NULL;
	return text;
}

/*
 * Messages. In a format, %s takes the next string and %w the word that it
 * starts with. All of these do nothing when @diag is NULL.
 */
void pmutab__diag_add(struct pmutab_diag *diag, const char *format,
		      const char *const *args);
/* Start anew, with no place. Returns @err. */
int pmutab__diag_set(struct pmutab_diag *diag, int err, const char *format,
		     const char *const *args);
/* For an error that says all there is to say. Returns @err. */
int pmutab__diag_plain(struct pmutab_diag *diag, int err);
/* Blame the word, or else the one byte, at @at in @text. Returns @err. */
int pmutab__diag_blame(struct pmutab_diag *diag, int err, const char *text,
		       const char *at);

#define DIAG_ARGS(...) ((const char *const[]){ __VA_ARGS__ })
#define DIAG_ADD(diag, format, ...) \
	pmutab__diag_add(diag, format, DIAG_ARGS(__VA_ARGS__))
#define DIAG_FAIL(diag, err, format, ...) \
	pmutab__diag_set(diag, err, format, DIAG_ARGS(__VA_ARGS__))

#endif /* PMUTAB_ENCODE_TEXT_H */
