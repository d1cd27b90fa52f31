/* SPDX-License-Identifier: MIT */
/*
 * pmutab-gen. main.c loads the inputs into a model, builds an image from it,
 * checks that against the model, and writes it. An arrow means "includes":
 *
 *   gen.h -> read/ ----------------> model.h, diag.h
 *   gen.h -> profile/ -> image/ ---> model.h, diag.h
 *                        image/ ---> codec/
 */
#ifndef GEN_GEN_H
#define GEN_GEN_H

#include "profile/profile.h"
#include "read/read.h"

/* ---- build.c: from a model to an image ---- */

#define BUILD_BLOCK_SIZE_MIN 128
#define BUILD_BLOCK_SIZE_MAX 65536
#define BUILD_SIZE_WEIGHT 8
#define BUILD_ANNEAL_STEPS 200

struct build_options {
	unsigned int format; /* the version to write; 0 for the newest */
	enum pmutab_codec codec;
	bool no_text;
	/* A cap on blocks, and so on the least buffer; 0 for the defaults. */
	uint32_t block_size;
	const struct profile_text *profiles;
	size_t profile_count;
	/* How many decoded bytes one byte of image is worth. */
	uint32_t size_weight;
	/* Moves that annealing tries for each record; 0 keeps greedy order. */
	uint32_t anneal_steps;
};

/*
 * Append the image to the empty @image. The bytes depend on the content of
 * @model alone, not on the order of its tables, records or strings. Returns
 * false once an error has been reported.
 */
bool build_image(const struct model *model, const struct build_options *options,
		 struct buf *image);

/* ---- readback.c: the check of a new image ---- */

/* Reports the first difference, and returns whether there was none. */
bool readback_check(const struct model *model, const struct buf *image,
		    bool no_text);

/* ---- options.c: the command line ---- */

struct gen_options {
	struct load_options load;
	struct build_options build; /* without the profiles, which are unread */
	const char **profiles; /* paths */
	size_t profile_count;
	const char **outputs;
	size_t output_count;
	const char *header; /* or NULL */
	const char *defines; /* or NULL */
	const char *depfile; /* or NULL */
	const char *symbol;
	bool strict;
	bool help;
	bool version;
};

/* Returns false once a wrong call is reported. Free @options in any case. */
bool options_parse(struct gen_options *options, int argc, char **argv);
void options_free(struct gen_options *options);
void options_print_help(FILE *stream);

/* ---- cfile.c: an image as C source ---- */

/* The opening comment, which names the inputs and so their licences. */
void cfile_write_banner(struct buf *out, const struct model *model);
/* Define @symbol_image[] and @symbol_size. */
void cfile_write_array(struct buf *out, const char *symbol,
		       const struct buf *image);
/* Declare them, and define the sizes of the buffers that the image needs. */
void cfile_write_header(struct buf *out, const char *symbol,
			const struct buf *image);

/* ---- defines.c: events as C macros ---- */

/* Write the header for the one CPU of @model, or report why there is none. */
void defines_write(struct buf *out, const char *symbol,
		   const struct model *model, bool no_text);

/* ---- output.c: replacing files atomically ---- */

struct output {
	const char *path; /* "-" is standard output */
	const struct buf *content;
	/* private: */
	struct buf target; /* @path, with its symbolic links followed */
	struct buf temporary; /* empty unless that file exists */
};

/*
 * Write every file beside its target, and rename them only once all are whole.
 * A symbolic link is followed and stays. A device or a pipe is written into.
 */
bool output_write(struct output *outputs, size_t count);

#endif /* GEN_GEN_H */
