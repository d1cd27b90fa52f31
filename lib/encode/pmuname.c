// SPDX-License-Identifier: MIT
/* Which PMUs of a machine are meant by a name in a table or in an event. */
#include "topology.h"

/* How a name of the user's compares with a PMU's. The closest ones win. */
enum pmuname_closeness {
	PMUNAME_OTHER,
	PMUNAME_ONLY_CORE, /* "cpu", where the core has another name */
	PMUNAME_FAMILY, /* "imc" or "imc_*" for uncore_imc_0 */
	PMUNAME_SHORT, /* "imc_0" for uncore_imc_0 */
	PMUNAME_EQUAL,
};

/* Step over a decimal number or three or more hex digits; NULL for neither. */
static const char *pmuname_skip_number(const char *text)
{
	const char *decimal = text, *hex = text;

	while (ascii_is_digit(*decimal))
		decimal++;
	while (ascii_hex(*hex) >= 0)
		hex++;
	if (hex - text >= 3)
		return hex;
	return decimal == text ? NULL : decimal;
}

static bool pmuname_ends_in_number(const char *name)
{
	size_t all = ascii_length(name), length = all;

	while (length && ascii_is_digit(name[length - 1]))
		length--;
	return length && length < all && name[length - 1] == '_';
}

/*
 * Whether @real is a box of @family: "uncore_imc_10" of "uncore_imc", and
 * "hisi_sccl1_ddrc2" or "hisi_sccl1_ddrc2_0" of "hisi_sccl,ddrc".
 */
static bool pmuname_is_box(const char *real, const char *family)
{
	bool has_parts = false;
	const char *p;

	for (p = family; *p; p++, real++) {
		if (*p == ',') {
			has_parts = true;
			real = pmuname_skip_number(real);
			if (!real || *real != '_')
				return false;
		} else if (*p != *real) {
			return false;
		}
	}
	if (*real == '_')
		real++;
	else if (pmuname_ends_in_number(family))
		return false; /* cha_10 is no box of cha_1 */
	real = pmuname_skip_number(real);
	if (real && has_parts && *real == '_')
		real = pmuname_skip_number(real + 1);
	return real && !*real;
}

/* Whether records for @name are for @slot, whatever else sysfs says of it. */
static bool pmuname_is_own(const struct pmu_slot *slot, const char *name)
{
	const char *bare;

	if (slot->is_core) {
		/* A kind of core that perf's rules do not know gets a prefix. */
		bare = text_after(name, PMU_UNCORE_PREFIX);
		if (bare ? ascii_equal(bare, slot->name)
			 : ascii_equal(name, PMU_DEFAULT_CORE))
			return true;
	}
	return ascii_equal(name, slot->alias ? slot->alias : slot->name);
}

bool pmutab__pmu_name_fits(const struct pmu_slot *slot, const char *name)
{
	return pmuname_is_own(slot, name) ||
	       (slot->in_sysfs && pmuname_is_box(slot->name, name));
}

bool pmutab_pmu_matches(const struct pmutab_pmu *pmu, const char *name)
{
	if (!pmu || !name)
		return false;
	if (pmu->flags & PMUTAB_PMU_UNCORE)
		return pmutab__pmu_name_fits(pmu_slot_of(pmu), name);
	return pmuname_is_own(pmu_slot_of(pmu), name);
}

int pmutab__pmu_takes(struct pmutab_topology *topology, struct pmu_slot *slot,
		      const struct pmutab_table *table,
		      const struct pmutab_record *rec, struct pmutab_diag *diag)
{
	bool is_own = slot->table == table ||
		      table->flags & PMUTAB_TABLE_COMMON;
	const struct pmutab_pmu *pmu;
	int err;

	if (!is_own && !(table->flags & PMUTAB_TABLE_SYSTEM))
		return 0;
	if (is_own && pmuname_is_own(slot, rec->pmu))
		return 1;
	if (!pmutab__pmu_name_fits(slot, rec->pmu))
		return 0;
	err = pmutab__pmu_info(topology, slot, &pmu, diag);
	if (err)
		return err;
	if (!pmutab_pmu_matches(pmu, rec->pmu))
		return 0;
	err = is_own ? 1 : pmutab_record_applies(rec, pmu->identifier);
	/* An identifier that is too long for any pattern matches none. */
	if (err == PMUTAB_ELIMIT)
		return 0;
	return err < 0 ? pmutab__diag_plain(diag, err) : err;
}

/* Only the last star is ever tried again, so the time is at most quadratic. */
static bool pmuname_glob(const char *real, const char *glob)
{
	const char *star = NULL, *resume = NULL;

	while (*real) {
		if (*glob == '*') {
			star = ++glob;
			resume = real;
		} else if (*glob == '?' || *glob == *real) {
			glob++;
			real++;
		} else if (star) {
			glob = star;
			real = ++resume;
		} else {
			return false;
		}
	}
	while (*glob == '*')
		glob++;
	return !*glob;
}

static int pmuname_compare(const struct pmutab_topology *topology,
			   const struct pmu_slot *slot, const char *name)
{
	const char *bare = text_after(slot->name, PMU_UNCORE_PREFIX);

	if (ascii_equal(name, slot->name) ||
	    (slot->is_core && ascii_equal(name, PMU_DEFAULT_CORE)))
		return PMUNAME_EQUAL;
	if (bare && ascii_equal(name, bare))
		return PMUNAME_SHORT;
	if (pmuname_is_box(slot->name, name) || pmuname_glob(slot->name, name))
		return PMUNAME_FAMILY;
	if (bare && (pmuname_is_box(bare, name) || pmuname_glob(bare, name)))
		return PMUNAME_FAMILY;
	if (slot->is_core && topology->core_count == 1 &&
	    ascii_equal(name, "cpu"))
		return PMUNAME_ONLY_CORE;
	return PMUNAME_OTHER;
}

bool pmutab__pmu_choose(const struct pmutab_topology *topology,
			const char *name, struct pmu_choice *choice)
{
	uint32_t i;

	choice->name = name;
	choice->closeness = PMUNAME_OTHER;
	for (i = 0; i < topology->slot_count; i++) {
		int closeness =
			pmuname_compare(topology, &topology->slots[i], name);

		if (closeness > choice->closeness)
			choice->closeness = closeness;
	}
	return choice->closeness != PMUNAME_OTHER;
}

bool pmutab__pmu_chosen(const struct pmutab_topology *topology,
			const struct pmu_choice *choice,
			const struct pmu_slot *slot)
{
	return pmuname_compare(topology, slot, choice->name) ==
	       choice->closeness;
}
