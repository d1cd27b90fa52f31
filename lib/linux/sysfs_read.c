// SPDX-License-Identifier: MIT
/*
 * Read the lazy parts of a PMU from sysfs: its handle, the list of its formats or
 * events, and one item of such a list.
 *
 * A server has hundreds of PMUs with thousands of files, so each part is read only
 * when it is first needed. It is built in one block of memory, its strings behind
 * its struct, and published by compare-and-swap. Threads that race each build a
 * copy, and the losers free theirs.
 */
#include "linux.h"

#define SYSFS_FILES_MAX 5 /* that make up one part */
#define SYSFS_END_MAX 16 /* the longest suffix of their paths, with a NUL */

static const char *const sysfs_folders[PMU_FOLDERS] = {
	[PMU_FORMATS] = "/format/",
	[PMU_EVENTS] = "/events/",
};

/* These use the kernel's software context, so their events join any group. */
static const char *const sysfs_software_pmus[] = {
	"software", "tracepoint", "breakpoint", "kprobe", "uprobe", "msr",
};

enum sysfs_pmu_file {
	SYSFS_TYPE,
	SYSFS_CPUS,
	SYSFS_CPUMASK,
	SYSFS_IDENTIFIER,
	SYSFS_ALIAS,
	SYSFS_PMU_FILES,
};

static const char *const sysfs_pmu_files[SYSFS_PMU_FILES] = {
	[SYSFS_TYPE] = "/type",	      [SYSFS_CPUS] = "/cpus",
	[SYSFS_CPUMASK] = "/cpumask", [SYSFS_IDENTIFIER] = "/identifier",
	[SYSFS_ALIAS] = "/alias",
};

enum sysfs_event_file {
	SYSFS_TERMS,
	SYSFS_SCALE,
	SYSFS_UNIT,
	SYSFS_PER_PACKAGE,
	SYSFS_SNAPSHOT,
	SYSFS_EVENT_FILES,
};

static const char *const sysfs_event_files[SYSFS_EVENT_FILES] = {
	[SYSFS_TERMS] = "",
	[SYSFS_SCALE] = ".scale",
	[SYSFS_UNIT] = ".unit",
	[SYSFS_PER_PACKAGE] = ".per-pkg",
	[SYSFS_SNAPSHOT] = ".snapshot",
};

/* The files of one part. Their paths are @stem and a suffix each. */
struct sysfs_files {
	char stem[FILE_PATH_SIZE + SYSFS_END_MAX];
	char *text[SYSFS_FILES_MAX]; /* NULL for one that does not exist */
	char *spare; /* the unused rest of the block of sysfs_new_block() */
};

/* Most boxes of an uncore have no events, and they share this list. */
static const struct pmu_list sysfs_no_items;

static void sysfs_free(const void *block)
{
	if (block != &sysfs_no_items)
		free((void *)block);
}

static int sysfs_publish(struct lazy *lazy, const void *block)
{
	/* Without compare-and-swap, the image is for one thread as well. */
	if (!PMUTAB_WITH_CAS)
		lazy->address = (uintptr_t)block;
	else if (!port_cas(&lazy->address, (uintptr_t)0, (uintptr_t)block))
		sysfs_free(block);
	return 0;
}

/* Read the files that end in @ends. The first must exist. */
static int sysfs_read_files(struct sysfs_files *files, const char *const *ends,
			    size_t count, struct pmutab_diag *diag)
{
	char *path = files->stem, *end = path + strlen(path);
	int err = 0;
	size_t i;

	for (i = 0; !err && i < count; i++) {
		memcpy(end, ends[i], strlen(ends[i]) + 1);
		err = pmutab__file_read(path, &files->text[i], diag);
		if (!err && !files->text[0]) {
			errno = ENOENT;
			err = pmutab__file_fail(path, diag);
		}
	}
	*end = '\0';
	return err;
}

static void sysfs_free_files(struct sysfs_files *files)
{
	size_t i;

	for (i = 0; i < SYSFS_FILES_MAX; i++)
		free(files->text[i]);
}

/* A zeroed block of @size bytes, with room behind for the stem and the texts. */
static void *sysfs_new_block(struct sysfs_files *files, size_t size)
{
	size_t i, room = size + strlen(files->stem) + 1;
	char *block;

	for (i = 0; i < SYSFS_FILES_MAX; i++)
		room += files->text[i] ? strlen(files->text[i]) + 1 : 0;
	block = calloc(1, room);
	files->spare = block ? block + size : NULL;
	return block;
}

