/* SPDX-License-Identifier: MIT */
/* Decode with both variants, each range in an allocation of just its size. */
#ifndef BOTH_H
#define BOTH_H

#include <stdlib.h>

#include "variant.h"

/* The variants differ in their verdict or in their output. */
#define BOTH_DISAGREE 1

static inline uint8_t *both_copy(const uint8_t *bytes, size_t size)
{
	uint8_t *copy = malloc(size ? size : 1);

	if (!copy)
		abort();
	if (bytes)
		memcpy(copy, bytes, size);
	return copy;
}

/* Returns the decoders' verdict, and fills in @job->out if that is given. */
static inline int both_decode(enum format_coder codec,
			      const struct codec_job *job)
{
	uint8_t *in = both_copy(job->in, job->in_size);
	uint8_t *dict = both_copy(job->dict, job->dict_size);
	uint8_t *codes = both_copy(job->codes, job->codes_size);
	struct codec_job own = *job;
	uint8_t *out[2];
	int err[2];

	own.in = in;
	own.dict = dict;
	own.codes = codes;
	for (int small = 0; small < 2; small++) {
		out[small] = both_copy(NULL, job->out_size);
		own.out = out[small];
		err[small] = variant_decode(codec, small, &own);
	}
	if (err[0] != err[1] ||
	    (!err[0] && memcmp(out[0], out[1], job->out_size) != 0))
		err[0] = BOTH_DISAGREE;
	if (!err[0] && job->out)
		memcpy(job->out, out[0], job->out_size);

	free(out[0]);
	free(out[1]);
	free(codes);
	free(dict);
	free(in);
	return err[0];
}

#endif /* BOTH_H */
