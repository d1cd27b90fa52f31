// SPDX-License-Identifier: MIT
/*
 * One event's count on all cores of a hybrid CPU, from a line for each kind.
 *
 * perf scales each line up to the time for which it was enabled. On whole CPUs
 * that makes up for multiplexing, and the lines add up. A task is enabled on
 * every kind of core all the time, but runs on one at a time. So each of its
 * lines is a guess at the whole run, and the count is their mean, weighted by the
 * time that each ran.
 */
#include "eval.h"

/* perf's -x cuts a percentage down to a whole number. */
static double most_percent(const struct count *count)
{
	double percent = count->percent;

	if (percent >= 100)
		return 100;
	return percent + (percent == (int)percent ? 1 : 0.005);
}

/* The range of times for which all the lines could have been enabled. */
struct span {
	double least, most;
};

static struct span enabled_of(const struct count *count)
{
	return (struct span){
		0.99 * 100 * count->running / most_percent(count),
		count->percent > 0.005
			? 1.01 * 100 * count->running / (count->percent - 0.005)
			: 1e300,
	};
}

static bool is_within(double time, struct span span)
{
	return time >= span.least && time <= span.most;
}

/* What the times of the lines, and that of a clock beside them, show. */
static enum counts_target target_by_times(const struct binding *binding,
					  const struct hybrid *parts)
{
	struct span common = { 0, 1e300 }, total = { 0, 0 };
	double clock = binding->clock_enabled;

	for (size_t i = 0; i < parts->count; i++) {
		struct span span = enabled_of(parts->counts[i]);

		if (parts->counts[i]->running <= 0 ||
		    parts->counts[i]->percent < 0)
			return COUNTS_UNTOLD;
		common.least = span.least > common.least ? span.least
							 : common.least;
		common.most = span.most < common.most ? span.most : common.most;
		total.least += span.least;
		total.most += span.most;
	}
	if (common.least > common.most)
		return COUNTS_CPUS;
	if (clock > 0 && is_within(clock, common) != is_within(clock, total))
		return is_within(clock, common) ? COUNTS_TASK : COUNTS_CPUS;
	return COUNTS_UNTOLD;
}

enum counts_target hybrid_target(const struct binding *binding)
{
	if (binding->sample->target)
		return binding->sample->target;
	return binding->counts->target ? binding->counts->target
				       : binding->target;
}

static enum counts_target target_of(const struct binding *binding,
				    const struct hybrid *parts)
{
	double sum = 0, least = 100, most = 0;
	enum counts_target target;

	for (size_t i = 0; i < parts->count; i++) {
		double percent = parts->counts[i]->percent;

		sum += percent;
		least = percent < least ? percent : least;
		most = percent > most ? percent : most;
	}
	/* Lines that ran at once are not a task's, or were never scaled. */
	if (least >= 0 && sum > 102)
		return COUNTS_CPUS;
	if (binding->sample->target || binding->counts->target)
		return hybrid_target(binding);
	target = target_by_times(binding, parts);
	if (!target)
		target = binding->target;
	/* Multiplexing gives shares that are alike, and make no whole. */
	if (!target && least >= 0 && sum >= 98 && most > 2 * least)
		return COUNTS_TASK;
	return target;
}

bool hybrid_add_up(const struct binding *binding, const struct hybrid *parts,
		   double *value)
{
	enum counts_target target = target_of(binding, parts);
	double sum = 0, weights = 0;
	bool has_times = true;

	for (size_t i = 0; i < parts->count; i++)
		has_times &= parts->counts[i]->running > 0;
	for (size_t i = 0; i < parts->count; i++) {
		const struct count *count = parts->counts[i];
		double weight = has_times ? count->running : count->percent;

		if (target == COUNTS_TASK && weight < 0)
			return false;
		sum += parts->values[i] * (target == COUNTS_TASK ? weight : 1);
		weights += weight;
	}
	if (!target || (target == COUNTS_TASK && weights == 0))
		return false;
	*value = target == COUNTS_TASK ? sum / weights : sum;
	return true;
}
