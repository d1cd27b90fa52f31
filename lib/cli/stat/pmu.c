// SPDX-License-Identifier: MIT
/*
 * Which events cannot join just any group.
 *
 * Since Ice Lake, Intel's cores give the top-down shares in one register, which
 * the kernel reads only in a group that the event "slots" leads. Their codes
 * are ordinary events on other CPUs, so they are special only on a core PMU for
 * which the kernel names "slots".
 */
#include "stat.h"

#define SLOTS_CONFIG 0x0400
#define TOPDOWN_CONFIG 0x8000
#define TOPDOWN_CHOICE 0x0700 /* which of the eight shares */

bool stat_pmu_has_event(const struct pmutab_machine *machine,
			const struct pmutab_pmu *pmu, const char *name)
{
	const struct pmutab_kernel_event *event;
	unsigned int i = 0;

	while (!pmutab_pmu_event(machine, pmu, i++, &event, NULL))
		if (!strcmp(event->name, name))
			return true;
	return false;
}

static bool has_intel_code(const struct pmutab_machine *machine,
			   const struct pmutab_encoding *enc, uint64_t config,
			   uint64_t ignored)
{
	return enc->pmu->flags & PMUTAB_PMU_CORE &&
	       enc->type != PMUTAB_TYPE_HW_CACHE &&
	       (enc->config[0] & ~ignored) == config &&
	       stat_pmu_has_event(machine, enc->pmu, "slots");
}

bool stat_is_slots(const struct pmutab_machine *machine,
		   const struct pmutab_encoding *enc)
{
	return has_intel_code(machine, enc, SLOTS_CONFIG, 0);
}

bool stat_is_topdown(const struct pmutab_machine *machine,
		     const struct pmutab_encoding *enc)
{
	return has_intel_code(machine, enc, TOPDOWN_CONFIG, TOPDOWN_CHOICE);
}

bool stat_stands_alone(const struct pmutab_machine *machine,
		       const struct pmutab_encoding *enc)
{
	return enc->pmu->flags & (PMUTAB_PMU_SOFTWARE | PMUTAB_PMU_TOOL) ||
	       stat_is_slots(machine, enc) || stat_is_topdown(machine, enc);
}
