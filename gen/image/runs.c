// SPDX-License-Identifier: MIT
/* Gather related tables into runs, and keep each record of a run once. */
#include "layout.h"

/* A table joins the run that has most of its names, if that is one in so many. */
#define MERGE_SHARE 8
/* Only the newest runs that have a name count, or the time would be quadratic. */
#define MERGE_HOLDERS_MAX 256

/* The runs that have a name, the newest first. */
struct merge_holder {
	uint32_t run;
	uint32_t next; /* an index plus one, or 0 */
};

struct merger {
	struct layout *layout;
	uint32_t *holders_of; /* by the name's id in the model */
	struct merge_holder *holders;
	size_t holder_count;
	uint32_t *shared; /* by run */
};

static int merge_by_name(const void *left, const void *right)
{
	const struct layout_table *a = left, *b = right;

	return strcmp(a->name, b->name);
}

static int merge_by_size(const void *left, const void *right)
{
	const struct layout_table *a = left, *b = right;
	int order = order_of(b->source->record_count, a->source->record_count);

	return order ? order : merge_by_name(a, b);
}

static uint32_t merge_new_run(struct layout *layout)
{
	for (enum pmutab_kind kind = 0; kind < FORMAT_KINDS; kind++)
		ARRAY_PUSH(layout->spans, layout->span_count)->kind = kind;
	return (uint32_t)(layout->span_count / FORMAT_KINDS - 1);
}

static uint32_t merge_choose_run(struct merger *merger,
				 const struct model_table *table)
{
	struct layout *layout = merger->layout;
	size_t runs = layout->span_count / FORMAT_KINDS;
	uint32_t best = 0, most = 0;

	memset(merger->shared, 0, runs * sizeof(*merger->shared));
	for (size_t i = 0; merger->holders && i < table->record_count; i++) {
		uint32_t name = table->records[i].field[PMUTAB_FIELD_NAME];

		for (uint32_t at = merger->holders_of[name], seen = 0;
		     at && seen < MERGE_HOLDERS_MAX;
		     at = merger->holders[at - 1].next, seen++)
			merger->shared[merger->holders[at - 1].run]++;
	}
	for (uint32_t run = 0; run < runs; run++) {
		if (merger->shared[run] > most &&
		    layout->spans[(size_t)run * FORMAT_KINDS].table_count <
			    RUN_TABLES_MAX) {
			most = merger->shared[run];
			best = run;
		}
	}
	if (most && most >= table->record_count / MERGE_SHARE)
		return best;
	return merge_new_run(layout);
}

static void merge_note_holder(struct merger *merger, uint32_t name,
			      uint32_t run)
{
	uint32_t *first = &merger->holders_of[name];

	for (uint32_t at = *first, seen = 0; at && seen < MERGE_HOLDERS_MAX;
	     at = merger->holders[at - 1].next, seen++)
		if (merger->holders[at - 1].run == run)
			return;
	*ARRAY_PUSH(merger->holders, merger->holder_count) =
		(struct merge_holder){ run, *first };
	*first = (uint32_t)merger->holder_count;
}

/* The largest tables found the runs, since they have the most to share. */
static void merge_form_runs(struct layout *layout)
{
	struct merger merger = {
		.layout = layout,
		.holders_of =
			xcalloc(layout->model->strings.count, sizeof(uint32_t)),
		.shared = xcalloc(layout->table_count, sizeof(uint32_t)),
	};

	sort_array(layout->tables, layout->table_count, sizeof(*layout->tables),
		   merge_by_size);
	for (size_t i = 0; i < layout->table_count; i++) {
		struct layout_table *table = &layout->tables[i];
		const struct model_table *source = table->source;
		uint32_t run = merge_choose_run(&merger, source);

		table->span = run * FORMAT_KINDS;
		table->member = layout->spans[table->span].table_count;
		for (size_t kind = 0; kind < FORMAT_KINDS; kind++)
			layout->spans[table->span + kind].table_count++;
		for (size_t k = 0; k < source->record_count; k++)
			merge_note_holder(
				&merger,
				source->records[k].field[PMUTAB_FIELD_NAME],
				run);
	}
	sort_array(layout->tables, layout->table_count, sizeof(*layout->tables),
		   merge_by_name);
	free(merger.holders_of);
	free(merger.holders);
	free(merger.shared);
}

/* What makes two records one row. */
struct merge_key {
	uint32_t span;
	uint32_t field[MODEL_FIELDS];
};

struct merge_rows {
	struct atoms keys;
	uint32_t *row_of; /* by key: an index in its span */
	size_t count;
};

static void merge_add_record(struct layout *layout, struct merge_rows *seen,
			     const struct layout_table *table,
			     const struct model_record *record)
{
	struct merge_key key = { .span = table->span + record->kind };
	struct span *span = &layout->spans[key.span];
	uint32_t id;

	for (unsigned int field = 0; field < MODEL_FIELDS; field++)
		key.field[field] = layout_field_id(layout, record, field);
	id = atom_add(&seen->keys, &key, sizeof(key));
	if (id == seen->count) {
		struct row *row;

		*ARRAY_PUSH(seen->row_of, seen->count) =
			(uint32_t)span->row_count;
		row = ARRAY_PUSH(span->rows, span->row_count);
		row->record = record;
		row->name = layout_field(layout, row, PMUTAB_FIELD_NAME);
		row->pmu = layout_field(layout, row, PMUTAB_FIELD_PMU);
		row->span = key.span;
	}
	span->rows[seen->row_of[id]].members |= (uint64_t)1 << table->member;
}

/* No two rows of a name and PMU share a table, so their members differ. */
static int merge_by_key(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	int order = a->name == b->name ? 0
				       : ascii_fold_compare(a->name, b->name);

	if (!order)
		order = strcmp(a->pmu, b->pmu);
	if (!order)
		order = strcmp(a->name, b->name);
	return order ? order : order_of(a->members, b->members);
}

void merge_records(struct layout *layout)
{
	const struct model *model = layout->model;
	struct merge_rows seen = { 0 };

	layout->table_count = model->table_count;
	layout->tables = xcalloc(model->table_count, sizeof(*layout->tables));
	for (size_t i = 0; i < model->table_count; i++) {
		layout->tables[i].source = &model->tables[i];
		layout->tables[i].name =
			model_text(model, model->tables[i].name);
	}
	merge_form_runs(layout);

	for (size_t i = 0; i < layout->table_count; i++) {
		const struct layout_table *table = &layout->tables[i];

		for (size_t k = 0; k < table->source->record_count; k++)
			merge_add_record(layout, &seen, table,
					 &table->source->records[k]);
	}
	for (size_t i = 0; i < layout->span_count; i++)
		sort_array(layout->spans[i].rows, layout->spans[i].row_count,
			   sizeof(struct row), merge_by_key);
	atoms_free(&seen.keys);
	free(seen.row_of);
}
