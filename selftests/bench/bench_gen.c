// SPDX-License-Identifier: MIT
/* The generator's time and memory, against perf's jevents.py. */
#include "bench.h"

#define ROUNDS 3
#define KERNEL_TABLES "\"$BENCH_LINUX_TABLES\""

static void print_cost(const char *label, struct bench_cost cost)
{
	printf("%-34s %6.2f s, %4.0f MB\n", label, cost.cpu_seconds,
	       cost.peak_megabytes);
}

static struct bench_cost generate(const char *codec, const char *tables)
{
	return bench_shell("exec \"$PMUTAB_GEN\" --compress %s "
			   "-o \"$BENCH_DIR/timed.c\" %s 2>/dev/null",
			   codec, tables);
}

/* Both write C for every architecture of the kernel's own tables. */
static void race_jevents(void)
{
	const char *script = getenv("BENCH_JEVENTS");
	struct bench_cost lz4 = { 0 }, dense = { 0 }, theirs = { 0 };

	if (!script || !*script) {
		bench_skip("jevents.py", "it comes with LINUX=");
		return;
	}
	if (system("python3 -c '' 2>/dev/null")) {
		bench_skip("jevents.py", "python3 is not installed");
		return;
	}
	for (int i = 0; i < ROUNDS; i++) {
		bench_keep_best(&lz4, generate("lz4", KERNEL_TABLES));
		bench_keep_best(&dense, generate("dense", KERNEL_TABLES));
		bench_keep_best(
			&theirs,
			bench_shell(
				"exec python3 -B \"$BENCH_JEVENTS\" all all " KERNEL_TABLES
				" \"$BENCH_DIR/timed.c\""));
	}
	print_cost("lz4 on the kernel's tables", lz4);
	print_cost("dense on the kernel's tables", dense);
	print_cost("jevents.py on the kernel's tables", theirs);
	printf("lz4 takes %.2f of the time of jevents.py, and dense %.2f\n",
	       lz4.cpu_seconds / theirs.cpu_seconds,
	       dense.cpu_seconds / theirs.cpu_seconds);
}

int main(void)
{
	struct bench_cost lz4 = { 0 }, dense = { 0 };

	for (int i = 0; i < ROUNDS; i++) {
		bench_keep_best(&lz4, generate("lz4", "$BENCH_TABLES"));
		bench_keep_best(&dense, generate("dense", "$BENCH_TABLES"));
	}
	print_cost("pmutab-gen, lz4", lz4);
	print_cost("pmutab-gen, dense", dense);
	race_jevents();
	return 0;
}
