// SPDX-License-Identifier: MIT
/* From a code to its names: encode each event of a PMU, and compare. */
#include "legacy.h"
#include "nearest.h"
#include "settings.h"
#include "spell.h"

/* The rank of a result is a sum of these, and the lowest comes first. */
#define DECODER_DEPRECATED 1
#define DECODER_EACH_TERM 2
#define DECODER_STRAY_BITS 0x400
#define DECODER_NAMELESS 0x800

struct decoder {
	struct pmutab_topology *topology;
	const struct pmutab_code *code;
	bool is_generic; /* its type is one of the legacy ones */
	struct pmutab_diag *diag;
	struct pmutab_decoding *out;
	size_t room;
	uint32_t count;
	/* The PMU at hand, and the result that is being made. */
	const struct pmutab_pmu *pmu;
	struct pmu_list *formats;
	struct pmutab_decoding next;
};

/* The PMUs are tried in their order, so an earlier one keeps its place. */
static bool decoder_precedes(const struct pmutab_decoding *a,
			     const struct pmutab_decoding *b)
{
	if (a->rank != b->rank)
		return a->rank < b->rank;
	return a->pmu == b->pmu && ascii_fold_compare(a->name, b->name) < 0;
}

/* Sort @d->next into the output, whose worst result may have to go. */
static void decoder_keep(struct decoder *d, uint32_t rank)
{
	size_t at = d->count < d->room ? d->count : d->room;

	d->next.pmu = d->pmu;
	d->next.rank = rank;
	d->next.exact = rank < DECODER_EACH_TERM;
	for (; at && decoder_precedes(&d->next, &d->out[at - 1]); at--)
		if (at < d->room)
			d->out[at] = d->out[at - 1];
	if (at < d->room)
		d->out[at] = d->next;
	d->count++;
	memset(&d->next, 0, sizeof(d->next));
}

/* The rank of @event, whose terms it leaves in @d->next; -1 if it is no match. */
static int decoder_rank(struct decoder *d, const struct named_event *event)
{
	const uint64_t *config = d->code->config;
	const struct typed_terms none = { NULL, NULL };
	struct pmutab_encoding enc;
	struct settings s = { .topology = d->topology,
			      .pmu = d->pmu,
			      .enc = &enc };
	uint64_t stray = 0;
	int i, terms;

	/* An event that this PMU cannot encode is not the one. */
	pmutab__settings_start(&s);
	if (pmutab__settings_named(&s, event, &none) || s.is_generic)
		return -1;
	pmutab__spell_selectors(d->formats, s.named_bits);
	for (i = 0; i < PMUTAB_CONFIG_WORDS; i++)
		if ((config[i] & s.named_bits[i]) != enc.config[i])
			return -1;
	terms = pmutab__spell_rest(d->formats, config, s.named_bits, &d->next);
	if (terms < 0)
		return -1;
	for (i = 0; i < PMUTAB_CONFIG_WORDS; i++)
		stray |= d->next.stray[i];
	d->next.flags = event->flags;
	return terms * DECODER_EACH_TERM + (stray ? DECODER_STRAY_BITS : 0) +
	       (event->flags & PMUTAB_ENCODING_DEPRECATED ? DECODER_DEPRECATED
							  : 0);
}

static int decoder_try_record(struct decoder *d,
			      const struct pmutab_record *rec)
{
	char terms[SETTINGS_TERMS_SIZE];
	struct named_event event = { .name = "" };
	int rank, err = pmutab__named_from_record(rec, terms, &event, d->diag);

	if (err)
		return err == PMUTAB_ELIMIT ? 0 : err;
	rank = decoder_rank(d, &event);
	if (rank < 0)
		return 0;
	err = pmutab_field_read(rec, PMUTAB_FIELD_NAME, d->next.name,
				sizeof(d->next.name));
	if (err < 0)
		return pmutab__diag_plain(d->diag, err);
	decoder_keep(d, (uint32_t)rank);
	return 0;
}

/*
 * Try each event that the tables have for the PMU. With a @name, only count
 * those that have it.
 */
static int decoder_walk_tables(struct decoder *d, const char *name)
{
	struct pmutab_record rec;
	struct pmutab_iter it;
	int err, count = 0;
	uint32_t i;

	for (i = 0; i < d->topology->table_count; i++) {
		const struct pmutab_table *table = &d->topology->tables[i];

		pmutab_iter_start(&it, table, PMUTAB_EVENT, NULL, name);
		while (pmutab_iter_next(&it, &rec)) {
			err = pmutab__pmu_takes(d->topology,
						pmu_slot_of(d->pmu), table,
						&rec, d->diag);
			if (err > 0 && !name)
				err = decoder_try_record(d, &rec);
			if (err < 0)
				return err;
			count += err;
		}
		if (it.error)
			return pmutab__diag_plain(d->diag, it.error);
	}
	return count;
}

