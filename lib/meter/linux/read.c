// SPDX-License-Identifier: MIT
/*
 * Start, stop and read a meter's counters, and sum them into events.
 *
 * The kernel cannot reset a counter's times, so a reset only notes where each file
 * stands. What a file has counted since is scaled by its own times.
 */
#include "backend.h"

#include <sched.h>

/* How long to wait for a child's groups to be whole, or wholly gone. */
#define READ_TRIES 10000

/* What a read gives. A group has its size first, and its values last. */
enum read_word {
	READ_VALUE,
	READ_ENABLED,
	READ_RUNNING,
	READ_VALUES,
};

int pmutab__meter_start(struct pmutab_plan *plan)
{
	struct linux_meter *self = meter_of(plan);

	if (self->clock.is_used)
		pmutab__meter_clock_switch(self, true);
	for (uint32_t i = 0; i < self->reader_count; i++) {
		struct pmutab_count *count = &self->readers[i]->count;
		int err = pmutab_count_start(count);

		if (err)
			return err;
		/* The exec starts it once; after a stop it is up to us. */
		count->flags &= ~(uint32_t)COUNT_FROM_EXEC;
	}
	return 0;
}

/* In reverse, so that each counter's time lies within that of the one before. */
int pmutab__meter_stop(struct pmutab_plan *plan)
{
	struct linux_meter *self = meter_of(plan);

	for (uint32_t i = self->reader_count; i--;) {
		int err = pmutab_count_stop(&self->readers[i]->count);

		if (err)
			return err;
	}
	if (self->clock.is_used)
		pmutab__meter_clock_switch(self, false);
	return 0;
}

/* ECHILD means that a child is exiting, and has dropped a part of the group. */
static ssize_t read_file(const struct linux_meter *self, int fd)
{
	ssize_t size = read(fd, self->words, self->words_size);

	for (int i = 0; size < 0 && errno == ECHILD && i < READ_TRIES; i++) {
		sched_yield();
		size = read(fd, self->words, self->words_size);
	}
	return size;
}

/* Add what one file has counted since its base to the counter's result. */
static void read_add(struct meter_counter *counter,
		     const struct meter_sample *base,
		     const struct meter_sample *now)
{
	bool is_level = counter->enc.flags & PMUTAB_ENCODING_SNAPSHOT;
	uint64_t raw = is_level ? now->raw : now->raw - base->raw;
	uint64_t enabled = now->enabled - base->enabled;
	uint64_t running = now->running - base->running;
	struct pmutab_result *part = &counter->part;

	part->raw += raw;
	part->enabled += enabled;
	part->running += running;
	part->count += counter->count.flags & COUNT_UNSCALED
			       ? raw
			       : count_scale(raw, enabled, running);
}

/* Hand the words of one read to each counter that has a file beside @file. */
static void read_deal(struct meter_counter *reader,
		      const struct meter_counter *end,
		      const struct pmutab_count_file *file,
		      const uint64_t *words, bool publish, bool restart)
{
	const uint64_t *value = reader->count.flags & COUNT_READS_GROUP
					? words + READ_VALUES
					: words + READ_VALUE;

	for (struct meter_counter *c = reader; c != end; c = c->sibling) {
		const struct pmutab_count_file *own =
			&c->count.files[c->cursor];
		struct meter_sample now;

		if (c->cursor == c->count.nr_files || own->pid != file->pid ||
		    own->cpu != file->cpu)
			continue;
		now = (struct meter_sample){ *value++, words[READ_ENABLED],
					     words[READ_RUNNING] };
		if (publish)
			read_add(c, &c->base[c->cursor], &now);
		if (restart)
			c->base[c->cursor] = now;
		c->cursor++;
	}
}

static void read_clear(struct pmutab_result *result)
{
	result->count = result->raw = 0;
	result->enabled = result->running = 0;
}

/* With @publish, the counters' results change; with @restart, their bases do. */
static int read_group(const struct linux_meter *self,
		      struct meter_counter *reader, bool publish, bool restart)
{
	const struct meter_counter *end =
		reader->count.flags & COUNT_READS_GROUP ? NULL
							: reader->sibling;
	struct meter_counter *c;
	ssize_t size = 1;

	for (c = reader; c != end; c = c->sibling) {
		c->cursor = 0;
		if (publish)
			read_clear(&c->part);
	}
	/* A pinned event that lost its counter gives no bytes. */
	for (uint32_t i = 0; size && i < reader->count.nr_files; i++) {
		const struct pmutab_count_file *file = &reader->count.files[i];

		size = read_file(self, file->fd);
		if (size < 0)
			return PMUTAB_ESYSTEM;
		if (size)
			read_deal(reader, end, file, self->words, publish,
				  restart);
	}
	for (c = reader; publish && c != end; c = c->sibling) {
		if (size && c->part.running)
			result_counted(&c->part,
				       (double)c->part.count * c->scale);
		else
			result_fail(
				&c->part, PMUTAB_STATUS_NOT_COUNTED,
				size ? PLAN_NOT_COUNTED
				     : "it is pinned, and no counter was free");
	}
	return 0;
}

static int read_all(struct linux_meter *self, bool publish, bool restart)
{
	int err = 0;

	for (uint32_t i = 0; !err && i < self->reader_count; i++)
		err = read_group(self, self->readers[i], publish, restart);
	if (!err && self->clock.is_used)
		pmutab__meter_clock_read(self, publish, restart);
	return err;
}

static void read_sum_event(const struct linux_meter *self,
			   struct meter_event *event)
{
	struct pmutab_result *sum = &event->base.result;
	const struct meter_counter *first = event->first;
	const struct pmutab_result *failed = NULL;
	uint64_t least = UINT64_MAX;

	read_clear(sum);
	sum->counters = 0;
	pmutab_result_for_each(part, &first->part) {
		sum->count += part->count;
		sum->raw += part->raw;
		sum->enabled += part->enabled;
		sum->running += part->running;
		sum->counters += part->counters;
		sum->flags |= part->flags;
		least = part->enabled < least ? part->enabled : least;
		if (part->status && (!failed || (result_is_refused(part) &&
						 !result_is_refused(failed))))
			failed = part;
	}
	/*
	 * On a hybrid CPU a thread runs on one kind of core at a time, so no
	 * counter runs all the time. Scale the sum, and not each count.
	 */
	if (event->count > 1 && self->target.pid != PMUTAB_ALL_CPUS &&
	    first->enc.pmu->flags & PMUTAB_PMU_CORE) {
		/* The parts start one by one, so their runs may outlast it. */
		sum->enabled = least > sum->running ? least : sum->running;
		if (!(first->count.flags & COUNT_UNSCALED))
			sum->count = count_scale(sum->raw, least, sum->running);
		if (failed && !result_is_refused(failed) && sum->running)
			failed = NULL;
	}
	if (failed)
		result_fail(sum, (enum pmutab_status)failed->status,
			    failed->why);
	else
		result_counted(sum, (double)sum->count * first->scale);
}

void pmutab__meter_sum(struct linux_meter *self)
{
	for (struct plan_event *e = self->plan.events; e; e = e->next)
		if (meter_event_of(e)->count)
			read_sum_event(self, meter_event_of(e));
}

int pmutab__meter_read(struct pmutab_plan *plan, bool restart)
{
	int err = read_all(meter_of(plan), true, restart);

	if (!err)
		pmutab__meter_sum(meter_of(plan));
	return err;
}

int pmutab__meter_reset(struct pmutab_plan *plan)
{
	return read_all(meter_of(plan), false, true);
}
