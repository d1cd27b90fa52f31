// SPDX-License-Identifier: MIT
/* Any bytes as a phrase model and a block, through both variants of the decoder. */
#include "codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz_codec(CODER_PHRASE, data, size);
	return 0;
}
