// SPDX-License-Identifier: MIT
/* Telling the caller what a set holds. */
#include "metric.h"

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
	return set_metric(set, symbol)->cycle;
}

/* Where the path from @start enters its cycle: Floyd's tortoise and hare. */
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

int pmutab_metric_cycle(const struct pmutab_metric_set *set, int metric,
			char *buf, size_t size)
{
	const struct pmutab_metric_node *node =
		set_node(set, metric, NODE_METRIC);
	struct sink sink = { buf, size, 0 };

	if (!node || (!buf && size))
		return PMUTAB_EINVAL;
	if (describe_step(set, node->arg[ARG_SYMBOL])) {
		uint32_t entry = describe_entry(set, node->arg[ARG_SYMBOL]);
		uint32_t at = entry;

		do {
			pmutab__put_text(&sink,
					 symbol_name(set_symbol(set, at)));
			pmutab__put_text(&sink, " -> ");
			at = describe_step(set, at);
		} while (at != entry);
		pmutab__put_text(&sink, symbol_name(set_symbol(set, entry)));
	}
	if (size)
		buf[sink.length < size ? sink.length : size - 1] = '\0';
	return (int)sink.length;
}
