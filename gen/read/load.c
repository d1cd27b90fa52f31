// SPDX-License-Identifier: MIT
/* The first half of the pipeline: from trees and images to one model. */
#include "../posix.h"

#include "events.h"
#include "formats.h"
#include "import.h"
#include "load.h"
#include "mapfile.h"
#include "walk.h"

/* A tree or an image. The half that it is not stays empty. */
struct load_input {
	const char *path;
	bool is_base;
	bool is_image;
	struct walk walk;
	struct standards standards;
	struct import import;
};

struct loader {
	struct model *model;
	struct choice *choice;
	struct events_reader reader;
	struct atoms folders; /* of all inputs, named as tables are */
	struct load_input *inputs; /* the weakest first, which is the base */
	size_t input_count;
};

#define LOAD_LAYOUT \
	"expected ARCH/MODEL/*.json, as in the kernel's tools/perf/pmu-events/arch"

/* The path of the file of this name in a folder, or NULL. */
static const char *load_find_file(const struct walk_folder *folder,
				  const char *name)
{
	for (size_t i = 0; i < folder->file_count; i++)
		if (!strcmp(folder->files[i].name, name))
			return folder->files[i].path;
	return NULL;
}

static const char *load_arch_file(const struct walk_folder *folder,
				  const char *name)
{
	return folder->is_arch ? load_find_file(folder, name) : NULL;
}

static bool load_is_empty(const struct walk *walk)
{
	for (size_t i = 0; i < walk->folder_count; i++) {
		const struct walk_folder *folder = &walk->folders[i];

		for (size_t j = 0; j < folder->file_count; j++)
			if (folder->files[j].is_json != folder->is_arch)
				return false;
	}
	return true;
}

/* The path of a mapfile in the wrong folder, if none is in a right one. */
static const char *load_stray_mapfile(const struct walk *walk)
{
	const char *stray = walk->root_mapfile;

	for (size_t i = 0; i < walk->folder_count; i++) {
		if (load_arch_file(&walk->folders[i], WALK_MAPFILE))
			return NULL;
		if (!stray)
			stray = load_find_file(&walk->folders[i], WALK_MAPFILE);
	}
	return stray;
}

/*
 * The most likely slip is a path that is a level too high or too low. Reading
 * on would give tables that no CPU selects, or a flood of errors.
 */
static void load_check_level(struct load_input *input)
{
	const char *stray = load_stray_mapfile(&input->walk);

	if (input->walk.partial)
		return;
	if (load_is_empty(&input->walk))
		diag_error(PLACE_OF(input->path),
			   "no tables here; " LOAD_LAYOUT);
	else if (stray)
		diag_error(PLACE_OF(input->path),
			   "%s is not at ARCH/" WALK_MAPFILE
			   " in this folder; " LOAD_LAYOUT,
			   stray);
	else
		return;
	walk_free(&input->walk);
}

/* Learn which tables an input has. */
static void load_open(struct loader *loader, struct load_input *input)
{
	struct pmutab_table table;
	struct stat st;

	input->is_image = !stat(input->path, &st) && !S_ISDIR(st.st_mode);
	if (input->is_image) {
		import_open(&input->import, input->path);
		for (unsigned int i = 0;
		     import_table_at(&input->import, i, &table); i++)
			atom_add_text(&loader->folders, table.name);
		return;
	}
	walk_tree(&input->walk, input->path, loader->choice);
	load_check_level(input);
	for (size_t i = 0; i < input->walk.folder_count; i++)
		atom_add_text(&loader->folders, input->walk.folders[i].name);
}

static void load_folder(struct loader *loader, struct load_input *input,
			const struct walk_folder *folder)
{
	struct source source;
	struct events_file file = {
		.source = &source,
		.arch = folder->arch,
		.table = folder->is_arch ? NULL : folder->name,
		.standards = &input->standards,
	};

	for (size_t i = 0; i < folder->file_count; i++) {
		if (!folder->files[i].is_json || loader->reader.gather.full)
			continue;
		file.name = folder->files[i].name;
		if (source_read(&source, folder->files[i].path))
			events_read(&loader->reader, &file);
		else if (folder->is_arch)
			standards_mark_broken(file.standards, file.arch);
		source_free(&source);
	}
}

