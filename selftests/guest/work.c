// SPDX-License-Identifier: MIT
/*
 * Work of a known length: a loop of two instructions, run for so many turns on
 * each of the CPUs in order. With -e or -M, a meter measures it, and its results
 * are printed in the cells of "pmutab stat -x';'".
 *
 * Usage: work [-e EVENTS] [-M METRICS] TURNS CPU...
 */
#define _GNU_SOURCE
#include <err.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <pmutab_meter.h>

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

static void print_event(const struct pmutab_result *event)
{
	if (event->why)
		warnx("%s: %s", event->name, event->why);
	else
		printf("%.0f;%s;%s%s;%llu;%.2f\n", event->value, event->unit,
		       event->name,
		       event->flags & PMUTAB_RESULT_USER_ONLY ? ":u" : "",
		       (unsigned long long)event->running,
		       100.0 * (double)event->running / (double)event->enabled);
}

static void print_metric(const struct pmutab_result *metric)
{
	if (metric->why)
		warnx("%s: %s", metric->name, metric->why);
	else if (metric->pmu)
		printf(";;;;;%f;%s [%s]\n", metric->value, metric->name,
		       metric->pmu);
	else
		printf(";;;;;%f;%s\n", metric->value, metric->name);
}

static void measure(const struct pmutab_request *request, uint64_t turns,
		    char *const *cpus)
{
	struct pmutab_meter meter;
	struct pmutab_diag diag;

	if (pmutab_meter_open(&meter, request, &diag))
		errx(1, "%s", diag.message);
	if (pmutab_meter_start(&meter))
		err(1, "start");
	work(turns, cpus);
	if (pmutab_meter_stop(&meter) || pmutab_meter_read(&meter))
		err(1, "stop and read");

	pmutab_result_for_each(event, meter.events)
		print_event(event);
	pmutab_result_for_each(input, meter.inputs)
		print_event(input);
	pmutab_result_for_each(metric, meter.metrics)
		print_metric(metric);
	pmutab_meter_close(&meter);
}

int main(int argc, char **argv)
{
	struct pmutab_request request = { 0 };
	uint64_t turns;
	int option;

	while ((option = getopt(argc, argv, "e:M:")) == 'e' || option == 'M')
		*(option == 'e' ? &request.events : &request.metrics) = optarg;
	if (option != -1 || argc - optind < 2)
		errx(2, "usage: work [-e EVENTS] [-M METRICS] TURNS CPU...");

	turns = strtoull(argv[optind], NULL, 10);
	if (request.events || request.metrics)
		measure(&request, turns, argv + optind + 1);
	else
		work(turns, argv + optind + 1);
	return 0;
}
