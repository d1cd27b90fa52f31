// SPDX-License-Identifier: MIT
/* An entry of perf's JSON: which keys there are, and the values they take. */
#include "entry.h"

enum entry_type {
	ENTRY_TEXT, /* a string or a bare number */
	ENTRY_WORD, /* the same, less the spaces around it */
	ENTRY_NUMBER, /* a string, a bare number or a boolean */
	ENTRY_IGNORED, /* anything */
};

static const struct {
	const char *name;
	enum entry_type type;
} entry_known[ENTRY_KEYS] = {
	[KEY_AGGREGATION_MODE] = { "AggregationMode", ENTRY_WORD },
	[KEY_ARCH_STD_EVENT] = { "ArchStdEvent", ENTRY_WORD },
	[KEY_BRIEF_DESCRIPTION] = { "BriefDescription", ENTRY_TEXT },
	[KEY_COMPAT] = { "Compat", ENTRY_TEXT },
	[KEY_DEFAULT_METRICGROUP_NAME] = { "DefaultMetricgroupName",
					   ENTRY_TEXT },
	[KEY_ERRATA] = { "Errata", ENTRY_TEXT },
	[KEY_EVENT_NAME] = { "EventName", ENTRY_WORD },
	[KEY_FILTER] = { "Filter", ENTRY_TEXT },
	[KEY_METRIC_CONSTRAINT] = { "MetricConstraint", ENTRY_WORD },
	[KEY_METRIC_EXPR] = { "MetricExpr", ENTRY_TEXT },
	[KEY_METRIC_GROUP] = { "MetricGroup", ENTRY_TEXT },
	[KEY_METRIC_NAME] = { "MetricName", ENTRY_WORD },
	[KEY_METRIC_THRESHOLD] = { "MetricThreshold", ENTRY_TEXT },
	[KEY_METRICGROUP_NO_GROUP] = { "MetricgroupNoGroup", ENTRY_TEXT },
	[KEY_PUBLIC_DESCRIPTION] = { "PublicDescription", ENTRY_TEXT },
	[KEY_SCALE_UNIT] = { "ScaleUnit", ENTRY_TEXT },
	[KEY_UNIT] = { "Unit", ENTRY_WORD },
	[KEY_ANY_THREAD] = { "AnyThread", ENTRY_NUMBER },
	[KEY_CONFIG_CODE] = { "ConfigCode", ENTRY_NUMBER },
	[KEY_COUNTER_ID_MASK] = { "CounterIDMask", ENTRY_NUMBER },
	[KEY_COUNTER_MASK] = { "CounterMask", ENTRY_NUMBER },
	[KEY_DATA_LA] = { "Data_LA", ENTRY_NUMBER },
	[KEY_DEFAULT_SHOW_EVENTS] = { "DefaultShowEvents", ENTRY_NUMBER },
	[KEY_DEPRECATED] = { "Deprecated", ENTRY_NUMBER },
	[KEY_EDGE_DETECT] = { "EdgeDetect", ENTRY_NUMBER },
	[KEY_EN_ALL_CORES] = { "EnAllCores", ENTRY_NUMBER },
	[KEY_EN_ALL_SLICES] = { "EnAllSlices", ENTRY_NUMBER },
	[KEY_EVENT_CODE] = { "EventCode", ENTRY_NUMBER },
	[KEY_EVENTID_CODE] = { "EventidCode", ENTRY_NUMBER },
	[KEY_EXT_SEL] = { "ExtSel", ENTRY_NUMBER },
	[KEY_FC_MASK] = { "FCMask", ENTRY_NUMBER },
	[KEY_INVERT] = { "Invert", ENTRY_NUMBER },
	[KEY_LEGACY_CACHE_CODE] = { "LegacyCacheCode", ENTRY_NUMBER },
	[KEY_LEGACY_CONFIG_CODE] = { "LegacyConfigCode", ENTRY_NUMBER },
	[KEY_MSR_INDEX] = { "MSRIndex", ENTRY_NUMBER },
	[KEY_MSR_VALUE] = { "MSRValue", ENTRY_NUMBER },
	[KEY_NODE_TYPE] = { "NodeType", ENTRY_NUMBER },
	[KEY_PEBS] = { "PEBS", ENTRY_NUMBER },
	[KEY_PER_PKG] = { "PerPkg", ENTRY_NUMBER },
	[KEY_PORT_MASK] = { "PortMask", ENTRY_NUMBER },
	[KEY_RDWR_MASK] = { "RdWrMask", ENTRY_NUMBER },
	[KEY_LATENCY_MAX] = { "RetirementLatencyMax", ENTRY_NUMBER },
	[KEY_LATENCY_MEAN] = { "RetirementLatencyMean", ENTRY_NUMBER },
	[KEY_LATENCY_MIN] = { "RetirementLatencyMin", ENTRY_NUMBER },
	[KEY_SAMPLE_AFTER_VALUE] = { "SampleAfterValue", ENTRY_NUMBER },
	[KEY_SLICE_ID] = { "SliceId", ENTRY_NUMBER },
	[KEY_THREAD_MASK] = { "ThreadMask", ENTRY_NUMBER },
	[KEY_UMASK] = { "UMask", ENTRY_NUMBER },
	[KEY_COUNTER] = { "Counter", ENTRY_IGNORED },
	[KEY_COUNTERS_NUM_FIXED] = { "CountersNumFixed", ENTRY_IGNORED },
	[KEY_COUNTERS_NUM_GENERIC] = { "CountersNumGeneric", ENTRY_IGNORED },
	[KEY_EXPERIMENTAL] = { "Experimental", ENTRY_IGNORED },
};

struct entry_key_use {
	size_t last_entry;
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
		struct hint hint = { .unknown = atom_text(&keys->names, id) };

		for (size_t key = 0; key < ENTRY_KEYS; key++)
			hint_offer(&hint, entry_known[key].name);
		diag_warning(&use->first, "unknown key \"%s\" (%zu time%s)%s",
			     hint.unknown, use->count,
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
	unsigned int base, digit;

	number->is_hex = at[0] == '0' && ascii_lower(at[1]) == 'x';
	base = number->is_hex ? 16 : 10;
	at += number->is_hex ? 2 : 0;
	number->digits = at;
	for (number->value = 0; (digit = ascii_hex(*at)) < base; at++) {
		if (number->value >> 59 &&
		    number->value > (UINT64_MAX - digit) / base)
			return "does not fit in 64 bits";
		number->value = number->value * base + digit;
	}
	number->digit_count = (int)(at - number->digits);
	*text = entry_skip_spaces(at);
	if (!number->digit_count || (**text && **text != ','))
		return "is not a number; write a whole one such as 60 or 0x3c";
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
