// SPDX-License-Identifier: MIT
/* Spelling out a front-coded name, whole or as a marker in a text wants it. */
#include "core.h"

void pmutab__name_part(struct sink *sink, const char *name, size_t length,
		       unsigned int marker)
{
	/* By marker: the dots to pass before the part, and the dot that ends it. */
	static const uint8_t bounds[][2] = { { 1, 2 }, { 0, 1 }, { 2, 0 },
					     { 1, 0 }, { 0, 0 }, { 0, 0 } };
	const uint8_t *bound = bounds[marker - TEXT_MARKER_MIN];
	unsigned int dots = 0;

	for (const char *end = name + length; name < end; name++) {
		char upper = (char)ascii_upper((uint8_t)*name);
		bool has_begun = dots >= bound[0];

		if (upper == '.' && ++dots == bound[1])
			break;
		if (has_begun)
			pmutab__put(sink, &upper, 1);
	}
}

/* Each row overwrites the end of the name above. */
static int name_from_columns(const struct pmutab_record *rec,
			     const struct cursor *block, struct sink *name)
{
	struct name_row row;
	struct cursor names;

	if (pmutab__column(block, COLUMN_NAMES, &names))
		return PMUTAB_ECORRUPT;
	for (uint32_t i = 0; i <= rec->row; i++) {
		if (!cursor_take_name(&names, &row) || row.kept > name->length)
			return PMUTAB_ECORRUPT;
		name->length = row.kept;
		if (row.length)
			pmutab__put(name, row.rest, row.length);
	}
	return 0;
}

/* Out of line, so that its buffer is not on the stack beside a decoder's. */
static port_noinline int name_put(const struct pmutab_record *rec,
				  const struct cursor *block,
				  unsigned int marker, struct sink *sink)
{
	const char *fence = core_string(rec->pt, SECTION_FENCES, rec->block);
	char bytes[PMUTAB_NAME_MAX];
	struct sink name = { bytes, sizeof(bytes), 0 };

	if (!fence)
		return PMUTAB_ECORRUPT;
	pmutab__put_text(&name, fence);
	if (name_from_columns(rec, block, &name) || name.length > name.size)
		return PMUTAB_ECORRUPT;
	if (marker)
		pmutab__name_part(sink, bytes, name.length, marker);
	else
		pmutab__put(sink, bytes, name.length);
	return 0;
}

int pmutab__name_read(const struct pmutab_record *rec, unsigned int marker,
		      struct sink *sink)
{
	struct cursor block;
	int err = pmutab__block(rec->pt, format_stream_of(rec->kind),
				rec->block, &block);

	return err ? err : name_put(rec, &block, marker, sink);
}
