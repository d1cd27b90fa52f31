// SPDX-License-Identifier: MIT
/* An entry of perf's JSON: which keys there are, and the values they take. */
#include "read.h"

enum entry_type {
	ENTRY_TEXT, /* a string or a bare number */
	ENTRY_WORD, /* the same, trimmed of spaces */
	ENTRY_NUMBER, /* a string, a bare number or a boolean */
	ENTRY_IGNORED, /* anything; known, but not stored */
};

#define ENTRY_KEY_ROW(id, name, type) [id] = { name, type },

static const struct {
	const char *name;
	enum entry_type type;
} entry_known[ENTRY_KEYS] = { ENTRY_KEY_LIST(ENTRY_KEY_ROW) };

/* How one key was used, over all files. */
struct entry_key_use {
	size_t last_entry; /* entry_count at its last use, to detect repeats */
	size_t count;
	struct place first; /* kept for unknown keys alone */
};

const char *entry_key_name(enum entry_key key)
{
	return entry_known[key].name;
}

/* The known keys go in first, so that their ids are their enum values. */
static void entry_keys_start(struct entry_keys *keys)
{
	for (size_t key = 0; key < ENTRY_KEYS; key++) {
		atom_add_text(&keys->names, entry_known[key].name);
		(void)ARRAY_PUSH(keys->uses, keys->use_count);
	}
}

static uint32_t entry_key_id(struct entry_keys *keys, struct source *source,
			     const struct json_value *key)
{
	uint32_t id = atom_find(&keys->names, key->text, key->size);

	if (id != ATOM_NONE)
		return id;
	if (key->size > PMUTAB_NAME_MAX) {
		source_error(source, key->at,
			     "the key is longer than the limit of %d bytes",
			     PMUTAB_NAME_MAX);
		return ATOM_NONE;
	}
	if (keys->use_count == ENTRY_KEYS + ENTRY_UNKNOWN_KEYS_MAX) {
		source_error(source, key->at,
			     "more unknown keys than the limit of %d",
			     ENTRY_UNKNOWN_KEYS_MAX);
		return ATOM_NONE;
	}
	ARRAY_PUSH(keys->uses, keys->use_count)->first =
		source_place(source, key->at);
	return atom_add(&keys->names, key->text, key->size);
}

static void entry_set(struct entry *entry, struct json *json,
		      enum entry_key key, const struct json_value *value)
{
	enum entry_type type = entry_known[key].type;

	if (type == ENTRY_IGNORED || value->type == JSON_NULL)
		return;
	entry->value[key] = *value;
	if (type == ENTRY_WORD)
		json_trim(json, &entry->value[key]);
	if (value->type == JSON_ARRAY || value->type == JSON_OBJECT ||
	    (value->type == JSON_BOOLEAN && type != ENTRY_NUMBER))
		entry_error(entry, key, "expected %s, not %s",
			    type == ENTRY_NUMBER ? "a number" : "a string",
			    json_type_name(value->type));
	else if (value->size > PMUTAB_FIELD_MAX)
		entry_error(entry, key, "longer than the limit of %d bytes",
			    PMUTAB_FIELD_MAX);
	else
		return;
	entry->value[key].text = NULL;
}

bool entry_read(struct entry *entry, struct json *json,
		const struct json_value *object, struct entry_keys *keys)
{
	struct json_value key, value;

	if (!keys->entry_count++)
		entry_keys_start(keys);
	entry->source = json->source;
	entry->place = source_place(json->source, object->at);
	for (size_t i = 0; i < ENTRY_KEYS; i++)
		entry->value[i].text = NULL;

	while (json_next_member(json, &key, &value)) {
		uint32_t id = entry_key_id(keys, json->source, &key);

		if (id == ATOM_NONE) {
			json_stop(json);
			break;
		}
		if (keys->uses[id].last_entry == keys->entry_count)
			source_error(json->source, key.at,
				     "the key \"%s\" is repeated", key.text);
		else if (id < ENTRY_KEYS)
			entry_set(entry, json, id, &value);
		keys->uses[id].last_entry = keys->entry_count;
		keys->uses[id].count++;
		json_skip(json, &value);
	}
	return !json->stopped;
}

void entry_keys_finish(struct entry_keys *keys)
{
	for (uint32_t id = ENTRY_KEYS; id < keys->use_count; id++) {
		const struct entry_key_use *use = &keys->uses[id];
		struct suggest hint = { .wanted = atom_text(&keys->names, id) };

		for (size_t key = 0; key < ENTRY_KEYS; key++)
			hint_offer(&hint, entry_known[key].name);
		diag_warning(&use->first, "unknown key \"%s\" (%zu time%s)%s",
			     hint.wanted, use->count,
			     use->count == 1 ? "" : "s", hint_text(&hint));
	}
	atoms_free(&keys->names);
	free(keys->uses);
}

void entry_error(const struct entry *entry, enum entry_key key,
		 const char *format, ...)
{
	char cause[4 * PMUTAB_NAME_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	source_error(entry->source, entry->value[key].at, "%s: %s",
		     entry_known[key].name, cause);
}

void entry_error_within(const struct entry *entry, enum entry_key key,
			size_t offset, const char *cause)
{
	source_error(entry->source,
		     json_offset(entry->source, &entry->value[key], offset),
		     "%s: %s", entry_known[key].name, cause);
}

static const char *entry_skip_spaces(const char *at)
{
	while (ascii_is_space(*at))
		at++;
	return at;
}

/* Read a number and the spaces around it. Returns a fault, or NULL. */
static const char *entry_scan_number(const char **text,
				     struct entry_number *number)
{
	const char *at = entry_skip_spaces(*text);
	const char *end = at;
	int err = pmutab__number_read(&end, false, &number->value);

	if (err == PMUTAB_ERANGE)
		return "does not fit in 64 bits";
	*text = entry_skip_spaces(end);
	if (err || (**text && **text != ','))
		return "is not a number; write a whole one such as 60 or 0x3c";
	number->is_hex = ascii_lower(at[1]) == 'x';
	number->digits = number->is_hex ? at + 2 : at;
	number->digit_count = (int)(end - number->digits);
	return NULL;
}

static bool entry_numbers(const struct entry *entry, enum entry_key key,
			  bool is_list, struct entry_number *first)
{
	const char *at = entry_text(entry, key), *fault;
	struct entry_number other;

	if (!*entry_skip_spaces(at))
		return false;
	fault = entry_scan_number(&at, first);
	while (!fault && *at++)
		fault = is_list ? entry_scan_number(&at, &other)
				: "is not a number; this key takes only one";
	if (fault)
		entry_error(entry, key, "\"%.64s\" %s", entry_text(entry, key),
			    fault);
	return !fault;
}

bool entry_number(const struct entry *entry, enum entry_key key,
		  struct entry_number *number)
{
	return entry_numbers(entry, key, false, number);
}

bool entry_first_number(const struct entry *entry, enum entry_key key,
			struct entry_number *number)
{
	return entry_numbers(entry, key, true, number);
}
