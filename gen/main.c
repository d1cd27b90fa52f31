// SPDX-License-Identifier: MIT
/* pmutab-gen: load the tables, build an image, read it back, write it. */
#include "posix.h"

#include "gen.h"

enum {
	GEN_EXIT_FAILED = 1,
	GEN_EXIT_USAGE = 2
};

static bool gen_build(const struct model *model,
		      const struct gen_options *options, struct buf *image)
{
	size_t count = options->profile_count;
	struct source *sources = xcalloc(count, sizeof(*sources));
	struct profile_text *profiles = xcalloc(count, sizeof(*profiles));
	struct build_options build = options->build;
	bool good;

	for (size_t i = 0; i < count; i++) {
		source_read(&sources[i], options->profiles[i]);
		profiles[i].path = sources[i].path;
		profiles[i].text = sources[i].text;
	}
	build.profiles = profiles;
	build.profile_count = count;
	good = !diag_error_count() && build_image(model, &build, image);

	for (size_t i = 0; i < count; i++)
		source_free(&sources[i]);
	free(sources);
	free(profiles);
	return good && !diag_error_count();
}

static bool gen_write(const struct model *model,
		      const struct gen_options *options,
		      const struct buf *image, const struct buf *defines)
{
	size_t count = options->output_count;
	struct output *outputs = xcalloc(count + 3, sizeof(*outputs));
	struct buf array = { 0 }, header = { 0 }, rule = { 0 };
	bool good;

	for (size_t i = 0; i < count; i++) {
		const char *dot = strrchr(options->outputs[i], '.');
		bool is_c = dot && !strcmp(dot, ".c");

		if (is_c && !array.size) {
			cfile_write_banner(&array, model);
			cfile_write_array(&array, options->symbol, image);
		}
		outputs[i].path = options->outputs[i];
		outputs[i].content = is_c ? &array : image;
	}
	if (options->header) {
		cfile_write_banner(&header, model);
		cfile_write_header(&header, options->symbol, image);
		outputs[count].path = options->header;
		outputs[count++].content = &header;
	}
	if (options->defines) {
		outputs[count].path = options->defines;
		outputs[count++].content = defines;
	}
	if (options->depfile) {
		for (size_t i = 0; i < count; i++)
			depend_add_target(&rule, outputs[i].path);
		depend_finish(&rule);
		outputs[count].path = options->depfile;
		outputs[count++].content = &rule;
	}
	good = !diag_error_count() && output_write(outputs, count);

	buf_free(&rule);
	buf_free(&array);
	buf_free(&header);
	free(outputs);
	return good;
}

static bool gen_run(struct gen_options *options)
{
	struct buf image = { 0 }, defines = { 0 };
	struct model model;
	bool good;

	diag_start(stderr, options->strict);
	model_init(&model);
	load_model(&model, &options->load, &options->build.no_text);
	if (options->defines && !diag_error_count())
		defines_write(&defines, options->symbol, &model,
			      options->build.no_text);
	if (options->output_count)
		good = gen_build(&model, options, &image) &&
		       readback_check(&model, &image, options->build.no_text);
	else
		good = !diag_error_count();
	good = good && gen_write(&model, options, &image, &defines);
	diag_finish();

	buf_free(&image);
	buf_free(&defines);
	model_free(&model);
	return good;
}

int main(int argc, char **argv)
{
	static char line[BUFSIZ];
	struct gen_options options;
	int status = 0;

	host_program = "pmutab-gen";
	/* One write for each message, so that those of "make -j" do not mix. */
	setvbuf(stderr, line, _IOLBF, sizeof(line));
	diag_start(stderr, false);
	if (!options_parse(&options, argc, posix_arguments(argv))) {
		diag_notice("see \"pmutab-gen --help\"");
		status = GEN_EXIT_USAGE;
	} else if (options.help) {
		options_print_help(stdout);
	} else if (options.version) {
		puts("pmutab-gen " PMUTAB_VERSION);
	} else if (!gen_run(&options)) {
		status = GEN_EXIT_FAILED;
	}
	if (fflush(stdout)) {
		diag_error(NULL, "cannot write to standard output");
		status = GEN_EXIT_FAILED;
	}
	options_free(&options);
	return status;
}
