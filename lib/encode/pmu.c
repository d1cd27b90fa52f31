// SPDX-License-Identifier: MIT
/* The parts of a PMU, each read when it is first needed. */
#include "topology.h"

int pmutab__pmu_info(struct pmutab_topology *topology, struct pmu_slot *slot,
		     const struct pmutab_pmu **pmu, struct pmutab_diag *diag)
{
	int err = 0;

	while (!err && !(*pmu = lazy_get(&slot->info)))
		err = topology->reader->info(topology, slot, diag);
	return err;
}

int pmutab__pmu_list(struct pmutab_topology *topology, struct pmu_slot *slot,
		     enum pmu_folder folder, struct pmu_list **list,
		     struct pmutab_diag *diag)
{
	int err = 0;

	while (!err && !(*list = lazy_get(&slot->lists[folder])))
		err = topology->reader->list(topology, slot, folder, diag);
	return err;
}

const void *pmutab__pmu_item(struct pmutab_topology *topology,
			     struct pmu_slot *slot, enum pmu_folder folder,
			     struct pmu_item *item, int *err,
			     struct pmutab_diag *diag)
{
	*err = 0;
	if (!lazy_get(&item->value))
		*err = topology->reader->item(topology, slot, folder, item,
					      diag);
	return *err ? NULL : lazy_get(&item->value);
}

int pmutab__pmu_format(struct pmutab_topology *topology, struct pmu_slot *slot,
		       const char *name, size_t length,
		       const struct pmutab_format **format,
		       struct pmutab_diag *diag)
{
	struct pmu_list *list;
	int err = pmutab__pmu_list(topology, slot, PMU_FORMATS, &list, diag);
	size_t i;

	*format = NULL;
	for (i = 0; !err && i < list->count; i++) {
		struct pmu_item *item = &list->items[i];

		if (item->length == length &&
		    text_is(name, length, item->name)) {
			*format = pmutab__pmu_item(topology, slot, PMU_FORMATS,
						   item, &err, diag);
			break;
		}
	}
	return err;
}

bool pmutab__pmu_lacks_formats(const struct pmutab_pmu *pmu)
{
	const struct pmu_list *list =
		lazy_get(&pmu_slot_of(pmu)->lists[PMU_FORMATS]);

	return !pmu->path && !list->count &&
	       !(pmu->flags & (PMUTAB_PMU_SOFTWARE | PMUTAB_PMU_TOOL));
}

int pmutab_pmu_at(const struct pmutab_machine *machine, unsigned int index,
		  const struct pmutab_pmu **pmu, struct pmutab_diag *diag)
{
	struct pmutab_topology *topology = machine ? machine->topology : NULL;

	if (!topology || !pmu)
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	if (index >= topology->slot_count)
		return pmutab__diag_plain(diag, PMUTAB_ENOENT);
	return pmutab__pmu_info(topology, &topology->slots[index], pmu, diag);
}

/* As pmutab__pmu_item(), for the caller's arguments. */
static const void *pmu_item_at(const struct pmutab_machine *machine,
			       const struct pmutab_pmu *pmu,
			       enum pmu_folder folder, unsigned int index,
			       int *err, struct pmutab_diag *diag)
{
	struct pmu_list *list;

	if (!machine || !machine->topology || !pmu) {
		*err = pmutab__diag_plain(diag, PMUTAB_EINVAL);
		return NULL;
	}
	*err = pmutab__pmu_list(machine->topology, pmu_slot_of(pmu), folder,
				&list, diag);
	if (*err)
		return NULL;
	if (index >= list->count) {
		*err = pmutab__diag_plain(diag, PMUTAB_ENOENT);
		return NULL;
	}
	return pmutab__pmu_item(machine->topology, pmu_slot_of(pmu), folder,
				&list->items[index], err, diag);
}

int pmutab_pmu_format(const struct pmutab_machine *machine,
		      const struct pmutab_pmu *pmu, unsigned int index,
		      struct pmutab_format *format, struct pmutab_diag *diag)
{
	const struct pmutab_format *found;
	int err;

	if (!format)
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	found = pmu_item_at(machine, pmu, PMU_FORMATS, index, &err, diag);
	if (found)
		*format = *found;
	return err;
}

int pmutab_pmu_event(const struct pmutab_machine *machine,
		     const struct pmutab_pmu *pmu, unsigned int index,
		     const struct pmutab_kernel_event **event,
		     struct pmutab_diag *diag)
{
	int err;

	if (!event)
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	*event = pmu_item_at(machine, pmu, PMU_EVENTS, index, &err, diag);
	return err;
}
