// SPDX-License-Identifier: MIT
/* What makes a kernel module of the library. It has no state to set up. */
#include <linux/module.h>

#include <pmutab.h>
#include <pmutab_encode.h>

#include "exports.h"

MODULE_DESCRIPTION("Compressed tables of PMU events");
MODULE_LICENSE("Dual MIT/GPL");
MODULE_VERSION(PMUTAB_VERSION);
