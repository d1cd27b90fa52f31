// SPDX-License-Identifier: MIT
/* The decoders as they are with PMUTAB_SMALL=0. */
#undef PMUTAB_SMALL
#define PMUTAB_SMALL 0
#define VARIANT(name) fast_##name

#include "variant_body.h"
