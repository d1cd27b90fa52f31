// SPDX-License-Identifier: MIT
/*
 * Work of a known length: a loop of two instructions, run for so many turns on
 * each of the CPUs in order.
 *
 * Usage: work TURNS CPU...
 */
#define _GNU_SOURCE
#include <err.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>

static void move_to(const char *cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(strtoul(cpu, NULL, 10), &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %s", cpu);
}

static void work(uint64_t turns, char *const *cpus)
{
	for (; *cpus; cpus++) {
		uint64_t left = turns;

		move_to(*cpus);
		__asm__ volatile("1: subs %0, %0, #1; b.ne 1b"
				 : "+r"(left)
				 :
				 : "cc");
	}
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: work TURNS CPU...");
	work(strtoull(argv[1], NULL, 10), argv + 2);
	return 0;
}
