// SPDX-License-Identifier: MIT
/*
 * How long each interval of "perf stat -I" lasted.
 *
 * A timestamp is the interval's end. The gap to the one before is its length
 * only if no interval was cut out between them, as by tail or grep. No whole
 * interval is shorter than perf's period, so the shortest gap stands for that,
 * and a gap that has room for two periods is in doubt. The last interval of a
 * run may be shorter than any other, and so says little about the period.
 */
#include "counts.h"

#define GAP_MOST 1.5 /* periods */

/* Whether @whole is two or more times @part, but for perf's drift. */
static bool is_multiple(double whole, double part)
{
	double ratio = whole / part, off;

	if (ratio < GAP_MOST || ratio > 1e9)
		return false;
	off = ratio / (double)(uint32_t)(ratio + 0.5);
	return off > 0.985 && off < 1.015;
}

static bool is_near(double a, double b)
{
	return a < 1.1 * b && b < 1.1 * a;
}

/* The timestamp in seconds, or 0 for an interval without one. */
static double time_of(const struct counts *counts, size_t index)
{
	double time;

	return index < counts->labels.count &&
			       cli_number(atom_text(&counts->labels,
						    (uint32_t)index),
					  &time)
		       ? time
		       : 0;
}

/* A time that goes back is of another run, which began at 0. */
static double gap_of(double time, double before)
{
	return time > before ? time - before : time;
}

static void learn_period(struct counts *counts, uint32_t first)
{
	struct counts_clock *clock = &counts->clock;
	double before = clock->last, closing = 0;

	for (size_t i = first; i < counts->labels.count; i++) {
		double time = time_of(counts, i), gap = gap_of(time, before);

		if (time == 0)
			continue;
		before = time;
		if (gap != time && time_of(counts, i + 1) < time) {
			closing = gap;
			if (!is_near(gap, clock->period))
				continue;
		}
		if (is_near(gap, clock->period)) {
			clock->witnesses++;
		} else if (clock->period == 0 || gap < clock->period) {
			clock->period = gap;
			clock->witnesses =
				1 + (gap == time && counts->has_start);
		}
	}
	if (clock->witnesses < 2 && closing > 0 &&
	    is_multiple(clock->period, closing))
		clock->period = closing;
}

/* Whether a file's only timestamp is that of the run's first interval. */
static bool is_first(const struct counts *counts, double time)
{
	double ms = time * 1e3;

	/* We have been at the pipe for about as long as perf has run. */
	if (counts->has_start ||
	    (counts->has_paused && time < counts_age(counts) + 1.1))
		return true;
	/* Each interval adds to perf's drift, so this one has none before it. */
	if (ms > 1e9 || ms != (double)(uint32_t)ms)
		return false;
	cli_note("%s: its only interval is taken to start at 0", counts->path);
	return true;
}

static bool is_whole(const struct counts *counts,
		     const struct counts_interval *interval, double time,
		     double gap)
{
	double enabled = interval->enabled / 1e9;

	/* A CPU is counted for all of the interval. */
	if (is_near(enabled, gap))
		return true;
	if (enabled > 0.005 && is_multiple(gap, enabled))
		return false;
	if (gap >= GAP_MOST * counts->clock.period)
		return false;
	return counts->clock.last > 0 || time_of(counts, 1) > time ||
	       time_of(counts, 2) > time || is_first(counts, time);
}

void counts_measure(struct counts *counts, uint32_t first)
{
	struct counts_clock *clock = &counts->clock;
	double printed = clock->last;

	learn_period(counts, first);
	for (size_t i = first; i < counts->labels.count; i++) {
		struct counts_interval *interval = &counts->intervals[i];
		double *length = &interval->times[PMUTAB_TOOL_DURATION_TIME];
		double time = time_of(counts, i);
		double gap = gap_of(time, clock->last);

		if (time == 0)
			continue;
		if (*length == 0 && is_whole(counts, interval, time, gap))
			*length = gap * 1e9;
		interval->is_in_doubt = *length == 0;
		clock->last = time;
		if (time <= printed && !counts->told_of_order) {
			counts->told_of_order = true;
			cli_warn(
				"%s: the time goes back to %s; lines are not joined with intervals that have been printed",
				counts->path,
				atom_text(&counts->labels, (uint32_t)i));
		}
	}
}
