// SPDX-License-Identifier: MIT
/*
 * All metrics of Sapphire Rapids from one set of counts: compiled once, against
 * parsing each formula anew.
 *
 * The baseline works as perf does, but with our parser, which allocates nothing.
 * It computes while it parses, finds each name in a hash table, and parses a
 * metric that a formula uses when it first meets it. perf starts each metric
 * with an empty memory, and so parses those beneath it over again; the ratio is
 * taken against a baseline that does not, and parses each text once.
 */
#include <math.h>

#include <pmutab_metric.h>

#include "../../lib/metric/syntax.h"
#include "bench.h"

#define TABLE "x86/sapphirerapids"
#define WORK_SIZE ((size_t)1 << 20)
#define NAME_SLOTS 4096
#define STEPS 8
#define ROUNDS 40

/* An event, a fact or a metric, as the baseline knows it. */
struct name {
	char *text;
	enum syntax_op op;
	double value;
	const char *formula; /* of a metric */
	const char *threshold;
	unsigned long epoch; /* when a metric's value was computed */
};

struct input {
	int id;
	double value;
};

struct metric {
	int id;
	struct name *name;
	struct pmutab_metric_result compiled;
	double value, over; /* the baseline's */
};

struct race {
	struct pmutab_table table;
	struct pmutab_metric_set set;
	void *work;
	struct input *inputs;
	struct metric *metrics;
	size_t input_count, metric_count;
	struct name names[NAME_SLOTS];
	unsigned long epoch;
};

struct reparse {
	struct race *race;
	size_t depth;
	double stack[SYNTAX_OPERANDS_MAX];
};

/* @text is in a formula's spelling or in perf's. A new name gets a slot. */
static struct name *find_name(struct race *race, enum syntax_op op,
			      const char *text, size_t size)
{
	char key[PMUTAB_NAME_MAX + 1], *to = key;
	uint32_t hash = op;

	for (const char *at = text; at < text + size; at++) {
		if (*at == '\\')
			continue;
		*to = (char)(*at == '@' ? '/' : ascii_lower(*at));
		hash = hash * 31 + (uint8_t)*to++;
	}
	*to = '\0';
	for (;; hash++) {
		struct name *name = &race->names[hash % NAME_SLOTS];

		if (!name->text)
			*name = (struct name){ .text = bench_printf("%s", key),
					       .op = op };
		if (name->op == op && !strcmp(name->text, key))
			return name;
	}
}

static double reparse_text(struct race *race, const char *text);

static double name_value(struct race *race, struct name *name)
{
	if (name->formula && name->epoch != race->epoch) {
		name->value = reparse_text(race, name->formula);
		name->epoch = race->epoch;
	}
	return name->value;
}

static int reparse_item(void *ctx, const struct syntax_item *item)
{
	unsigned int operands = pmutab__syntax_forms[item->op].operands;
	struct reparse *state = ctx;
	double *first;

	state->depth -= operands;
	first = &state->stack[state->depth++];
	if (item->op == SYNTAX_SELECT)
		*first = first[1] == 0 ? first[2] : first[0];
	else if (operands)
		*first = syntax_apply(item->op, *first, first[operands - 1]);
	else if (item->op >= SYNTAX_NUMBER)
		*first = item->value;
	else
		*first = name_value(state->race,
				    find_name(state->race, item->op, item->text,
					      item->size));
	return 0;
}

static double reparse_text(struct race *race, const char *text)
{
	struct syntax_fault fault;
	struct reparse state;

	state.race = race;
	state.depth = 0;
	bench_check(pmutab__syntax_parse(text, reparse_item, &state, &fault),
		    text);
	return state.stack[0];
}

static void reparse_all(struct race *race, bool forgets)
{
	race->epoch++;
	for (size_t i = 0; i < race->metric_count; i++) {
		struct metric *metric = &race->metrics[i];
		const char *threshold = metric->name->threshold;

		race->epoch += forgets;
		metric->value = name_value(race, metric->name);
		metric->over = *threshold ? reparse_text(race, threshold) : NAN;
	}
}

static void run_each_once(void *ctx, size_t step)
{
	(void)step;
	reparse_all(ctx, false);
}

static void run_as_perf(void *ctx, size_t step)
{
	(void)step;
	reparse_all(ctx, true);
}

/* Unlike the baselines, this is also charged for taking the counts in. */
static void run_compiled(void *ctx, size_t step)
{
	struct race *race = ctx;

	(void)step;
	for (size_t i = 0; i < race->input_count; i++)
		pmutab_input_set(&race->set, race->inputs[i].id,
				 race->inputs[i].value);
	for (size_t i = 0; i < race->metric_count; i++)
		pmutab_metric_read(&race->set, race->metrics[i].id,
				   &race->metrics[i].compiled);
}

static void run_compile(void *ctx, size_t step)
{
	struct race *race = ctx;
	struct pmutab_record rec;
	struct pmutab_iter it;

	(void)step;
	pmutab_metric_init(&race->set, race->work, WORK_SIZE, 0);
	pmutab_for_each(&it, &rec, &race->table, PMUTAB_METRIC, NULL)
		bench_check(pmutab_metric_add(&race->set, &rec), "compile");
	bench_check(it.error, "walk");
}

