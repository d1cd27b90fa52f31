// SPDX-License-Identifier: MIT
/* The folders of a tree and their JSON and CSV files, in bytewise order. */
#include "../posix.h"

#include "source.h"
#include "walk.h"

struct walker {
	struct walk *walk;
	struct choice *choice;
	size_t root_size; /* with the slash that follows it */
	bool stopped;
};

/* One folder on the way down from the root. */
struct walk_level {
	const struct walk_level *up;
	const char *path;
	dev_t device;
	ino_t inode;
	size_t folder; /* its index in walk.folders, unless it is the root */
};

static void walk_folder(struct walker *walker, const struct walk_level *level);

port_printf(3, 4) static void walk_error(struct walker *walker,
					 const char *path, const char *format,
					 ...)
{
	va_list args;

	walker->walk->partial = true;
	va_start(args, format);
	diag_report(true, PLACE_OF(path), format, args);
	va_end(args);
}

static bool walk_has_suffix(const char *name, const char *suffix)
{
	const char *dot = strrchr(name, '.');

	return dot && !strcmp(dot, suffix);
}

static bool walk_wants_file(const char *name)
{
	return walk_has_suffix(name, ".json") || walk_has_suffix(name, ".csv");
}

static bool walk_has_room(struct walker *walker, const char *path, size_t count,
			  size_t limit, const char *noun)
{
	if (count < limit)
		return true;
	walk_error(walker, path, "more %s in the tree than the limit of %zu",
		   noun, limit);
	walker->stopped = true;
	return false;
}

static void walk_add_file(struct walker *walker, const struct walk_level *level,
			  const char *path, const struct stat *st)
{
	struct walk *walk = walker->walk;
	struct walk_folder *folder = &walk->folders[level->folder];
	size_t name_at = (size_t)(strrchr(path, '/') + 1 - path);
	const char *fault = name_fault(path + name_at);
	struct walk_file *file;

	if (!S_ISREG(st->st_mode)) {
		walk_error(walker, path, "not a regular file");
		return;
	}
	if (fault) {
		walk_error(walker, path, "the file's name %s", fault);
		return;
	}
	if (!walk_has_room(walker, path, walk->file_count++, WALK_FILES_MAX,
			   "files"))
		return;
	file = ARRAY_PUSH(folder->files, folder->file_count);
	file->path = xstrdup(path);
	file->name = file->path + name_at;
	file->is_json = walk_has_suffix(file->name, ".json");
}

/* A file that is not read may still show what the user meant. */
static void walk_pass_file(struct walker *walker,
			   const struct walk_level *level, const char *path)
{
	const char *name = strrchr(path, '/') + 1, *dot = strrchr(name, '.');

	if (!level->up && !strcmp(name, WALK_MAPFILE))
		walker->walk->root_mapfile = xstrdup(path);
	else if (level->up && dot && !ascii_fold_compare(dot, ".json"))
		diag_warning(PLACE_OF(path),
			     "not read; write \".json\" in lower case");
}

static void walk_enter(struct walker *walker, const struct walk_level *up,
		       const char *path, const struct stat *st)
{
	struct walk *walk = walker->walk;
	struct walk_level level = { up, path, st->st_dev, st->st_ino,
				    walk->folder_count };
	const char *name = path + walker->root_size, *fault = name_fault(name);
	struct walk_folder *folder;

	if (!choice_has_arch(walker->choice, name)) {
		walk->partial = true;
		return;
	}
	for (; up; up = up->up) {
		if (up->device == level.device && up->inode == level.inode) {
			walk_error(walker, path,
				   "a loop of symbolic links: this is %s again",
				   up->path);
			return;
		}
	}
	if (fault) {
		walk_error(walker, path, "the table's name %s", fault);
		return;
	}
	if (!walk_has_room(walker, path, walk->folder_count, WALK_FOLDERS_MAX,
			   "folders"))
		return;
	folder = ARRAY_PUSH(walk->folders, walk->folder_count);
	folder->name = xstrdup(name);
	folder->arch = xstrdup(name);
	folder->arch[strcspn(name, "/")] = 0;
	folder->is_arch = !level.up->up;
	walk_folder(walker, &level);
}

static void walk_visit(struct walker *walker, const struct walk_level *level,
		       const char *path)
{
	struct stat st;

	if (!stat(path, &st)) {
		if (S_ISDIR(st.st_mode))
			walk_enter(walker, level, path, &st);
		else if (level->up && walk_wants_file(path))
			walk_add_file(walker, level, path, &st);
		else
			walk_pass_file(walker, level, path);
	} else if (errno == ELOOP) {
		walk_error(walker, path, "a loop of symbolic links");
	} else if (errno != ENOENT) {
		walk_error(walker, path, "cannot read: %s", strerror(errno));
	} else if (walk_wants_file(path)) {
		walk_error(walker, path, "a symbolic link that leads nowhere");
	}
}

static int walk_order_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The sorted names in a folder. */
static char **walk_list(struct walker *walker, const char *path, size_t *count)
{
	DIR *dir = opendir(path);
	char **names = NULL;
	struct dirent *item;

	*count = 0;
	while (dir && (errno = 0, item = readdir(dir)))
		if (item->d_name[0] != '.')
			*ARRAY_PUSH(names, *count) = xstrdup(item->d_name);
	if (errno)
		walk_error(walker, path, "cannot read: %s", strerror(errno));
	if (dir)
		closedir(dir);
	sort_array(names, *count, sizeof(*names), walk_order_names);
	return names;
}

static void walk_folder(struct walker *walker, const struct walk_level *level)
{
	struct buf path = { 0 };
	size_t count, size;
	char **names = walk_list(walker, level->path, &count);

	buf_add_text(&path, level->path);
	if (path.data[path.size - 1] != '/')
		buf_add_byte(&path, '/');
	size = path.size;
	if (!level->up)
		walker->root_size = size;

	for (size_t i = 0; i < count; i++) {
		buf_cut(&path, size);
		buf_add_text(&path, names[i]);
		if (!walker->stopped)
			walk_visit(walker, level, buf_text(&path));
		free(names[i]);
	}
	free(names);
	buf_free(&path);
}

void walk_tree(struct walk *walk, const char *root, struct choice *choice)
{
	struct walker walker = { .walk = walk, .choice = choice };
	struct walk_level level = { .path = root };
	struct stat st;

	*walk = (struct walk){ 0 };
	if (stat(root, &st)) {
		walk_error(&walker, root, "cannot read: %s", strerror(errno));
		return;
	}
	level.device = st.st_dev;
	level.inode = st.st_ino;
	walk_folder(&walker, &level);
	if (walker.stopped) {
		walk_free(walk);
		walk->partial = true;
	}
}

void walk_free(struct walk *walk)
{
	for (size_t i = 0; i < walk->folder_count; i++) {
		struct walk_folder *folder = &walk->folders[i];

		for (size_t j = 0; j < folder->file_count; j++)
			free(folder->files[j].path);
		free(folder->files);
		free(folder->name);
		free(folder->arch);
	}
	free(walk->folders);
	free(walk->root_mapfile);
	*walk = (struct walk){ 0 };
}
