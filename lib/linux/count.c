// SPDX-License-Identifier: MIT
/*
 * Open, start, stop and read counters.
 *
 * A count is one encoding. For a thread it is one perf_event file, which follows
 * the thread from CPU to CPU. It is a file for each CPU when it is system-wide,
 * when its PMU is an uncore one, or when a "cpu" term confines it or its leader. A
 * reading is the sum over the files, each scaled for multiplexing.
 */
#include "linux.h"

#include <sys/ioctl.h>

/* The kernel's interface, for a libc that comes without <linux/...>. */
#define COUNT_IOCTL_ENABLE _IO('$', 0)
#define COUNT_IOCTL_DISABLE _IO('$', 1)
#define COUNT_READ_TIMES 3 /* after the value: enabled, then running */
#define COUNT_CLOSE_ON_EXEC 8ul
#define COUNT_PARANOID "/proc/sys/kernel/perf_event_paranoid"

enum count_flag {
	COUNT_MEMBER = 1, /* of a group: its leader starts and stops it */
	COUNT_FROM_EXEC = 2, /* the kernel starts it */
	COUNT_UNSCALED = 4, /* running < enabled is no sign of multiplexing */
	COUNT_SYSTEM_WIDE = 8,
};

struct pmutab_count_file {
	int fd;
	int cpu; /* or -1 for wherever the thread runs */
};

/* Explain the errno of perf_event_open(), which is kept. */
static int count_refusal(const struct pmutab_encoding *enc, bool system_wide,
			 struct pmutab_diag *diag)
{
	int cause = errno, err = PMUTAB_ESYSTEM;
	char level[TEXT_NUMBER_SIZE];
	const char *needed =
		"2"; /* the highest paranoid level that allows it */
	long paranoid;

	/* With no level named, the kernel is counted too. */
	if (!(enc->modifiers & (PMUTAB_MOD_USER | PMUTAB_MOD_HYPERVISOR)) ||
	    enc->modifiers & PMUTAB_MOD_KERNEL)
		needed = "1";
	if (system_wide)
		needed = "0";
	if (cause == EACCES || cause == EPERM) {
		if (FILE_NUMBER(&paranoid, COUNT_PARANOID))
			paranoid = -1;
		snprintf(level, sizeof(level), "%ld", paranoid);
		DIAG_FAIL(
			diag, err,
			paranoid > needed[0] - '0'
				? "%s: " COUNT_PARANOID
				  " is %s; this needs %s or less, or CAP_PERFMON"
				: "%s, though perf_event_paranoid allows it: is this a container or a sandbox?",
			strerror(cause), level, needed);
	} else if (cause == ENOSYS) {
		err = DIAG_FAIL(
			diag, PMUTAB_ENOTSUP, "%s",
			"this kernel or emulator has no perf_event_open()");
	} else if (cause == E2BIG && (enc->config[3] || enc->config4)) {
		err = DIAG_FAIL(diag, PMUTAB_ENOTSUP,
				"this kernel is too old to have %s",
				enc->config4 ? "config4" : "config3");
	} else if (cause != ENOENT && cause != ENODEV && cause != ENXIO &&
		   cause != EOPNOTSUPP && cause != EINVAL) {
		DIAG_FAIL(diag, err, "perf_event_open: %s", strerror(cause));
	} else if (enc->pmu->flags & PMUTAB_PMU_CORE && !enc->pmu->path) {
		err = DIAG_FAIL(diag, PMUTAB_ENOTSUP, "%s",
				PMU_NO_CORE_MESSAGE);
	} else {
		err = DIAG_FAIL(
			diag, PMUTAB_ENOTSUP,
			cause == ENOENT
				? "this CPU lacks the event: the PMU %s does not know it"
				: "the PMU %s refuses the event, its modifiers or its group (%s)",
			enc->pmu->name, strerror(cause));
	}
	errno = cause;
	return err;
}

