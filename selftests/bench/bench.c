// SPDX-License-Identifier: MIT
/* Timing, reporting and input for the benchmarks. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "bench.h"

double bench_now(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now))
		bench_die("no thread clock: %s", strerror(errno));
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* What reading the clock adds to an interval, at the least. */
static double clock_cost(void)
{
	double best = HUGE_VAL;

	for (int i = 0; i < 1000; i++) {
		double start = bench_now(), took = bench_now() - start;

		if (took > 0 && took < best)
			best = took;
	}
	return best == HUGE_VAL ? 0 : best;
}

static void race_round(const struct bench_side *side, double *best,
		       size_t steps)
{
	for (size_t step = 0; step < steps; step++) {
		double start, took;

		if (side->before)
			side->before(side->ctx, step);
		start = bench_now();
		side->run(side->ctx, step);
		took = bench_now() - start;
		if (side->after)
			side->after(side->ctx, step);

		/* A guest's clock may stand still to pay back stolen time. */
		if (took > 0 && (!best[step] || took < best[step]))
			best[step] = took;
	}
}

void bench_race(struct bench_side *sides, size_t count, size_t steps,
		unsigned int rounds)
{
	double *best = bench_alloc(count * steps, sizeof(*best));
	double cost = clock_cost();

#ifdef M_TRIM_THRESHOLD
	/* Or the side that frees more would pay for page faults too. */
	mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
	while (rounds--)
		for (size_t i = 0; i < count; i++)
			race_round(&sides[i], best + i * steps, steps);

	for (size_t i = 0; i < count; i++) {
		sides[i].ns = 0;
		for (size_t step = 0; step < steps; step++)
			sides[i].ns += best[i * steps + step] - cost;
	}
	free(best);
}

void bench_ratio(const char *name, double value)
{
	printf("ratio %s %.2f\n", name, value);
}

void bench_skip(const char *what, const char *why)
{
	printf("SKIP %s: %s\n", what, why);
}

void bench_die(const char *format, ...)
{
	va_list args;

	fflush(stdout);
	fputs("bench: ", stderr);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	exit(1);
}

int bench_check(int result, const char *what)
{
	if (result < 0)
		bench_die("%s: %s", what, pmutab_strerror(result));
	return result;
}

void *bench_alloc(size_t count, size_t size)
{
	void *ptr = calloc(count ? count : 1, size);

	if (!ptr)
		bench_die("out of memory");
	return ptr;
}

static char *format_text(const char *format, va_list args)
{
	va_list again;
	size_t size;
	char *text;

	va_copy(again, args);
	size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
	va_end(again);
	text = bench_alloc(size, 1);
	vsnprintf(text, size, format, args);
	return text;
}

char *bench_printf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_text(format, args);
	va_end(args);
	return text;
}

const char *bench_env(const char *name)
{
	const char *value = getenv(name);

	if (!value || !*value)
		bench_die("%s is not set: run this through make bench", name);
	return value;
}

void *bench_read(const char *path, size_t *size)
{
	FILE *file = fopen(path, "rb");
	void *bytes;
	long end;

	if (!file || fseek(file, 0, SEEK_END) || (end = ftell(file)) < 0)
		bench_die("%s: %s", path, strerror(errno));
	*size = (size_t)end;
	bytes = bench_alloc(*size + 1, 1);
	rewind(file);
	if (fread(bytes, 1, *size, file) != *size)
		bench_die("%s: cannot be read", path);
	fclose(file);
	return bytes;
}

void bench_image_open(struct bench_image *image, const char *path)
{
	image->bytes = bench_read(path, &image->size);
	bench_check(pmutab_open_shared(&image->pt, image->bytes, image->size,
				       pmutab_allocator_malloc()),
		    path);
}

void bench_image_close(struct bench_image *image)
{
	pmutab_close(&image->pt);
	free(image->bytes);
}

void bench_shuffle(void *items, size_t count, size_t size, uint32_t seed)
{
	unsigned char *bytes = items, *spare = bench_alloc(size, 1);
	uint64_t state = seed;

	for (; count > 1; count--) {
		unsigned char *last = bytes + (count - 1) * size, *other;

		state = state * 6364136223846793005u + 1442695040888963407u;
		other = bytes + (size_t)((state >> 32) % count) * size;
		memcpy(spare, last, size);
		memmove(last, other, size);
		memcpy(other, spare, size);
	}
	free(spare);
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

struct bench_cost bench_shell(const char *format, ...)
{
	struct rusage usage;
	va_list args;
	char *line;
	int status;
	pid_t child;

	va_start(args, format);
	line = format_text(format, args);
	va_end(args);

	fflush(stdout);
	child = fork();
	if (!child) {
		execl("/bin/sh", "sh", "-c", line, (char *)NULL);
		_exit(127);
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status)
		bench_die("this failed: %s", line);
	free(line);
	return (struct bench_cost){
		seconds(usage.ru_utime) + seconds(usage.ru_stime),
		(double)usage.ru_maxrss * 1024 / 1e6,
	};
}

void bench_keep_best(struct bench_cost *best, struct bench_cost cost)
{
	if (!best->cpu_seconds || cost.cpu_seconds < best->cpu_seconds)
		*best = cost;
}
