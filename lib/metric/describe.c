// SPDX-License-Identifier: MIT
/* Telling the caller what a set holds. */
#include "set.h"

static bool describe_is_in(const struct pmutab_metric_node *node,
			   enum pmutab_metric_walk walk)
{
	switch (walk) {
	case PMUTAB_WALK_METRICS:
		return node->is_added;
	case PMUTAB_WALK_INPUTS:
		return node->op == NODE_INPUT;
	case PMUTAB_WALK_NEEDED:
		return node->op == NODE_INPUT && node->is_needed;
	case PMUTAB_WALK_MISSING:
		return node->op == NODE_INPUT && node->is_needed && node->lacks;
	case PMUTAB_WALK_USED:
		return node->op == NODE_METRIC && node->is_needed;
	}
	return false;
}

int pmutab_metric_next(const struct pmutab_metric_set *set,
		       enum pmutab_metric_walk walk, int id)
{
	if (!set || id < 0)
		return 0;
	for (uint32_t next = (uint32_t)id + 1; next < set->node_count; next++)
		if (describe_is_in(&set->nodes[next], walk))
			return (int)next;
	return 0;
}

int pmutab_metric_describe(const struct pmutab_metric_set *set, int metric,
			   struct pmutab_metric_info *info)
{
	const struct pmutab_metric_node *node =
		set_node(set, metric, NODE_METRIC);
	struct metric_symbol *symbol;

	if (!node || !info)
		return PMUTAB_EINVAL;
	symbol = set_metric(set, node->arg[ARG_SYMBOL]);
	*info = (struct pmutab_metric_info){
		.name = symbol_name(&symbol->base),
		.unit = symbol->unit,
		.scale = symbol->scale,
		.record = symbol->record,
		.has_parameter = symbol->has_parameter,
	};
	return 0;
}

int pmutab_input_describe(const struct pmutab_metric_set *set, int input,
			  struct pmutab_input_info *info)
{
	const struct pmutab_metric_node *node =
		set_node(set, input, NODE_INPUT);
	struct set_symbol *symbol;

	if (!node || !info)
		return PMUTAB_EINVAL;
	symbol = set_symbol(set, node->arg[ARG_SYMBOL]);
	*info = (struct pmutab_input_info){
		.name = symbol_name(symbol),
		.pmu = symbol->key.pmu,
		.kind = symbol->key.kind,
		.has_value = !node->lacks,
		.value = node->value,
	};
	return 0;
}

static uint32_t describe_step(const struct pmutab_metric_set *set,
			      uint32_t symbol)
{
	return set_metric(set, symbol)->circle;
}

/* The first metric on the way from @start that is in the circle, by Floyd. */
static uint32_t describe_entry(const struct pmutab_metric_set *set,
			       uint32_t start)
{
	uint32_t slow = start, fast = start;

	do {
		slow = describe_step(set, slow);
		fast = describe_step(set, describe_step(set, fast));
	} while (slow != fast);
	for (slow = start; slow != fast; fast = describe_step(set, fast))
		slow = describe_step(set, slow);
	return slow;
}

static size_t describe_append(char *buf, size_t size, size_t length,
			      const char *text)
{
	for (; *text; text++, length++)
		if (length + 1 < size)
			buf[length] = *text;
	return length;
}

int pmutab_metric_cycle(const struct pmutab_metric_set *set, int metric,
			char *buf, size_t size)
{
	const struct pmutab_metric_node *node =
		set_node(set, metric, NODE_METRIC);
	size_t length = 0;

	if (!node || (!buf && size))
		return PMUTAB_EINVAL;
	if (describe_step(set, node->arg[ARG_SYMBOL])) {
		uint32_t entry = describe_entry(set, node->arg[ARG_SYMBOL]);

		for (uint32_t at = entry;; at = describe_step(set, at)) {
			bool is_closed = at == entry && length;

			length = describe_append(
				buf, size, length,
				symbol_name(set_symbol(set, at)));
			if (is_closed)
				break;
			length = describe_append(buf, size, length, " -> ");
		}
	}
	if (size)
		buf[length < size ? length : size - 1] = '\0';
	return (int)length;
}
