// SPDX-License-Identifier: MIT
/* How the time and memory of "pmutab eval" grow with lines and with metrics. */
#include "bench.h"

#define CPUS 256

static FILE *create(const char *path)
{
	FILE *out = fopen(path, "w");

	if (!out)
		bench_die("cannot write %s", path);
	return out;
}

static void finish(FILE *out)
{
	if (ferror(out) || fclose(out))
		bench_die("cannot write a scratch file");
}

static struct bench_cost measure(const char *arguments, int rounds)
{
	struct bench_cost best = { 0 };

	for (int i = 0; i < rounds; i++)
		bench_keep_best(
			&best,
			bench_shell(
				"cd \"$BENCH_DIR\" && exec \"$PMUTAB\" eval --tsv --counts eval/counts %s >/dev/null 2>&1",
				arguments));
	return best;
}

/* As perf stat -I 1000 -A -a -x, writes them. */
static struct bench_cost run_lines(const char *path, unsigned long count)
{
	static const char *const events[] = { "inst_retired", "cpu_cycles",
					      "l1d_cache", "l1d_cache_refill" };
	FILE *out = create(path);

	for (unsigned long i = 0; i < count; i++) {
		unsigned long interval = 1 + i / CPUS / ARRAY_SIZE(events);

		fprintf(out, "%6lu.%09lu,CPU%lu,%lu,,%s,1000000000,100.00,,\n",
			interval, interval * 1000, i % CPUS, 1000000 + i % 9973,
			events[i / CPUS % ARRAY_SIZE(events)]);
	}
	finish(out);
	return measure("--table arm64/arm/cortex-a53", 1);
}

/* Each has an event of its own. Of every three, one lacks a fact. */
static struct bench_cost run_metrics(const char *path, unsigned long count)
{
	static const char *const endings[] = { "", " * #slots",
					       " if has_event(absent) else 0" };
	char *tables = bench_printf("%s/eval/tree/x86/many/metrics.json",
				    bench_env("BENCH_DIR"));
	FILE *metrics = create(tables), *out = create(path);

	for (unsigned long i = 0; i < count; i++) {
		fprintf(metrics,
			"%c{\"MetricName\": \"m%lu\", \"MetricExpr\": \"e%lu / e0%s\"}\n",
			i ? ',' : '[', i, i, endings[i % ARRAY_SIZE(endings)]);
		fprintf(out, "%lu,,e%lu,1000,100.00,,\n", i + 1, i);
	}
	fputs("]\n", metrics);
	finish(metrics);
	finish(out);
	free(tables);
	bench_shell(
		"cd \"$BENCH_DIR/eval\" && \"$PMUTAB_GEN\" -o img tree 2>/dev/null");
	return measure("--image eval/img --table x86/many", 5);
}

/*
 * The small job runs ten times, around the large one, so that both take as long
 * and a change in the machine's speed meets them alike.
 */
static void compare(const char *what, unsigned long count,
		    struct bench_cost (*run)(const char *, unsigned long))
{
	char *path = bench_printf("%s/eval/counts", bench_env("BENCH_DIR"));
	struct bench_cost few = { 0 }, many = { 0 };

	for (int i = 0; i < 10; i++) {
		struct bench_cost one = run(path, count);

		few.cpu_seconds += one.cpu_seconds / 10;
		few.peak_megabytes += one.peak_megabytes / 10;
		if (i == 4)
			many = run(path, 10 * count);
	}
	printf("%lu %s: %.3f s and %.1f MB; ten times as many: %.3f s, which is %.1f times, and %.1f MB\n",
	       count, what, few.cpu_seconds, few.peak_megabytes,
	       many.cpu_seconds, many.cpu_seconds / few.cpu_seconds,
	       many.peak_megabytes);
	free(path);
}

int main(void)
{
	bench_shell("mkdir -p \"$BENCH_DIR/eval/tree/x86/many\"");
	compare("lines of -I -A on 256 CPUs", 1000000, run_lines);
	compare("metrics", 1500, run_metrics);
	bench_shell("rm -r \"$BENCH_DIR/eval\"");
	return 0;
}