static int decoder_walk_sysfs(struct decoder *d)
{
	struct pmu_slot *slot = pmu_slot_of(d->pmu);
	struct named_event event;
	struct pmu_list *list;
	size_t i;
	int err;

	err = pmutab__pmu_list(d->topology, slot, PMU_EVENTS, &list, d->diag);
	for (i = 0; err >= 0 && i < list->count; i++) {
		struct pmu_item *item = &list->items[i];
		const struct pmutab_kernel_event *found;
		int rank;

		/* A table's event of the same name hides the kernel's. */
		err = decoder_walk_tables(d, item->name);
		if (err || item->length > PMUTAB_NAME_MAX)
			continue;
		found = pmutab__pmu_item(d->topology, slot, PMU_EVENTS, item,
					 &err, d->diag);
		if (!found)
			continue;
		named_from_kernel(found, &event);
		rank = decoder_rank(d, &event);
		if (rank >= 0) {
			memcpy(d->next.name, item->name, item->length + 1);
			decoder_keep(d, (uint32_t)rank);
		}
	}
	return err < 0 ? err : 0;
}

static void decoder_walk_legacy(struct decoder *d, uint32_t type,
				uint64_t config)
{
	const uint64_t *words = d->code->config;
	struct legacy_event legacy;
	unsigned int cursor = 0;

	while (pmutab__legacy_next(&cursor, d->next.name, &legacy))
		if (legacy.type == type && legacy.config == config &&
		    !(words[1] | words[2] | words[3]))
			decoder_keep(d, 0);
	d->next.name[0] = '\0';
}

static int decoder_on_pmu(struct decoder *d)
{
	struct pmu_slot *slot = pmu_slot_of(d->pmu);
	uint64_t config = d->code->config[0];
	size_t i;
	int err;

	if (d->is_generic) {
		/* The high half says which PMU is meant. */
		if (!(config >> 32) || config >> 32 == d->pmu->type ||
		    d->pmu->type == PMUTAB_TYPE_UNKNOWN)
			decoder_walk_legacy(d, d->code->type, (uint32_t)config);
		return 0;
	}
	if (ascii_equal(d->pmu->name, "software"))
		decoder_walk_legacy(d, PMUTAB_TYPE_SOFTWARE, config);

	err = pmutab__pmu_list(d->topology, slot, PMU_FORMATS, &d->formats,
			       d->diag);
	for (i = 0; !err && i < d->formats->count; i++)
		pmutab__pmu_item(d->topology, slot, PMU_FORMATS,
				 &d->formats->items[i], &err, d->diag);
	if (!err)
		err = decoder_walk_tables(d, NULL);
	if (!err)
		err = decoder_walk_sysfs(d);
	if (err || !d->formats->count)
		return err;
	memset(&d->next, 0, sizeof(d->next));
	pmutab__spell_all(d->formats, d->code->config, &d->next);
	decoder_keep(d, DECODER_NAMELESS);
	return 0;
}

/* Set @choice to the PMU whose type the code has. */
static int decoder_choose_by_type(struct decoder *d, struct pmu_choice *choice)
{
	struct pmutab_topology *topology = d->topology;
	uint32_t i, type = d->code->type;
	const char *name = PMU_DEFAULT_CORE;
	char number[TEXT_NUMBER_SIZE];
	bool means_cores = type == PMUTAB_TYPE_UNKNOWN || legacy_is_core(type);

	for (i = 0; !means_cores && i < topology->slot_count; i++) {
		int err = pmutab__pmu_info(topology, &topology->slots[i],
					   &d->pmu, d->diag);

		if (err)
			return err;
		if (d->pmu->type == type) {
			name = d->pmu->name;
			break;
		}
	}
	if (i == topology->slot_count && type != PMUTAB_TYPE_RAW) {
		pmutab__decimal(number, type);
		if (topology->reader)
			return DIAG_FAIL(d->diag, PMUTAB_ENOENT,
					 "no PMU has the type %s", number);
		return DIAG_FAIL(
			d->diag, PMUTAB_EMISSING,
			"only sysfs can tell which PMU has the type %s; name the PMU instead",
			number);
	}
	pmutab__pmu_choose(topology, name, choice);
	return 0;
}

int pmutab_decode(const struct pmutab_machine *machine,
		  const struct pmutab_code *code, struct pmutab_decoding *out,
		  size_t room, struct pmutab_diag *diag)
{
	struct decoder d = {
		.code = code, .diag = diag, .out = out, .room = room
	};
	struct pmu_choice choice;
	uint32_t i;
	int err = 0;

	if (!machine || !machine->topology || !code || (room && !out))
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	d.topology = machine->topology;
	d.is_generic = !code->pmu && legacy_is_core(code->type);
	if (!code->pmu)
		err = decoder_choose_by_type(&d, &choice);
	else if (!pmutab__pmu_choose(d.topology, code->pmu, &choice))
		err = pmutab__unknown_pmu(machine, code->pmu, diag);

	for (i = 0; !err && i < d.topology->slot_count; i++) {
		struct pmu_slot *slot = &d.topology->slots[i];

		if (!pmutab__pmu_chosen(d.topology, &choice, slot))
			continue;
		err = pmutab__pmu_info(d.topology, slot, &d.pmu, diag);
		if (!err)
			err = decoder_on_pmu(&d);
	}
	if (!err && !d.count && !d.is_generic &&
	    pmutab__pmu_lacks_formats(d.pmu))
		err = pmutab__unknown_formats(d.pmu, diag);
	return err ? err : (int)d.count;
}
