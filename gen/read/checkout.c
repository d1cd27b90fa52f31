// SPDX-License-Identifier: MIT
/* What the readers of the CPU vendors' own repositories share. */
#include "../posix.h"

#include "read.h"

static const struct vendor *const checkout_vendors[] = {
	&vendor_arm,
	&vendor_intel,
};

bool checkout_lacks(const char *path)
{
	struct stat st;

	if (!stat(path, &st) || (errno != ENOENT && errno != ENOTDIR))
		return false;
	depend_on_absence(path);
	return true;
}

char *checkout_path(const char *root, const char *name)
{
	const char *slash = root[strlen(root) - 1] == '/' ? "" : "/";

	return xformat("%s%s%s", root, slash, name + strspn(name, "/"));
}

bool checkout_open(struct checkout *checkout, const char *root)
{
	for (size_t i = 0; i < ARRAY_SIZE(checkout_vendors); i++) {
		if (!checkout_vendors[i]->open(checkout, root))
			continue;
		checkout->vendor = checkout_vendors[i];
		return true;
	}
	return false;
}

struct checkout_file *checkout_add_file(struct checkout *checkout,
					const char *table, const char *path,
					const struct place *place)
{
	const char *fault = name_fault(table);
	size_t known = checkout->pairs.count;
	struct checkout_file *file;
	uint32_t pair[2];

	if (fault) {
		diag_error(place, "the table's name %s", fault);
		return NULL;
	}
	pair[0] = atom_add_text(&checkout->model->strings, table);
	pair[1] = atom_add_text(&checkout->paths, path);
	if (atom_add(&checkout->pairs, pair, sizeof(pair)) < known)
		return NULL;
	file = ARRAY_PUSH(checkout->files, checkout->file_count);
	file->table = model_text(checkout->model, pair[0]);
	file->path = atom_text(&checkout->paths, pair[1]);
	file->place = *place;
	return file;
}

void checkout_add_row(struct checkout *checkout, const char *table,
		      uint32_t pattern, enum pmutab_rule rule)
{
	struct atoms *strings = &checkout->model->strings;

	*ARRAY_PUSH(checkout->rows, checkout->row_count) =
		(struct model_mapping){
			.arch = atom_add(strings, table, strcspn(table, "/")),
			.pattern = pattern,
			.table = atom_add_text(strings, table),
			.rule = rule,
		};
}

void checkout_read(struct checkout *checkout, struct events_reader *reader,
		   const struct checkout_file *file)
{
	size_t known = checkout->missing.count;
	struct source source;

	if (!checkout_lacks(file->path)) {
		if (source_read(&source, file->path))
			checkout->vendor->read(reader, file, &source);
		source_free(&source);
	} else if (atom_add_text(&checkout->missing, file->path) == known) {
		diag_warning(&file->place, "the file \"%s\" does not exist",
			     file->path);
	}
}

void checkout_find(struct json *json, const struct json_value *object,
		   const char *name, enum json_type type)
{
	struct json_value key, value;

	while (object->type == JSON_OBJECT &&
	       json_next_member(json, &key, &value)) {
		if (!strcmp(key.text, name) && value.type == type)
			return;
		json_skip(json, &value);
	}
	if (!json->stopped)
		source_error(json->source, object->at,
			     "expected an object with %s \"%s\"",
			     json_type_name(type), name);
	json_stop(json);
}

void checkout_finish(struct json *json, const struct json_value *object,
		     const char *name)
{
	struct json_value key, value;

	while (object->type == JSON_OBJECT &&
	       json_next_member(json, &key, &value)) {
		if (!strcmp(key.text, name))
			source_error(json->source, key.at,
				     "the key \"%s\" is repeated", name);
		json_skip(json, &value);
	}
	json_finish(json);
}

void checkout_free(struct checkout *checkout)
{
	free(checkout->files);
	free(checkout->rows);
	atoms_free(&checkout->paths);
	atoms_free(&checkout->pairs);
	atoms_free(&checkout->missing);
}
