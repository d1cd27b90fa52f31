/* SPDX-License-Identifier: MIT */
/* An entry of perf's JSON: which keys there are, and the values they take. */
#ifndef GEN_ENTRY_H
#define GEN_ENTRY_H

#include "json.h"

#define ENTRY_UNKNOWN_KEYS_MAX 1024

enum entry_key {
	/* Text. */
	KEY_AGGREGATION_MODE,
	KEY_ARCH_STD_EVENT,
	KEY_BRIEF_DESCRIPTION,
	KEY_COMPAT,
	KEY_DEFAULT_METRICGROUP_NAME,
	KEY_ERRATA,
	KEY_EVENT_NAME,
	KEY_FILTER,
	KEY_METRIC_CONSTRAINT,
	KEY_METRIC_EXPR,
	KEY_METRIC_GROUP,
	KEY_METRIC_NAME,
	KEY_METRIC_THRESHOLD,
	KEY_METRICGROUP_NO_GROUP,
	KEY_PUBLIC_DESCRIPTION,
	KEY_SCALE_UNIT,
	KEY_UNIT,
	/* Numbers. */
	KEY_ANY_THREAD,
	KEY_CONFIG_CODE,
	KEY_COUNTER_ID_MASK,
	KEY_COUNTER_MASK,
	KEY_DATA_LA,
	KEY_DEFAULT_SHOW_EVENTS,
	KEY_DEPRECATED,
	KEY_EDGE_DETECT,
	KEY_EN_ALL_CORES,
	KEY_EN_ALL_SLICES,
	KEY_EVENT_CODE,
	KEY_EVENTID_CODE,
	KEY_EXT_SEL,
	KEY_FC_MASK,
	KEY_INVERT,
	KEY_LEGACY_CACHE_CODE,
	KEY_LEGACY_CONFIG_CODE,
	KEY_MSR_INDEX,
	KEY_MSR_VALUE,
	KEY_NODE_TYPE,
	KEY_PEBS,
	KEY_PER_PKG,
	KEY_PORT_MASK,
	KEY_RDWR_MASK,
	KEY_LATENCY_MAX,
	KEY_LATENCY_MEAN,
	KEY_LATENCY_MIN,
	KEY_SAMPLE_AFTER_VALUE,
	KEY_SLICE_ID,
	KEY_THREAD_MASK,
	KEY_UMASK,
	/* Known, and not stored. */
	KEY_COUNTER,
	KEY_COUNTERS_NUM_FIXED,
	KEY_COUNTERS_NUM_GENERIC,
	KEY_EXPERIMENTAL,
	ENTRY_KEYS
};

struct entry {
	struct source *source;
	struct place place; /* of its opening brace */
	/* The text is NULL for a key that is absent or null. */
	struct json_value value[ENTRY_KEYS];
};

/* Every key that any entry has had. Zeroed is empty. */
struct entry_keys {
	struct atoms names;
	struct entry_key_use *uses;
	size_t use_count;
	size_t entry_count;
};

/*
 * Read the members of @object, which @json has just opened. Returns whether
 * it was read to its end. The source's path must outlive @keys.
 */
bool entry_read(struct entry *entry, struct json *json,
		const struct json_value *object, struct entry_keys *keys);
/* Warn once of each unknown key, and free. */
void entry_keys_finish(struct entry_keys *keys);

const char *entry_key_name(enum entry_key key);

static inline const char *entry_text(const struct entry *entry,
				     enum entry_key key)
{
	return entry->value[key].text ? entry->value[key].text : "";
}

static inline bool entry_has(const struct entry *entry, enum entry_key key)
{
	return entry->value[key].text;
}

/* Report a fault at the value of @key. The key's name starts the message. */
void entry_error(const struct entry *entry, enum entry_key key,
		 const char *format, ...) port_printf(3, 4);
/* Report a fault at byte @offset of that value. */
void entry_error_within(const struct entry *entry, enum entry_key key,
			size_t offset, const char *cause);

struct entry_number {
	uint64_t value;
	bool is_hex;
	const char *digits; /* as written, after any "0x" */
	int digit_count;
};

/* Whether @key has a number. A blank value has none, and a bad one is told. */
bool entry_number(const struct entry *entry, enum entry_key key,
		  struct entry_number *number);
/* The same for the first of a list with commas. */
bool entry_first_number(const struct entry *entry, enum entry_key key,
			struct entry_number *number);

#endif /* GEN_ENTRY_H */
