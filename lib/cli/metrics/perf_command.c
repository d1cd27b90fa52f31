// SPDX-License-Identifier: MIT
/*
 * Write a metric's events for a perf that has no tables: as raw terms, each
 * with a name= by which "pmutab eval" finds it in the output.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "perf_command.h"
#include "event_name.h"

/* Where Linux calls the core PMU "cpu". Elsewhere its name tells the model. */
static const char *const cpu_archs[] = { "x86/", "powerpc/", "riscv/",
					 "test/" };

/* The PMUs whose events can be counted for one process. */
static const char *const task_pmus[] = {
	"",	   CLI_ANY_CORE, "cpu",	 "cpu_core", "cpu_atom",
	"cpum_cf", "software",	 "tool", "msr",
};

struct collection {
	const struct pmutab_table *table;
	char **events;
	size_t count;
	/* Intel's topdown-* events count only in a group that slots leads. */
	char *slots;
	char *topdown;
	const char *topdown_pmu;
	bool is_system_wide;
};

static bool has_term(const char *terms, const char *term, size_t length)
{
	while (*terms) {
		if (!strncmp(terms, term, length) && terms[length] == '=')
			return true;
		terms += strcspn(terms, ",");
		terms += *terms == ',';
	}
	return false;
}

/* perf would "or" a repeated term, so those that @own replaces are left out. */
static char *merge_terms(const char *encoding, const char *own)
{
	char *terms = NULL;

	while (*encoding) {
		size_t name = strcspn(encoding, "=,");
		char *term = cli_format("%.*s", (int)strcspn(encoding, ","),
					encoding);

		if (!has_term(own, term, name) && !has_term(term, "period", 6))
			cli_append(&terms, ",", term);
		encoding += strlen(term);
		encoding += *encoding == ',';
		free(term);
	}
	if (*own || !terms)
		cli_append(&terms, ",", own);
	return terms;
}

static bool is_named_cpu(const struct pmutab_table *table)
{
	for (size_t i = 0; i < ARRAY_SIZE(cpu_archs); i++)
		if (!strncmp(table->name, cpu_archs[i], strlen(cpu_archs[i])))
			return true;
	return false;
}

static char *raw_event(const struct collection *all, const char *pmu,
		       const char *terms, const char *label,
		       const char *modifiers)
{
	size_t skip = strlen("event=");
	unsigned long long code;
	char *end;

	if (strcmp(pmu, CLI_ANY_CORE))
		return cli_format("%s/%s,name=%s/%s", pmu, terms, label,
				  modifiers);
	if (!is_named_cpu(all->table) && !strncmp(terms, "event=", skip)) {
		code = strtoull(terms + skip, &end, 0);
		if (!*end || *end == ',')
			return cli_format("r%llx/%s%sname=%s/%s", code,
					  end + (*end == ','), *end ? "," : "",
					  label, modifiers);
	}
	return cli_format("cpu/%s,name=%s/%s", terms, label, modifiers);
}

/* "hisi_sccl,ddrc" in perf's syntax is "hisi_sccl*ddrc*". */
static char *pmu_glob(const char *pmu)
{
	char *glob = cli_format("%s%s", pmu, strchr(pmu, ',') ? "*" : "");

	for (char *at = glob; (at = strchr(at, ','));)
		*at = '*';
	return glob;
}

static int table_event(const struct collection *all,
		       const struct pmutab_input_info *input,
		       const struct spelling *spelling,
		       const struct pmutab_record *rec, char **event)
{
	char *encoding, *terms, *label, *pmu;

	if (cli_field(rec, PMUTAB_FIELD_ENCODING, &encoding))
		return CLI_FAILED;
	terms = merge_terms(encoding, spelling->terms);
	label = *spelling->label ? cli_strdup(spelling->label)
				 : spelling_label(input);
	/* The formula may pick out one box, or one of Arm's kinds of core. */
	if (!input->pmu && *spelling->pmu &&
	    (!strcmp(rec->pmu, CLI_ANY_CORE) ||
	     !strstr(rec->pmu, spelling->pmu)))
		pmu = cli_format("%.*s", (int)strcspn(input->name, "/"),
				 input->name);
	else
		pmu = pmu_glob(rec->pmu);
	*event = raw_event(all, pmu, terms, label, spelling->modifiers);
	free(pmu);
	free(label);
	free(terms);
	free(encoding);
	return CLI_OK;
}

