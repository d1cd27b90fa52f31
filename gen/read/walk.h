/* SPDX-License-Identifier: MIT */
/* The folders of a tree and their JSON and CSV files, in bytewise order. */
#ifndef GEN_WALK_H
#define GEN_WALK_H

#include "choice.h"

#define WALK_FOLDERS_MAX 32768
#define WALK_FILES_MAX 262144
#define WALK_MAPFILE "mapfile.csv"

struct walk_file {
	char *path;
	const char *name; /* the end of @path */
	bool is_json;
};

struct walk_folder {
	char *name; /* from the root: "x86" or "x86/skylake" */
	char *arch; /* the first part of that */
	bool is_arch;
	struct walk_file *files;
	size_t file_count;
};

/* A folder comes before those in it. The root itself is not listed. */
struct walk {
	struct walk_folder *folders;
	size_t folder_count;
	size_t file_count;
	char *root_mapfile; /* the path of one in the root, or NULL */
	bool partial; /* some of the tree was not chosen, or not readable */
};

/* Follow links, pass over names that start with a dot, and report faults. */
void walk_tree(struct walk *walk, const char *root, struct choice *choice);
void walk_free(struct walk *walk);

#endif /* GEN_WALK_H */
