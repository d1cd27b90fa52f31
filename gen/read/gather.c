// SPDX-License-Identifier: MIT
/* Putting records into the model, and what happens when two have one name. */
#include "gather.h"
#include "rules.h"

/* Where the record of one table, kind, PMU and name is, and whence it came. */
struct gather_origin {
	uint32_t record;
	uint32_t input;
	struct place place;
};

void gather_next_input(struct gather *gather)
{
	gather->input++;
}

struct model_table *gather_table(const struct gather *gather, const char *name)
{
	uint32_t id = atom_find(&gather->tables, name, strlen(name));

	return id == ATOM_NONE ? NULL : &gather->model->tables[id];
}

static struct model_table *gather_need_table(struct gather *gather,
					     const char *name,
					     const struct place *place)
{
	struct model_table *table = gather_table(gather, name);
	struct model *model = gather->model;

	if (table)
		return table;
	if (model->table_count == MODEL_TABLES_MAX) {
		diag_error(place, "more tables than the limit of %d",
			   MODEL_TABLES_MAX);
		gather->full = true;
		return NULL;
	}
	atom_add_text(&gather->tables, name);
	gather->pmu_counts = array_grow(gather->pmu_counts, model->table_count,
					sizeof(*gather->pmu_counts));
	table = ARRAY_PUSH(model->tables, model->table_count);
	table->name = atom_add_text(&model->strings, name);
	table->flags = rules_table_flags(name);
	return table;
}

static bool gather_admit_pmu(struct gather *gather,
			     const struct model_table *table, uint32_t pmu,
			     const struct place *place)
{
	uint32_t index = (uint32_t)(table - gather->model->tables);
	uint32_t key[] = { index, pmu };
	size_t known = gather->pmus.count;

	if (!pmu || atom_add(&gather->pmus, key, sizeof(key)) < known ||
	    gather->pmu_counts[index]++ < GATHER_PMUS_MAX)
		return true;
	diag_error(place, "more PMUs in one table than the limit of %d",
		   GATHER_PMUS_MAX);
	gather->full = true;
	return false;
}

static void gather_report_twin(const struct model *model,
			       const struct model_record *record,
			       const struct place *place,
			       const struct place *first)
{
	diag_error(
		place,
		"duplicate event \"%s\" for PMU %s; the first is at %s:%lu:%lu",
		model_text(model, record->field[PMUTAB_FIELD_NAME]),
		model_text(model, record->field[PMUTAB_FIELD_PMU]), first->path,
		(unsigned long)first->line, (unsigned long)first->column);
}

bool gather_admit(struct gather *gather, const struct place *place)
{
	if (gather->full)
		return false;
	if (gather->offered++ < GATHER_RECORDS_MAX)
		return true;
	diag_error(place, "more records than the limit of %d",
		   GATHER_RECORDS_MAX);
	gather->full = true;
	return false;
}

void gather_add(struct gather *gather, const char *table_name,
		const struct model_record *record, const struct place *place)
{
	uint32_t key[] = { 0, record->kind, record->field[PMUTAB_FIELD_PMU],
			   record->field[PMUTAB_FIELD_NAME] };
	struct gather_origin *origin;
	struct model_table *table;
	uint32_t id;

	if (!gather_admit(gather, place))
		return;
	table = gather_need_table(gather, table_name, place);
	if (!table || !gather_admit_pmu(gather, table,
					record->field[PMUTAB_FIELD_PMU], place))
		return;

	key[0] = table->name;
	id = atom_add(&gather->keys, key, sizeof(key));
	if (id == gather->origin_count) {
		origin = ARRAY_PUSH(gather->origins, gather->origin_count);
		origin->record = (uint32_t)table->record_count;
		(void)ARRAY_PUSH(table->records, table->record_count);
	} else {
		origin = &gather->origins[id];
		/* Within one input the first wins, but the last of a group. */
		if (origin->input == gather->input &&
		    record->kind != PMUTAB_GROUP) {
			if (record->kind == PMUTAB_EVENT)
				gather_report_twin(gather->model, record, place,
						   &origin->place);
			return;
		}
	}
	origin->input = gather->input;
	origin->place = *place;
	table->records[origin->record] = *record;
}

void gather_free(struct gather *gather)
{
	atoms_free(&gather->tables);
	atoms_free(&gather->pmus);
	free(gather->pmu_counts);
	atoms_free(&gather->keys);
	free(gather->origins);
}
