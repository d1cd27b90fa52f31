/* SPDX-License-Identifier: MIT */
/* The perf command that collects a metric's events where perf has no tables. */
#ifndef PMUTAB_CLI_COLLECT_H
#define PMUTAB_CLI_COLLECT_H

#include "report.h"

/*
 * Set *@command, for free(), from what pmutab_metric_needs() last found; to
 * NULL when there is nothing to count.
 */
int collect_command(const struct report *report, char **command);

#endif /* PMUTAB_CLI_COLLECT_H */