/* Copy @text into the block, or give @otherwise when it is NULL. */
static const char *sysfs_keep(struct sysfs_files *files, const char *text,
			      const char *otherwise)
{
	char *copy = files->spare;

	if (!text)
		return otherwise;
	files->spare += strlen(text) + 1;
	return memcpy(copy, text, (size_t)(files->spare - copy));
}

/* "PATH:1:COLUMN: cause: text" */
static int sysfs_malformed(const struct sysfs_files *files, const char *end,
			   const char *text, size_t at, const char *cause,
			   struct pmutab_diag *diag)
{
	char column[TEXT_NUMBER_SIZE];

	return DIAG_FAIL(diag, PMUTAB_ESYNTAX, "%s%s:1:%s: %s: '%s'",
			 files->stem, end, pmutab__decimal(column, at + 1),
			 cause, text);
}

static uint32_t sysfs_flags_of(const struct pmu_entry *entry, bool has_cpumask)
{
	size_t i;

	if (entry->is_core)
		return PMUTAB_PMU_CORE;
	if (has_cpumask)
		return PMUTAB_PMU_UNCORE;
	for (i = 0; i < ARRAY_SIZE(sysfs_software_pmus); i++)
		if (!strcmp(entry->name, sysfs_software_pmus[i]))
			return PMUTAB_PMU_SOFTWARE;
	return 0;
}

static int sysfs_make_handle(struct pmu_entry *entry, struct sysfs_files *files,
			     struct pmutab_diag *diag)
{
	char *const *text = files->text;
	const char *end = text[SYSFS_TYPE];
	struct pmu_handle *handle;
	uint64_t type;

	if (pmutab__number_read(&end, false, &type) || *end ||
	    type >= PMUTAB_TYPE_UNKNOWN)
		return sysfs_malformed(files, sysfs_pmu_files[SYSFS_TYPE],
				       text[SYSFS_TYPE], 0,
				       "expected a number of 32 bits", diag);
	handle = sysfs_new_block(files, sizeof(*handle));
	if (!handle)
		return pmutab__diag_plain(diag, PMUTAB_ENOMEM);
	handle->entry = entry;
	handle->pmu.name = entry->name;
	handle->pmu.type = (uint32_t)type;
	handle->pmu.flags = sysfs_flags_of(entry, text[SYSFS_CPUMASK]);
	handle->pmu.table = entry->table;
	handle->pmu.path = sysfs_keep(files, files->stem, NULL);
	handle->pmu.cpus = sysfs_keep(
		files, text[text[SYSFS_CPUS] ? SYSFS_CPUS : SYSFS_CPUMASK],
		NULL);
	handle->pmu.identifier =
		sysfs_keep(files, text[SYSFS_IDENTIFIER], NULL);
	handle->alias = sysfs_keep(files, text[SYSFS_ALIAS], NULL);
	return sysfs_publish(&entry->handle, handle);
}

static int sysfs_read_handle(struct pmu_entry *entry, struct pmutab_diag *diag)
{
	struct sysfs_files files = { .spare = NULL };
	int err = FILE_PATH(files.stem, diag, sysfs_of(entry->owner)->devices,
			    entry->name);

	if (!err)
		err = sysfs_read_files(&files, sysfs_pmu_files, SYSFS_PMU_FILES,
				       diag);
	if (!err)
		err = sysfs_make_handle(entry, &files, diag);
	sysfs_free_files(&files);
	return err;
}

/* Whether a file of the events folder is such as NAME.scale, and so no event. */
static bool sysfs_is_companion(const char *name)
{
	const char *dot = strrchr(name, '.');
	size_t i;

	for (i = SYSFS_TERMS + 1; dot && i < SYSFS_EVENT_FILES; i++)
		if (!strcmp(dot, sysfs_event_files[i]))
			return true;
	return false;
}

static const struct pmu_list *sysfs_make_list(const struct file_list *names,
					      enum pmu_folder folder)
{
	size_t i, size = sizeof(struct pmu_list);
	struct pmu_list *list;
	char *spare;

	if (!names->count)
		return &sysfs_no_items;
	for (i = 0; i < names->count; i++)
		size += sizeof(struct pmu_item) + strlen(names->names[i]) + 1;
	list = calloc(1, size);
	if (!list)
		return NULL;
	spare = (char *)(list->items + names->count);
	for (i = 0; i < names->count; i++) {
		struct pmu_item *item = &list->items[list->count];

		if (folder == PMU_EVENTS && sysfs_is_companion(names->names[i]))
			continue;
		item->name.length = strlen(names->names[i]);
		item->name.at =
			memcpy(spare, names->names[i], item->name.length + 1);
		spare += item->name.length + 1;
		list->count++;
	}
	return list;
}

