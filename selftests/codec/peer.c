// SPDX-License-Identifier: MIT
/* Our LZ4 against liblz4, in both directions. */
#include "stream.h"

#ifdef HAVE_LZ4
#include <lz4.h>
#include <lz4hc.h>

#define SEEDS 60

static size_t largest_of(unsigned int seed)
{
	return seed == 4 ? 80000 : seed % 2 ? 200 : 4000;
}

TEST(liblz4_decodes_what_we_encode)
{
	for (unsigned int seed = 0; seed < SEEDS && !test_failed(); seed++) {
		struct stream stream;

		stream_random(&stream, seed, largest_of(seed));
		stream_encode(&stream, STREAM_BLOCKS, CODER_LZ4);
		for (size_t i = 0; i < STREAM_BLOCKS; i++) {
			struct codec_job job = stream_job(&stream, i);
			char *out = xcalloc(job.out_size, 1);

			EXPECT_EQ(job.out_size,
				  LZ4_decompress_safe_usingDict(
					  (const char *)job.in, out,
					  (int)job.in_size, (int)job.out_size,
					  (const char *)job.dict,
					  (int)job.dict_size));
			EXPECT_MEMEQ(stream.raw[i].data, out, job.out_size);
			free(out);
		}
		stream_free(&stream);
	}
}

/* Returns the size of all blocks together. */
static size_t peer_encode(struct stream *stream, int level)
{
	LZ4_streamHC_t *state = LZ4_createStreamHC();
	size_t total = 0;

	for (size_t i = 0; i < STREAM_BLOCKS; i++) {
		const struct buf *raw = &stream->raw[i];
		int size = LZ4_compressBound((int)raw->size);
		char *packed = xcalloc((size_t)size, 1);

		LZ4_resetStreamHC_fast(state, level);
		LZ4_loadDictHC(state, buf_text(&stream->dict),
			       (int)stream->dict.size);
		size = LZ4_compress_HC_continue(state, buf_text(raw), packed,
						(int)raw->size, size);
		buf_cut(&stream->packed[i], 0);
		if (EXPECT_GT(size, 0))
			buf_add(&stream->packed[i], packed, (size_t)size);
		total += stream->packed[i].size;
		free(packed);
	}
	LZ4_freeStreamHC(state);
	return total;
}

TEST(we_decode_what_liblz4_encodes)
{
	for (unsigned int seed = 0; seed < SEEDS && !test_failed(); seed++) {
		struct stream stream;

		stream_random(&stream, seed, largest_of(seed));
		peer_encode(&stream, 1 + (int)seed % LZ4HC_CLEVEL_MAX);
		for (size_t i = 0; i < STREAM_BLOCKS; i++)
			stream_check(&stream, i, CODER_LZ4);
		stream_free(&stream);
	}
}

TEST(our_parse_is_within_a_hundredth_of_liblz4s_best)
{
	size_t ours = 0, theirs = 0;

	for (unsigned int seed = 0; seed < 10; seed++) {
		struct stream stream;

		stream_random(&stream, seed, 4000);
		stream_encode(&stream, STREAM_BLOCKS, CODER_LZ4);
		for (size_t i = 0; i < STREAM_BLOCKS; i++)
			ours += stream.packed[i].size;
		theirs += peer_encode(&stream, LZ4HC_CLEVEL_MAX);
		stream_free(&stream);
	}
	test_log("%zu bytes against %zu", ours, theirs);
	EXPECT_LE(ours, theirs + theirs / 100);
}

TEST_MAIN(liblz4_decodes_what_we_encode, we_decode_what_liblz4_encodes,
	  our_parse_is_within_a_hundredth_of_liblz4s_best)
#else
TEST(our_lz4_agrees_with_liblz4)
{
	SKIP("liblz4 is not installed");
}

TEST_MAIN(our_lz4_agrees_with_liblz4)
#endif
