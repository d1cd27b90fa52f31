// SPDX-License-Identifier: MIT
/* The counters of "pmutab stat": add, group, open, read and sum them. */
#include <errno.h>

#include "stat.h"

#define LEVELS (PMUTAB_MOD_USER | PMUTAB_MOD_KERNEL | PMUTAB_MOD_HYPERVISOR)

static struct stat_event *new_event(struct stat_run *run, enum stat_role role)
{
	run->events =
		array_grow(run->events, run->event_count, sizeof(*run->events));
	run->events[run->event_count] =
		(struct stat_event){ .role = role,
				     .first = run->counter_count };
	return &run->events[run->event_count++];
}

static char *copy_span(const char *list, struct pmutab_span span)
{
	if (!span.length)
		return NULL;
	return xformat("%.*s", (int)span.length, list + span.at);
}

static void add_counter(struct stat_run *run, const struct pmutab_encoding *enc,
			size_t leader)
{
	*ARRAY_PUSH(run->counters, run->counter_count) = (struct stat_counter){
		.enc = *enc, .event = run->event_count - 1, .leader = leader
	};
	run->events[run->event_count - 1].count++;
}

void stat_add_encoded(struct stat_run *run, const char *list,
		      const struct pmutab_encoding *encs, size_t count,
		      enum stat_role role)
{
	size_t base = run->counter_count;

	for (size_t i = 0; i < count; i++) {
		if (!i || encs[i].event != encs[i - 1].event) {
			struct stat_event *event = new_event(run, role);

			event->text = copy_span(list, encs[i].text);
			event->name = copy_span(list, encs[i].name);
		}
		add_counter(run, &encs[i], base + encs[i].leader);
	}
}

int stat_add(struct stat_run *run, const char *text, const char *core,
	     enum stat_role role, struct pmutab_diag *diag)
{
	int count = pmutab_encode(run->machine, text, NULL, 0, diag);
	struct pmutab_encoding *encs;
	uint32_t kept = 0;

	/* With sysfs at hand, this means that the kernel has no core PMU. */
	if (count == PMUTAB_EMISSING)
		snprintf(diag->message, sizeof(diag->message),
			 PMU_NO_CORE_MESSAGE);
	if (count < 0)
		return count;
	encs = xcalloc((size_t)count, sizeof(*encs));
	count = pmutab_encode(run->machine, text, encs, (size_t)count, diag);
	for (int i = 0; i < count; i++) {
		if (core && encs[i].pmu->flags & PMUTAB_PMU_CORE &&
		    !pmutab_pmu_matches(encs[i].pmu, core))
			continue;
		encs[i].leader = kept;
		encs[kept++] = encs[i];
	}
	stat_add_encoded(run, text, encs, kept, role);
	if (kept && core && encs[0].pmu->flags & PMUTAB_PMU_CORE)
		run->events[run->event_count - 1].on_one_core = true;
	free(encs);
	if (count < 0 || kept)
		return kept ? 0 : count;
	snprintf(diag->message, sizeof(diag->message), "the PMU %s lacks it",
		 core ? core : "");
	return PMUTAB_ENOENT;
}

void stat_add_refused(struct stat_run *run, const char *text,
		      const char *refusal)
{
	struct stat_event *event = new_event(run, STAT_INPUT);

	event->text = xstrdup(text);
	event->refusal = xstrdup(refusal);
}

/* The counter of slots on the PMU of counter @member, or else @member. */
static size_t find_slots(struct stat_run *run, size_t member)
{
	const struct pmutab_encoding enc = run->counters[member].enc;
	size_t found = member, i;
	struct pmutab_diag diag;
	char *text;
	int err;

	/* Prefer slots in the member's group, then slots that leads any. */
	for (i = 0; i < run->counter_count; i++) {
		const struct stat_counter *other = &run->counters[i];

		if (other->enc.pmu != enc.pmu ||
		    !stat_is_slots(run->machine, &other->enc))
			continue;
		if (other->leader == run->counters[member].leader)
			return i;
		if (other->leader == i && found == member)
			found = i;
	}
	if (found != member)
		return found;
	text = xformat("%s/slots/", enc.pmu->name);
	err = stat_add(run, text, NULL, STAT_HELPER, &diag);
	free(text);
	if (err)
		return member;
	run->counters[i].enc.modifiers = enc.modifiers & LEVELS;
	return i;
}

