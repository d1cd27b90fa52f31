// SPDX-License-Identifier: MIT
/* Warnings for what perf's generator takes in silence, but is hardly meant. */
#include "read.h"

/* Unicode's spaces other than U+0020, and its characters without a glyph. */
static const struct {
	uint16_t first, last;
} slips_blanks[] = {
	{ 0x00a0, 0x00a0 }, { 0x00ad, 0x00ad }, { 0x2000, 0x200f },
	{ 0x2028, 0x202f }, { 0x205f, 0x2069 }, { 0x3000, 0x3000 },
	{ 0xfeff, 0xfeff },
};

static const enum entry_key slips_names[] = {
	KEY_EVENT_NAME,
	KEY_METRIC_NAME,
	KEY_METRIC_GROUP,
	KEY_UNIT,
};

static bool slips_is_blank(uint32_t code)
{
	for (size_t i = 0; i < ARRAY_SIZE(slips_blanks); i++)
		if (code >= slips_blanks[i].first &&
		    code <= slips_blanks[i].last)
			return true;
	return false;
}

void slips_check_name(struct source *source, const struct json_value *name)
{
	for (size_t at = 0; at < name->size; at++) {
		uint32_t code;

		if (!(name->text[at] & 0x80) ||
		    !utf8_decode(name->text + at, &code) ||
		    !slips_is_blank(code))
			continue;
		source_warning(
			source, json_offset(source, name, at),
			"the name has U+%04lX, a no-break space or the like, which nobody will type",
			(unsigned long)code);
		return;
	}
}

/* A decimal comma, or a separator of thousands, ends the number early. */
static void slips_check_scale(const struct entry *entry)
{
	const char *text = entry_text(entry, KEY_SCALE_UNIT);
	size_t size = pmutab__scale_length(text);
	const char *unit = text + size;

	if (*unit && strchr(",.'", *unit) && ascii_is_digit(unit[1]))
		entry_warning(
			entry, KEY_SCALE_UNIT,
			"\"%.64s\" has the unit \"%.64s\"; write its number as in 0.5 or 1000",
			text, unit);
}

/* Intel's tables leave a code of 0 out, but do name the counters. */
static void slips_check_code(const struct entry *entry)
{
	const char *name = entry_text(entry, KEY_EVENT_NAME);
	enum entry_key code = terms_code_key(entry);

	if (*entry_text(entry, KEY_ARCH_STD_EVENT))
		return;
	if (code != ENTRY_VALUES && !*name)
		entry_warning(entry, code,
			      "without an EventName this makes no event");
	if (code == ENTRY_VALUES && *name && !terms_has_qualifier(entry) &&
	    !entry_has(entry, KEY_COUNTER) && !terms_fixed(name))
		entry_warning(
			entry, KEY_EVENT_NAME,
			"\"%.255s\" has no code, and so is event 0; give it an EventCode",
			name);
}

void slips_check_entry(const struct entry *entry)
{
	if (diag_error_count() != entry->errors_before)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(slips_names); i++)
		if (entry_has(entry, slips_names[i]))
			slips_check_name(entry->source,
					 &entry->value[slips_names[i]]);
	slips_check_scale(entry);
	slips_check_code(entry);
}
