// SPDX-License-Identifier: MIT
/*
 * stands_alone SYSFS EVENT: print whether a meter keeps the event out of a metric's
 * group. No stand-in PMU can open these codes, so a run of stat cannot show it.
 */
#include "../../lib/meter/linux/backend.h"

int main(int argc, char **argv)
{
	static struct pmutab_machine machine;
	static struct pmutab_image image;
	struct pmutab_encoding enc;

	if (argc != 3 ||
	    pmutab_image_open_memory(&image, pmutab_builtin_image,
				     pmutab_builtin_size, NULL) ||
	    pmutab_machine_open(&machine, &image.pt, argv[1], NULL, NULL) ||
	    pmutab_encode(&machine, argv[2], &enc, 1, NULL) != 1)
		return 1;
	puts(pmutab__meter_stands_alone(&machine, &enc) ? "alone" : "grouped");
	return 0;
}
