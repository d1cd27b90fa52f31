// SPDX-License-Identifier: MIT
/* Say that a name is unknown, and which known one is nearest. */
#include "legacy.h"
#include "nearest.h"
#include "settings.h"

struct nearest {
	char wanted[PMUTAB_NAME_MAX + 1];
	char best[PMUTAB_NAME_MAX + 1];
	size_t length; /* of @wanted */
	unsigned int distance; /* of @best, or what an offer must stay below */
};

static void nearest_copy(char *to, const char *from, size_t length)
{
	if (length > PMUTAB_NAME_MAX)
		length = PMUTAB_NAME_MAX;
	memcpy(to, from, length);
	to[length] = '\0';
}

static void nearest_start(struct nearest *n, const char *word)
{
	memset(n, 0, sizeof(*n));
	n->length = (size_t)(text_word_end(word) - word);
	nearest_copy(n->wanted, word, n->length);
	n->distance = 2 + (unsigned int)n->length / 4;
}

static void nearest_offer(struct nearest *n, const char *name)
{
	size_t length = ascii_length(name);
	unsigned int distance;

	if (length > n->length + n->distance ||
	    n->length > length + n->distance || ascii_equal(name, n->wanted))
		return;
	distance = pmutab_name_distance(n->wanted, name);
	/* The answer must not depend on the order of the image. */
	if (distance < n->distance || (distance == n->distance &&
				       ascii_fold_compare(name, n->best) < 0)) {
		n->distance = distance;
		nearest_copy(n->best, name, length);
	}
}

static int nearest_finish(const struct nearest *n, struct pmutab_diag *diag)
{
	if (n->best[0])
		DIAG_ADD(diag, "; did you mean '%s'?", n->best);
	return PMUTAB_ENOENT;
}

/* A list that cannot be read offers nothing: the error at hand matters more. */
static void nearest_offer_list(struct nearest *n,
			       struct pmutab_topology *topology,
			       struct pmu_slot *slot, enum pmu_folder folder)
{
	struct pmu_list *list;
	size_t i;

	if (pmutab__pmu_list(topology, slot, folder, &list, NULL))
		return;
	for (i = 0; i < list->count; i++)
		nearest_offer(n, list->items[i].name);
}

/* The PMU's formats have been listed, for the term was sought in them. */
static const struct pmu_list *nearest_offer_terms(struct nearest *n,
						  const struct pmutab_pmu *pmu)
{
	const struct pmu_list *list =
		lazy_get(&pmu_slot_of(pmu)->lists[PMU_FORMATS]);
	const char *name;
	unsigned int i;

	for (i = 0; i < list->count; i++)
		nearest_offer(n, list->items[i].name);
	for (i = 0; (name = pmutab__settings_common_term(i)); i++)
		nearest_offer(n, name);
	return list;
}

/* The events of @slot, or of every PMU when that is NULL. */
static void nearest_offer_events(struct nearest *n,
				 struct pmutab_topology *topology,
				 struct pmu_slot *slot)
{
	char name[PMUTAB_NAME_MAX + 1];
	struct legacy_event legacy;
	struct pmutab_record rec;
	struct pmutab_iter it;
	unsigned int i;

	for (i = 0; i < topology->table_count; i++) {
		pmutab_for_each(&it, &rec, &topology->tables[i], PMUTAB_EVENT,
				NULL) {
			if ((!slot || pmutab__pmu_name_fits(slot, rec.pmu)) &&
			    pmutab_field_read(&rec, PMUTAB_FIELD_NAME, name,
					      sizeof(name)) > 0)
				nearest_offer(n, name);
		}
	}
	for (i = 0; i < topology->slot_count; i++)
		if (!slot || slot == &topology->slots[i])
			nearest_offer_list(n, topology, &topology->slots[i],
					   PMU_EVENTS);
	for (i = 0; pmutab__legacy_next(&i, name, &legacy);)
		if (!slot || slot->is_core == legacy_is_core(legacy.type))
			nearest_offer(n, name);
}

/* Offer each PMU as users write it: uncore_imc_0 also as imc_0 and as imc. */
static void nearest_offer_pmus(struct nearest *n,
			       const struct pmutab_topology *topology)
{
	char family[PMUTAB_NAME_MAX + 1];
	uint32_t i;

	for (i = 0; i < topology->slot_count; i++) {
		const char *name = topology->slots[i].name;
		const char *bare = text_after(name, PMU_UNCORE_PREFIX);
		size_t length;

		if (bare && !text_after(n->wanted, PMU_UNCORE_PREFIX))
			name = bare;
		nearest_offer(n, name);
		length = ascii_length(name);
		while (length && ascii_is_digit(name[length - 1]))
			length--;
		if (length > 1 && name[length - 1] == '_') {
			nearest_copy(family, name, length - 1);
			nearest_offer(n, family);
		}
	}
}

