// SPDX-License-Identifier: MIT
/* The LZ4 decoders on blocks that are written here from the format's rules. */
#include "../harness.h"
#include "variant.h"

#define ROOM 1400
#define GUARD 0xa5
#define BYTES(text) (const uint8_t *)(text), sizeof(text) - 1

static const uint8_t alphabet[] =
	"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz"
	"!#$%&()*+,-./:;<=>?@[]^_{|}~ THE-END-OF-THE-DICTIONARY";
#define DICT_SIZE (sizeof(alphabet) - 1)

/* Both variants give @want, or refuse the block when that is NULL. */
static void check(const uint8_t *in, size_t in_size, const uint8_t *want,
		  size_t out_size)
{
	static uint8_t out[1 + ROOM + 2 * CODEC_STEP];
	const struct codec_job job = { .in = in,
				       .in_size = (uint32_t)in_size,
				       .out = out + 1,
				       .out_size = (uint32_t)out_size,
				       .dict = alphabet,
				       .dict_size = DICT_SIZE };

	for (int small = 0; small < 2; small++) {
		memset(out, GUARD, sizeof(out));
		ASSERT_EQ(want ? 0 : PMUTAB_ECORRUPT,
			  variant_decode(CODER_LZ4, small, &job));
		if (want)
			ASSERT_MEMEQ(want, job.out, out_size);
		ASSERT_EQ(GUARD, out[0]);
		for (size_t i = 0; i < 2 * (size_t)CODEC_STEP; i++)
			ASSERT_EQ(GUARD, job.out[out_size + i]);
	}
}

TEST(literals_and_matches_are_decoded)
{
	check(BYTES("\x50"
		    "ticks"),
	      BYTES("ticks"));
	check(BYTES("\xf0\x00"
		    "fifteen letters"),
	      BYTES("fifteen letters"));
	check(BYTES("\x50"
		    "load \x05\x00\x10s"),
	      BYTES("load loads"));
}

TEST(a_match_may_overlap_itself)
{
	check(BYTES("\x14z\x01\x00\x10!"), BYTES("zzzzzzzzz!"));
	check(BYTES("\x33xyz\x03\x00\x10!"), BYTES("xyzxyzxyzx!"));
}

TEST(a_match_may_start_in_the_dictionary)
{
	check(BYTES("\x06\x0a\x00\x10!"), BYTES("DICTIONARY!"));
	check(BYTES("\x15-\x04\x00\x10!"), BYTES("-ARY-ARY-A!"));
	check(BYTES("\x00\x74\x00\x10!"), BYTES("ABCD!"));
}

TEST(an_offset_outside_the_window_is_refused)
{
	check(BYTES("\x10z\x00\x00\x10!"), NULL, 6);
	check(BYTES("\x00\x75\x00\x10!"), NULL, 5);
	check(BYTES("\x10z\xff\xff\x10!"), NULL, 6);
}

TEST(a_length_past_either_end_is_refused)
{
	static uint8_t endless[600];

	check(BYTES(""), NULL, 1);
	check(BYTES("\x60"
		    "ticks"),
	      NULL, 6);
	check(BYTES("\x1fz\x01\x00\x40\x10!"), NULL, 40);
	memset(endless, 0xff, sizeof(endless));
	check(endless, sizeof(endless), NULL, ROOM);
}

struct block {
	uint8_t in[ROOM + 400], out[ROOM];
	size_t in_size, out_size;
};

/* The bytes that go on from a nibble. */
static void put_more(struct block *block, size_t length)
{
	if (length < 15)
		return;
	for (length -= 15; length >= 255; length -= 255)
		block->in[block->in_size++] = 255;
	block->in[block->in_size++] = (uint8_t)length;
}

/* Mostly short, often near a step of the fast loop, now and then long. */
static size_t random_length(uint64_t *state)
{
	static const size_t limits[] = { 3, 8, 18, 18, 36, 36, 70, 290 };
	size_t limit = limits[test_random(state) % ARRAY_SIZE(limits)];

	return test_random(state) % limit;
}

static void put_sequence(struct block *block, uint64_t *state, bool last)
{
	size_t literals = random_length(state) + last;
	size_t match = last ? 0 : random_length(state), reach, offset;

	block->in[block->in_size++] =
		(uint8_t)((literals < 15 ? literals : 15) << 4 |
			  (match < 15 ? match : 15));
	put_more(block, literals);
	while (literals--) {
		block->out[block->out_size] = (uint8_t)test_random(state);
		block->in[block->in_size++] = block->out[block->out_size++];
	}
	if (last)
		return;

	reach = test_random(state) % 2 ? 40 : block->out_size + DICT_SIZE;
	offset = 1 + test_random(state) % reach;
	block->in[block->in_size++] = (uint8_t)offset;
	block->in[block->in_size++] = (uint8_t)(offset >> 8);
	put_more(block, match);
	for (match += 4; match; match--, block->out_size++)
		block->out[block->out_size] =
			offset > block->out_size
				? alphabet[DICT_SIZE + block->out_size - offset]
				: block->out[block->out_size - offset];
}

static const struct block *random_block(uint64_t seed)
{
	static struct block block;
	size_t enough;

	test_context("seed %u", (unsigned int)seed);
	enough = test_random(&seed) % (ROOM - 900);
	block.in_size = 0;
	block.out_size = 0;
	while (block.out_size < enough)
		put_sequence(&block, &seed, false);
	put_sequence(&block, &seed, true);
	return &block;
}

TEST(random_sequences_give_their_bytes_and_only_at_their_size)
{
	for (unsigned int seed = 0; seed < 2000 && !test_failed(); seed++) {
		const struct block *block = random_block(seed);

		check(block->in, block->in_size, block->out, block->out_size);
		check(block->in, block->in_size, NULL, block->out_size - 1);
		check(block->in, block->in_size, NULL, block->out_size + 1);
	}
}

TEST(a_block_that_is_cut_short_is_refused)
{
	for (unsigned int seed = 0; seed < 20 && !test_failed(); seed++) {
		const struct block *block = random_block(seed);

		for (size_t size = 0; size < block->in_size; size++)
			check(block->in, size, NULL, block->out_size);
	}
}

TEST_MAIN(literals_and_matches_are_decoded, a_match_may_overlap_itself,
	  a_match_may_start_in_the_dictionary,
	  an_offset_outside_the_window_is_refused,
	  a_length_past_either_end_is_refused,
	  random_sequences_give_their_bytes_and_only_at_their_size,
	  a_block_that_is_cut_short_is_refused)
