// SPDX-License-Identifier: MIT
/* Formulas: the generator's printer and the library's compiler must agree. */
#include <pmutab_metric.h>

#include "../../gen/read/read.h"
#include "../../lib/metric/syntax.h"

#define WORK_SIZE ((size_t)16 << 20)

/* Compile @text in a workspace that starts too small, and compute it. */
static int compute(const char *text, double *value)
{
	struct pmutab_metric_result result;
	struct pmutab_metric_set set;
	void *work = NULL;
	int metric;

	pmutab_metric_init(&set, NULL, 0, 0);
	while ((metric = pmutab_metric_add_formula(&set, NULL, NULL, text)) ==
	       PMUTAB_EBUFFER) {
		size_t size = set.least_size * 2;
		void *larger = xcalloc(size, 1);

		if (size > WORK_SIZE || pmutab_metric_move(&set, larger, size))
			abort();
		free(work);
		work = larger;
	}
	if (metric < 0 && (!set.fault_cause || set.fault_at > strlen(text)))
		abort();

	/* What is needed with nothing known must be enough. */
	pmutab_metric_needs(&set, 0, 0);
	pmutab_metric_for_each(id, &set, PMUTAB_WALK_MISSING) {
		struct pmutab_input_info input;

		pmutab_input_describe(&set, id, &input);
		pmutab_input_set(&set, id, (double)(strlen(input.name) % 4));
	}
	if (metric > 0 && pmutab_metric_read(&set, metric, &result))
		abort();
	*value = metric > 0 ? result.value : 0;
	free(work);
	return metric;
}

static void check_stored(const char *text, const char *stored)
{
	struct syntax_fault fault;
	struct buf again = { 0 };
	double before, after;

	if (!formula_rewrite(stored, &again, &fault) ||
	    strcmp(stored, buf_text(&again)))
		abort();
	if (compute(text, &before) < 0 || compute(stored, &after) < 0)
		abort();
	/* "0 * x" is 0 even where x is not a number. */
	if (!strchr(text, '*') &&
	    (real_is_nan(before) ? !real_is_nan(after) : before != after))
		abort();
	buf_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = memcpy(xcalloc(size + 1, 1), data, size);
	struct syntax_fault fault;
	struct buf stored = { 0 };
	double value;

	if (formula_rewrite(text, &stored, &fault))
		check_stored(text, buf_text(&stored));
	else if (formula_check(text, &fault) != (compute(text, &value) > 0))
		abort();
	buf_free(&stored);
	free(text);
	return 0;
}
