// SPDX-License-Identifier: MIT
/* How the generator and a lookup fare on ten times the tables. */
#include "blocks.h"

#define ROUNDS 3

struct scale {
	unsigned int copies;
	struct bench_cost cost;
	char *tree, *image;
};

static void multiply(struct scale *scale)
{
	scale->tree = bench_printf("%s/scale-%u", bench_env("BENCH_DIR"),
				   scale->copies);
	scale->image = bench_printf("%s.img", scale->tree);
	bench_shell(
		"sh \"$PMUTAB_SRC/selftests/bench/multiply.sh\" %u '%s' $BENCH_TABLES",
		scale->copies, scale->tree);
}

static void generate(struct scale *scale)
{
	bench_keep_best(
		&scale->cost,
		bench_shell("exec \"$PMUTAB_GEN\" -o '%s' '%s' 2>/dev/null",
			    scale->image, scale->tree));
}

int main(void)
{
	struct scale scales[] = { { .copies = 1 }, { .copies = 10 } };

	for (size_t i = 0; i < ARRAY_SIZE(scales); i++)
		multiply(&scales[i]);
	/* First, as a child's peak memory is never less than its parent's. */
	for (size_t i = 0; i < ROUNDS * ARRAY_SIZE(scales); i++)
		generate(&scales[i % ARRAY_SIZE(scales)]);

	for (size_t i = 0; i < ARRAY_SIZE(scales); i++) {
		size_t size;

		bench_shell("rm -r '%s'", scales[i].tree);
		free(bench_read(scales[i].image, &size));
		printf("%u times the tables: %.2f s, %.0f MB, an image of %zu bytes\n",
		       scales[i].copies, scales[i].cost.cpu_seconds,
		       scales[i].cost.peak_megabytes, size);
		blocks_print(scales[i].image, PMUTAB_EVENT);
	}
	printf("time grows %.1f times, and memory %.1f times\n",
	       scales[1].cost.cpu_seconds / scales[0].cost.cpu_seconds,
	       scales[1].cost.peak_megabytes / scales[0].cost.peak_megabytes);
	return 0;
}