static int count_choose_cpus(const struct pmutab_encoding *enc,
			     const char *sysfs, struct cpus *set,
			     struct pmutab_diag *diag)
{
	int err = enc->pmu->cpus
			  ? pmutab__cpus_parse(enc->pmu->cpus, set, diag)
			  : pmutab__cpus_read(sysfs, "online", set, diag);

	for (int cpu = 0; !err && enc->cpu_first >= 0 && cpu < CPUS_MAX; cpu++)
		if (!pmutab_encoding_has_cpu(enc, cpu))
			cpus_remove(set, cpu);
	if (err || !(enc->flags & PMUTAB_ENCODING_PER_PACKAGE))
		return err;
	/* Each die of a package has counters of its own. */
	err = pmutab__cpus_one_per(sysfs, CPUS_DIE, set);
	if (err && err != PMUTAB_EMISSING)
		return pmutab__diag_plain(diag, err);
	return 0;
}

/*
 * Returns 0, or -1 with errno. A CPU that is offline, or that @leader is not open
 * on, is skipped. With @may_lower, precise_ip is lowered until the kernel takes it.
 */
static int count_open_file(struct pmutab_count *count, struct linux_attr *attr,
			   bool may_lower, int pid, int cpu,
			   const struct pmutab_count *leader)
{
	long fd = -1, group = -1;

	for (uint32_t i = 0; leader && i < leader->nr_files; i++)
		if (leader->files[i].cpu == cpu)
			group = leader->files[i].fd;
	if (leader && group < 0)
		return 0;
	for (;;) {
		fd = syscall(SYS_perf_event_open, attr, (long)pid, (long)cpu,
			     group, COUNT_CLOSE_ON_EXEC);
		if (fd >= 0 || !may_lower || !attr->precise_ip)
			break;
		attr->precise_ip--;
	}
	if (fd < 0)
		return errno == ENODEV && cpu >= 0 ? 0 : -1;
	count->files[count->nr_files++] =
		(struct pmutab_count_file){ (int)fd, cpu };
	return 0;
}

static int count_open_files(struct pmutab_count *count,
			    const struct pmutab_encoding *enc,
			    const struct pmutab_count *leader,
			    const struct pmutab_target *target, int pid,
			    const struct cpus *set)
{
	bool may_lower = enc->modifiers & PMUTAB_MOD_PRECISE_MAX;
	struct linux_attr attr;

	errno = ENOENT;
	if (pmutab_attr_fill(enc, (struct perf_event_attr *)&attr,
			     sizeof(attr)))
		return -1;
	attr.read_format = COUNT_READ_TIMES;
	attr.sample_type = 0;
	attr.disabled = !leader;
	attr.inherit = pid >= 0 && target->flags & PMUTAB_TARGET_CHILDREN;
	attr.enable_on_exec = !leader && count->flags & COUNT_FROM_EXEC;
	/* The kernel takes these from the leader, for the whole group. */
	if (leader)
		attr.pinned = attr.exclusive = 0;

	if (!set && count_open_file(count, &attr, may_lower, pid, -1, leader))
		return -1;
	for (int cpu = 0; set && cpu < CPUS_MAX; cpu++)
		if (cpus_has(set, cpu) &&
		    count_open_file(count, &attr, may_lower, pid, cpu, leader))
			return -1;
	errno = ENODEV;
	return count->nr_files ? 0 : -1;
}

int pmutab_count_open(struct pmutab_count *count,
		      const struct pmutab_encoding *enc,
		      const struct pmutab_count *leader,
		      const struct pmutab_target *target,
		      struct pmutab_diag *diag)
{
	struct cpus set;
	bool on_cpus;
	int pid, err;

