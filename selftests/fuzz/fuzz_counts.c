// SPDX-License-Identifier: MIT
/*
 * Counts files, through all of "pmutab eval" on the built-in common table. The
 * size of the input picks the form of the output, which is thrown away.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>

#include "../../lib/cli/eval/eval.h"

static struct pmutab_table common;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	static char buffer[64 << 10];
	static struct pmutab pt;

	(void)argc;
	(void)argv;
	if (pmutab_open_fixed(&pt, pmutab_builtin_image, pmutab_builtin_size,
			      buffer, sizeof(buffer)) ||
	    pmutab_table_common(&pt, &common))
		abort();
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const names[] = { "CPUs_utilized,insn_per_cycle" };
	struct counts counts;
	struct eval_job job = {
		.request = { .table = &common,
			     .names = names,
			     .name_count = size & 1 },
		.counts = &counts,
		.output = (enum eval_output)(size % 3),
	};
	char *copy = memcpy(xcalloc(size, 1), data, size);
	FILE *in = size ? fmemopen(copy, size, "r") : NULL;

	if (in) {
		struct cli_lines lines = { .in = in, .path = "input" };

		if (!counts_read(&counts, &lines))
			eval_run(&job);
		counts_free(&counts);
		fclose(in);
	}
	free(copy);
	return 0;
}