static void load_standards(struct loader *loader, struct load_input *input)
{
	if (input != loader->inputs)
		input->standards.next = &input[-1].standards;
	for (size_t i = 0; i < input->walk.folder_count; i++)
		if (input->walk.folders[i].is_arch)
			load_folder(loader, input, &input->walk.folders[i]);
}

static bool load_wants(struct loader *loader, const struct load_input *input,
		       const char *table)
{
	return choice_has_table(loader->choice, table) &&
	       !(input->is_base && gather_table(&loader->reader.gather, table));
}

static void load_tables(struct loader *loader, struct load_input *input)
{
	struct gather *gather = &loader->reader.gather;
	struct pmutab_table table;

	gather_next_input(gather);
	for (size_t i = 0; i < input->walk.folder_count; i++) {
		const struct walk_folder *folder = &input->walk.folders[i];

		if (!folder->is_arch && load_wants(loader, input, folder->name))
			load_folder(loader, input, folder);
	}
	for (unsigned int i = 0;
	     input->is_image && import_table_at(&input->import, i, &table); i++)
		if (load_wants(loader, input, table.name))
			import_records(&input->import, &table, gather);
}

static void load_mappings(struct loader *loader, struct load_input *input)
{
	if (input->is_image)
		import_mappings(&input->import, loader->model);
	for (size_t i = 0; i < input->walk.folder_count; i++) {
		const struct walk_folder *folder = &input->walk.folders[i];
		const char *path = load_arch_file(folder, WALK_MAPFILE);
		struct source source;

		if (!path || !source_read(&source, path))
			continue;
		mapfile_read(loader->model, &source, folder->arch,
			     &loader->folders);
		source_free(&source);
	}
}

static void load_formats(struct loader *loader, struct load_input *input)
{
	if (input->is_image)
		import_formats(&input->import, &loader->reader.gather);
	for (size_t i = 0; i < input->walk.folder_count; i++) {
		const char *path =
			load_arch_file(&input->walk.folders[i], "formats.csv");

		if (path)
			formats_add(loader->model, path);
	}
}

static void load_all(struct loader *loader)
{
	struct load_input *inputs = loader->inputs;
	size_t count = loader->input_count;

	for (size_t i = 0; i < count; i++)
		load_open(loader, &inputs[i]);
	for (size_t i = 0; i < count; i++)
		load_standards(loader, &inputs[i]);
	/* The base comes last, when it is known what the others lack. */
	for (size_t i = 0; i < count; i++)
		load_tables(loader, &inputs[(i + inputs->is_base) % count]);
	if (!loader->reader.gather.full)
		choice_check(loader->choice);

	for (size_t i = count; i--;)
		load_mappings(loader, &inputs[i]);
	mapfile_finish(&loader->reader.gather);
	for (size_t i = count; i--;)
		load_formats(loader, &inputs[i]);
}

void load_model(struct model *model, struct load_options *options,
		bool *no_text)
{
	struct loader loader = { .model = model, .choice = &options->choice };
	bool has_text = false;

	if (options->base)
		*ARRAY_PUSH(loader.inputs, loader.input_count) =
			(struct load_input){ .path = options->base,
					     .is_base = true };
	for (size_t i = 0; i < options->input_count; i++)
		ARRAY_PUSH(loader.inputs, loader.input_count)->path =
			options->inputs[i];

	events_start(&loader.reader, model);
	load_all(&loader);
	events_finish(&loader.reader);

	for (size_t i = 0; i < loader.input_count; i++) {
		struct load_input *input = &loader.inputs[i];

		has_text |= !input->is_image || import_has_text(&input->import);
		import_close(&input->import);
		standards_free(&input->standards);
		walk_free(&input->walk);
	}
	*no_text |= !has_text;
	atoms_free(&loader.folders);
	free(loader.inputs);
}
