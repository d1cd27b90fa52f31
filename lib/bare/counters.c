// SPDX-License-Identifier: MIT
/* The calls on counters, as far as they are the same for every PMU. */
#include "bare.h"

int pmutab_bare_open(struct pmutab_bare *bare,
		     const struct pmutab_bare_driver *driver)
{
	int err;

	/* Member by member, since firmware may have no memset(). */
	bare->counters = bare->version = bare->present = bare->used = 0;
	bare->id[1] = bare->id[2] = 0;
	bare->driver = driver;
	err = driver->open(bare);
	if (!err)
		pmutab_bare_clear(bare);
	return err;
}

void pmutab_bare_clear(struct pmutab_bare *bare)
{
	bare->driver->clear(bare);
	bare->used = 0;
	bare->first = NULL;
}

int pmutab_bare_add(struct pmutab_bare *bare,
		    struct pmutab_bare_counter *counter, uint64_t config,
		    unsigned int levels)
{
	struct pmutab_bare_counter **link;
	int index;

	for (link = &bare->first; *link; link = &(*link)->next)
		if (*link == counter)
			return PMUTAB_EINVAL;
	if (levels > BARE_ALL_LEVELS)
		return PMUTAB_EINVAL;
	index = bare->driver->add(bare, config,
				  levels ? levels : BARE_ALL_LEVELS);
	if (index < 0)
		return index;

	bare->used |= BARE_BIT(index);
	counter->count = 0;
	counter->overflow = false;
	counter->index = (uint8_t)index;
	counter->next = NULL;
	*link = counter;
	return 0;
}

void pmutab_bare_start(struct pmutab_bare *bare)
{
	bare->driver->start(bare);
}

int pmutab_bare_stop(struct pmutab_bare *bare)
{
	const struct pmutab_bare_counter *counter;

	bare->driver->stop(bare);
	for (counter = bare->first; counter; counter = counter->next)
		if (counter->overflow)
			return PMUTAB_ERANGE;
	return 0;
}
