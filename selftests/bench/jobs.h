/* SPDX-License-Identifier: MIT */
/* The compressed blocks of a sound image, as work for a decoder. */
#ifndef JOBS_H
#define JOBS_H

#include "../../lib/core/codec.h"
#include "../../lib/core/core.h"

static inline uint32_t job_count(const struct pmutab *pt)
{
	return pt->section[SECTION_BLOCK_SIZE].count;
}

static inline enum format_stream job_stream(const struct pmutab *pt,
					    uint32_t block)
{
	uint32_t span = 0;

	if (block >= pt->section[SECTION_FENCES].count)
		return STREAM_TEXT;
	while (core_cell(pt, SECTION_SPANS,
			 (span + 1) * SPAN_CELLS + SPAN_BLOCK) <= block)
		span++;
	return format_stream_of(span % FORMAT_KINDS, pt->bitpack_kinds != 0);
}

/* Fill in all but @job->out. False for a block that is stored as it is. */
static inline bool job_of_block(const struct pmutab *pt, uint32_t block,
				struct codec_job *job)
{
	enum format_stream stream = job_stream(pt, block);
	uint32_t at = core_cell(pt, SECTION_BLOCK_AT, block);

	*job = (struct codec_job){
		.in = pt->section[SECTION_BLOCKS].cells + at,
		.in_size = core_cell(pt, SECTION_BLOCK_AT, block + 1) - at,
		.out_size = core_cell(pt, SECTION_BLOCK_SIZE, block),
		.dict = pt->section[SECTION_DICT + stream].cells,
		.dict_size = pt->section[SECTION_DICT + stream].count,
		.codes = pt->section[SECTION_CODES + stream].cells,
		.codes_size = pt->section[SECTION_CODES + stream].count,
	};
	return job->in_size != job->out_size;
}

#endif /* JOBS_H */
