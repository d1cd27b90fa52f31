// SPDX-License-Identifier: MIT
/*
 * The library where an int has 16 bits and a double 32: an ATmega1284P under
 * simavr. It prints what it computes, and strict.sh knows the right answers.
 * Constants take RAM there, so each layer is built alone, as LAYER names it.
 */
#include <pmutab_encode.h>
#include <pmutab_metric.h>

#include "../../lib/core/ascii.h"

#define AVR_UCSR0A (*(volatile uint8_t *)0xc0)
#define AVR_UCSR0B (*(volatile uint8_t *)0xc1)
#define AVR_UDR0 (*(volatile uint8_t *)0xc6)
#define AVR_UDRE0 0x20 /* the transmitter has room */
#define AVR_TXEN0 0x08

static struct pmutab pt;
static struct pmutab_table table;
static char blocks[512], work[1536];

static void put(const char *text)
{
	for (; *text; text++) {
		while (!(AVR_UCSR0A & AVR_UDRE0))
			;
		AVR_UDR0 = (uint8_t)*text;
	}
}

static void report(const char *what, int err, uint64_t value)
{
	char number[TEXT_NUMBER_SIZE];

	put("[");
	put(what);
	put(" = ");
	put(err < 0 ? pmutab_strerror(err) : pmutab__hex(number, value));
	put("]\n");
}

static inline void encode(void)
{
	static const char *const events[] = {
		"wide",
		"wide/cmask=0xff/",
		"wide/cmask=0x10000/",
		"l1d-load-misses",
		"cpu/config=18446744073709551615/",
	};
	static struct pmutab_decoding found;
	struct pmutab_code code = { .config = { 0x20000048f }, .type = 4 };
	struct pmutab_encoding enc = { .period = 0 };
	struct pmutab_machine machine;
	int err;

	pmutab_machine_init(&machine, &table, work, sizeof(work), NULL);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		err = pmutab_encode(&machine, events[i], &enc, 1, NULL);
		report(events[i], err, enc.config[0]);
		if (!i)
			report("period", err, enc.period);
	}
	err = pmutab_decode(&machine, &code, &found, 1, NULL);
	report(found.name, err, found.exact);
}

/* Report the bits of the value, less the sign, which a NaN may have. */
static void compute(struct pmutab_metric_set *set, const char *what, int id)
{
	struct pmutab_metric_result result = { .value = 0 };
	uint32_t bits;

	if (id > 0)
		id = pmutab_metric_read(set, id, &result);
	memcpy(&bits, &result.scaled, sizeof(bits));
	report(what, id, bits & 0x7fffffff);
}

static inline void metric(void)
{
	static const char *const formulas[] = {
		"0.1",	"16777217", "16777217.1", "3.4028235e38", "1e-45",
		"1e39", "1e65536",  "1 / 0 < 1",  "100000 % 7",	  "missing + 1",
	};
	struct pmutab_metric_set set;
	struct pmutab_record rec;
	int id;

	for (size_t i = 0; i < ARRAY_SIZE(formulas); i++) {
		pmutab_metric_init(&set, work, sizeof(work), 0);
		id = pmutab_metric_add_formula(&set, NULL, NULL, formulas[i]);
		compute(&set, formulas[i], id);
	}
	pmutab_metric_init(&set, work, sizeof(work), 0);
	id = pmutab_record_find(&table, PMUTAB_METRIC, NULL, "share", &rec);
	if (!id)
		id = pmutab_metric_add(&set, &rec);
	pmutab_metric_for_each(input, &set, PMUTAB_WALK_INPUTS)
		pmutab_input_set(&set, input, 100000);
	compute(&set, "share", id);
}

#ifndef LAYER
#define LAYER encode
#endif

int main(void)
{
	int err = pmutab_open_fixed(&pt, pmutab_builtin_image,
				    pmutab_builtin_size, blocks,
				    sizeof(blocks));

	AVR_UCSR0B = AVR_TXEN0;
	if (!err)
		err = pmutab_table_match(&pt, "x86", "Toy-6-1F-2", &table);
	report("open", err, 0);
	if (!err)
		LAYER();
	/* simavr ends when the CPU sleeps with interrupts off. */
	__asm__ volatile("cli\n\tsleep");
	return 0;
}