static int sysfs_read_list(struct pmu_entry *entry, enum pmu_folder folder,
			   struct pmutab_diag *diag)
{
	char path[FILE_PATH_SIZE];
	const struct pmu_list *list;
	struct file_list *names;
	int err;

	err = FILE_PATH(path, diag, sysfs_of(entry->owner)->devices,
			entry->name, sysfs_folders[folder]);
	if (!err)
		err = pmutab__file_list(path, &names, diag);
	if (err)
		return err;
	list = sysfs_make_list(names, folder);
	free(names);
	if (!list)
		return pmutab__diag_plain(diag, PMUTAB_ENOMEM);
	return sysfs_publish(&entry->lists[folder], list);
}

static int sysfs_make_format(struct pmu_item *item, struct sysfs_files *files,
			     struct pmutab_diag *diag)
{
	struct pmutab_format format = { .name = item->name.at }, *kept;
	struct pmutab_diag fault;

	if (pmutab__format_read(files->text[0], &format, &fault))
		return sysfs_malformed(files, "", files->text[0],
				       fault.where.at, fault.message, diag);
	kept = malloc(sizeof(*kept));
	if (!kept)
		return pmutab__diag_plain(diag, PMUTAB_ENOMEM);
	*kept = format;
	return sysfs_publish(&item->value, kept);
}

static bool sysfs_is_set(const char *text)
{
	return text && strcmp(text, "0");
}

static int sysfs_make_event(struct pmu_item *item, struct sysfs_files *files,
			    struct pmutab_diag *diag)
{
	char *const *text = files->text;
	const char *scale = text[SYSFS_SCALE];
	struct pmutab_kernel_event *event;

	if (!*text[SYSFS_TERMS])
		return sysfs_malformed(files, "", "", 0,
				       "expected terms such as event=0x3c",
				       diag);
	if (scale && scale[pmutab__scale_length(scale)])
		return sysfs_malformed(files, sysfs_event_files[SYSFS_SCALE],
				       scale, pmutab__scale_length(scale),
				       "expected a number such as 6.1e-5",
				       diag);
	event = sysfs_new_block(files, sizeof(*event));
	if (!event)
		return pmutab__diag_plain(diag, PMUTAB_ENOMEM);
	event->name = item->name.at;
	event->terms = sysfs_keep(files, text[SYSFS_TERMS], "");
	event->scale = sysfs_keep(files, scale, "");
	event->unit = sysfs_keep(files, text[SYSFS_UNIT], "");
	if (sysfs_is_set(text[SYSFS_PER_PACKAGE]))
		event->flags |= PMUTAB_ENCODING_PER_PACKAGE;
	if (sysfs_is_set(text[SYSFS_SNAPSHOT]))
		event->flags |= PMUTAB_ENCODING_SNAPSHOT;
	return sysfs_publish(&item->value, event);
}

static int sysfs_read_item(struct pmu_entry *entry, enum pmu_folder folder,
			   struct pmu_item *item, struct pmutab_diag *diag)
{
	struct sysfs_files files = { .spare = NULL };
	bool is_event = folder == PMU_EVENTS;
	int err = FILE_PATH(files.stem, diag, sysfs_of(entry->owner)->devices,
			    entry->name, sysfs_folders[folder], item->name.at);

	if (!err)
		err = sysfs_read_files(&files, sysfs_event_files,
				       is_event ? SYSFS_EVENT_FILES : 1, diag);
	if (!err)
		err = is_event ? sysfs_make_event(item, &files, diag)
			       : sysfs_make_format(item, &files, diag);
	sysfs_free_files(&files);
	return err;
}

void pmutab__sysfs_attach(struct pmutab_pmus *pmus)
{
	static const struct pmu_reader reader = {
		.handle = sysfs_read_handle,
		.list = sysfs_read_list,
		.item = sysfs_read_item,
	};

	pmus->reader = &reader;
}

void pmutab__sysfs_release(struct pmutab_pmus *pmus)
{
	size_t i, j, folder;

	for (i = 0; i < pmus->count; i++) {
		struct pmu_entry *entry = &pmus->entries[i];

		if (!pmu_in_sysfs(entry))
			continue;
		for (folder = 0; folder < PMU_FOLDERS; folder++) {
			struct pmu_list *list = lazy_get(&entry->lists[folder]);

			for (j = 0; list && j < list->count; j++)
				free(lazy_get(&list->items[j].value));
			sysfs_free(list);
		}
		free(lazy_get(&entry->handle));
	}
}
