/* SPDX-License-Identifier: MIT */
/* Tables that a test makes in memory, and their images. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "../../gen/gen.h"
#include "../harness.h"

/* The start of the generator's messages since the last sample_options(). */
const char *sample_messages(void);

/* Each result is good until the next one is added. */
struct model_table *sample_table(struct model *model, const char *name);
struct model_record *sample_record(struct model *model,
				   struct model_table *table,
				   enum pmutab_kind kind, const char *pmu,
				   const char *name);
void sample_set(struct model *model, struct model_record *record,
		enum pmutab_field field, const char *text);

/*
 * Up to six tables that share many of about @count records, with the names,
 * encodings and texts that are hardest on the format.
 */
void sample_random(struct model *model, uint64_t seed, unsigned int count);

struct build_options sample_options(enum pmutab_codec codec,
				    uint32_t block_size);

/* Append a trace of about one in @one_in of the image's records. */
void sample_trace(const struct buf *image, uint64_t seed, unsigned int one_in,
		  struct buf *trace);

#endif /* SAMPLE_H */
