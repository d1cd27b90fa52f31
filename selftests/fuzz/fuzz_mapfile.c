// SPDX-License-Identifier: MIT
/* A mapfile, read under the rule of each architecture. */
#include "../gen/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const archs[] = { "x86", "arm64", "powerpc",
					     "s390" };
	static const char events[] = "[{\"EventName\": \"e\"}]";
	struct reading reading;
	char table[16];

	for (size_t i = 0; i < ARRAY_SIZE(archs); i++) {
		snprintf(table, sizeof(table), "%s/m", archs[i]);
		reading_start(&reading);
		diag_start(stderr, false);
		reading_json(&reading, table, "e.json", events, strlen(events));
		reading_mapfile(&reading, archs[i], data, size);
		/* A bad row is left out, so the rest is sound in any case. */
		reading_finish(&reading);
		if (!reading_is_sound(&reading.model))
			abort();
		model_free(&reading.model);
	}
	return 0;
}
