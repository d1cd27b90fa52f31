// SPDX-License-Identifier: MIT
/*
 * Put a CPU id together from the "key: value" lines of /proc, in the form that the
 * architecture's mapfile has. procfs_readers[] lists the file and the keys of each
 * architecture, and the function that formats their values.
 */
#include "linux.h"

#define PROCFS_KEYS 5
#define PROCFS_LINE_SIZE 128 /* the rest of a longer line is passed over */

/* The first value of each key, or "". */
struct procfs_values {
	char of[PROCFS_KEYS][PROCFS_LINE_SIZE];
};

/* The number that @text starts with, or 0. */
static unsigned long procfs_number(const char *text)
{
	uint64_t value = 0;

	pmutab__number_read(&text, false, &value);
	return (unsigned long)value;
}

/* Read a line and cut it at its colon. Returns the value, or NULL at the end. */
static const char *procfs_next(FILE *file, char key[PROCFS_LINE_SIZE])
{
	size_t length = 0;
	char *value, *end;
	int c;

	while ((c = getc(file)) != '\n' && c != EOF)
		if (length < PROCFS_LINE_SIZE - 1)
			key[length++] = (char)c;
	key[length] = '\0';
	value = strchr(key, ':');
	if (!value)
		return c == EOF ? NULL : "";
	for (end = value; end > key && ascii_is_space(end[-1]);)
		end--;
	*end = '\0';
	return text_skip_space(value + 1);
}

/* Whether all of @keys, which may end with NULL, were found for that CPU. */
static bool procfs_scan(const char *proc, const char *name, int cpu,
			const char *const keys[PROCFS_KEYS],
			struct procfs_values *values)
{
	char path[FILE_PATH_SIZE], key[PROCFS_LINE_SIZE];
	size_t i, count = 0, found = 0;
	bool is_ours = cpu < 0;
	const char *value;
	FILE *file;

	memset(values, 0, sizeof(*values));
	while (count < PROCFS_KEYS && keys[count])
		count++;
	file = FILE_PATH(path, NULL, proc, name) ? NULL : fopen(path, "re");
	if (!file)
		return false;
	while (found < count && (value = procfs_next(file, key))) {
		if (cpu >= 0 && !strcmp(key, "processor"))
			is_ours = procfs_number(value) == (unsigned long)cpu;
		for (i = 0; is_ours && *value && i < count; i++) {
			if (values->of[i][0] || strcmp(key, keys[i]))
				continue;
			memcpy(values->of[i], value, strlen(value) + 1);
			found++;
		}
	}
	fclose(file);
	return found == count;
}

/* Each writer returns what snprintf() does, or -1 for a malformed value. */
static int procfs_x86(const struct procfs_values *v, char *id)
{
	return snprintf(id, PROCFS_ID_SIZE, "%s-%lu-%lX-%lX", v->of[0],
			procfs_number(v->of[1]), procfs_number(v->of[2]),
			procfs_number(v->of[3]));
}

static int procfs_arm(const struct procfs_values *v, char *id)
{
	/* The architecture field is 0xf on every core that has a PMU table. */
	unsigned long midr = procfs_number(v->of[0]) << 24 |
			     procfs_number(v->of[1]) << 20 | 0xful << 16 |
			     procfs_number(v->of[2]) << 4 |
			     procfs_number(v->of[3]);

	return snprintf(id, PROCFS_ID_SIZE, "0x%016lx", midr);
}

static int procfs_riscv(const struct procfs_values *v, char *id)
{
	return snprintf(id, PROCFS_ID_SIZE, "%s-%s-%s", v->of[0], v->of[1],
			v->of[2]);
}

/* Whether a POWER partition runs as an older CPU than the one that it is on. */
static bool procfs_is_compat_mode(void)
{
	const char *platform = (const char *)getauxval(AT_PLATFORM);
	const char *base = (const char *)getauxval(AT_BASE_PLATFORM);

	return platform && base && strcmp(platform, base);
}

