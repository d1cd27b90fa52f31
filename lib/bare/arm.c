// SPDX-License-Identifier: MIT
/*
 * The driver of Arm's PMUs. Counters are enabled as they are added, and PMCR.E
 * then starts and stops them all in the same cycle.
 *
 * An event counter of Armv8.1-M has 16 bits, which a core fills in under a
 * millisecond. So each event gets an even counter, and the odd one above it
 * counts CHAIN, the overflows of its neighbour.
 */
#include "bare.h"

#ifdef BARE_ARM

#define ARM_SW_INCR 0x00
#define ARM_INST_RETIRED 0x08
#define ARM_CPU_CYCLES 0x11
#define ARM_CHAIN 0x1e
/* Cortex-A9 lacks INST_RETIRED, and counts instructions as they are renamed. */
#define MIDR_PART_MASK 0xff00fff0u
#define MIDR_CORTEX_A9 0x4100c090u
#define A9_INST_OUT_OF_RENAME_STAGE 0x68

#define PMCR_E BARE_BIT(0) /* enable */
#define PMCR_P BARE_BIT(1) /* zero the event counters */
#define PMCR_C BARE_BIT(2) /* zero the cycle counter */
#define PMCR_DP BARE_BIT(5) /* keep cycles of the Secure state secret */
#define PMCR_LC BARE_BIT(6) /* the cycle counter overflows at 64 bits */
#define PMCR_LP BARE_BIT(7) /* and so do the event counters */

#define EVTYPER_P BARE_BIT(31) /* not at EL1, nor at EL3 */
#define EVTYPER_U BARE_BIT(30) /* not at EL0 */
#define EVTYPER_NSH BARE_BIT(27) /* also at EL2 */

/* How often a software increment is looked for: it passes down a pipeline. */
#define ARM_PROBE_READS 16

/* A constant on Cortex-M, so that what it lacks takes no flash. */
static uint32_t arm_version(const struct pmutab_bare *bare)
{
#ifdef BARE_CORTEX_M
	(void)bare;
	return ARM_PMU_M;
#else
	return bare->version;
#endif
}

static bool arm_is_chained(unsigned int index)
{
#ifdef BARE_CORTEX_M
	return index != ARM_CYCLE_COUNTER;
#else
	(void)index;
	return false;
#endif
}

static void arm_control(const struct pmutab_bare *bare, uint32_t bits)
{
	/* AArch32 reads only 32 bits of any counter. */
	if (sizeof(uintptr_t) == 8 && arm_version(bare) >= ARM_PMU_V3)
		bits |= arm_version(bare) >= ARM_PMU_V3P5 ? PMCR_LC | PMCR_LP
							  : PMCR_LC;
	bits |= (uint32_t)pmutab__arm_read(ARM_CTRL, 0) & PMCR_DP;
	pmutab__arm_write(ARM_CTRL, 0, bits);
	port_sync();
}

static void arm_clear(struct pmutab_bare *bare)
{
	arm_control(bare, 0);
	pmutab__arm_write(ARM_CNTENCLR, 0, ~(uint32_t)0);
}

static void arm_start(struct pmutab_bare *bare)
{
	pmutab__arm_write(ARM_OVSCLR, 0, ~(uint32_t)0);
	arm_control(bare, PMCR_E | PMCR_P | PMCR_C);
}

static void arm_stop(struct pmutab_bare *bare)
{
	struct pmutab_bare_counter *counter;
	uintptr_t overflows, count;
	unsigned int index;

	arm_control(bare, 0);
	overflows = pmutab__arm_read(ARM_OVSCLR, 0);
	for (counter = bare->first; counter; counter = counter->next) {
		index = counter->index;
		count = pmutab__arm_read(ARM_EVCNTR, index);
		if (arm_is_chained(index))
			count |= pmutab__arm_read(ARM_EVCNTR, ++index) << 16;
		counter->count = count;
		counter->overflow = overflows >> index & 1;
	}
}

