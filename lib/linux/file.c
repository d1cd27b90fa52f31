// SPDX-License-Identifier: MIT
/* Read small files and list folders. */
#include "linux.h"

int pmutab__file_fail(const char *path, struct pmutab_diag *diag)
{
	int cause = errno;
	int err = cause == ENOMEM ? PMUTAB_ENOMEM : PMUTAB_ESYSTEM;

	DIAG_FAIL(diag, err, "%s: %s", path, strerror(cause));
	errno = cause;
	return err;
}

int pmutab__file_path(char path[FILE_PATH_SIZE], const char *const *parts,
		      struct pmutab_diag *diag)
{
	struct sink sink = { path, FILE_PATH_SIZE, 0 };

	for (size_t i = 0; parts[i]; i++)
		pmutab__put_text(&sink, parts[i]);
	pmutab__put(&sink, "", 1);
	if (sink.length <= sink.size)
		return 0;
	errno = ENAMETOOLONG;
	return pmutab__file_fail(parts[0], diag);
}

/* A buffer that grows by doubling: @size <= @room, and all 0 at first. */
struct file_bytes {
	char *data;
	size_t size;
	size_t room;
};

static bool file_reserve(struct file_bytes *bytes, size_t more)
{
	size_t room = 2 * bytes->size + more;
	char *data;

	if (bytes->data && bytes->room - bytes->size >= more)
		return true;
	data = realloc(bytes->data, room);
	if (!data) {
		errno = ENOMEM;
		return false;
	}
	bytes->data = data;
	bytes->room = room;
	return true;
}

int pmutab__file_slurp(int fd, const char *path, size_t limit, char **bytes,
		       size_t *size, struct pmutab_diag *diag)
{
	struct file_bytes got = { 0 };
	char number[TEXT_NUMBER_SIZE];
	ssize_t count;

	while (got.size <= limit) {
		count = -1;
		if (file_reserve(&got, 64))
			count = read(fd, got.data + got.size,
				     got.room - got.size - 1);
		if (count > 0) {
			got.size += (size_t)count;
		} else if (!count) {
			got.data[got.size] = '\0';
			*bytes = got.data;
			*size = got.size;
			return 0;
		} else if (errno != EINTR) {
			free(got.data);
			return pmutab__file_fail(path, diag);
		}
	}
	free(got.data);
	return DIAG_FAIL(diag, PMUTAB_ELIMIT, "%s: longer than %s bytes", path,
			 pmutab__decimal(number, limit));
}

static void file_trim(char *text)
{
	const char *start = text_after(text, "\xef\xbb\xbf");
	size_t length;

	start = text_skip_space(start ? start : text);
	length = strlen(start);
	while (length && ascii_is_space(start[length - 1]))
		length--;
	memmove(text, start, length);
	text[length] = '\0';
}

int pmutab__file_read(const char *path, char **text, struct pmutab_diag *diag)
{
	/* Without O_NONBLOCK, a FIFO in a stand-in would hang the caller. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	size_t size = 0;
	char *bytes = NULL;
	int err;

	*text = NULL;
	if (fd < 0)
		return errno == ENOENT ? 0 : pmutab__file_fail(path, diag);
	err = pmutab__file_slurp(fd, path, FILE_TEXT_MAX, &bytes, &size, diag);
	libc_close(fd);
	if (!bytes)
		return err;
	if (strlen(bytes) != size) {
		free(bytes);
		return DIAG_FAIL(diag, PMUTAB_ESYNTAX,
				 "%s: holds a NUL byte; save it as UTF-8",
				 path);
	}
	file_trim(bytes);
	*text = bytes;
	return 0;
}

int pmutab__file_number(const char *const *parts, long *value)
{
	char path[FILE_PATH_SIZE], *text;
	uint64_t magnitude = 0;
	const char *end;
	int err;

	err = pmutab__file_path(path, parts, NULL);
	if (!err)
		err = pmutab__file_read(path, &text, NULL);
	if (err)
		return err;
	if (!text)
		return PMUTAB_EMISSING;
	end = text + (*text == '-');
	if (pmutab__number_read(&end, false, &magnitude) || *end ||
	    magnitude > LONG_MAX)
		err = PMUTAB_ESYNTAX;
	else
		*value = *text == '-' ? -(long)magnitude : (long)magnitude;
	free(text);
	return err;
}

static int file_compare_names(const void *a, const void *b)
{
	const char *const *left = a, *const *right = b;
	int order = ascii_fold_compare(*left, *right);

	return order ? order : strcmp(*left, *right);
}

/* Append each name with its NUL. Returns their count, or -1 with errno. */
static long file_read_names(DIR *folder, struct file_bytes *names)
{
	const struct dirent *entry;
	long count = 0;

	while (errno = 0, (entry = readdir(folder))) {
		size_t size = strlen(entry->d_name) + 1;

		if (entry->d_name[0] == '.')
			continue;
		errno = EFBIG;
		if (++count > FILE_LIST_MAX || !file_reserve(names, size))
			return -1;
		memcpy(names->data + names->size, entry->d_name, size);
		names->size += size;
	}
	return errno ? -1 : count;
}

static long file_read_folder(const char *path, struct file_bytes *names)
{
	DIR *folder = opendir(path);
	long count;
	int cause;

	if (!folder)
		return errno == ENOENT || errno == ENOTDIR ? 0 : -1;
	count = file_read_names(folder, names);
	cause = errno;
	closedir(folder);
	errno = cause;
	return count;
}

static struct file_list *file_make_list(const struct file_bytes *names,
					size_t count)
{
	size_t head = sizeof(struct file_list) + count * sizeof(char *);
	struct file_list *list = malloc(head + names->size);
	const char *name;
	size_t i;

	if (!list) {
		errno = ENOMEM;
		return NULL;
	}
	list->count = count;
	if (!count)
		return list;
	name = memcpy((char *)list + head, names->data, names->size);
	for (i = 0; i < count; i++, name += strlen(name) + 1)
		list->names[i] = name;
	qsort(list->names, count, sizeof(char *), file_compare_names);
	return list;
}

int pmutab__file_list(const char *path, struct file_list **list,
		      struct pmutab_diag *diag)
{
	struct file_bytes names = { 0 };
	long count = file_read_folder(path, &names);
	int err = 0;

	*list = count < 0 ? NULL : file_make_list(&names, (size_t)count);
	if (!*list)
		err = pmutab__file_fail(path, diag);
	free(names.data);
	return err;
}
