// SPDX-License-Identifier: MIT
/* What our encoders write, through both variants of our decoders. */
#include "both.h"
#include "stream.h"

static void check_random(uint64_t seed, size_t largest)
{
	for (int codec = CODER_LZ4; codec <= CODER_PHRASE; codec++) {
		struct stream stream;

		stream_random(&stream, seed, largest);
		stream_encode(&stream, STREAM_BLOCKS, codec);
		for (size_t i = 0; i < STREAM_BLOCKS; i++)
			stream_check(&stream, i, codec);
		stream_free(&stream);
	}
}

TEST(random_blocks_come_back)
{
	for (unsigned int seed = 0; seed < 40; seed++)
		check_random(seed, seed % 2 ? 200 : 3000);
}

/* The block must come back, and take at most @most bytes. */
static void check_block(const struct buf *raw, size_t most)
{
	for (int codec = CODER_LZ4; codec <= CODER_DENSE; codec++) {
		struct stream stream = { 0 };

		buf_add(&stream.raw[0], raw->data, raw->size);
		stream_encode(&stream, 1, codec);
		stream_check(&stream, 0, codec);
		EXPECT_LE(stream.packed[0].size, most);
		stream_free(&stream);
	}
}

TEST(a_run_of_any_length_comes_back_small)
{
	struct buf run = { 0 };

	for (size_t size = 1; size <= 140000; size += 1 + size / 64 * 60) {
		while (run.size < size)
			buf_add_byte(&run, 0);
		test_context("%zu bytes", size);
		check_block(&run, 14 + size / 250);
	}
	buf_free(&run);
}

TEST(dense_takes_a_run_beyond_its_longest_match_in_a_few)
{
	struct stream stream = { 0 };

	while (stream.raw[0].size < PMUTAB_FIELD_MAX)
		buf_add_byte(&stream.raw[0], 'a');
	stream_encode(&stream, 1, CODER_DENSE);
	stream_check(&stream, 0, CODER_DENSE);
	EXPECT_LE(stream.packed[0].size, 16);
	stream_free(&stream);
}

TEST(a_repeat_from_beyond_64_kib_comes_back)
{
	for (size_t gap = 65534; gap <= 65537; gap++) {
		struct buf raw = { 0 };
		uint64_t state = gap;

		while (raw.size < gap)
			buf_add_byte(&raw, test_random(&state));
		for (size_t i = 0; i < 2000; i++)
			buf_add_byte(&raw, raw.data[i]);
		test_context("a gap of %zu", gap);
		check_block(&raw,
			    400 + (gap > LZ4_OFFSET_MAX ? raw.size : gap));
		buf_free(&raw);
	}
}

/* Counts that follow Fibonacci ask for a word as long as there are symbols. */
TEST(skewed_bytes_come_back)
{
	size_t count = 1, before = 1;
	struct buf raw = { 0 };
	uint64_t state = 1;

	for (unsigned int byte = 0; byte < 20; byte++) {
		for (size_t i = 0; i < count; i++) {
			buf_add_byte(&raw, byte);
			buf_add_byte(&raw, 128 | test_random(&state));
		}
		count += before;
		before = count - before;
	}
	check_block(&raw, raw.size + raw.size / 200);
	buf_free(&raw);
}

TEST(both_variants_judge_a_damaged_block_alike)
{
	for (int codec = CODER_LZ4; codec <= CODER_DENSE; codec++) {
		size_t refused = 0;
		struct stream stream;

		stream_random(&stream, 3, 1500);
		stream_encode(&stream, STREAM_BLOCKS, codec);
		for (size_t i = 0; i < STREAM_BLOCKS; i++) {
			struct codec_job job = stream_job(&stream, i);

			refused += stream_flip_each(codec, &job,
						    &stream.packed[i]);
			refused += stream_flip_each(codec, &job, &stream.codes);
			while (job.in_size--)
				EXPECT_EQ(PMUTAB_ECORRUPT,
					  both_decode(codec, &job));
			job = stream_job(&stream, i);
			while (job.codes_size--)
				EXPECT_EQ(PMUTAB_ECORRUPT,
					  both_decode(codec, &job));
		}
		EXPECT_GT(refused, 100);
		stream_free(&stream);
	}
}

TEST_MAIN(random_blocks_come_back, a_run_of_any_length_comes_back_small,
	  dense_takes_a_run_beyond_its_longest_match_in_a_few,
	  a_repeat_from_beyond_64_kib_comes_back, skewed_bytes_come_back,
	  both_variants_judge_a_damaged_block_alike)