/* Make slots the leader of each group that has a top-down event. */
static void lead_topdown_events(struct stat_run *run)
{
	for (size_t i = 0; i < run->counter_count; i++) {
		size_t old = run->counters[i].leader, slots;

		if (!stat_is_topdown(run->machine, &run->counters[i].enc) ||
		    stat_is_slots(run->machine, &run->counters[old].enc))
			continue;
		slots = find_slots(run, i);
		for (size_t j = 0; slots != i && j < run->counter_count; j++)
			if (run->counters[j].leader == old)
				run->counters[j].leader = slots;
	}
}

static void refuse(struct stat_run *run, struct stat_counter *counter,
		   const char *why)
{
	struct stat_event *event = &run->events[counter->event];

	counter->state = STAT_REFUSED;
	if (!event->refusal)
		event->refusal = xstrdup(why);
}

/* As perf does, settle for user space when the kernel's part is refused. */
static int open_counter(struct stat_run *run, struct stat_counter *counter,
			const struct pmutab_count *leader,
			struct pmutab_diag *diag)
{
	struct pmutab_encoding user = counter->enc;
	int err = pmutab_count_open(&counter->count, &counter->enc, leader,
				    &run->target, diag);

	user.modifiers |= PMUTAB_MOD_USER;
	if (err == PMUTAB_ESYSTEM && (errno == EACCES || errno == EPERM) &&
	    !(counter->enc.modifiers & LEVELS)) {
		struct pmutab_diag first = *diag;

		err = pmutab_count_open(&counter->count, &user, leader,
					&run->target, diag);
		/* A PMU that cannot tell the levels apart needs privilege. */
		if (err == PMUTAB_ENOTSUP &&
		    !(user.pmu->flags & PMUTAB_PMU_CORE))
			*diag = first;
		if (!err) {
			counter->enc = user;
			run->user_only = true;
		}
	}
	if (!err)
		counter->state = STAT_OPEN;
	return err;
}

static void open_alone(struct stat_run *run, struct stat_counter *counter)
{
	struct pmutab_diag diag;

	if (open_counter(run, counter, NULL, &diag))
		refuse(run, counter, diag.message);
}

/* A weak group (:W) that does not open whole falls apart into its events. */
static void break_group(struct stat_run *run, size_t leader)
{
	for (size_t i = 0; i < run->counter_count; i++) {
		struct stat_counter *counter = &run->counters[i];

		if (counter->leader != leader || i == leader)
			continue;
		pmutab_count_close(&counter->count);
		counter->leader = i;
		open_alone(run, counter);
	}
}

static void open_group(struct stat_run *run, size_t index)
{
	struct stat_counter *leader = &run->counters[index];
	struct pmutab_diag diag;

	open_alone(run, leader);
	for (size_t i = 0; i < run->counter_count; i++) {
		struct stat_counter *member = &run->counters[i];

		if (member->leader != index || member->state != STAT_UNTRIED)
			continue;
		if (leader->state == STAT_OPEN &&
		    !open_counter(run, member, &leader->count, &diag))
			continue;
		if (member->enc.modifiers & PMUTAB_MOD_WEAK) {
			break_group(run, index);
			return;
		}
		refuse(run, member,
		       leader->state == STAT_OPEN
			       ? diag.message
			       : "the leader of the group cannot be counted");
	}
}

static bool is_tool(const struct stat_counter *counter)
{
	return counter->enc.pmu->flags & PMUTAB_PMU_TOOL;
}

static bool is_time(const struct stat_counter *counter)
{
	return counter->enc.config[0] >= PMUTAB_TOOL_DURATION_TIME &&
	       counter->enc.config[0] <= PMUTAB_TOOL_SYSTEM_TIME;
}

/* The tool events that are not times are the literals of the same names. */
static void open_tool(struct stat_run *run, struct stat_counter *counter)
{
	const char *text = run->events[counter->event].text;
	struct event_parts parts = { .name = { "", 0 } };
	double value = 0;
	char *name;

	pmutab__event_split(text, NULL, NULL, &parts, NULL);
	name = xformat("%.*s", (int)parts.name.length, parts.name.at);
	counter->state = STAT_OPEN;
	if (is_time(counter))
		counter->enc.unit = "ns";
	else if (pmutab_host_literal(run->machine, &run->target, name, &value))
		refuse(run, counter, "this machine does not tell");
	counter->reading.value = (uint64_t)value;
	free(name);
}

