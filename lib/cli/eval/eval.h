/* SPDX-License-Identifier: MIT */
/* The work of "pmutab eval", once its options and its file have been read. */
#ifndef PMUTAB_CLI_EVAL_H
#define PMUTAB_CLI_EVAL_H

#include "bind.h"

enum eval_output {
	EVAL_TABLE,
	EVAL_TSV,
	EVAL_JSON,
};

struct eval_job {
	struct report_request request;
	const struct counts *counts;
	struct supply_given given;
	enum eval_output output;
};

/* Print the results of every sample, and then say what could not be computed. */
int eval_run(const struct eval_job *job);

#endif /* PMUTAB_CLI_EVAL_H */
