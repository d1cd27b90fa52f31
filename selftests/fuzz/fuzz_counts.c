// SPDX-License-Identifier: MIT
/* Counts as text, through all of "pmutab eval". */
#include "eval.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz_eval(data, size);
	return 0;
}
