// SPDX-License-Identifier: MIT
/* The command line of pmutab-gen. */
#include "options.h"

#define OPTIONS_COUNT_MAX 1000000
#define OPTIONS_QUOTE(macro) OPTIONS_QUOTE_TEXT(macro)
#define OPTIONS_QUOTE_TEXT(text) #text

enum options_id {
	OPTIONS_OUTPUT,
	OPTIONS_HEADER,
	OPTIONS_SYMBOL,
	OPTIONS_ARCH,
	OPTIONS_MODEL,
	OPTIONS_BASE,
	OPTIONS_STRICT,
	OPTIONS_COMPRESS,
	OPTIONS_NO_TEXT,
	OPTIONS_BLOCK_SIZE,
	OPTIONS_PROFILE,
	OPTIONS_SIZE_WEIGHT,
	OPTIONS_ANNEAL_STEPS,
	OPTIONS_HELP,
	OPTIONS_VERSION,
};

/* clang-format off */
static const struct options_spec {
	char letter;
	const char *name;
	const char *value; /* NULL for an option that takes none */
	const char *help;
} options_specs[] = {
	[OPTIONS_OUTPUT] = { 'o', "--output", "OUT",
		"a C array if OUT ends in .c, else a raw image; repeatable" },
	[OPTIONS_HEADER] = { 0, "--header", "FILE",
		"also write the declarations and the buffer sizes" },
	[OPTIONS_SYMBOL] = { 0, "--symbol", "NAME",
		"define NAME_image[] and NAME_size (pmutab_builtin)" },
	[OPTIONS_ARCH] = { 0, "--arch", "A,...",
		"architectures to keep, or all or none (all)" },
	[OPTIONS_MODEL] = { 0, "--model", "M,...",
		"models to keep, such as skylake or arm/cortex-a53 (all)" },
	[OPTIONS_BASE] = { 0, "--base", "DIR",
		"add the tables that the other inputs lack" },
	[OPTIONS_STRICT] = { 0, "--strict", NULL,
		"make every warning an error" },
	[OPTIONS_COMPRESS] = { 0, "--compress", "CODEC",
		"none, lz4 or dense (lz4)" },
	[OPTIONS_NO_TEXT] = { 0, "--no-text", NULL,
		"leave the descriptions out" },
	[OPTIONS_BLOCK_SIZE] = { 0, "--block-size", "N",
		"cap a block, and so the least buffer, at "
		OPTIONS_QUOTE(BUILD_BLOCK_SIZE_MIN) " to "
		OPTIONS_QUOTE(BUILD_BLOCK_SIZE_MAX) " bytes" },
	[OPTIONS_PROFILE] = { 0, "--profile", "FILE",
		"put the records of this trace together; repeatable" },
	[OPTIONS_SIZE_WEIGHT] = { 0, "--size-weight", "N",
		"decoded bytes that one byte of image is worth ("
		OPTIONS_QUOTE(BUILD_SIZE_WEIGHT) ")" },
	[OPTIONS_ANNEAL_STEPS] = { 0, "--anneal-steps", "N",
		"moves to try for each record of the profiles ("
		OPTIONS_QUOTE(BUILD_ANNEAL_STEPS) ")" },
	[OPTIONS_HELP] = { 'h', "--help", NULL, "show this text" },
	[OPTIONS_VERSION] = { 0, "--version", NULL, "show the version" },
};
/* clang-format on */

/* The aliases are what perf's build scripts pass as JEVENTS_COMPRESS. */
static const struct {
	const char *name;
	enum pmutab_codec codec;
} options_codecs[] = {
	{ "none", PMUTAB_CODEC_NONE },	 { "lz4", PMUTAB_CODEC_LZ4 },
	{ "dense", PMUTAB_CODEC_DENSE }, { "zlib", PMUTAB_CODEC_DENSE },
	{ "lzma", PMUTAB_CODEC_DENSE },	 { "zstd", PMUTAB_CODEC_DENSE },
};

