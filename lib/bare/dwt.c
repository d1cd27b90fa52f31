// SPDX-License-Identifier: MIT
/*
 * The driver of Cortex-M's Data Watchpoint and Trace unit. Each event has a
 * counter of its own: CYCCNT with 32 bits, and five with 8. Firmware often
 * keeps time by CYCCNT, so none is written or stopped, and a count is the
 * difference of two readings.
 *
 * There are no overflow flags. But no counter steps twice in a cycle, so the
 * small ones are right as long as fewer than 256 cycles have passed.
 */
#include "bare.h"

#ifdef BARE_CORTEX_M

#define CPUID_ARCHITECTURE(cpuid) ((cpuid) >> 16 & 15)
#define CPUID_MAINLINE 15 /* Armv6-M and Armv8-M Baseline have no counters */

#define DWT_CTRL 0xe0001000u
#define DWT_CTRL_CYCCNTENA BARE_BIT(0)
/* Counter 1 has CPIEVTENA, bit 17, and so on. */
#define DWT_CTRL_ENABLE_SHIFT 16
#define DWT_CTRL_NOPRFCNT BARE_BIT(24)
#define DWT_CTRL_NOCYCCNT BARE_BIT(25)
#define DWT_COUNTER(index) (0xe0001004u + 4 * (uint32_t)(index))
#define DWT_LAR 0xe0001fb0u
#define DWT_LAR_KEY 0xc5acce55u
#define DWT_LSR 0xe0001fb4u
#define DWT_LSR_PRESENT BARE_BIT(0)

#define DWT_CYCCNT 0
#define DWT_SMALL_COUNTERS 5
#define DWT_SMALL_MAX 0xffu

static void dwt_change(uint32_t address, uint32_t off, uint32_t on)
{
	port_mmio_write(address, (port_mmio_read(address) & ~off) | on);
	port_sync();
}

static int dwt_open(struct pmutab_bare *bare)
{
	uint32_t ctrl, cycles;

	bare->id[0] = port_mmio_read(SCB_CPUID);
	if (CPUID_ARCHITECTURE(bare->id[0]) != CPUID_MAINLINE)
		return PMUTAB_ENOTSUP;
	dwt_change(DCB_DEMCR, 0, DEMCR_TRCENA);
	/* Cortex-M7 has CoreSight's software lock. */
	if (port_mmio_read(DWT_LSR) & DWT_LSR_PRESENT)
		port_mmio_write(DWT_LAR, DWT_LAR_KEY);
	ctrl = port_mmio_read(DWT_CTRL);
	if (ctrl & DWT_CTRL_NOCYCCNT)
		return PMUTAB_ENOTSUP;
	if (!(ctrl & DWT_CTRL_NOPRFCNT))
		bare->counters = DWT_SMALL_COUNTERS;

	/* It stands still where counting is prohibited. */
	cycles = port_mmio_read(DWT_COUNTER(DWT_CYCCNT));
	dwt_change(DWT_CTRL, 0, DWT_CTRL_CYCCNTENA);
	return port_mmio_read(DWT_COUNTER(DWT_CYCCNT)) != cycles
		       ? 0
		       : PMUTAB_ENOTSUP;
}

/* The bits of DWT_CTRL that enable the small ones of these counters. */
static uint32_t dwt_enables(uint32_t counters)
{
	return (counters & ~BARE_BIT(DWT_CYCCNT)) << DWT_CTRL_ENABLE_SHIFT;
}

static void dwt_clear(struct pmutab_bare *bare)
{
	dwt_change(DWT_CTRL, dwt_enables(bare->used), 0);
}

static int dwt_add(struct pmutab_bare *bare, uint64_t config,
		   unsigned int levels)
{
	if (config == PMUTAB_BARE_CYCLES)
		config = DWT_CYCCNT;
	if (config > bare->counters)
		return PMUTAB_ENOENT;
	if (levels != BARE_ALL_LEVELS)
		return PMUTAB_ENOTSUP;
	dwt_change(DWT_CTRL, 0, dwt_enables(BARE_BIT((unsigned int)config)));
	return (int)config;
}

static void dwt_start(struct pmutab_bare *bare)
{
	struct pmutab_bare_counter *counter;

	bare->started = port_mmio_read(DWT_COUNTER(DWT_CYCCNT));
	for (counter = bare->first; counter; counter = counter->next)
		counter->count = port_mmio_read(DWT_COUNTER(counter->index));
}

static void dwt_stop(struct pmutab_bare *bare)
{
	struct pmutab_bare_counter *counter;
	uint32_t cycles;

	for (counter = bare->first; counter; counter = counter->next)
		counter->count =
			(uint32_t)(port_mmio_read(DWT_COUNTER(counter->index)) -
				   counter->count);
	cycles = (uint32_t)(port_mmio_read(DWT_COUNTER(DWT_CYCCNT)) -
			    bare->started);
	for (counter = bare->first; counter; counter = counter->next) {
		if (counter->index == DWT_CYCCNT)
			continue;
		counter->count &= DWT_SMALL_MAX;
		counter->overflow = cycles > DWT_SMALL_MAX;
	}
}

const struct pmutab_bare_driver pmutab_bare_dwt = {
	.open = dwt_open,
	.clear = dwt_clear,
	.add = dwt_add,
	.start = dwt_start,
	.stop = dwt_stop,
};

#endif