/* An event that perf or the kernel has a name for. */
static char *named_event(const struct pmutab_input_info *input,
			 const struct spelling *spelling)
{
	if (strcmp(spelling->pmu, "software") || !*spelling->event)
		return report_input_name(input);
	return cli_format("%s%s%s", spelling->event,
			  *spelling->modifiers ? ":" : "", spelling->modifiers);
}

static void note_pmu(struct collection *all, const char *pmu)
{
	for (size_t i = 0; i < ARRAY_SIZE(task_pmus); i++)
		if (!strcmp(pmu, task_pmus[i]))
			return;
	all->is_system_wide |= strncmp(pmu, "armv", strlen("armv")) != 0;
}

/* Takes @event over. */
static void place_event(struct collection *all, const struct spelling *spelling,
			char *event)
{
	bool is_big_core = strcmp(spelling->pmu, "cpu_atom") != 0;

	for (size_t i = 0; i < all->count; i++) {
		if (!strcmp(all->events[i], event)) {
			free(event);
			return;
		}
	}
	if (is_big_core && !all->slots &&
	    (!strcmp(spelling->event, "topdown.slots") ||
	     !strcmp(spelling->event, "slots"))) {
		all->slots = event;
	} else if (is_big_core && !strncmp(spelling->event, "topdown-", 8)) {
		cli_append(&all->topdown, ",", event);
		if (!strcmp(spelling->pmu, "cpu_core"))
			all->topdown_pmu = "cpu_core";
		free(event);
	} else {
		all->events = cli_grow(all->events, all->count, sizeof(event));
		all->events[all->count++] = event;
	}
}

static int add_event(struct collection *all,
		     const struct pmutab_input_info *input)
{
	struct spelling spelling;
	struct pmutab_record rec;
	int err, status = CLI_OK;
	char *event = NULL;

	spelling_of_input(&spelling, input);
	err = spelling_find(&spelling, all->table, &rec);
	if (!err && rec.table == all->table->index &&
	    !(all->table->flags & PMUTAB_TABLE_COMMON)) {
		status = table_event(all, input, &spelling, &rec, &event);
		note_pmu(all, rec.pmu);
	} else if (!err || err == PMUTAB_ENOENT) {
		event = named_event(input, &spelling);
		note_pmu(all, spelling.pmu);
	} else {
		status = cli_fail(err, "cannot look up %s", input->name);
	}
	if (event)
		place_event(all, &spelling, event);
	spelling_free(&spelling);
	return status;
}

static char *join_events(const struct collection *all)
{
	const char *leader = all->topdown_pmu ? "cpu_core/slots/" : "slots";
	char *list = NULL;

	if (all->topdown)
		list = cli_format("{%s,%s}", all->slots ? all->slots : leader,
				  all->topdown);
	else if (all->slots)
		list = cli_strdup(all->slots);
	for (size_t i = 0; i < all->count; i++)
		cli_append(&list, ",", all->events[i]);
	return list;
}

static char *write_command(const struct collection *all)
{
	char *list = join_events(all), *quoted = NULL, *command;

	if (!list)
		return NULL;
	/* A table's text must not end the shell's quotes. */
	for (char *at = list, *quote; at; at = quote) {
		quote = strchr(at, '\'');
		if (quote)
			*quote++ = '\0';
		cli_append(&quoted, "'\\''", at);
	}
	command = cli_format(
		"perf stat -e '%s'%s -x ';' -o counts.csv -- COMMAND", quoted,
		all->is_system_wide ? " -a" : "");
	free(quoted);
	free(list);
	return command;
}

int collect_command(const struct report *report, char **command)
{
	struct collection all = { .table = &report->table };
	struct pmutab_input_info input;
	int status = CLI_OK;

	pmutab_metric_for_each(id, &report->set, PMUTAB_WALK_NEEDED) {
		pmutab_input_describe(&report->set, id, &input);
		/* eval answers the functions of an event from its counts. */
		if (!status && (input.kind == PMUTAB_INPUT_COUNT ||
				input.kind == PMUTAB_INPUT_HAS_EVENT ||
				input.kind == PMUTAB_INPUT_SOURCE_COUNT ||
				input.kind == PMUTAB_INPUT_AGGR_NR))
			status = add_event(&all, &input);
	}
	*command = status ? NULL : write_command(&all);
	for (size_t i = 0; i < all.count; i++)
		free(all.events[i]);
	free(all.events);
	free(all.slots);
	free(all.topdown);
	return status;
}
