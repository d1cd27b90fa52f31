// SPDX-License-Identifier: MIT
/* Our LZ4 decoder against liblz4's, on the blocks of our image. */
#include "jobs.h"
#include "bench.h"

#if defined(HAVE_LZ4) && PMUTAB_WITH_LZ4
#include <lz4.h>

#define BATCH 32
#define ROUNDS 60

/* Each side decodes every block into the same buffer, of its exact size. */
struct blocks {
	struct codec_job *jobs;
	size_t count;
};

static bool ours(const struct codec_job *job)
{
	return !pmutab__lz4_decode(job);
}

static bool theirs(const struct codec_job *job)
{
	return LZ4_decompress_safe_usingDict(
		       (const char *)job->in, (char *)job->out,
		       (int)job->in_size, (int)job->out_size,
		       (const char *)job->dict,
		       (int)job->dict_size) == (int)job->out_size;
}

static inline void run(const struct blocks *blocks, size_t step,
		       bool (*decode)(const struct codec_job *job))
{
	for (size_t i = step * BATCH;
	     i < (step + 1) * BATCH && i < blocks->count; i++)
		if (!decode(&blocks->jobs[i]))
			bench_die("a block does not decode");
}

static void run_ours(void *blocks, size_t step)
{
	run(blocks, step, ours);
}

static void run_theirs(void *blocks, size_t step)
{
	run(blocks, step, theirs);
}

static void compare_output(struct codec_job job)
{
	uint8_t *first = job.out;
	bool decoded = ours(&job);

	job.out = bench_alloc(job.out_size, 1);
	if (!decoded || !theirs(&job) ||
	    memcmp(first, job.out, job.out_size) != 0)
		bench_die("the decoders disagree");
	free(job.out);
}

/* The blocks of one stream, or with STREAM_COUNT of all. */
static double race(const struct pmutab *pt, enum format_stream stream)
{
	static const char *const names[] = { "event keys", "metric keys",
					     "text", "all" };
	static uint8_t out[FORMAT_BLOCK_MAX];
	struct blocks blocks = {
		bench_alloc(job_count(pt), sizeof(*blocks.jobs)), 0
	};
	struct bench_side sides[] = { { .run = run_ours, .ctx = &blocks },
				      { .run = run_theirs, .ctx = &blocks } };
	double bytes = 0;

	for (uint32_t i = 0; i < job_count(pt); i++) {
		struct codec_job *job = &blocks.jobs[blocks.count];

		if (!job_of_block(pt, i, job) ||
		    (stream != STREAM_COUNT && stream != job_stream(pt, i)))
			continue;
		job->out = out;
		compare_output(*job);
		bytes += job->out_size;
		blocks.count++;
	}
	bench_race(sides, ARRAY_SIZE(sides), (blocks.count + BATCH - 1) / BATCH,
		   ROUNDS);
	free(blocks.jobs);
	if (!blocks.count)
		return 0;
	printf("%-11s %4zu blocks: ours %.2f GB/s, liblz4 %.2f GB/s\n",
	       names[stream], blocks.count, bytes / sides[0].ns,
	       bytes / sides[1].ns);
	return sides[1].ns / sides[0].ns;
}

int main(void)
{
	struct bench_image image;

	bench_image_open(&image, bench_env("BENCH_LZ4"));
	for (int stream = 0; stream < STREAM_COUNT; stream++)
		race(&image.pt, stream);
	bench_ratio("lz4_vs_liblz4", race(&image.pt, STREAM_COUNT));
	bench_image_close(&image);
	return 0;
}
#else
int main(void)
{
	bench_skip("liblz4", "it is not installed");
	return 0;
}
#endif
