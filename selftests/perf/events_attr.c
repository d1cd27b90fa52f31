// SPDX-License-Identifier: MIT
/*
 * Print the attrs of each line of standard input as "perf stat -vv" does,
 * which is without config3 and config4.
 *
 * Usage: events_attr IMAGE SYSFS, with the CPU's id in PERF_CPUID
 */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

#include <pmutab_linux.h>

#define ROOM 64

static void print_field(const char *name, uint64_t value)
{
	if (value)
		printf("  %s %#" PRIx64 "\n", name, value);
}

static void print_attr(const struct pmutab_encoding *enc)
{
	/* The host's header may be older than config4, so leave room behind. */
	struct {
		struct perf_event_attr attr;
		uint64_t later[8];
	} full;
	const struct perf_event_attr *attr = &full.attr;

	if (pmutab_attr_fill(enc, &full.attr, sizeof(full)))
		return; /* a tool event */
	printf("perf_event_attr:\n  type %" PRIu32 "\n  read_format 3\n",
	       attr->type);
	print_field("config", attr->config);
	print_field("config1", attr->config1);
	print_field("config2", attr->config2);
	print_field("pinned", attr->pinned);
	print_field("exclusive", attr->exclusive);
	print_field("exclude_user", attr->exclude_user);
	print_field("exclude_kernel", attr->exclude_kernel);
	print_field("exclude_hv", attr->exclude_hv);
	print_field("exclude_idle", attr->exclude_idle);
	print_field("precise_ip", attr->precise_ip);
	print_field("exclude_host", attr->exclude_host);
	print_field("exclude_guest", attr->exclude_guest);
	puts("sys_perf_event_open:");
}

int main(int argc, char **argv)
{
	static struct pmutab_encoding enc[ROOM];
	struct pmutab_machine machine;
	struct pmutab_image image;
	struct pmutab_diag diag;
	char line[1024];

	if (argc != 3)
		return 2;
	if (pmutab_image_open_file(&image, argv[1], &diag) ||
	    pmutab_machine_open(&machine, &image.pt, argv[2], NULL, &diag)) {
		fprintf(stderr, "%s\n", diag.message);
		return 1;
	}
	while (fgets(line, sizeof(line), stdin)) {
		int count;

		line[strcspn(line, "\n")] = '\0';
		printf("event: %s\n", line);
		count = pmutab_encode(&machine, line, enc, ROOM, NULL);
		if (count < 0 || count > ROOM)
			puts("event syntax error");
		for (int i = 0; i < count && i < ROOM; i++)
			print_attr(&enc[i]);
	}
	pmutab_machine_close(&machine);
	pmutab_image_close(&image);
	return 0;
}
