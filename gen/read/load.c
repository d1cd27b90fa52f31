// SPDX-License-Identifier: MIT
/*
 * From trees, checkouts and images to one model. Each pass goes over all inputs:
 *
 *   1. list their folders or tables, which any mapfile may name;
 *   2. read the standard entries, which tables inherit from;
 *   3. read the tables, the weakest input first, so that later ones replace;
 *   4. read the mapfiles, the strongest first, as rows are tried in order;
 *   5. read the formats, the strongest first, as the first for a term stays.
 *
 * The base goes through 3 and 4 alone, before the others, and rejoins after.
 * Faults are reported and reading goes on, so that one run shows them all.
 */
#include "../posix.h"

#include "read.h"

/* A tree (@tree, @standards), a @checkout or an image. The rest stays zeroed. */
struct load_input {
	const char *path;
	bool is_base;
	bool is_image;
	struct tree tree;
	struct standards standards;
	struct checkout checkout;
	struct import import;
};

struct loader {
	struct model *model;
	struct selection *selection;
	struct events_reader reader;
	struct atoms folders; /* of all inputs, named as tables are */
	struct load_input *inputs; /* the weakest first, which is the base */
	size_t input_count;
};

#define LOAD_LAYOUT \
	"expected ARCH/MODEL/*.json, as in the kernel's tools/perf/pmu-events/arch"

/* The path of the file of this name in a folder, or NULL. */
static const char *load_find_file(const struct tree_folder *folder,
				  const char *name)
{
	for (size_t i = 0; i < folder->file_count; i++)
		if (!strcmp(folder->files[i].name, name))
			return folder->files[i].path;
	return NULL;
}

static const char *load_arch_file(const struct tree_folder *folder,
				  const char *name)
{
	return folder->is_arch ? load_find_file(folder, name) : NULL;
}

/* Whether no table has a JSON file, and no architecture a CSV file. */
static bool load_is_empty(const struct tree *tree)
{
	for (size_t i = 0; i < tree->folder_count; i++) {
		const struct tree_folder *folder = &tree->folders[i];

		for (size_t j = 0; j < folder->file_count; j++)
			if (folder->files[j].is_json != folder->is_arch)
				return false;
	}
	return true;
}

/* The path of a mapfile in the wrong folder, if none is in a right one. */
static const char *load_stray_mapfile(const struct tree *tree)
{
	const char *stray = tree->root_mapfile;

	for (size_t i = 0; i < tree->folder_count; i++) {
		if (load_arch_file(&tree->folders[i], TREE_MAPFILE))
			return NULL;
		if (!stray)
			stray = load_find_file(&tree->folders[i], TREE_MAPFILE);
	}
	return stray;
}

/*
 * The most likely slip is a path that is a level too high or too low. Reading
 * on would give tables that no CPU selects, or a flood of errors.
 */
static void load_check_level(struct load_input *input)
{
	const char *stray = load_stray_mapfile(&input->tree);

	if (input->tree.partial)
		return;
	if (load_is_empty(&input->tree))
		diag_error(PLACE_OF(input->path),
			   "no tables here; " LOAD_LAYOUT);
	else if (stray)
		diag_error(PLACE_OF(input->path),
			   "%s is not at ARCH/" TREE_MAPFILE
			   " in this folder; " LOAD_LAYOUT,
			   stray);
	else
		return;
	tree_free(&input->tree);
}

static bool load_open_checkout(struct loader *loader, struct load_input *input)
{
	struct checkout *checkout = &input->checkout;
	size_t errors = diag_error_count();

	checkout->model = loader->model;
	if (!checkout_open(checkout, input->path))
		return errors != diag_error_count();
	if (!checkout->file_count && errors == diag_error_count())
		diag_error(PLACE_OF(input->path), "no tables in this checkout");
	for (size_t i = 0; i < checkout->file_count; i++)
		atom_add_text(&loader->folders, checkout->files[i].table);
	atom_add_text(&loader->model->origins, checkout->vendor->origin);
	return true;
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
		atom_add_text(&loader->model->origins,
			      "an image, under the licences of its own inputs");
		return;
	}
	if (load_open_checkout(loader, input))
		return;
	origin_add_tree(loader->model, input->path);
	tree_scan(&input->tree, input->path, loader->selection);
	load_check_level(input);
	for (size_t i = 0; i < input->tree.folder_count; i++)
		atom_add_text(&loader->folders, input->tree.folders[i].name);
}

