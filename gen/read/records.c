// SPDX-License-Identifier: MIT
/*
 * Adding records to the model: its limits, and duplicates. Of two records with
 * the same table, kind, PMU and name, that of the later input wins. Within one
 * input perf's rules apply: a second event is an error, a second metric is
 * dropped, and a second description of a group replaces the first.
 */
#include "read.h"

/* Where a record is in its table, and where it was read. */
struct records_origin {
	uint32_t record;
	uint32_t input;
	struct place place;
};

void records_next_input(struct records *records, bool may_repeat)
{
	records->may_repeat = may_repeat;
	records->input++;
}

struct model_table *records_table(const struct records *records,
				  const char *name)
{
	uint32_t id = atom_find(&records->tables, name, strlen(name));

	return id == ATOM_NONE ? NULL : &records->model->tables[id];
}

struct model_record *records_event(const struct records *records,
				   const char *table_name, uint32_t pmu,
				   uint32_t name)
{
	struct model_table *table = records_table(records, table_name);
	uint32_t key[] = { table ? table->name : 0, PMUTAB_EVENT, pmu, name };
	uint32_t id = atom_find(&records->keys, key, sizeof(key));

	if (!table || id == ATOM_NONE)
		return NULL;
	return &table->records[records->origins[id].record];
}

static struct model_table *records_need_table(struct records *records,
					      const char *name,
					      const struct place *place)
{
	struct model_table *table = records_table(records, name);
	struct model *model = records->model;

	if (table)
		return table;
	if (model->table_count == MODEL_TABLES_MAX) {
		diag_error(place, "more tables than the limit of %d",
			   MODEL_TABLES_MAX);
		records->full = true;
		return NULL;
	}
	atom_add_text(&records->tables, name);
	records->pmu_counts = array_grow(records->pmu_counts,
					 model->table_count,
					 sizeof(*records->pmu_counts));
	table = ARRAY_PUSH(model->tables, model->table_count);
	table->name = atom_add_text(&model->strings, name);
	table->flags = rules_table_flags(name);
	return table;
}

static bool records_admit_pmu(struct records *records,
			      const struct model_table *table, uint32_t pmu,
			      const struct place *place)
{
	uint32_t index = (uint32_t)(table - records->model->tables);
	uint32_t key[] = { index, pmu };
	size_t known = records->pmus.count;

	if (!pmu || atom_add(&records->pmus, key, sizeof(key)) < known ||
	    records->pmu_counts[index]++ < RECORDS_PMUS_MAX)
		return true;
	diag_error(place, "more PMUs in one table than the limit of %d",
		   RECORDS_PMUS_MAX);
	records->full = true;
	return false;
}

static void records_report_duplicate(const struct records *records,
				     const struct model_table *table,
				     const struct model_record *record,
				     const struct place *place,
				     const struct records_origin *origin)
{
	const struct model *model = records->model;
	const struct place *first = &origin->place;

	if (records->may_repeat &&
	    record->field[PMUTAB_FIELD_ENCODING] ==
		    table->records[origin->record].field[PMUTAB_FIELD_ENCODING])
		return;
	(records->may_repeat ? diag_warning : diag_error)(
		place,
		"duplicate event \"%s\" for PMU %s; the first is at %s:%lu:%lu",
		model_text(model, record->field[PMUTAB_FIELD_NAME]),
		model_text(model, record->field[PMUTAB_FIELD_PMU]), first->path,
		(unsigned long)first->line, (unsigned long)first->column);
}

bool records_admit(struct records *records, const struct place *place)
{
	if (records->full)
		return false;
	if (records->offered++ < RECORDS_MAX)
		return true;
	diag_error(place, "more records than the limit of %d", RECORDS_MAX);
	records->full = true;
	return false;
}

void records_add(struct records *records, const char *table_name,
		 const struct model_record *record, const struct place *place)
{
	uint32_t key[] = { 0, record->kind, record->field[PMUTAB_FIELD_PMU],
			   record->field[PMUTAB_FIELD_NAME] };
	struct records_origin *origin;
	struct model_table *table;
	uint32_t id;

	if (!records_admit(records, place) ||
	    (records->no_metrics &&
	     (record->kind == PMUTAB_METRIC || record->kind == PMUTAB_GROUP)))
		return;
	table = records_need_table(records, table_name, place);
	if (!table ||
	    !records_admit_pmu(records, table, record->field[PMUTAB_FIELD_PMU],
			       place))
		return;

	key[0] = table->name;
	id = atom_add(&records->keys, key, sizeof(key));
	if (id == records->origin_count) {
		origin = ARRAY_PUSH(records->origins, records->origin_count);
		origin->record = (uint32_t)table->record_count;
		(void)ARRAY_PUSH(table->records, table->record_count);
	} else {
		origin = &records->origins[id];
		if (origin->input == records->input &&
		    record->kind != PMUTAB_GROUP) {
			if (record->kind == PMUTAB_EVENT)
				records_report_duplicate(records, table, record,
							 place, origin);
			return;
		}
	}
	origin->input = records->input;
	origin->place = *place;
	table->records[origin->record] = *record;
}

void records_free(struct records *records)
{
	atoms_free(&records->tables);
	atoms_free(&records->pmus);
	free(records->pmu_counts);
	atoms_free(&records->keys);
	free(records->origins);
}
