/* SPDX-License-Identifier: MIT */
/* The block decoders, and the constants that their encoders share. */
#ifndef PMUTAB_CODEC_H
#define PMUTAB_CODEC_H

#include "format.h"

/* One block to decode. A decoder touches no byte outside these ranges. */
struct codec_job {
	const uint8_t *in;
	uint8_t *out;
	const uint8_t *dict; /* stands just before @out for the matches */
	const uint8_t *codes; /* dense alone */
	uint32_t in_size;
	uint32_t out_size; /* exactly what the block must give */
	uint32_t dict_size;
	uint32_t codes_size;
};

/* Both return 0 or PMUTAB_ECORRUPT. */
int pmutab__lz4_decode(const struct codec_job *job);
int pmutab__dense_decode(const struct codec_job *job);

/* Copy a match of any kind to @job->out + @at, if it is within bounds. */
bool pmutab__match_copy(const struct codec_job *job, size_t at, size_t offset,
			size_t length);

#define LZ4_MATCH_MIN 4
#define LZ4_OFFSET_MAX 65535
#define LZ4_NIBBLE_MAX 15 /* more length follows in bytes */
#define LZ4_BYTE_MAX 255 /* and yet more */

#define DENSE_MATCH_MIN 3
#define DENSE_CODE_BITS 15 /* of the longest code word */
#define DENSE_LITERALS 256
#define DENSE_LENGTH_BITS 16 /* of a length less DENSE_MATCH_MIN */
#define DENSE_OFFSET_BITS 21
#define DENSE_OFFSET_CODES 3
#define DENSE_CODES (1 + DENSE_OFFSET_CODES)

/*
 * A length or an offset is a symbol for its top three bits and their place,
 * then the bits below as they are. This many symbols cover @bits.
 */
#define DENSE_SYMBOLS(bits) (4 * ((bits)-1))

static inline unsigned int dense_extra_bits(unsigned int symbol)
{
	return symbol < 8 ? 0 : symbol / 4 - 1;
}

static inline uint32_t dense_base(unsigned int symbol)
{
	return symbol < 8 ? symbol
			  : (uint32_t)(4 + symbol % 4) << (symbol / 4 - 1);
}

/* Short matches pay only at small offsets, so offsets are coded by length. */
static inline unsigned int dense_offset_code(size_t length)
{
	return 1U + (length > 4) + (length > 11);
}

/* A wild copy moves this many bytes a step, and so overruns its length. */
#define CODEC_STEP 32

static inline void codec_step(uint8_t *to, const uint8_t *from)
{
	uint8_t low[CODEC_STEP / 2], high[CODEC_STEP / 2];

	port_copy(low, from, sizeof(low));
	port_copy(high, from + sizeof(low), sizeof(high));
	port_copy(to, low, sizeof(low));
	port_copy(to + sizeof(low), high, sizeof(high));
}

static inline void codec_steps(uint8_t *to, const uint8_t *from, size_t length)
{
	size_t done = 0;

	do {
		codec_step(to + done, from + done);
		done += CODEC_STEP;
	} while (done < length);
}

/*
 * pmutab__match_copy(), with the usual match in line. Whether that comes from
 * the dictionary cannot be predicted, so it is chosen without a branch.
 */
static inline bool codec_match(const struct codec_job *job, size_t at,
			       size_t offset, size_t length)
{
#if PMUTAB_SMALL
	return pmutab__match_copy(job, at, offset, length);
#else
	size_t in_dict = (size_t)0 - (offset > at);
	const uint8_t *ends[2] = { job->out + at, job->dict + job->dict_size };
	size_t back = offset - (at & in_dict);

	if (port_unlikely(length + (CODEC_STEP & in_dict) > back ||
			  offset > at + job->dict_size ||
			  at + length + CODEC_STEP > job->out_size))
		return pmutab__match_copy(job, at, offset, length);
	codec_steps(job->out + at, ends[in_dict & 1] - back, length);
	return true;
#endif
}

#endif /* PMUTAB_CODEC_H */
