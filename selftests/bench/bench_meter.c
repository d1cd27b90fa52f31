// SPDX-License-Identifier: MIT
/*
 * A start, a stop and a read of four software events, through a meter and by hand:
 * one ioctl() on the leader each way, and one read() of the group.
 */
#include "../../lib/linux/linux.h"

#include <sys/ioctl.h>

#include <pmutab_meter.h>

#include "bench.h"

#define EVENTS "task-clock:u,context-switches:u,cpu-migrations:u,page-faults:u"
#define EVENT_COUNT 4
#define TURNS 200 /* in a step */
#define STEPS 10
#define ROUNDS 50

/* The kernel's interface, for a libc that comes without <linux/...>. */
#define IOCTL_ENABLE _IO('$', 0)
#define IOCTL_DISABLE _IO('$', 1)
#define FORMAT_GROUP_WITH_TIMES 11

static void by_meter(void *ctx, size_t step)
{
	(void)step;
	for (int i = 0; i < TURNS; i++)
		if (pmutab_meter_start(ctx) || pmutab_meter_stop(ctx) ||
		    pmutab_meter_read(ctx))
			bench_die("the meter failed");
}

static void by_hand(void *ctx, size_t step)
{
	uint64_t words[3 + EVENT_COUNT];
	int leader = *(int *)ctx;

	(void)step;
	for (int i = 0; i < TURNS; i++)
		if (ioctl(leader, IOCTL_ENABLE, 0) ||
		    ioctl(leader, IOCTL_DISABLE, 0) ||
		    read(leader, words, sizeof(words)) != sizeof(words))
			bench_die("the group failed");
}

/* Returns the leader. */
static int open_by_hand(const struct pmutab_machine *machine)
{
	struct linux_attr attrs[EVENT_COUNT];
	long leader = -1;

	bench_check(pmutab_attr_encode(machine, EVENTS, (void *)attrs,
				       sizeof(*attrs), EVENT_COUNT, NULL),
		    EVENTS);
	for (int i = 0; i < EVENT_COUNT; i++) {
		long fd;

		attrs[i].disabled = !i;
		attrs[i].read_format = FORMAT_GROUP_WITH_TIMES;
		fd = syscall(SYS_perf_event_open, &attrs[i], 0L, -1L, leader,
			     0L);
		if (fd < 0)
			bench_die("perf_event_open: %s", strerror(errno));
		leader = i ? leader : fd;
	}
	return (int)leader;
}

int main(void)
{
	struct pmutab_machine machine;
	struct pmutab_request request = { .events = EVENTS,
					  .machine = &machine };
	struct pmutab_meter meter;
	int leader;
	struct bench_side sides[] = { { .run = by_meter, .ctx = &meter },
				      { .run = by_hand, .ctx = &leader } };

	bench_check(pmutab_machine_open_host(&machine, NULL), "the machine");
	bench_check(pmutab_meter_open(&meter, &request, NULL), "the meter");
	if (meter.events->status == PMUTAB_STATUS_NOT_COUNTED) {
		leader = open_by_hand(&machine);
		bench_race(sides, ARRAY_SIZE(sides), STEPS, ROUNDS);
		printf("start, stop and read of four software events: "
		       "meter %.0f ns, by hand %.0f ns, %.2f times as long\n",
		       sides[0].ns / (STEPS * TURNS),
		       sides[1].ns / (STEPS * TURNS),
		       sides[0].ns / sides[1].ns);
		bench_ratio("meter_vs_by_hand", sides[1].ns / sides[0].ns);
	} else {
		bench_skip("the meter", meter.events->why);
	}
	pmutab_meter_close(&meter);
	pmutab_machine_close(&machine);
	return 0;
}
