// SPDX-License-Identifier: MIT
/*
 * The greedy placement, after the ordering of functions by Pettis and Hansen.
 * An arc joins two units that a trace uses close together. Arcs are taken
 * heaviest first, and each merges the clusters at its ends if they fit in one
 * block. The clusters are a union-find forest.
 */
#include "profile.h"

/* Uses that are further apart than this add no arc. */
#define CLUSTER_WINDOW 8

struct cluster_arc {
	uint32_t ends[2];
	uint64_t weight;
};

/* An id in @pairs indexes @arcs. The lower end of an arc comes first. */
struct cluster_graph {
	struct atoms pairs;
	struct cluster_arc *arcs;
	size_t count;
};

static void cluster_add_arc(struct cluster_graph *graph, uint32_t a, uint32_t b,
			    size_t weight)
{
	uint32_t ends[2] = { a < b ? a : b, a < b ? b : a };
	uint32_t id = atom_add(&graph->pairs, ends, sizeof(ends));

	if (id == graph->count)
		memcpy(ARRAY_PUSH(graph->arcs, graph->count)->ends, ends,
		       sizeof(ends));
	graph->arcs[id].weight += weight;
}

/* The nearer two uses are, the more they add to their arc. */
static void cluster_build_graph(const struct placement *placement,
				struct cluster_graph *graph)
{
	const struct profile_unit *units = placement->units;

	for (size_t at = 0; at < placement->use_count; at++) {
		uint32_t a = placement->uses[at];

		if (a == PROFILE_TRACE_END || units[a].pinned)
			continue;
		for (size_t back = 1; back <= CLUSTER_WINDOW && back <= at;
		     back++) {
			uint32_t b = placement->uses[at - back];

			if (b == PROFILE_TRACE_END)
				break;
			if (a != b && !units[b].pinned &&
			    units[a].family == units[b].family)
				cluster_add_arc(graph, a, b,
						CLUSTER_WINDOW + 1 - back);
		}
	}
}

static int cluster_by_weight(const void *left, const void *right)
{
	const struct cluster_arc *a = left, *b = right;

	if (a->weight != b->weight)
		return order_of(b->weight, a->weight);
	return a->ends[0] != b->ends[0] ? order_of(a->ends[0], b->ends[0])
					: order_of(a->ends[1], b->ends[1]);
}

/*
 * Find, with path halving. While clusters form, a unit's bin is its parent, and
 * the root is the cluster's lowest unit.
 */
static uint32_t cluster_root(struct profile_unit *units, uint32_t unit)
{
	while (units[unit].bin != unit) {
		units[unit].bin = units[units[unit].bin].bin;
		unit = units[unit].bin;
	}
	return unit;
}

static bool cluster_merge(struct profile_unit *units, uint32_t *sizes,
			  uint32_t a, uint32_t b)
{
	a = cluster_root(units, a);
	b = cluster_root(units, b);
	if (a == b || sizes[a] + sizes[b] > units[a].room)
		return false;
	units[a > b ? a : b].bin = a < b ? a : b;
	sizes[a] += sizes[b];
	sizes[b] = sizes[a];
	return true;
}

/* Pack unconnected clusters into one block if the same traces use them. */
static void cluster_pack(struct placement *placement, uint32_t *sizes)
{
	struct profile_unit *units = placement->units;
	uint32_t *open = xcalloc(placement->unit_count, sizeof(*open));
	struct atoms classes = { 0 };

	for (uint32_t i = 0; i < placement->unit_count; i++) {
		uint64_t key[2] = { units[i].family, units[i].traces };
		size_t known = classes.count;
		uint32_t id;

		if (units[i].pinned || units[i].bin != i)
			continue;
		id = atom_add(&classes, key, sizeof(key));
		if (id == known || !cluster_merge(units, sizes, open[id], i))
			open[id] = i;
	}
	atoms_free(&classes);
	free(open);
}

void cluster_units(struct placement *placement)
{
	uint32_t *sizes = xcalloc(placement->unit_count, sizeof(*sizes));
	struct profile_unit *units = placement->units;
	struct cluster_graph graph = { 0 };

	for (uint32_t i = 0; i < placement->unit_count; i++) {
		units[i].bin = i;
		sizes[i] = units[i].size;
	}
	cluster_build_graph(placement, &graph);
	sort_array(graph.arcs, graph.count, sizeof(*graph.arcs),
		   cluster_by_weight);
	for (size_t i = 0; i < graph.count; i++)
		cluster_merge(units, sizes, graph.arcs[i].ends[0],
			      graph.arcs[i].ends[1]);
	cluster_pack(placement, sizes);

	for (uint32_t i = 0; i < placement->unit_count; i++)
		units[i].bin = units[i].pinned ? BIN_HOME
					       : cluster_root(units, i);
	atoms_free(&graph.pairs);
	free(graph.arcs);
	free(sizes);
}
