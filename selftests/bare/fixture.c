// SPDX-License-Identifier: MIT
/* A meter on the model, and work for it to measure. */
#include "cortex_m.image.h"
#include "fixture.h"

#define FIXTURE_WORK 32768

struct pmutab_meter meter;
struct pmutab_diag diag;

int fixture_open_in(const struct pmutab_request *request, size_t size)
{
	static uint8_t blocks[CORTEX_M_LEAST_BUFFER + 1];
	static uint64_t work[FIXTURE_WORK / 8];
	static struct pmutab pt;
	int err = pmutab_open_fixed(&pt, cortex_m_image, cortex_m_size, blocks,
				    sizeof(blocks));

	/* It ends where the array does, so that a sanitizer sees any overrun. */
	return err ? err
		   : pmutab_bare_meter_open(&meter, request, &pt,
					    (char *)work + sizeof(work) - size,
					    size, &diag);
}

int fixture_open(uint32_t cpuid, const char *events, const char *metrics)
{
	struct pmutab_request request = { .events = events,
					  .metrics = metrics };

	model_reset(cpuid);
	return fixture_open_in(&request, FIXTURE_WORK - 1);
}

void fixture_work(unsigned int factor)
{
	for (uint32_t number = 1; number < 0x300; number++)
		if (number != 0x1e) /* CHAIN */
			model_pmu_event(number, factor * TIMES(number));
}

void fixture_measure(void)
{
	for (uint32_t pass = 0; pass < meter.passes; pass++) {
		EXPECT_EQ(0, pmutab_meter_start(&meter));
		fixture_work(1);
		EXPECT_EQ(0, pmutab_meter_stop(&meter));
	}
	EXPECT_EQ(0, pmutab_meter_read(&meter));
}
