/* SPDX-License-Identifier: MIT */
/* Both variants of each decoder in one program, whatever the build's flags. */
#ifndef VARIANT_H
#define VARIANT_H

#include "../../lib/core/codec.h"

int fast_lz4_decode(const struct codec_job *job);
int fast_dense_decode(const struct codec_job *job);
int fast_phrase_decode(const struct codec_job *job);
int small_lz4_decode(const struct codec_job *job);
int small_dense_decode(const struct codec_job *job);
int small_phrase_decode(const struct codec_job *job);

static inline int variant_decode(enum format_coder codec, bool small,
				 const struct codec_job *job)
{
	if (codec == CODER_LZ4)
		return small ? small_lz4_decode(job) : fast_lz4_decode(job);
	if (codec == CODER_PHRASE)
		return small ? small_phrase_decode(job)
			     : fast_phrase_decode(job);
	return small ? small_dense_decode(job) : fast_dense_decode(job);
}

#endif /* VARIANT_H */
