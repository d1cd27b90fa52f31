// SPDX-License-Identifier: MIT
/*
 * The driver of RISC-V's counters, in M-mode. Counter 0 is mcycle, 2 is
 * minstret, and those from 3 count what their mhpmevent says. Older cores have
 * no mcountinhibit to stop them, and firmware often keeps time by mcycle. So a
 * count is the difference of two readings, which are taken in the same order.
 */
#include "bare.h"

#ifdef BARE_RISCV

#define CSR_MSTATUS 0x300
#define CSR_MTVEC 0x305
#define CSR_MCOUNTINHIBIT 0x320
#define CSR_MHPMEVENT 0x320 /* plus the counter's index, from 3 */
#define CSR_MEPC 0x341
#define CSR_MCAUSE 0x342
#define CSR_MHPMEVENTH 0x720 /* likewise; rv32 has it with Sscofpmf */
#define CSR_MCOUNTER 0xb00 /* plus the counter's index */
#define CSR_MCOUNTERH 0xb80
#define CSR_SCOUNTOVF 0xda0
#define CSR_MVENDORID 0xf11
#define CSR_MARCHID 0xf12
#define CSR_MIMPID 0xf13

#define MSTATUS_MIE 8

#define RISCV_MCYCLE 0
#define RISCV_MINSTRET 2
#define RISCV_FIRST_HPM 3
#define RISCV_HPM_COUNTERS (~(BARE_BIT(RISCV_FIRST_HPM) - 1))
#define RISCV_IS_32 (sizeof(uintptr_t) == 4)

/* For @version: Sscofpmf, which has the top 8 bits of mhpmevent. */
#define RISCV_SSCOFPMF 1
#define MHPMEVENT_EVENT_BITS 56
#define MHPMEVENT_INHIBIT_KERNEL ((uint64_t)0x68 << 56) /* MINH SINH VSINH */
#define MHPMEVENT_INHIBIT_USER ((uint64_t)0x14 << 56) /* UINH VUINH */

/* The most events of one kind that a core is taken to have in one cycle. */
#define RISCV_EVENTS_PER_CYCLE 16

/* A CSR's number is part of the instruction, so each needs its own. */
/* clang-format off */
#define RISCV_EACH_HPM(X, base)                                           \
	X(base, 3) X(base, 4) X(base, 5) X(base, 6) X(base, 7) X(base, 8) \
	X(base, 9) X(base, 10) X(base, 11) X(base, 12) X(base, 13)        \
	X(base, 14) X(base, 15) X(base, 16) X(base, 17) X(base, 18)       \
	X(base, 19) X(base, 20) X(base, 21) X(base, 22) X(base, 23)       \
	X(base, 24) X(base, 25) X(base, 26) X(base, 27) X(base, 28)       \
	X(base, 29) X(base, 30) X(base, 31)
#define RISCV_READ(base, n) case n: port_csr_read((base) + (n), value); break;
#define RISCV_WRITE(base, n) case n: port_csr_swap((base) + (n), value, value); break;
#define RISCV_READER(name, base)                  \
	static uintptr_t name(unsigned int index) \
	{                                         \
		uintptr_t value = 0;              \
		switch (index) {                  \
		RISCV_READ(base, RISCV_MCYCLE)    \
		RISCV_READ(base, RISCV_MINSTRET)  \
		RISCV_EACH_HPM(RISCV_READ, base)  \
		}                                 \
		return value;                     \
	}
#define RISCV_WRITER(name, base)                              \
	static void name(unsigned int index, uintptr_t value) \
	{                                                     \
		switch (index) {                              \
		RISCV_EACH_HPM(RISCV_WRITE, base)             \
		}                                             \
	}

RISCV_READER(riscv_read_low, CSR_MCOUNTER)
RISCV_READER(riscv_read_high, CSR_MCOUNTERH)
RISCV_WRITER(riscv_write_low, CSR_MCOUNTER)
RISCV_WRITER(riscv_write_high, CSR_MCOUNTERH)
RISCV_WRITER(riscv_select_low, CSR_MHPMEVENT)
RISCV_WRITER(riscv_select_high, CSR_MHPMEVENTH)
/* clang-format on */

static uint64_t riscv_read(unsigned int index)
{
	uintptr_t high, low;

	if (!RISCV_IS_32)
		return riscv_read_low(index);
	/* The low half may carry between the two readings. */
	do {
		high = riscv_read_high(index);
		low = riscv_read_low(index);
	} while (high != riscv_read_high(index));
	return (uint64_t)high << 32 | low;
}

static void riscv_write(unsigned int index, uintptr_t halves)
{
	riscv_write_low(index, halves);
	if (RISCV_IS_32)
		riscv_write_high(index, halves);
}

static void riscv_select(const struct pmutab_bare *bare, unsigned int index,
			 uint64_t event)
{
	if (RISCV_IS_32 && bare->version == RISCV_SSCOFPMF)
		riscv_select_high(index, (uintptr_t)(event >> 32));
	riscv_select_low(index, (uintptr_t)event);
}

