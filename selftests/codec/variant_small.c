// SPDX-License-Identifier: MIT
/* The decoders as they are with PMUTAB_SMALL=1. */
#undef PMUTAB_SMALL
#define PMUTAB_SMALL 1
#define VARIANT(name) small_##name

#include "variant_body.h"
