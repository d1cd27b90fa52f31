// SPDX-License-Identifier: MIT
/* The calls that hand records out: walks, and lookups by name. */
#include "core.h"

void pmutab_iter_start(struct pmutab_iter *it, const struct pmutab_table *table,
		       enum pmutab_kind kind, const char *pmu, const char *name)
{
	it->memo = NULL;
	it->error = PMUTAB_EINVAL;
	if (!table || !table->pt || (unsigned int)kind >= FORMAT_KINDS)
		return;

	it->table = *table;
	it->error = 0;
	it->kind = kind;
	it->pmu = kind == PMUTAB_GROUP ? NULL : pmu;
	it->name = name;
	it->block = 0;
	it->end = 0;
	it->row = 0;
	it->folded = 0;
	it->exact = 0;
	if (MEMO_ENABLED && name)
		pmutab__memo_seek(it);
	else
		pmutab__walk_seek(it);
}

/* pmutab__walk(), from the memo where that knows the name. */
static int find_step(struct pmutab_iter *it, struct pmutab_record *rec)
{
	while (MEMO_ENABLED && it->memo) {
		const struct pmutab_memo *memo = it->memo;

		it->memo = memo->also;
		if (it->pmu && it->pmu != memo->rec.pmu &&
		    !ascii_equal(it->pmu, memo->rec.pmu))
			continue;
		*rec = memo->rec;
		if (memcmp(memo->text, it->name, memo->name_length))
			return 1;
		return WALK_EXACT;
	}
	return pmutab__walk(it, rec);
}

bool pmutab_iter_next(struct pmutab_iter *it, struct pmutab_record *rec)
{
	if (find_step(it, rec) <= 0)
		return false;
	core_trace(rec, PMUTAB_FIELD_NAME);
	return true;
}

/* The first record whose name is right in case, or else the first. */
static int find_best(struct pmutab_iter *it, struct pmutab_record *rec)
{
	struct pmutab_record other;
	int found = find_step(it, rec);

	if (!found)
		return PMUTAB_ENOENT;
	while (found == 1) {
		found = find_step(it, &other);
		if (found == WALK_EXACT)
			*rec = other;
	}
	return found < 0 ? found : 0;
}

int pmutab_record_find(const struct pmutab_table *table, enum pmutab_kind kind,
		       const char *pmu, const char *name,
		       struct pmutab_record *rec)
{
	struct pmutab_iter it;
	int err;

	if (!name || !rec)
		return PMUTAB_EINVAL;
	pmutab_iter_start(&it, table, kind, pmu, name);
	err = find_best(&it, rec);
	if (err == PMUTAB_ENOENT && !(table->flags & PMUTAB_TABLE_COMMON)) {
		err = pmutab_table_common(table->pt, &it.table);
		if (err)
			return err;
		pmutab_iter_start(&it, &it.table, it.kind, it.pmu, it.name);
		err = find_best(&it, rec);
	}
	if (!err)
		core_trace(rec, PMUTAB_FIELD_NAME);
	return err;
}
