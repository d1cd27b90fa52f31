// SPDX-License-Identifier: MIT
/*
 * A machine that is known from its table alone. It has a PMU for each that the
 * table has events for, with the table's records of formats. All of it is
 * bump-allocated from the caller's buffer, so nothing is ever freed.
 */
#include "encode.h"

#define MACHINE_ALIGN 8
/* Those of every machine: a core if the table has none, software and tool. */
#define MACHINE_EXTRA_PMUS 3

struct machine_builder {
	struct pmutab_pmus *pmus;
	const struct pmutab_table *table; /* NULL for the common table */
	struct pmu_list *empty_list; /* shared by every folder with no items */
	char *spare; /* the part of the buffer that is not yet allocated */
	size_t spare_size;
};

/* Zeroed room for @head bytes and then @count items, or NULL. */
static void *machine_alloc(struct machine_builder *b, size_t head, size_t count,
			   size_t size)
{
	size_t gap = -(uintptr_t)b->spare % MACHINE_ALIGN;
	char *start;

	if (gap + head > b->spare_size ||
	    (count && count > (b->spare_size - gap - head) / size))
		return NULL;
	start = b->spare + gap;
	size = head + count * size;
	b->spare = start + size;
	b->spare_size -= gap + size;
	return memset(start, 0, size);
}

/* Read a field into the spare room, which keeps it only if @keep is set. */
static int machine_read(struct machine_builder *b,
			const struct pmutab_record *rec,
			enum pmutab_field field, bool keep, const char **text)
{
	int length = pmutab_field_read(rec, field, b->spare, b->spare_size);

	if (length < 0)
		return length;
	if ((size_t)length >= b->spare_size)
		return PMUTAB_EBUFFER;
	*text = b->spare;
	if (keep) {
		b->spare += length + 1;
		b->spare_size -= (size_t)length + 1;
	}
	return 0;
}

static int machine_add_format(struct machine_builder *b,
			      struct pmu_handle *handle, struct pmu_list *list,
			      const struct pmutab_record *rec)
{
	struct pmutab_format format, *kept;
	struct pmu_item *item;
	const char *text;
	uint64_t type;
	bool is_name;
	int err;

	err = machine_read(b, rec, PMUTAB_FIELD_NAME, true, &format.name);
	if (err)
		return err;
	is_name = ascii_equal(format.name, PMU_NAME_RECORD);
	err = machine_read(b, rec, PMUTAB_FIELD_ENCODING, is_name, &text);
	if (err)
		return err;
	if (is_name) {
		handle->pmu.name = handle->entry->name = text;
		return 0;
	}
	if (ascii_equal(format.name, PMU_TYPE_RECORD)) {
		if (pmutab__number_read(&text, false, &type) || type >> 32)
			return PMUTAB_ECORRUPT;
		handle->pmu.type = (uint32_t)type;
		return 0;
	}
	/* A later release may say more of a PMU in records of this kind. */
	if (format.name[0] == '.')
		return 0;

	if (pmutab__format_read(text, &format, NULL))
		return PMUTAB_ECORRUPT;
	kept = machine_alloc(b, sizeof(*kept), 0, 0);
	if (!kept)
		return PMUTAB_EBUFFER;
	*kept = format;
	item = &list->items[list->count++];
	item->name = text_slice_of(format.name);
	item->value.address = (uintptr_t)kept;
	return 0;
}

static int machine_add_formats(struct machine_builder *b,
			       struct pmu_handle *handle)
{
	const char *name = handle->entry->table_name;
	int count = pmutab_table_count(b->table, PMUTAB_FORMAT, name);
	struct pmutab_record rec;
	struct pmu_list *list;
	struct pmutab_iter it;
	int err;

	if (count <= 0)
		return count;
	list = machine_alloc(b, sizeof(*list), (size_t)count,
			     sizeof(list->items[0]));
	if (!list)
		return PMUTAB_EBUFFER;
	handle->entry->lists[PMU_FORMATS].address = (uintptr_t)list;
	pmutab_for_each(&it, &rec, b->table, PMUTAB_FORMAT, name) {
		if (!count--)
			return PMUTAB_ECORRUPT;
		err = machine_add_format(b, handle, list, &rec);
		if (err)
			return err;
	}
	return it.error;
}

static uint32_t machine_flags_of(const char *name)
{
	if (pmutab__pmu_is_core(name))
		return PMUTAB_PMU_CORE;
	if (ascii_equal(name, "software"))
		return PMUTAB_PMU_SOFTWARE;
	return ascii_equal(name, "tool") ? PMUTAB_PMU_TOOL : PMUTAB_PMU_UNCORE;
}

