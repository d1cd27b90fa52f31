// SPDX-License-Identifier: MIT
/*
 * Finding the key blocks that a table or a name has, and the rows in them.
 *
 * Each sorted block has a fence: the shortest string that sorts after the block
 * before, and not after its own first name. Bisecting the fences gives the one
 * block that can hold a name. A profile moves some names to hot blocks, which a
 * sorted list of hashes finds instead.
 *
 * Names in a block are front-coded, and the search never spells them out. It
 * keeps how many leading bytes the last name compared had in common with the
 * wanted one: it->folded with case ignored, it->exact with case. A row that
 * keeps more than it->folded bytes has the same mismatch as that name, and so
 * also sorts too low. Any other row is compared from its first new byte.
 */
#include "core.h"

static uint32_t walk_span(const struct pmutab_iter *it, uint32_t cell)
{
	return core_cell(it->table.pt, SECTION_SPANS,
			 (it->table.cell[TABLE_SPAN] + it->kind) * SPAN_CELLS +
				 cell);
}

static bool walk_bit(const struct pmutab_iter *it, uint32_t bit)
{
	return core_cell(it->table.pt, SECTION_BITS, bit / 8) >> bit % 8 & 1;
}

static bool walk_in_set(const struct pmutab_iter *it, uint32_t set)
{
	return walk_bit(it, walk_span(it, SPAN_SETS) * 8 +
				    set * it->table.cell[TABLE_SET_SIZE] +
				    it->table.cell[TABLE_MEMBER]);
}

/*
 * Compare a name with the wanted one, case aside. Its first @kept bytes are
 * known to agree, and @rest has the others. Note how far the two agree.
 */
static inline int walk_compare(struct pmutab_iter *it, const uint8_t *rest,
			       uint32_t kept, uint32_t length)
{
	const uint8_t *want = (const uint8_t *)it->name + kept;
	uint32_t i = 0;
	int order;

	while (i < length && want[i] && want[i] == rest[i])
		i++;
	if (kept <= it->exact)
		it->exact = (uint8_t)(kept + i);
	for (;; i++) {
		order = (i < length ? ascii_lower(rest[i]) : 0) -
			ascii_lower(want[i]);
		if (order || !want[i])
			break;
	}
	it->folded = (uint8_t)(kept + i);
	return order;
}

static int walk_compare_fence(struct pmutab_iter *it, uint32_t block)
{
	const char *fence = core_string(it->table.pt, SECTION_FENCES, block);

	if (!fence) {
		it->error = PMUTAB_ECORRUPT;
		return 0;
	}
	return walk_compare(it, (const uint8_t *)fence, 0, CELL_BAD);
}

/* The generator makes no name hot whose hash collides, so a hit is final. */
static bool walk_seek_hot(struct pmutab_iter *it)
{
	const struct pmutab *pt = it->table.pt;
	uint32_t hot = walk_span(it, SPAN_HOT);
	uint32_t end = walk_span(it, SPAN_CELLS + SPAN_HOT);
	uint32_t hash;

	if (!PMUTAB_SMALL && hot == end)
		return false;
	hash = format_hot_hash(it->name);
	hot = pmutab__bisect(pt, SECTION_HOT_HASHES, hot, end, hash);
	for (; hot < end && core_cell(pt, SECTION_HOT_HASHES, hot) == hash;
	     hot++) {
		if (walk_in_set(it, core_cell(pt, SECTION_HOT,
					      hot * HOT_CELLS + HOT_SET))) {
			it->block = core_cell(pt, SECTION_HOT,
					      hot * HOT_CELLS + HOT_BLOCK);
			it->end = it->block + 1;
			return true;
		}
	}
	return false;
}

/* The last block whose fence is not above the name, and any that continue it. */
static void walk_seek_sorted(struct pmutab_iter *it)
{
	uint32_t low = walk_span(it, SPAN_SORTED), high = it->end;

	it->block = it->end;
	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (walk_compare_fence(it, middle) > 0) {
			high = middle;
		} else {
			it->block = middle;
			low = middle + 1;
		}
	}
	while (low < it->end &&
	       walk_compare_fence(it, low) == FENCE_CONTINUES &&
	       !it->name[it->folded])
		low++;
	it->end = low;
}