/* The PMU that some table has @name for, or NULL. */
static const char *nearest_home(const struct pmutab_topology *topology,
				const char *name)
{
	struct pmutab_record rec;
	uint32_t i;

	for (i = 0; i < topology->table_count; i++)
		if (!pmutab_record_find(&topology->tables[i], PMUTAB_EVENT,
					NULL, name, &rec))
			return rec.pmu;
	return NULL;
}

int pmutab__unknown_formats(const struct pmutab_pmu *pmu,
			    struct pmutab_diag *diag)
{
	return DIAG_FAIL(
		diag, PMUTAB_EMISSING,
		"only sysfs can tell where the terms of PMU %s go: the image has no formats for it",
		pmu->name);
}

int pmutab__unknown_term(const struct pmutab_pmu *pmu, const char *name,
			 struct pmutab_diag *diag)
{
	const struct pmu_list *list;
	struct nearest n;
	size_t i;

	if (pmutab__pmu_lacks_formats(pmu))
		return pmutab__unknown_formats(pmu, diag);
	if (!diag)
		return PMUTAB_ENOENT;
	nearest_start(&n, name);
	list = nearest_offer_terms(&n, pmu);
	DIAG_FAIL(diag, PMUTAB_ENOENT, "unknown term '%w' for PMU %s", name,
		  pmu->name);
	for (i = 0; !n.best[0] && i < list->count; i++)
		DIAG_ADD(diag, i ? ", %s" : "; its terms are %s",
			 list->items[i].name);
	return nearest_finish(&n, diag);
}

static void nearest_add_cores(const struct pmutab_topology *topology,
			      struct pmutab_diag *diag)
{
	uint32_t i;

	for (i = 0; i < topology->core_count; i++)
		DIAG_ADD(diag, i ? ", %s" : "; the core PMUs are %s",
			 topology->slots[i].name);
}

int pmutab__unknown_pmu(const struct pmutab_machine *machine, const char *name,
			struct pmutab_diag *diag)
{
	struct nearest n;

	if (!diag)
		return PMUTAB_ENOENT;
	nearest_start(&n, name);
	nearest_offer_pmus(&n, machine->topology);
	DIAG_FAIL(diag, PMUTAB_ENOENT, "unknown PMU '%s'", name);
	if (!n.best[0])
		nearest_add_cores(machine->topology, diag);
	return nearest_finish(&n, diag);
}

int pmutab__unknown_event(const struct pmutab_machine *machine,
			  const char *name, bool or_pmu,
			  struct pmutab_diag *diag)
{
	struct pmutab_topology *topology = machine->topology;
	const char *home;
	struct nearest n;

	if (!diag)
		return PMUTAB_ENOENT;
	nearest_start(&n, name);
	home = nearest_home(topology, n.wanted);
	if (home)
		return DIAG_FAIL(
			diag, PMUTAB_ENOENT,
			"event '%w' needs a PMU %s that this machine does not have",
			name, home);
	DIAG_FAIL(diag, PMUTAB_ENOENT,
		  or_pmu ? "unknown PMU or event '%w'" : "unknown event '%w'",
		  name);
	if (or_pmu && ascii_equal(n.wanted, "cpu")) {
		nearest_add_cores(topology, diag);
		return PMUTAB_ENOENT;
	}
	if (or_pmu)
		nearest_offer_pmus(&n, topology);
	nearest_offer_events(&n, topology, NULL);
	return nearest_finish(&n, diag);
}

int pmutab__unknown_word(const struct pmutab_machine *machine,
			 const struct pmutab_pmu *pmu, const char *name,
			 struct pmutab_diag *diag)
{
	const char *home;
	struct nearest n;

	if (!diag)
		return PMUTAB_ENOENT;
	nearest_start(&n, name);
	DIAG_FAIL(diag, PMUTAB_ENOENT, "unknown event or term '%w' for PMU %s",
		  name, pmu->name);
	home = nearest_home(machine->topology, n.wanted);
	if (home) {
		DIAG_ADD(diag, "; it is an event of %s", home);
		return PMUTAB_ENOENT;
	}
	nearest_offer_terms(&n, pmu);
	nearest_offer_events(&n, machine->topology, pmu_slot_of(pmu));
	return nearest_finish(&n, diag);
}
