/* SPDX-License-Identifier: MIT */
/*
 * What a struct pmutab_machine holds. A machine that is made from a table has
 * all of it from the start. One that is made from sysfs has only the names of
 * its PMUs, and publishes each other part when it is first needed.
 */
#ifndef PMUTAB_TOPOLOGY_H
#define PMUTAB_TOPOLOGY_H

#include "text.h"

#define TOPOLOGY_PMUS_MAX 2048

/* The tables' name for every core PMU, and a prefix that users may drop. */
#define PMU_DEFAULT_CORE "default_core"
#define PMU_UNCORE_PREFIX "uncore_"

/* The records of kind PMUTAB_FORMAT that are no terms. */
#define PMU_NAME_RECORD ".name"
#define PMU_TYPE_RECORD ".type"

/*
 * The address of something that is made on first use and then never changes,
 * or 0. It is published by compare-and-swap.
 */
struct lazy {
	uintptr_t address;
};

static inline void *lazy_get(struct lazy *lazy)
{
	return (void *)port_load(&lazy->address);
}

enum pmu_folder {
	PMU_FORMATS, /* of struct pmutab_format */
	PMU_EVENTS, /* of struct pmutab_kernel_event, sorted case aside */
	PMU_FOLDERS,
};

struct pmu_item {
	const char *name;
	size_t length;
	struct lazy value;
};

struct pmu_list {
	size_t count;
	struct pmu_item items[];
};

struct pmu_slot {
	const char *name;
	const char *alias; /* its name in the table it came from, or NULL */
	const struct pmutab_table *table;
	bool is_core;
	bool in_sysfs;
	struct lazy info; /* a struct pmu_info */
	struct lazy lists[PMU_FOLDERS]; /* each a struct pmu_list */
};

struct pmu_info {
	struct pmutab_pmu pmu; /* first, so that the one leads to the other */
	struct pmu_slot *slot;
};

/* A bit for each name that the kernel gives an event of any PMU. */
struct name_filter {
	uint8_t bits[256];
};

/* Each of these publishes what it reads, or fails. */
struct topology_reader {
	int (*info)(struct pmutab_topology *topology, struct pmu_slot *slot,
		    struct pmutab_diag *diag);
	int (*list)(struct pmutab_topology *topology, struct pmu_slot *slot,
		    enum pmu_folder folder, struct pmutab_diag *diag);
	int (*item)(struct pmutab_topology *topology, struct pmu_slot *slot,
		    enum pmu_folder folder, struct pmu_item *item,
		    struct pmutab_diag *diag);
	int (*filter)(struct pmutab_topology *topology,
		      struct pmutab_diag *diag);
};

struct pmutab_topology {
	const struct topology_reader *reader; /* NULL without sysfs */
	struct pmu_slot *slots; /* the core PMUs come first */
	uint32_t slot_count;
	uint32_t core_count;
	/* The CPUs' tables and then the system tables, but not the common one. */
	struct pmutab_table *tables;
	uint32_t table_count;
	struct lazy filter; /* a struct name_filter */
};

static inline struct pmu_slot *pmu_slot_of(const struct pmutab_pmu *pmu)
{
	return ((const struct pmu_info *)(const void *)pmu)->slot;
}

static inline unsigned int name_filter_bit(const char *name, size_t length)
{
	uint32_t key = (uint32_t)length << 24 |
		       (uint32_t)(name[0] & 0x5f) << 16 |
		       (uint32_t)(name[length / 2] & 0x5f) << 8 |
		       (uint32_t)(name[length - 1] & 0x5f);

	return (uint32_t)(key * 0x9e3779b1u) >> 21;
}

/* pmu.c: the parts of a PMU, read if need be. */

int pmutab__pmu_info(struct pmutab_topology *topology, struct pmu_slot *slot,
		     const struct pmutab_pmu **pmu, struct pmutab_diag *diag);
int pmutab__pmu_list(struct pmutab_topology *topology, struct pmu_slot *slot,
		     enum pmu_folder folder, struct pmu_list **list,
		     struct pmutab_diag *diag);
/* Returns the item's value, or NULL with *@err set. */
const void *pmutab__pmu_item(struct pmutab_topology *topology,
			     struct pmu_slot *slot, enum pmu_folder folder,
			     struct pmu_item *item, int *err,
			     struct pmutab_diag *diag);
/* Sets *@format to NULL when the PMU has no term of that name. */
int pmutab__pmu_format(struct pmutab_topology *topology, struct pmu_slot *slot,
		       const char *name, size_t length,
		       const struct pmutab_format **format,
		       struct pmutab_diag *diag);
/* Whether the PMU's formats are unknown, rather than none. */
bool pmutab__pmu_lacks_formats(const struct pmutab_pmu *pmu);

/* pmuname.c: which PMUs a name stands for. */

/* Whether records for @name could be for @slot, going by the names alone. */
bool pmutab__pmu_name_fits(const struct pmu_slot *slot, const char *name);
/* 1 when @rec, of @table, is for @slot; else 0 or an error. */
int pmutab__pmu_takes(struct pmutab_topology *topology, struct pmu_slot *slot,
		      const struct pmutab_table *table,
		      const struct pmutab_record *rec,
		      struct pmutab_diag *diag);

/* The PMUs that a user means by a name. */
struct pmu_choice {
	const char *name;
	int closeness;
};

/* Returns whether there are any. @name must outlive @choice. */
bool pmutab__pmu_choose(const struct pmutab_topology *topology,
			const char *name, struct pmu_choice *choice);
bool pmutab__pmu_chosen(const struct pmutab_topology *topology,
			const struct pmu_choice *choice,
			const struct pmu_slot *slot);

/* machine.c: as pmutab_machine_init(), but @table may be NULL. */
int pmutab__machine_build(struct pmutab_topology **topology,
			  const struct pmutab_table *table, void *buf,
			  size_t size);

/* format.c */

/* Spread @value over @bits. Returns whether it fits. */
bool pmutab__format_pack(uint64_t bits, uint64_t value, uint64_t *word);
/* The reverse; of all ones it makes the largest value. */
uint64_t pmutab__format_unpack(uint64_t bits, uint64_t word);
/* The number of "config" to "config3", or -1. */
int pmutab__format_word(const char *name, size_t length);

#endif /* PMUTAB_TOPOLOGY_H */
