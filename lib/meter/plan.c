// SPDX-License-Identifier: MIT
/* A plan's memory and events, and the calls that every meter has. */
#include "meter.h"

/* The least that a back end is asked for at a time. */
#define PLAN_CHUNK 4096u

int pmutab__plan_start(struct pmutab_meter *meter, struct pmutab_plan *plan,
		       const struct pmutab_request *request)
{
	*meter = (struct pmutab_meter){ .passes = 1, .plan = plan };
	if (!request || (!request->events && !request->metrics) ||
	    request->flags & ~(uint32_t)PMUTAB_REQUEST_INTERVALS)
		return PMUTAB_EINVAL;
	plan->flags = request->flags;
	return 0;
}

void *pmutab__plan_take(struct pmutab_plan *plan, size_t size)
{
	void *taken;

	size = (size + PLAN_ALIGN - 1) & ~(size_t)(PLAN_ALIGN - 1);
	if (size > plan->room &&
	    (!plan->backend->grow ||
	     plan->backend->grow(plan, size > PLAN_CHUNK ? size : PLAN_CHUNK)))
		return NULL;
	taken = plan->free;
	plan->free += size;
	plan->room -= size;
	return memset(taken, 0, size);
}

char *pmutab__plan_text(struct pmutab_plan *plan, const char *text,
			size_t length)
{
	char *copy = pmutab__plan_take(plan, length + 1);

	return copy ? memcpy(copy, text, length) : NULL;
}

struct plan_event *pmutab__plan_event(struct pmutab_plan *plan,
				      const char *name)
{
	struct plan_event *event =
		pmutab__plan_take(plan, plan->backend->event_size);

	if (!event)
		return NULL;
	event->result.name = name;
	event->result.unit = "";
	result_fail(&event->result, PMUTAB_STATUS_NOT_COUNTED,
		    PLAN_NOT_COUNTED);
	if (plan->last_event)
		plan->last_event->next = event;
	else
		plan->events = event;
	plan->last_event = event;
	return event;
}

static int plan_switch(struct pmutab_meter *meter, bool on)
{
	struct pmutab_plan *plan = meter ? meter->plan : NULL;
	int err;

	if (!plan)
		return PMUTAB_EINVAL;
	if (plan->is_running == on)
		return 0;
	err = on ? plan->backend->start(plan) : plan->backend->stop(plan);
	if (!err)
		plan->is_running = on;
	return err;
}

int pmutab_meter_start(struct pmutab_meter *meter)
{
	return plan_switch(meter, true);
}

int pmutab_meter_stop(struct pmutab_meter *meter)
{
	return plan_switch(meter, false);
}

int pmutab_meter_read(struct pmutab_meter *meter)
{
	struct pmutab_plan *plan = meter ? meter->plan : NULL;
	int err;

	if (!plan)
		return PMUTAB_EINVAL;
	err = plan->backend->read(plan, plan->flags & PMUTAB_REQUEST_INTERVALS);
	if (!err)
		pmutab__plan_results(plan);
	return err;
}

int pmutab_meter_reset(struct pmutab_meter *meter)
{
	if (!meter || !meter->plan)
		return PMUTAB_EINVAL;
	return meter->plan->backend->reset(meter->plan);
}

void pmutab_meter_close(struct pmutab_meter *meter)
{
	if (!meter)
		return;
	if (meter->plan)
		meter->plan->backend->close(meter->plan);
	memset(meter, 0, sizeof(*meter));
}