void options_print_help(FILE *stream)
{
	fputs("usage: pmutab-gen [OPTION]... -o OUT DIR...\n\n"
	      "Compile perf's event and metric tables into one image. A DIR is a tree such as\n"
	      "the kernel's tools/perf/pmu-events/arch, or an image. A later one wins.\n\n",
	      stream);
	for (size_t i = 0; i < ARRAY_SIZE(options_specs); i++) {
		const struct options_spec *spec = &options_specs[i];
		int width = fprintf(stream, "  ");

		if (spec->letter)
			width += fprintf(stream, "-%c, ", spec->letter);
		width += fprintf(stream, "%s %s", spec->name,
				 spec->value ? spec->value : "");
		fprintf(stream, "%*s%s\n", 20 - width, "", spec->help);
	}
	fputs("\nThe exit status is 0 on success, 1 when the work failed, 2 for a wrong call.\n",
	      stream);
}

static void options_set_codec(struct gen_options *options, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(options_codecs); i++) {
		enum pmutab_codec codec = options_codecs[i].codec;

		if (strcmp(name, options_codecs[i].name) != 0)
			continue;
		if (strcmp(name, pmutab_codec_name(codec)) != 0)
			diag_notice("using the %s codec in place of %s",
				    pmutab_codec_name(codec), name);
		options->build.codec = codec;
		return;
	}
	diag_error(
		NULL,
		"--compress: unknown codec \"%s\"; expected none, lz4 or dense",
		name);
}

/* Decimal, or hex after "0x"; "4K" is 4096. */
static uint32_t options_number(enum options_id id, const char *text,
			       uint32_t least, uint32_t most)
{
	bool is_hex = text[0] == '0' && ascii_lower(text[1]) == 'x';
	char *end;
	unsigned long value = strtoul(text, &end, is_hex ? 16 : 10);

	if (ascii_lower(*end) == 'k' && value <= most) {
		value *= 1024;
		end++;
	}
	if (!ascii_is_digit(*text) || *end || value < least || value > most)
		diag_error(NULL,
			   "%s: expected a number from %lu to %lu, not \"%s\"",
			   options_specs[id].name, (unsigned long)least,
			   (unsigned long)most, text);
	return (uint32_t)value;
}

static void options_set_symbol(struct gen_options *options, const char *name)
{
	const char *at = name;

	while (ascii_is_alpha(*at) || *at == '_' ||
	       (ascii_is_digit(*at) && at != name))
		at++;
	if (*at)
		diag_error(NULL, "--symbol: \"%s\" is not a C identifier",
			   name);
	options->symbol = name;
}

static void options_set(struct gen_options *options, enum options_id id,
			const char *value)
{
	struct choice *choice = &options->load.choice;
	struct build_options *build = &options->build;

	switch (id) {
	case OPTIONS_OUTPUT:
		*ARRAY_PUSH(options->outputs, options->output_count) = value;
		break;
	case OPTIONS_HEADER:
		options->header = value;
		break;
	case OPTIONS_SYMBOL:
		options_set_symbol(options, value);
		break;
	case OPTIONS_ARCH:
	case OPTIONS_MODEL:
		if (!choice_add(id == OPTIONS_ARCH ? &choice->archs
						   : &choice->models,
				value))
			diag_error(NULL, "%s: an empty name in \"%s\"",
				   options_specs[id].name, value);
		break;
	case OPTIONS_BASE:
		if (options->load.base)
			diag_error(NULL, "--base can be given only once");
		options->load.base = value;
		break;
	case OPTIONS_STRICT:
		options->strict = true;
		break;
	case OPTIONS_COMPRESS:
		options_set_codec(options, value);
		break;
	case OPTIONS_NO_TEXT:
		build->no_text = true;
		break;
	case OPTIONS_BLOCK_SIZE:
		build->block_size = options_number(
			id, value, BUILD_BLOCK_SIZE_MIN, BUILD_BLOCK_SIZE_MAX);
		break;
	case OPTIONS_PROFILE:
		*ARRAY_PUSH(options->profiles, options->profile_count) = value;
		break;
	case OPTIONS_SIZE_WEIGHT:
		build->size_weight =
			options_number(id, value, 0, OPTIONS_COUNT_MAX);
		break;
	case OPTIONS_ANNEAL_STEPS:
		build->anneal_steps =
			options_number(id, value, 0, OPTIONS_COUNT_MAX);
		break;
	case OPTIONS_HELP:
		options->help = true;
		break;
	case OPTIONS_VERSION:
		options->version = true;
		break;
	}
}