static void load_folder(struct loader *loader, struct load_input *input,
			const struct tree_folder *folder)
{
	struct source source;
	struct events_file file = {
		.source = &source,
		.arch = folder->arch,
		.table = folder->is_arch ? NULL : folder->name,
		.standards = &input->standards,
	};

	for (size_t i = 0; i < folder->file_count; i++) {
		if (!folder->files[i].is_json || loader->reader.records.full)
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
	for (size_t i = 0; i < input->tree.folder_count; i++)
		if (input->tree.folders[i].is_arch)
			load_folder(loader, input, &input->tree.folders[i]);
}

/* A table of the base may fill another, even if it is not selected itself. */
static bool load_wants(struct loader *loader, const struct load_input *input,
		       const char *table)
{
	return selection_has_table(loader->selection, table) ||
	       (input->is_base && selection_has_arch(loader->selection, table));
}

static void load_checkout(struct loader *loader, struct load_input *input,
			  bool late)
{
	for (size_t i = 0; i < input->checkout.file_count; i++) {
		const struct checkout_file *file = &input->checkout.files[i];

		if (file->is_late == late && !loader->reader.records.full &&
		    load_wants(loader, input, file->table))
			checkout_read(&input->checkout, &loader->reader, file);
	}
}

static void load_tables(struct loader *loader, struct load_input *input)
{
	struct records *records = &loader->reader.records;
	struct pmutab_table table;

	records_next_input(records, input->checkout.vendor);
	load_checkout(loader, input, false);
	load_checkout(loader, input, true);
	for (size_t i = 0; i < input->tree.folder_count; i++) {
		const struct tree_folder *folder = &input->tree.folders[i];

		if (!folder->is_arch && load_wants(loader, input, folder->name))
			load_folder(loader, input, folder);
	}
	for (unsigned int i = 0;
	     input->is_image && import_table_at(&input->import, i, &table); i++)
		if (load_wants(loader, input, table.name))
			import_records(&input->import, &table, records);
}

static void load_mappings(struct loader *loader, struct load_input *input)
{
	if (input->is_image)
		import_mappings(&input->import, loader->model);
	for (size_t i = 0; i < input->checkout.row_count; i++)
		if (!mapfile_add(loader->model, &input->checkout.rows[i],
				 PLACE_OF(input->path)))
			break;
	for (size_t i = 0; i < input->tree.folder_count; i++) {
		const struct tree_folder *folder = &input->tree.folders[i];
		const char *path = load_arch_file(folder, TREE_MAPFILE);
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
		import_formats(&input->import, &loader->reader.records);
	for (size_t i = 0; i < input->tree.folder_count; i++) {
		const char *path =
			load_arch_file(&input->tree.folders[i], "formats.csv");

		if (path)
			formats_add(loader->model, path);
	}
}

static void load_default_formats(struct loader *loader,
				 const struct checkout *checkout)
{
	for (size_t i = 0; i < checkout->file_count; i++) {
		const struct checkout_file *file = &checkout->files[i];
		struct model_table *table =
			records_table(&loader->reader.records, file->table);

		if (table)
			formats_add_default(loader->model, table,
					    file->formats);
	}
}

static void load_all(struct loader *loader)
{
	struct load_input *inputs = loader->inputs;
	struct base base = { .place.path = inputs->path,
			     .standards = &inputs->standards };
	size_t count = loader->input_count, first = inputs->is_base;

	for (size_t i = 0; i < count; i++)
		load_open(loader, &inputs[i]);
	for (size_t i = 0; i < count; i++)
		load_standards(loader, &inputs[i]);
	if (inputs->is_base) {
		load_tables(loader, inputs);
		load_mappings(loader, inputs);
		base_take(&base, &loader->reader.records);
	}
	for (size_t i = first; i < count; i++)
		load_tables(loader, &inputs[i]);
	if (!loader->reader.records.full)
		selection_check(loader->selection);

	for (size_t i = count; i-- > first;)
		load_mappings(loader, &inputs[i]);
	if (inputs->is_base)
		base_apply(&base, &loader->reader, loader->selection);
	mapfile_finish(&loader->reader.records);
	for (size_t i = count; i--;)
		load_formats(loader, &inputs[i]);
	for (size_t i = count; i--;)
		load_default_formats(loader, &inputs[i].checkout);
}

void load_model(struct model *model, struct load_options *options,
		bool *no_text)
{
	struct loader loader = { .model = model,
				 .selection = &options->selection };
	bool has_text = false;

	if (options->base)
		*ARRAY_PUSH(loader.inputs, loader.input_count) =
			(struct load_input){ .path = options->base,
					     .is_base = true };
	for (size_t i = 0; i < options->input_count; i++)
		ARRAY_PUSH(loader.inputs, loader.input_count)->path =
			options->inputs[i];

	events_start(&loader.reader, model);
	for (size_t i = 0; i < options->term_count; i++)
		entry_keys_add(&loader.reader.keys, options->terms[i].key,
			       options->terms[i].term);
	loader.reader.records.no_metrics = options->no_metrics;
	load_all(&loader);
	events_finish(&loader.reader);

	for (size_t i = 0; i < loader.input_count; i++) {
		struct load_input *input = &loader.inputs[i];

		has_text |= !input->is_image || import_has_text(&input->import);
		import_close(&input->import);
		checkout_free(&input->checkout);
		standards_free(&input->standards);
		tree_free(&input->tree);
	}
	*no_text |= !has_text;
	atoms_free(&loader.folders);
	free(loader.inputs);
}
