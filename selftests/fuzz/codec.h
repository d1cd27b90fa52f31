/* SPDX-License-Identifier: MIT */
/* What the fuzz targets of the codecs share. */
#ifndef FUZZ_CODEC_H
#define FUZZ_CODEC_H

#include "../codec/both.h"

/*
 * The input is three sizes of two bytes each (output, dictionary, codes), then
 * the dictionary, the codes and the block. The two variants must agree on it.
 */
static inline void fuzz_codec(enum format_coder codec, const uint8_t *data,
			      size_t size)
{
	struct codec_job job = { 0 };

	if (size < 6)
		return;
	job.out_size = data[0] | data[1] << 8;
	job.dict_size = data[2] | data[3] << 8;
	job.codes_size = data[4] | data[5] << 8;
	if (job.dict_size + job.codes_size > size - 6)
		return;
	job.dict = data + 6;
	job.codes = job.dict + job.dict_size;
	job.in = job.codes + job.codes_size;
	job.in_size = (uint32_t)(data + size - job.in);
	if (both_decode(codec, &job) == BOTH_DISAGREE)
		abort();
}

#endif /* FUZZ_CODEC_H */