/* Which option @arg is. @value is set to one that is joined to it, or NULL. */
static const struct options_spec *options_find(const char *arg,
					       const char **value)
{
	struct hint hint = { .unknown = arg };
	size_t size = strcspn(arg, "=");

	for (size_t i = 0; i < ARRAY_SIZE(options_specs); i++) {
		const struct options_spec *spec = &options_specs[i];

		if (arg[1] == spec->letter && (spec->value || !arg[2])) {
			*value = arg[2] ? arg + 2 : NULL;
			return spec;
		}
		if (!strncmp(arg, spec->name, size) && !spec->name[size]) {
			*value = arg[size] ? arg + size + 1 : NULL;
			return spec;
		}
		hint_offer(&hint, spec->name);
	}
	diag_error(NULL, "unknown option \"%s\"%s", arg, hint_text(&hint));
	return NULL;
}

/* Take the option at @args, and return how many arguments it had. */
static int options_take(struct gen_options *options, char **args)
{
	const char *value;
	const struct options_spec *spec = options_find(args[0], &value);
	bool takes_next = spec && spec->value && !value && args[1];

	if (!spec)
		return 1;
	if (takes_next)
		value = args[1];
	if (!spec->value && value)
		diag_error(NULL, "%s takes no value", spec->name);
	else if (spec->value && (!value || !*value))
		diag_error(NULL, "%s needs a value: %s %s", spec->name,
			   spec->name, spec->value);
	else
		options_set(options, (enum options_id)(spec - options_specs),
			    value ? value : "");
	return 1 + takes_next;
}

static void options_check(const struct gen_options *options)
{
	if (!options->output_count)
		diag_error(NULL, "no output; name one with -o OUT");
	if (!options->load.input_count && !options->load.base)
		diag_error(NULL, "no input; name a folder of tables");
	for (size_t i = 0; i < options->output_count; i++)
		if (options->header &&
		    !strcmp(options->header, options->outputs[i]))
			diag_error(NULL, "-o and --header both name \"%s\"",
				   options->header);
}

bool options_parse(struct gen_options *options, int argc, char **argv)
{
	struct load_options *load = &options->load;
	bool only_inputs = false;

	*options = (struct gen_options){
		.build.codec = PMUTAB_CODEC_LZ4,
		.build.size_weight = BUILD_SIZE_WEIGHT,
		.build.anneal_steps = BUILD_ANNEAL_STEPS,
		.symbol = "pmutab_builtin",
	};
	for (int i = 1; i < argc; i++) {
		const char *arg = argv[i];

		if (!*arg)
			diag_error(NULL, "an argument is empty");
		else if (only_inputs || arg[0] != '-' || !arg[1])
			*ARRAY_PUSH(load->inputs, load->input_count) = arg;
		else if (!strcmp(arg, "--"))
			only_inputs = true;
		else
			i += options_take(options, argv + i) - 1;
	}
	if (!diag_error_count() && !options->help && !options->version)
		options_check(options);
	return !diag_error_count();
}

void options_free(struct gen_options *options)
{
	choice_free(&options->load.choice);
	free(options->load.inputs);
	free(options->profiles);
	free(options->outputs);
}
