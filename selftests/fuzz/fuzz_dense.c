// SPDX-License-Identifier: MIT
/* Any bytes as a dense block, through both variants of the decoder. */
#include "codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz_codec(CODER_DENSE, data, size);
	return 0;
}