static int machine_add_pmu(struct machine_builder *b, const char *name)
{
	struct pmutab_pmus *pmus = b->pmus;
	struct pmu_entry *entry = &pmus->entries[pmus->count++];
	struct pmu_handle *handle = machine_alloc(b, sizeof(*handle), 0, 0);

	if (!handle)
		return PMUTAB_EBUFFER;
	entry->owner = pmus;
	handle->entry = entry;
	handle->pmu.name = entry->name = entry->table_name = name;
	handle->pmu.table = entry->table = b->table;
	handle->pmu.flags = machine_flags_of(name);
	handle->pmu.type = handle->pmu.flags & PMUTAB_PMU_SOFTWARE
				   ? PMUTAB_TYPE_SOFTWARE
				   : PMUTAB_TYPE_UNKNOWN;
	entry->is_core = handle->pmu.flags & PMUTAB_PMU_CORE;
	entry->handle.address = (uintptr_t)handle;
	entry->lists[PMU_FORMATS].address = (uintptr_t)b->empty_list;
	entry->lists[PMU_EVENTS].address = (uintptr_t)b->empty_list;
	return b->table ? machine_add_formats(b, handle) : 0;
}

/* How many PMUs have events in the table. */
static int machine_count_pmus(const struct pmutab_table *table)
{
	const char *name;
	int count = 0, err = 0;

	while (table && count <= PMUS_MAX - MACHINE_EXTRA_PMUS &&
	       (err = pmutab_table_pmu(table, PMUTAB_EVENT, (unsigned int)count,
				       &name)) >= 0)
		count++;
	if (err < 0 && err != PMUTAB_ENOENT)
		return err;
	return count > PMUS_MAX - MACHINE_EXTRA_PMUS ? PMUTAB_ELIMIT : count;
}

/* Add those of the table's @count PMUs whose flags are @flags. */
static int machine_add_kind(struct machine_builder *b, int count,
			    uint32_t flags)
{
	const char *name;
	int i, err = 0;

	for (i = 0; i < count && err >= 0; i++) {
		err = pmutab_table_pmu(b->table, PMUTAB_EVENT, (unsigned int)i,
				       &name);
		if (err >= 0 && machine_flags_of(name) == flags)
			err = machine_add_pmu(b, name);
	}
	return err < 0 ? err : 0;
}

static int machine_build(struct machine_builder *b)
{
	int count = machine_count_pmus(b->table);
	struct pmutab_pmus *pmus;
	int err;

	if (count < 0)
		return count;
	b->pmus = pmus = machine_alloc(b, sizeof(*pmus), 0, 0);
	b->empty_list = machine_alloc(b, sizeof(*b->empty_list), 0, 0);
	if (!pmus || !b->empty_list)
		return PMUTAB_EBUFFER;
	pmus->tables = machine_alloc(b, sizeof(*b->table), 0, 0);
	pmus->entries = machine_alloc(b, 0, (size_t)count + MACHINE_EXTRA_PMUS,
				      sizeof(pmus->entries[0]));
	if (!pmus->tables || !pmus->entries)
		return PMUTAB_EBUFFER;
	if (b->table) {
		pmus->tables[pmus->table_count++] = *b->table;
		b->table = pmus->tables;
	}

	err = machine_add_kind(b, count, PMUTAB_PMU_CORE);
	if (!err && !pmus->count)
		err = machine_add_pmu(b, PMU_DEFAULT_CORE);
	pmus->core_count = pmus->count;
	if (!err)
		err = machine_add_kind(b, count, PMUTAB_PMU_UNCORE);
	if (!err)
		err = machine_add_pmu(b, "software");
	return err ? err : machine_add_pmu(b, "tool");
}

int pmutab__machine_build(struct pmutab_pmus **pmus,
			  const struct pmutab_table *table, void *buf,
			  size_t size)
{
	struct machine_builder b = { .spare = buf, .spare_size = size };
	int err;

	if (table && !(table->flags & PMUTAB_TABLE_COMMON))
		b.table = table;
	err = machine_build(&b);
	*pmus = err ? NULL : b.pmus;
	return err;
}

int pmutab_machine_init(struct pmutab_machine *machine,
			const struct pmutab_table *table, void *buf,
			size_t size, struct pmutab_diag *diag)
{
	int err;

	if (machine)
		memset(machine, 0, sizeof(*machine));
	if (!machine || !table || !table->pt || !buf)
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	machine->pt = table->pt;
	err = pmutab__machine_build(&machine->pmus, table, buf, size);
	if (err)
		return DIAG_FAIL(diag, err, "the PMUs of table %s: %s",
				 table->name, pmutab_strerror(err));
	return 0;
}
