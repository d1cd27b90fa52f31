// SPDX-License-Identifier: MIT
/*
 * Which counters form a group in the kernel, besides those that the user put in
 * braces: those of a metric, top-down events, and software events.
 *
 * Since Ice Lake, Intel's cores give the top-down shares in one register, which
 * the kernel reads only in a group that the event "slots" leads. Their codes
 * are ordinary events on other CPUs, so they are special only on a core PMU for
 * which the kernel names "slots".
 */
#include "backend.h"

#define LEADERS_SLOTS 0x0400
#define LEADERS_TOPDOWN 0x8000
#define LEADERS_TOPDOWN_CHOICE 0x0700 /* which of the eight shares */

static bool leaders_has_code(const struct pmutab_machine *machine,
			     const struct pmutab_encoding *enc, uint64_t config,
			     uint64_t ignored)
{
	const struct pmutab_kernel_event *event;
	unsigned int i = 0;

	if (!(enc->pmu->flags & PMUTAB_PMU_CORE) ||
	    enc->type == PMUTAB_TYPE_HW_CACHE ||
	    (enc->config[0] & ~ignored) != config)
		return false;
	while (!pmutab_pmu_event(machine, enc->pmu, i++, &event, NULL))
		if (!strcmp(event->name, "slots"))
			return true;
	return false;
}

static bool leaders_is_slots(const struct pmutab_machine *machine,
			     const struct pmutab_encoding *enc)
{
	return leaders_has_code(machine, enc, LEADERS_SLOTS, 0);
}

static bool leaders_is_topdown(const struct pmutab_machine *machine,
			       const struct pmutab_encoding *enc)
{
	return leaders_has_code(machine, enc, LEADERS_TOPDOWN,
				LEADERS_TOPDOWN_CHOICE);
}

bool pmutab__meter_stands_alone(const struct pmutab_machine *machine,
				const struct pmutab_encoding *enc)
{
	return enc->pmu->flags & (PMUTAB_PMU_SOFTWARE | PMUTAB_PMU_TOOL) ||
	       leaders_is_slots(machine, enc) ||
	       leaders_is_topdown(machine, enc);
}

/* The first counter of @group that is on @pmu. There is one. */
static struct meter_counter *leaders_first_on(const struct plan_group *group,
					      const struct pmutab_pmu *pmu)
{
	for (struct plan_event *e = group->events;; e = e->peer) {
		struct meter_counter *counter = meter_event_of(e)->first;

		for (uint32_t i = 0; i < meter_event_of(e)->count;
		     i++, counter = counter->next)
			if (counter->enc.pmu == pmu)
				return counter;
	}
}

/* The kernel takes a group on one PMU, so each PMU has its own leader. */
static void leaders_of_metric(const struct plan_group *group)
{
	for (struct plan_event *e = group->events; e; e = e->peer) {
		struct meter_counter *counter = meter_event_of(e)->first;

		for (uint32_t i = 0; i < meter_event_of(e)->count;
		     i++, counter = counter->next) {
			struct meter_counter *leader =
				leaders_first_on(group, counter->enc.pmu);

			counter->is_weak = true;
			if (leader != counter)
				pmutab__meter_join(leader, counter);
		}
	}
}

/* Slots in the group of @member, taken out of it; or else slots that leads. */
static struct meter_counter *leaders_find_slots(struct linux_meter *self,
						struct meter_counter *member)
{
	struct meter_counter **link = &member->leader->sibling, *c;

	for (; (c = *link) != NULL; link = &c->sibling) {
		if (c->enc.pmu == member->enc.pmu &&
		    leaders_is_slots(self->machine, &c->enc)) {
			*link = c->sibling;
			c->sibling = NULL;
			c->leader = c;
			return c;
		}
	}
	for (c = self->counters; c; c = c->next)
		if (c->leader == c && c->enc.pmu == member->enc.pmu &&
		    !((c->enc.modifiers ^ member->enc.modifiers) &
		      METER_LEVELS) &&
		    leaders_is_slots(self->machine, &c->enc))
			break;
	return c;
}

static int leaders_lead_by_slots(struct linux_meter *self,
				 struct meter_counter *member)
{
	struct meter_counter *slots = leaders_find_slots(self, member);
	char text[PMUTAB_NAME_MAX + sizeof("/slots/")];
	struct pmutab_encoding enc;

	if (!slots) {
		int ret;

		snprintf(text, sizeof(text), "%s/slots/",
			 member->enc.pmu->name);
		ret = pmutab_encode(self->machine, text, &enc, 1, NULL);
		if (ret < 0)
			return meter_is_fatal(ret) ? ret : 0;
		enc.modifiers = member->enc.modifiers & METER_LEVELS;
		slots = pmutab__meter_counter(self, &enc);
		if (!slots)
			return PMUTAB_ENOMEM;
	}
	pmutab__meter_join(slots, member->leader);
	return 0;
}

/* These need no counter, so as one group they lose nothing, and cost one call. */
static void leaders_of_software(struct linux_meter *self)
{
	struct meter_counter *leader = NULL;

	for (struct meter_counter *c = self->counters; c; c = c->next) {
		const struct pmutab_encoding *enc = &c->enc;

		if (!(enc->pmu->flags & PMUTAB_PMU_SOFTWARE) ||
		    enc->type != PMUTAB_TYPE_SOFTWARE || c->leader != c ||
		    c->sibling || enc->cpu_first >= 0 ||
		    enc->flags & PMUTAB_ENCODING_PER_PACKAGE ||
		    enc->modifiers & (PMUTAB_MOD_PINNED | PMUTAB_MOD_EXCLUSIVE))
			continue;
		c->is_weak = true;
		if (leader)
			pmutab__meter_join(leader, c);
		else
			leader = c;
	}
}

int pmutab__meter_choose_leaders(struct linux_meter *self)
{
	int err = 0;

	for (struct plan_group *g = self->plan.groups; g; g = g->next)
		leaders_of_metric(g);
	for (struct meter_counter *c = self->counters; c && !err; c = c->next)
		if (leaders_is_topdown(self->machine, &c->enc) &&
		    !leaders_is_slots(self->machine, &c->leader->enc))
			err = leaders_lead_by_slots(self, c);
	leaders_of_software(self);
	return err;
}