/* The revision is such as "2.0 (pvr 0080 0200)". */
static int procfs_powerpc(const struct procfs_values *v, char *id)
{
	const char *pvr = strstr(v->of[0], "(pvr ");
	uint64_t version, revision;

	/* Only the architected events count then, and this id is their table's. */
	if (procfs_is_compat_mode())
		return snprintf(id, PROCFS_ID_SIZE, "0x00ffffff");
	if (!pvr)
		return -1;
	pvr += strlen("(pvr ");
	if (pmutab__number_read(&pvr, true, &version))
		return -1;
	pvr = text_skip_space(pvr);
	if (pmutab__number_read(&pvr, true, &revision))
		return -1;
	return snprintf(id, PROCFS_ID_SIZE, "0x%04x%04x", (unsigned int)version,
			(unsigned int)revision);
}

/* Append a comma and the word at @text to the @length bytes of @id. */
static int procfs_append(char *id, int length, const char *text)
{
	if (length >= PROCFS_ID_SIZE)
		return length;
	return length + snprintf(id + length, (size_t)(PROCFS_ID_SIZE - length),
				 length ? ",%.*s" : "%.*s",
				 (int)strcspn(text, " "), text);
}

/* The model is one word or two: "704              A01". */
static int procfs_s390(const struct procfs_values *v, char *id)
{
	const char *word;
	int i, length = 0;

	for (i = 0; i < 3; i++)
		for (word = v->of[i]; *word;
		     word = text_skip_space(word + strcspn(word, " ")))
			length = procfs_append(id, length, word);
	return length;
}

/* The counter facility, which a guest may lack, ends the id of an s390. */
static int procfs_s390_facility(const char *proc, char *id, int length)
{
	static const char *const keys[PROCFS_KEYS] = { "CPU-MF" };
	const char *version, *authorization;
	struct procfs_values v;

	if (!procfs_scan(proc, "/service_levels", -1, keys, &v))
		return length;
	version = strstr(v.of[0], "version=");
	authorization = strstr(v.of[0], "authorization=");
	if (!version || !authorization)
		return length;
	length = procfs_append(id, length, strchr(version, '=') + 1);
	return procfs_append(id, length, strchr(authorization, '=') + 1);
}

static const struct procfs_reader {
	char arch[8]; /* "arm" serves arm64 too */
	const char *file;
	int (*write)(const struct procfs_values *values, char *id);
	const char *keys[PROCFS_KEYS];
} procfs_readers[] = {
	{ "x86",
	  "/cpuinfo",
	  procfs_x86,
	  { "vendor_id", "cpu family", "model", "stepping" } },
	{ "arm",
	  "/cpuinfo",
	  procfs_arm,
	  { "CPU implementer", "CPU variant", "CPU part", "CPU revision" } },
	{ "riscv",
	  "/cpuinfo",
	  procfs_riscv,
	  { "mvendorid", "marchid", "mimpid" } },
	{ "powerpc", "/cpuinfo", procfs_powerpc, { "revision" } },
	{ "s390",
	  "/sysinfo",
	  procfs_s390,
	  { "Manufacturer", "Type", "Model" } },
};

int pmutab__procfs_cpuid(const char *proc, const char *arch, int cpu,
			 char id[PROCFS_ID_SIZE])
{
	const struct procfs_reader *reader = NULL;
	struct procfs_values values;
	int length;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(procfs_readers); i++)
		if (strstr(arch, procfs_readers[i].arch) == arch)
			reader = &procfs_readers[i];
	if (!reader)
		return PMUTAB_ENOTSUP;
	if (reader->write != procfs_arm)
		cpu = -1;
	if (!procfs_scan(proc, reader->file, cpu, reader->keys, &values))
		return PMUTAB_ENOTSUP;
	length = reader->write(&values, id);
	if (reader->write == procfs_s390)
		length = procfs_s390_facility(proc, id, length);
	if (length < 0)
		return PMUTAB_ENOTSUP;
	return length < PROCFS_ID_SIZE ? 0 : PMUTAB_ELIMIT;
}
