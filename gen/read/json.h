/* SPDX-License-Identifier: MIT */
/* A JSON reader that hands out one value at a time and builds no tree. */
#ifndef GEN_JSON_H
#define GEN_JSON_H

#include "source.h"

#define JSON_DEPTH_MAX 64

enum json_type {
	JSON_NULL,
	JSON_BOOLEAN,
	JSON_NUMBER,
	JSON_STRING,
	JSON_ARRAY,
	JSON_OBJECT,
};

/* An array or an object is only opened: read on in it, or call json_skip(). */
struct json_value {
	enum json_type type;
	/* A string decoded, a number as written, "1" or "0"; or else "". */
	const char *text;
	size_t size;
	size_t at; /* where it starts in the source */
};

struct json {
	struct source *source;
	bool stopped; /* by a fault after which nothing can be trusted */
	/* private: */
	bool just_opened;
	unsigned int depth;
	const char *at;
	char *texts;
	char *texts_end;
};

/*
 * Each of these tells whether there was a value, and reports faults itself.
 * Texts last until json_forget().
 */
bool json_start(struct json *json, struct source *source,
		struct json_value *value);
bool json_next_item(struct json *json, struct json_value *value);
bool json_next_member(struct json *json, struct json_value *key,
		      struct json_value *value);
/* Pass over what is in @value, if it was just opened. */
void json_skip(struct json *json, const struct json_value *value);
/* Drop the spaces around the text of @value. */
void json_trim(struct json *json, struct json_value *value);
void json_forget(struct json *json);
/* Give up on the file, as after a fault of syntax. */
void json_stop(struct json *json);
/* Check that nothing follows, and free. Returns whether all was read. */
bool json_finish(struct json *json);

/* Where byte @offset of a value's text is in the source. */
size_t json_offset(const struct source *source, const struct json_value *value,
		   size_t offset);
/* The length of the JSON number that @text starts with, or 0. */
size_t json_number_length(const char *text);
/* Such as "an array". */
const char *json_type_name(enum json_type type);

#endif /* GEN_JSON_H */
