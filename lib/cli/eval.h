/* SPDX-License-Identifier: MIT */
/* The work of "pmutab eval", once its options and its file have been read. */
#ifndef PMUTAB_CLI_EVAL_H
#define PMUTAB_CLI_EVAL_H

#include "supply.h"

enum eval_output {
	EVAL_TABLE,
	EVAL_TSV,
	EVAL_JSON,
};

struct eval_job {
	struct report_request request;
	const struct counts *counts;
	const char *cpuid; /* or NULL */
	struct supply_settings literals;
	struct supply_settings scales;
	struct supply_settings sources;
	enum eval_output output;
};

/* Print the results of every sample, and then say what could not be computed. */
int eval_run(const struct eval_job *job);

/* cmd_eval.c: the options that "pmutab stat" has too. */

/* Read each --@option NAME=VALUE. A name may hold '=', as an event's does. */
int eval_read_settings(const struct cli *cli, const char *option,
		       bool must_be_positive, struct supply_settings *settings);
void eval_free_settings(struct supply_settings *settings);
/* Leaves *@parameter alone without --parameter. */
int eval_read_parameter(const struct cli *cli, uint32_t *parameter);

#endif /* PMUTAB_CLI_EVAL_H */
