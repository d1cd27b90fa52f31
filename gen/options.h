/* SPDX-License-Identifier: MIT */
/* The command line of pmutab-gen. */
#ifndef GEN_OPTIONS_H
#define GEN_OPTIONS_H

#include "image/build.h"
#include "read/load.h"

struct gen_options {
	struct load_options load;
	struct build_options build; /* but for the profiles and report() */
	const char **profiles;
	size_t profile_count;
	const char **outputs;
	size_t output_count;
	const char *header; /* or NULL */
	const char *symbol;
	bool strict;
	bool help;
	bool version;
};

/* Returns false once a wrong call is reported. Free @options in any case. */
bool options_parse(struct gen_options *options, int argc, char **argv);
void options_free(struct gen_options *options);
void options_print_help(FILE *stream);

#endif /* GEN_OPTIONS_H */
