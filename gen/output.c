// SPDX-License-Identifier: MIT
/*
 * Atomic replacement of the output files. Each is first written to a temporary
 * file in its own folder ("staged"), and all are renamed only once all are
 * complete, so a failure leaves the old files intact. Devices and pipes cannot
 * be replaced, and are written directly, first.
 */
#include "posix.h"

#include "gen.h"

#define OUTPUT_LINKS_MAX 40
#define OUTPUT_LINK_SIZE 4096

static bool output_check(const struct output *output, int err)
{
	if (err)
		diag_error(PLACE_OF(output->path), "cannot write: %s",
			   strerror(err));
	return !err;
}

/* Write @content and close @fd. Returns 0 or an errno, as do those below. */
static int output_fill(int fd, const struct buf *content)
{
	int err = 0;

	for (size_t done = 0; !err && done < content->size;) {
		ssize_t size =
			write(fd, content->data + done, content->size - done);

		if (size <= 0)
			err = size ? errno : ENOSPC;
		else
			done += (size_t)size;
	}
	/* NFS, for one, reports a full disk only at close(). */
	return close(fd) && !err ? errno : err;
}

/* /dev/stdout may lead to a file that the shell has open, even to append. */
static bool output_is_stdout(const char *path)
{
	return !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

/* Whether @path must be written in place, as /dev/null must. */
static bool output_is_stream(const char *path)
{
	struct stat st;

	return output_is_stdout(path) ||
	       (!stat(path, &st) && !S_ISREG(st.st_mode));
}

static int output_stream(const struct output *output)
{
	int fd = output_is_stdout(output->path)
			 ? dup(STDOUT_FILENO)
			 : posix_open(output->path, O_WRONLY);

	return fd < 0 ? errno : output_fill(fd, output->content);
}

/* The length of the folder of @path, with its slash. */
static size_t output_folder_size(const struct buf *path)
{
	const char *slash = strrchr(buf_text(path), '/');

	return slash ? (size_t)(slash + 1 - buf_text(path)) : 0;
}

/* Follow links to the file to replace, which need not exist yet. */
static int output_resolve(struct output *output)
{
	struct buf *target = &output->target;
	char link[OUTPUT_LINK_SIZE];

	buf_add_text(target, output->path);
	for (int i = 0; i < OUTPUT_LINKS_MAX; i++) {
		ssize_t size = readlink(buf_text(target), link, sizeof(link));

		if (size <= 0)
			return errno == EINVAL || errno == ENOENT ? 0 : errno;
		if (size == sizeof(link))
			return ENAMETOOLONG;
		buf_cut(target, *link == '/' ? 0 : output_folder_size(target));
		buf_add(target, link, (size_t)size);
	}
	return ELOOP;
}

static int output_stage(struct output *output)
{
	struct buf *temporary = &output->temporary;
	int fd, err = output_resolve(output);
	unsigned int serial = 0;
	struct stat st;

	if (err)
		return err;
	do {
		buf_cut(temporary, 0);
		buf_add(temporary, output->target.data,
			output_folder_size(&output->target));
		buf_printf(temporary, ".pmutab-gen.%ld.%u", (long)getpid(),
			   serial++);
		fd = posix_open(buf_text(temporary),
				O_WRONLY | O_CREAT | O_EXCL, 0666);
	} while (fd < 0 && errno == EEXIST);
	if (fd < 0) {
		err = errno;
		buf_cut(temporary, 0);
		return err;
	}
	/* Not every file system has modes, so this may fail. */
	if (!stat(buf_text(&output->target), &st))
		fchmod(fd, st.st_mode & 0777);
	return output_fill(fd, output->content);
}

static int output_commit(struct output *output)
{
	if (rename(buf_text(&output->temporary), buf_text(&output->target)))
		return errno;
	buf_cut(&output->temporary, 0);
	return 0;
}

static bool output_replace_files(struct output *outputs, size_t count)
{
	struct output *output, *end = outputs + count;
	bool good = true;

	for (output = outputs; good && output < end; output++)
		if (!output_is_stream(output->path))
			good = output_check(output, output_stage(output));
	for (output = outputs; output < end; output++) {
		if (good && output->temporary.size)
			good = output_check(output, output_commit(output));
		if (output->temporary.size)
			unlink(buf_text(&output->temporary));
		buf_free(&output->temporary);
		buf_free(&output->target);
	}
	return good;
}

bool output_write(struct output *outputs, size_t count)
{
	bool good;

	posix_survive_size_limit();
	for (struct output *output = outputs; output < outputs + count;
	     output++)
		if (output_is_stream(output->path) &&
		    !output_check(output, output_stream(output)))
			return false;

	/* Block signals, so that none leaves a temporary file behind. */
	posix_block_signals(true);
	good = output_replace_files(outputs, count);
	posix_block_signals(false);
	return good;
}