void stat_open(struct stat_run *run)
{
	lead_topdown_events(run);
	for (size_t i = 0; i < run->counter_count; i++) {
		struct stat_counter *counter = &run->counters[i];

		if (is_tool(counter))
			open_tool(run, counter);
		else if (counter->enc.modifiers &
			 (PMUTAB_MOD_BPF | PMUTAB_MOD_RETIRE_LATENCY))
			refuse(run, counter,
			       "the modifiers b and R need perf itself");
	}
	for (size_t i = 0; i < run->counter_count; i++)
		if (run->counters[i].leader == i &&
		    run->counters[i].state == STAT_UNTRIED)
			open_group(run, i);
	for (size_t i = 0; i < run->counter_count; i++)
		if (run->counters[i].state == STAT_UNTRIED)
			refuse(run, &run->counters[i],
			       "the leader of the group cannot be counted");
}

static int each_counter(struct stat_run *run,
			int (*act)(const struct pmutab_count *count),
			const char *verb)
{
	for (size_t i = 0; i < run->counter_count; i++) {
		struct stat_counter *counter = &run->counters[i];
		int err;

		if (counter->state != STAT_OPEN || is_tool(counter))
			continue;
		err = act ? act(&counter->count)
			  : pmutab_count_read(&counter->count,
					      &counter->reading);
		if (err)
			return cli_fail(err, "cannot %s %s", verb,
					run->events[counter->event].text);
	}
	return CLI_OK;
}

int stat_start(struct stat_run *run)
{
	return each_counter(run, pmutab_count_start, "start");
}

int stat_stop(struct stat_run *run)
{
	const uint64_t times[] = {
		[PMUTAB_TOOL_DURATION_TIME] = run->child.elapsed,
		[PMUTAB_TOOL_USER_TIME] = run->child.user,
		[PMUTAB_TOOL_SYSTEM_TIME] = run->child.system,
	};

	for (size_t i = 0; i < run->counter_count; i++) {
		struct stat_counter *counter = &run->counters[i];

		if (!is_tool(counter))
			continue;
		if (is_time(counter))
			counter->reading.value = times[counter->enc.config[0]];
		counter->reading.enabled = run->child.elapsed;
		counter->reading.running = run->child.elapsed;
	}
	return each_counter(run, pmutab_count_stop, "stop") ||
	       each_counter(run, NULL, "read");
}

struct stat_total stat_sum(const struct stat_run *run, size_t first,
			   size_t count)
{
	struct stat_total total = { .supported = count, .counted = count };
	uint64_t raw = 0;

	for (size_t i = first; i < first + count; i++) {
		const struct stat_counter *counter = &run->counters[i];

		total.supported &= counter->state == STAT_OPEN;
		total.counted &= counter->reading.running != 0;
		total.value += counter->reading.value;
		total.enabled += counter->reading.enabled;
		total.running += counter->reading.running;
		total.counters += is_tool(counter) ? 1
						   : counter->count.nr_files;
		raw += counter->reading.raw;
	}
	/*
	 * On a hybrid CPU a thread runs on one kind of core at a time, so no
	 * counter runs all the time. Scale the sum, and not each count.
	 */
	if (count > 1 && run->target.pid != PMUTAB_ALL_CPUS &&
	    run->counters[first].enc.pmu->flags & PMUTAB_PMU_CORE) {
		total.enabled /= count;
		total.counted = total.running;
		total.value = raw;
		if (total.running && total.running < total.enabled)
			total.value =
				(uint64_t)((double)raw * (double)total.enabled /
					   (double)total.running);
	}
	total.counted &= total.supported;
	return total;
}

void stat_free_events(struct stat_run *run)
{
	for (size_t i = 0; i < run->counter_count; i++)
		pmutab_count_close(&run->counters[i].count);
	for (size_t i = 0; i < run->event_count; i++) {
		free(run->events[i].text);
		free(run->events[i].name);
		free(run->events[i].refusal);
	}
	free(run->counters);
	free(run->events);
}