/* Set the range of blocks that the walk must look at. */
void pmutab__walk_seek(struct pmutab_iter *it)
{
	it->block = walk_span(it, SPAN_BLOCK);
	it->end = walk_span(it, SPAN_CELLS + SPAN_BLOCK);
	if (it->name && !walk_seek_hot(it))
		walk_seek_sorted(it);
	if (it->block > it->end ||
	    it->end > it->table.pt->section[SECTION_FENCES].count)
		it->error = PMUTAB_ECORRUPT;
}

/* Go to the next row that has the wanted name: 1, or 0 when none is left. */
static int walk_names(struct pmutab_iter *it, struct cursor *names)
{
	struct name_row name;

	while (names->at < names->end) {
		int order;

		if (!cursor_take_name(names, &name))
			return PMUTAB_ECORRUPT;
		it->row++;
		if (!it->name)
			return 1;
		/* It shares the byte at which the last name sorted too low. */
		if (name.kept > it->folded)
			continue;
		order = walk_compare(it, name.rest, name.kept, name.length);
		if (order >= 0)
			return !order;
	}
	return 0;
}

/* Set the attribute of @rec. The last row that was taken was @from - 1. */
static int walk_find_attr(struct pmutab_iter *it, const struct cursor *block,
			  uint32_t from, struct pmutab_record *rec)
{
	struct cursor attrs;

	if (PLACE_ENABLED) {
		if (!it->name && cursor_left(block) <= PLACE_BLOCK_MAX)
			return pmutab__place_row(it, block, from, rec);
		rec->text[0] = PLACE_UNKNOWN;
	}
	if (pmutab__column(block, COLUMN_ATTRS, &attrs))
		return PMUTAB_ECORRUPT;
	column_skip_rows(&attrs, COLUMN_ATTRS, rec->row);
	rec->attr = cursor_take(&attrs);
	return 0;
}

/* Fill @rec with the last row that was passed: 1, or 0 for another PMU's. */
static int walk_take_row(struct pmutab_iter *it, const struct cursor *block,
			 uint32_t from, struct pmutab_record *rec)
{
	rec->pt = it->table.pt;
	rec->table = it->table.index;
	rec->kind = it->kind;
	rec->memo = NULL;
	rec->block = it->block;
	rec->row = (uint16_t)(it->row - 1);
	if (walk_find_attr(it, block, from, rec))
		return PMUTAB_ECORRUPT;
	rec->pmu = pmutab__attr_text(rec->pt, rec->attr, PMUTAB_FIELD_PMU);
	if (!rec->pmu)
		return PMUTAB_ECORRUPT;
	return !it->pmu || ascii_equal(it->pmu, rec->pmu);
}

/* The place in a block is kept as offsets: its bytes may move between steps. */
static int walk_block(struct pmutab_iter *it, struct pmutab_record *rec)
{
	uint32_t set_row = it->row, taken = it->row;
	struct cursor block, names, sets;
	int found = pmutab__block(it->table.pt, format_stream_of(it->kind),
				  it->block, &block);

	if (found)
		return found;
	if (pmutab__column(&block, COLUMN_NAMES, &names) ||
	    pmutab__column(&block, COLUMN_SETS, &sets))
		return PMUTAB_ECORRUPT;
	if (it->row) {
		names.at = block.at + it->name_at;
		sets.at = block.at + it->set_at;
	} else if (it->name) {
		/* Front coding starts from the fence. */
		walk_compare_fence(it, it->block);
	}

	while ((found = walk_names(it, &names)) > 0) {
		pmutab__skip(&sets, it->row - 1 - set_row, SKIP_VARINTS);
		set_row = it->row;
		if (!walk_in_set(it, cursor_take(&sets)))
			continue;
		it->name_at = (uint32_t)(names.at - block.at);
		it->set_at = (uint32_t)(sets.at - block.at);
		found = walk_take_row(it, &block, taken, rec);
		if (found)
			break;
		taken = it->row;
	}
	return found;
}

int pmutab__walk(struct pmutab_iter *it, struct pmutab_record *rec)
{
	for (; !it->error && it->block < it->end; it->block++, it->row = 0) {
		int found;

		if (!walk_bit(it, it->table.cell[TABLE_BITMAP] + it->block))
			continue;
		found = walk_block(it, rec);
		if (found < 0)
			it->error = found;
		else if (found)
			return it->exact == it->folded ? WALK_EXACT : 1;
	}
	return it->error;
}