static void list_inputs(struct race *race)
{
	static const enum syntax_op ops[] = {
		[PMUTAB_INPUT_COUNT] = SYNTAX_NAME,
		[PMUTAB_INPUT_LATENCY] = SYNTAX_NAME,
		[PMUTAB_INPUT_LITERAL] = SYNTAX_LITERAL,
		[PMUTAB_INPUT_HAS_EVENT] = SYNTAX_HAS_EVENT,
		[PMUTAB_INPUT_SOURCE_COUNT] = SYNTAX_SOURCE_COUNT,
		[PMUTAB_INPUT_CPUID] = SYNTAX_CPUID,
		[PMUTAB_INPUT_AGGR_NR] = SYNTAX_AGGR_NR,
	};
	struct pmutab_input_info info;

	race->inputs = bench_alloc(NAME_SLOTS, sizeof(*race->inputs));
	pmutab_metric_for_each(id, &race->set, PMUTAB_WALK_INPUTS) {
		double value = 1e6 + id * 7919 % 9000 * 1e3;

		if (race->input_count == NAME_SLOTS / 4)
			bench_die("%s has too many events", TABLE);
		pmutab_input_describe(&race->set, id, &info);
		if (info.kind != PMUTAB_INPUT_COUNT)
			value = 2;
		race->inputs[race->input_count++] = (struct input){ id, value };
		if (!strcmp(info.name, "duration_time"))
			value /= 1e9;
		find_name(race, ops[info.kind], info.name, strlen(info.name))
			->value = value;
	}
}

static void list_metrics(struct race *race)
{
	struct pmutab_metric_info info;

	race->metrics = bench_alloc(NAME_SLOTS, sizeof(*race->metrics));
	pmutab_metric_for_each(id, &race->set, PMUTAB_WALK_METRICS) {
		struct name *name;

		if (race->metric_count == NAME_SLOTS / 4)
			bench_die("%s has too many metrics", TABLE);
		pmutab_metric_describe(&race->set, id, &info);
		name = find_name(race, SYNTAX_NAME, info.name,
				 strlen(info.name));
		bench_check(pmutab_field_borrow(&info.record,
						PMUTAB_FIELD_FORMULA,
						&name->formula),
			    info.name);
		bench_check(pmutab_field_borrow(&info.record,
						PMUTAB_FIELD_THRESHOLD,
						&name->threshold),
			    info.name);
		race->metrics[race->metric_count++] =
			(struct metric){ .id = id, .name = name };
	}
}

static void check_agreement(const struct race *race)
{
	for (size_t i = 0; i < race->metric_count; i++) {
		const struct metric *metric = &race->metrics[i];
		double ours = metric->compiled.value;

		if ((isnan(ours) ? !isnan(metric->value)
				 : ours != metric->value) ||
		    real_is_true(metric->over) != (metric->compiled.threshold ==
						   PMUTAB_THRESHOLD_OVER))
			bench_die("the two sides differ on %s",
				  metric->name->text);
	}
}

/* How many evaluations it takes to win the time of compiling back. */
static double break_even(double compiling, double computing, double parsing)
{
	return parsing > computing ? ceil(compiling / (parsing - computing))
				   : INFINITY;
}

int main(void)
{
	static struct race race;
	struct bench_side sides[] = {
		{ .run = run_compile, .ctx = &race },
		{ .run = run_compiled, .ctx = &race },
		{ .run = run_each_once, .ctx = &race },
		{ .run = run_as_perf, .ctx = &race },
	};
	struct bench_image image;

	bench_image_open(&image, bench_env("BENCH_LZ4"));
	if (pmutab_table_find(&image.pt, TABLE, &race.table)) {
		bench_skip("eval_vs_reparse", "the tables lack " TABLE);
		return 0;
	}
	race.work = bench_alloc(WORK_SIZE, 1);
	run_compile(&race, 0);
	list_inputs(&race);
	list_metrics(&race);
	bench_race(sides, ARRAY_SIZE(sides), STEPS, ROUNDS);
	check_agreement(&race);

	printf("%zu metrics of %s with their thresholds, from %zu inputs:\n",
	       race.metric_count, TABLE, race.input_count);
	printf("  compiling: %.0f us, in a workspace of %zu bytes\n",
	       sides[0].ns / STEPS / 1e3, race.set.least_size);
	printf("  computing, once compiled: %.1f us\n",
	       sides[1].ns / STEPS / 1e3);
	printf("  parsing each formula once: %.1f us\n",
	       sides[2].ns / STEPS / 1e3);
	printf("  parsing anew what each metric uses, as perf does: %.1f us\n",
	       sides[3].ns / STEPS / 1e3);
	printf("  compiling pays off after %.0f evaluations, or %.0f of perf's kind\n",
	       break_even(sides[0].ns, sides[1].ns, sides[2].ns),
	       break_even(sides[0].ns, sides[1].ns, sides[3].ns));
	bench_ratio("eval_vs_reparse", sides[2].ns / sides[1].ns);
	bench_image_close(&image);
	return 0;
}
