// SPDX-License-Identifier: MIT
/* Print what firmware on a Cortex-M55 would: console EVENTS METRICS. */
#include <stdio.h>

#include "fixture.h"

static void put(void *ctx, const char *text)
{
	fputs(text, ctx);
}

int main(int argc, char **argv)
{
	if (argc != 3 || fixture_open(CORTEX_M55, argv[1], argv[2]))
		return 1;
	fixture_measure();
	pmutab_bare_meter_print(&meter, put, stdout);
	return 0;
}