/* Any CSR here may be absent. It then reads as what the variable held. */
static void riscv_probe(struct pmutab_bare *bare)
{
	uintptr_t overflows = 1, ignored = 0;
	unsigned int index;
	uint64_t mask;

	/* Bit 0 of scountovf is always 0. */
	port_csr_read(CSR_SCOUNTOVF, overflows);
	if (!(overflows & 1))
		bare->version = RISCV_SSCOFPMF;

	bare->mask = ~(uint64_t)0;
	for (index = RISCV_FIRST_HPM; index < 32; index++) {
		/* With no event it stands still, and keeps the bits that it has. */
		riscv_select(bare, index, 0);
		riscv_write(index, ~(uintptr_t)0);
		mask = riscv_read(index);
		riscv_write(index, 0);
		if (!mask)
			continue;
		bare->mask &= mask;
		bare->present |= BARE_BIT(index);
		bare->counters++;
	}
	port_csr_clear(CSR_MCOUNTINHIBIT, ignored, ~(uintptr_t)0);
	for (index = RISCV_MCYCLE; index <= RISCV_MINSTRET; index += 2) {
		mask = riscv_read(index);
		if (riscv_read(index) != mask)
			bare->present |= BARE_BIT(index);
	}
}

/* No register tells which CSRs there are: try them, and step over each trap. */
static int riscv_open(struct pmutab_bare *bare)
{
	uintptr_t status = 0, vector = 0, pc = 0, cause = 0;

	bare->id[0] = 0;
	port_csr_read(CSR_MVENDORID, bare->id[0]);
	port_csr_read(CSR_MARCHID, bare->id[1]);
	port_csr_read(CSR_MIMPID, bare->id[2]);

	port_csr_clear(CSR_MSTATUS, status, MSTATUS_MIE);
	port_csr_read(CSR_MEPC, pc);
	port_csr_read(CSR_MCAUSE, cause);
	port_csr_swap(CSR_MTVEC, vector, port_skip_handler());
	riscv_probe(bare);
	port_csr_swap(CSR_MTVEC, vector, vector);
	port_csr_swap(CSR_MCAUSE, cause, cause);
	port_csr_swap(CSR_MEPC, pc, pc);
	port_csr_swap(CSR_MSTATUS, status, status);
	return bare->present & BARE_BIT(RISCV_MCYCLE) ? 0 : PMUTAB_ENOTSUP;
}

static void riscv_clear(struct pmutab_bare *bare)
{
	unsigned int index;

	for (index = RISCV_FIRST_HPM; index < 32; index++)
		if (bare->used & BARE_BIT(index))
			riscv_select(bare, index, 0);
}

static int riscv_add(struct pmutab_bare *bare, uint64_t config,
		     unsigned int levels)
{
	bool has_filter = bare->version == RISCV_SSCOFPMF;
	uint64_t inhibit =
		(levels & PMUTAB_BARE_USER ? 0 : MHPMEVENT_INHIBIT_USER) |
		(levels & PMUTAB_BARE_KERNEL ? 0 : MHPMEVENT_INHIBIT_KERNEL);
	int index;

	if (config == PMUTAB_BARE_CYCLES ||
	    config == PMUTAB_BARE_INSTRUCTIONS) {
		index = config == PMUTAB_BARE_CYCLES ? RISCV_MCYCLE
						     : RISCV_MINSTRET;
		if (!(bare->present & BARE_BIT(index)))
			return PMUTAB_ENOENT;
		return inhibit ? PMUTAB_ENOTSUP : index;
	}
	if (config >> (RISCV_IS_32 && !has_filter ? 32 : MHPMEVENT_EVENT_BITS))
		return PMUTAB_ERANGE;
	/* Event 0 is no event. */
	if (!config)
		return PMUTAB_ENOENT;
	if (inhibit && (!has_filter || levels == PMUTAB_BARE_HYPERVISOR))
		return PMUTAB_ENOTSUP;
	index = bare_free_counter(bare, RISCV_HPM_COUNTERS);
	if (index >= 0)
		riscv_select(bare, (unsigned int)index, config | inhibit);
	return index;
}

static void riscv_start(struct pmutab_bare *bare)
{
	struct pmutab_bare_counter *counter;

	bare->started = riscv_read(RISCV_MCYCLE);
	for (counter = bare->first; counter; counter = counter->next)
		counter->count = riscv_read(counter->index);
}

static void riscv_stop(struct pmutab_bare *bare)
{
	struct pmutab_bare_counter *counter;
	uint64_t cycles;

	for (counter = bare->first; counter; counter = counter->next)
		counter->count = riscv_read(counter->index) - counter->count;
	cycles = riscv_read(RISCV_MCYCLE) - bare->started;
	for (counter = bare->first; counter; counter = counter->next) {
		if (counter->index < RISCV_FIRST_HPM)
			continue;
		counter->count &= bare->mask;
		counter->overflow = cycles >
				    bare->mask / RISCV_EVENTS_PER_CYCLE;
	}
}

const struct pmutab_bare_driver pmutab_bare_pmu = {
	.open = riscv_open,
	.clear = riscv_clear,
	.add = riscv_add,
	.start = riscv_start,
	.stop = riscv_stop,
};

#endif
