// SPDX-License-Identifier: MIT
/* The folders of a tree and their JSON and CSV files, in bytewise order. */
#include "../posix.h"

#include "read.h"

struct tree_scanner {
	struct tree *tree;
	struct selection *selection;
	size_t root_size; /* with the slash that follows it */
	bool stopped; /* by a limit */
};

/* One folder on the path from the root. The chain of them reveals cycles. */
struct tree_level {
	const struct tree_level *up;
	const char *path;
	dev_t device;
	ino_t inode;
	size_t folder; /* its index in tree.folders, unless it is the root */
};

static void tree_scan_folder(struct tree_scanner *scanner,
			     const struct tree_level *level);

port_printf(3, 4) static void tree_error(struct tree_scanner *scanner,
					 const char *path, const char *format,
					 ...)
{
	va_list args;

	scanner->tree->partial = true;
	va_start(args, format);
	diag_report(true, PLACE_OF(path), format, args);
	va_end(args);
}

static bool tree_has_suffix(const char *name, const char *suffix)
{
	const char *dot = strrchr(name, '.');

	return dot && !strcmp(dot, suffix);
}

static bool tree_wants_file(const char *name)
{
	return tree_has_suffix(name, ".json") || tree_has_suffix(name, ".csv");
}

static bool tree_has_room(struct tree_scanner *scanner, const char *path,
			  size_t count, size_t limit, const char *noun)
{
	if (count < limit)
		return true;
	tree_error(scanner, path, "more %s in the tree than the limit of %zu",
		   noun, limit);
	scanner->stopped = true;
	return false;
}

static void tree_add_file(struct tree_scanner *scanner,
			  const struct tree_level *level, const char *path,
			  const struct stat *st)
{
	struct tree *tree = scanner->tree;
	struct tree_folder *folder = &tree->folders[level->folder];
	size_t name_at = (size_t)(strrchr(path, '/') + 1 - path);
	const char *fault = name_fault(path + name_at);
	struct tree_file *file;

	if (!S_ISREG(st->st_mode)) {
		tree_error(scanner, path, "not a regular file");
		return;
	}
	if (fault) {
		tree_error(scanner, path, "the file's name %s", fault);
		return;
	}
	if (!tree_has_room(scanner, path, tree->file_count++, TREE_FILES_MAX,
			   "files"))
		return;
	file = ARRAY_PUSH(folder->files, folder->file_count);
	file->path = xstrdup(path);
	file->name = file->path + name_at;
	file->is_json = tree_has_suffix(file->name, ".json");
}

/* Note an ignored file that looks like a mistake, for a message. */
static void tree_skip_file(struct tree_scanner *scanner,
			   const struct tree_level *level, const char *path)
{
	const char *name = strrchr(path, '/') + 1, *dot = strrchr(name, '.');

	if (!level->up && !strcmp(name, TREE_MAPFILE))
		scanner->tree->root_mapfile = xstrdup(path);
	else if (level->up && dot && !ascii_fold_compare(dot, ".json"))
		diag_warning(PLACE_OF(path),
			     "not read; write \".json\" in lower case");
}

static void tree_enter(struct tree_scanner *scanner,
		       const struct tree_level *up, const char *path,
		       const struct stat *st)
{
	struct tree *tree = scanner->tree;
	struct tree_level level = { up, path, st->st_dev, st->st_ino,
				    tree->folder_count };
	const char *name = path + scanner->root_size, *fault = name_fault(name);
	struct tree_folder *folder;

	if (!selection_has_arch(scanner->selection, name)) {
		tree->partial = true;
		return;
	}
	for (; up; up = up->up) {
		if (up->device == level.device && up->inode == level.inode) {
			tree_error(scanner, path,
				   "a loop of symbolic links: this is %s again",
				   up->path);
			return;
		}
	}
	if (fault) {
		tree_error(scanner, path, "the table's name %s", fault);
		return;
	}
	if (!tree_has_room(scanner, path, tree->folder_count, TREE_FOLDERS_MAX,
			   "folders"))
		return;
	folder = ARRAY_PUSH(tree->folders, tree->folder_count);
	folder->name = xstrdup(name);
	folder->arch = xstrdup(name);
	folder->arch[strcspn(name, "/")] = 0;
	folder->is_arch = !level.up->up;
	tree_scan_folder(scanner, &level);
}

static void tree_visit(struct tree_scanner *scanner,
		       const struct tree_level *level, const char *path)
{
	struct stat st;

	if (!stat(path, &st)) {
		if (S_ISDIR(st.st_mode))
			tree_enter(scanner, level, path, &st);
		else if (level->up && tree_wants_file(path))
			tree_add_file(scanner, level, path, &st);
		else
			tree_skip_file(scanner, level, path);
	} else if (errno == ELOOP) {
		tree_error(scanner, path, "a loop of symbolic links");
	} else if (errno != ENOENT) {
		tree_error(scanner, path, "cannot read: %s", strerror(errno));
	} else if (tree_wants_file(path)) {
		tree_error(scanner, path, "a symbolic link that leads nowhere");
	}
}

static int tree_order_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The sorted names in a folder. */
static char **tree_list(struct tree_scanner *scanner, const char *path,
			size_t *count)
{
	DIR *dir = opendir(path);
	char **names = NULL;
	struct dirent *item;

	*count = 0;
	while (dir && (errno = 0, item = readdir(dir)))
		if (item->d_name[0] != '.')
			*ARRAY_PUSH(names, *count) = xstrdup(item->d_name);
	if (errno)
		tree_error(scanner, path, "cannot read: %s", strerror(errno));
	if (dir)
		closedir(dir);
	sort_array(names, *count, sizeof(*names), tree_order_names);
	return names;
}

static void tree_scan_folder(struct tree_scanner *scanner,
			     const struct tree_level *level)
{
	struct buf path = { 0 };
	size_t count, size;
	char **names = tree_list(scanner, level->path, &count);

	depend_on_folder(level->path);
	buf_add_text(&path, level->path);
	if (path.data[path.size - 1] != '/')
		buf_add_byte(&path, '/');
	size = path.size;
	if (!level->up)
		scanner->root_size = size;

	for (size_t i = 0; i < count; i++) {
		buf_cut(&path, size);
		buf_add_text(&path, names[i]);
		if (!scanner->stopped)
			tree_visit(scanner, level, buf_text(&path));
		free(names[i]);
	}
	free(names);
	buf_free(&path);
}

void tree_scan(struct tree *tree, const char *root, struct selection *selection)
{
	struct tree_scanner scanner = { .tree = tree, .selection = selection };
	struct tree_level level = { .path = root };
	struct stat st;

	*tree = (struct tree){ 0 };
	if (stat(root, &st)) {
		tree_error(&scanner, root, "cannot read: %s", strerror(errno));
		return;
	}
	level.device = st.st_dev;
	level.inode = st.st_ino;
	tree_scan_folder(&scanner, &level);
	if (scanner.stopped) {
		tree_free(tree);
		tree->partial = true;
	}
}

void tree_free(struct tree *tree)
{
	for (size_t i = 0; i < tree->folder_count; i++) {
		struct tree_folder *folder = &tree->folders[i];

		for (size_t j = 0; j < folder->file_count; j++)
			free(folder->files[j].path);
		free(folder->files);
		free(folder->name);
		free(folder->arch);
	}
	free(tree->folders);
	free(tree->root_mapfile);
	*tree = (struct tree){ 0 };
}