	if (count)
		*count = (struct pmutab_count){ 0 };
	if (!count || !enc || !enc->pmu || enc->pmu->flags & PMUTAB_PMU_TOOL ||
	    !target || target->pid < -1 || (leader && !leader->files))
		return pmutab__diag_plain(diag, PMUTAB_EINVAL);
	pid = target->pid;
	if (enc->pmu->flags & PMUTAB_PMU_UNCORE ||
	    (leader && leader->flags & COUNT_SYSTEM_WIDE))
		pid = PMUTAB_ALL_CPUS;
	on_cpus = pid < 0 || enc->cpu_first >= 0 ||
		  (leader && leader->files[0].cpu >= 0);
	err = on_cpus ? count_choose_cpus(enc, target->sysfs, &set, diag) : 0;
	if (err)
		return err;
	errno = ENODEV;
	if (on_cpus && !cpus_count(&set))
		return DIAG_FAIL(
			diag, PMUTAB_ENOTSUP,
			enc->cpu_first >= 0
				? "the PMU %s has none of the CPUs that the term 'cpu' gives"
				: "the PMU %s has no CPU that is online",
			enc->pmu->name);

	if (leader)
		count->flags |= COUNT_MEMBER;
	if (pid < 0)
		count->flags |= COUNT_SYSTEM_WIDE;
	else if (target->flags & PMUTAB_TARGET_FROM_EXEC)
		count->flags |= COUNT_FROM_EXEC;
	/* A thread's time on other CPUs is enabled time, but must not scale it. */
	if (enc->flags & PMUTAB_ENCODING_SNAPSHOT || (on_cpus && pid >= 0))
		count->flags |= COUNT_UNSCALED;
	count->files = calloc(on_cpus ? cpus_count(&set) + 1 : 1,
			      sizeof(*count->files));
	if (!count->files)
		return pmutab__diag_plain(diag, PMUTAB_ENOMEM);
	if (!count_open_files(count, enc, leader, target, pid,
			      on_cpus ? &set : NULL))
		return 0;
	pmutab_count_close(count);
	return count_refusal(enc, pid < 0, diag);
}

static int count_switch(const struct pmutab_count *count, uint32_t unless,
			int request)
{
	if (!count || !count->files)
		return PMUTAB_EINVAL;
	if (count->flags & unless)
		return 0;
	for (uint32_t i = 0; i < count->nr_files; i++)
		if (ioctl(count->files[i].fd, request, 0))
			return PMUTAB_ESYSTEM;
	return 0;
}

int pmutab_count_start(const struct pmutab_count *count)
{
	return count_switch(count, COUNT_MEMBER | COUNT_FROM_EXEC,
			    COUNT_IOCTL_ENABLE);
}

int pmutab_count_stop(const struct pmutab_count *count)
{
	return count_switch(count, COUNT_MEMBER, COUNT_IOCTL_DISABLE);
}

static uint64_t count_scale(uint64_t raw, uint64_t enabled, uint64_t running)
{
	double value;

	if (!running || running >= enabled)
		return raw;
	value = (double)raw * (double)enabled / (double)running + 0.5;
	return value < (double)UINT64_MAX ? (uint64_t)value : UINT64_MAX;
}

int pmutab_count_read(const struct pmutab_count *count,
		      struct pmutab_reading *reading)
{
	if (!count || !count->files || !reading)
		return PMUTAB_EINVAL;
	*reading = (struct pmutab_reading){ 0 };
	for (uint32_t i = 0; i < count->nr_files; i++) {
		/* A pinned event that lost its counter gives no bytes. */
		struct {
			uint64_t raw, enabled, running;
		} got = { 0 };

		if (read(count->files[i].fd, &got, sizeof(got)) < 0)
			return PMUTAB_ESYSTEM;
		reading->raw += got.raw;
		reading->enabled += got.enabled;
		reading->running += got.running;
		reading->value +=
			count_scale(got.raw, got.enabled, got.running);
	}
	if (count->flags & COUNT_UNSCALED)
		reading->value = reading->raw;
	return 0;
}

void pmutab_count_close(struct pmutab_count *count)
{
	int saved = errno;

	if (!count)
		return;
	while (count->nr_files)
		close(count->files[--count->nr_files].fd);
	free(count->files);
	count->files = NULL;
	errno = saved;
}