static void arm_program(const struct pmutab_bare *bare, unsigned int index,
			uint32_t event, unsigned int levels)
{
	uint32_t filter = 0, enable = BARE_BIT(index);

	if (arm_version(bare) >= ARM_PMU_V2)
		filter = (levels & PMUTAB_BARE_USER ? 0 : EVTYPER_U) |
			 (levels & PMUTAB_BARE_KERNEL ? 0 : EVTYPER_P) |
			 (levels & PMUTAB_BARE_HYPERVISOR ? EVTYPER_NSH : 0);
	if (index != ARM_CYCLE_COUNTER)
		pmutab__arm_write(ARM_EVTYPER, index, filter | event);
	else if (arm_version(bare) >= ARM_PMU_V2)
		pmutab__arm_write(ARM_EVTYPER, index, filter);
	if (arm_is_chained(index)) {
		pmutab__arm_write(ARM_EVTYPER, index + 1, ARM_CHAIN);
		enable |= enable << 1;
	}
	pmutab__arm_write(ARM_CNTENSET, 0, enable);
}

static uint32_t arm_largest_event(uint32_t version)
{
	if (version == ARM_PMU_V1 || version == ARM_PMU_V2)
		return 0xff;
	return version == ARM_PMU_V3 ? 0x3ff : 0xffff;
}

static uint32_t arm_instructions(const struct pmutab_bare *bare)
{
	if (arm_version(bare) == ARM_PMU_V1 &&
	    (bare->id[0] & MIDR_PART_MASK) == MIDR_CORTEX_A9)
		return A9_INST_OUT_OF_RENAME_STAGE;
	return ARM_INST_RETIRED;
}

static bool arm_lacks(const struct pmutab_bare *bare, uint32_t event)
{
#ifdef BARE_CORTEX_M
	(void)bare;
#else
	if (bare->version >= ARM_PMU_V3 && !(event & ~(uint32_t)0x403f) &&
	    !(pmutab__arm_common_events((event >> 13) | (event >> 5 & 1)) &
	      BARE_BIT(event & 31)))
		return true;
#endif
	/* By itself it counts nothing, or another event's overflows. */
	return event == ARM_CHAIN;
}

static int arm_add(struct pmutab_bare *bare, uint64_t config,
		   unsigned int levels)
{
	uint32_t version = arm_version(bare), event = (uint32_t)config;
	int index = ARM_CYCLE_COUNTER;

	if (config == PMUTAB_BARE_CYCLES)
		event = ARM_CPU_CYCLES;
	else if (config == PMUTAB_BARE_INSTRUCTIONS)
		event = arm_instructions(bare);
	else if (config > arm_largest_event(version))
		return PMUTAB_ERANGE;
	if (arm_lacks(bare, event))
		return PMUTAB_ENOENT;
	if (levels != BARE_ALL_LEVELS && version < ARM_PMU_V2)
		return PMUTAB_ENOTSUP;

	if (event != ARM_CPU_CYCLES ||
	    !(bare->present & ~bare->used & BARE_BIT(ARM_CYCLE_COUNTER)))
		index = bare_free_counter(bare, ~BARE_BIT(ARM_CYCLE_COUNTER));
	if (index >= 0)
		arm_program(bare, (unsigned int)index, event, levels);
	return index;
}

/*
 * Where a higher level or the debug authentication prohibits counting, every
 * count would be 0 with no sign of it. So see a software increment arrive.
 */
static bool arm_counts(struct pmutab_bare *bare)
{
	int reads;

	arm_program(bare, 0, ARM_SW_INCR, BARE_ALL_LEVELS);
	arm_start(bare);
	pmutab__arm_write(ARM_SWINC, 0, BARE_BIT(0));
	for (reads = 0; reads < ARM_PROBE_READS; reads++) {
		port_sync();
		if (pmutab__arm_read(ARM_EVCNTR, 0))
			return true;
	}
	arm_clear(bare);
	return false;
}

static int arm_open(struct pmutab_bare *bare)
{
	uint32_t rest;

	bare->present = pmutab__arm_identify(bare);
	if (!bare->present)
		return PMUTAB_ENOTSUP;
	for (rest = bare->present << 1; rest; rest &= rest - 1)
		bare->counters++;
	arm_clear(bare);
	pmutab__arm_write(ARM_INTENCLR, 0, ~(uint32_t)0);
	return !bare->counters || arm_counts(bare) ? 0 : PMUTAB_ENOTSUP;
}

const struct pmutab_bare_driver pmutab_bare_pmu = {
	.open = arm_open,
	.clear = arm_clear,
	.add = arm_add,
	.start = arm_start,
	.stop = arm_stop,
};

#endif
