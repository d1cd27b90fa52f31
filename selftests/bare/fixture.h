/* SPDX-License-Identifier: MIT */
/* A meter on the model, and work for it to measure. */
#ifndef SELFTESTS_BARE_FIXTURE_H
#define SELFTESTS_BARE_FIXTURE_H

#include <pmutab_meter.h>

#include "../harness.h"
#include "model.h"

/* How often the work makes the PMU's event of this number happen. */
#define TIMES(number) (1000 * ((uint64_t)(number) + 1))

extern struct pmutab_meter meter;
extern struct pmutab_diag diag;

/* Open @meter on the model as it is, with @size bytes of memory. */
int fixture_open_in(const struct pmutab_request *request, size_t size);
/* Power the core up, and open @meter with ample room. */
int fixture_open(uint32_t cpuid, const char *events, const char *metrics);
/* Each event happens TIMES() times @factor. */
void fixture_work(unsigned int factor);
/* Run the work once for each pass, and read. */
void fixture_measure(void);

#endif /* SELFTESTS_BARE_FIXTURE_H */
