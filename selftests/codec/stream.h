/* SPDX-License-Identifier: MIT */
/* Seeded blocks of many textures, with a dictionary, and their encoded form. */
#ifndef STREAM_H
#define STREAM_H

#include "../../gen/codec/codec.h"
#include "../harness.h"

#define STREAM_BLOCKS 10

struct stream {
	struct buf raw[STREAM_BLOCKS], packed[STREAM_BLOCKS];
	struct buf dict, codes;
};

/* Random blocks of up to @largest bytes, and a dictionary trained on them. */
void stream_random(struct stream *stream, uint64_t seed, size_t largest);
/* Encode the first @count blocks. */
void stream_encode(struct stream *stream, size_t count,
		   enum format_coder codec);
void stream_free(struct stream *stream);

/* The job that decodes block @index, with no place for the output. */
struct codec_job stream_job(const struct stream *stream, size_t index);

/* Both variants of the decoder must give block @index back. */
void stream_check(const struct stream *stream, size_t index,
		  enum format_coder codec);
/*
 * Damage each byte of a part of @job in turn. The variants must agree on each.
 * Returns how often they refuse.
 */
size_t stream_flip_each(enum format_coder codec, const struct codec_job *job,
			struct buf *bytes);

#endif /* STREAM_H */
