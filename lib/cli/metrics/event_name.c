// SPDX-License-Identifier: MIT
/* Take an event's name apart, so that two spellings can be compared. */
#include <ctype.h>
#include <errno.h>

#include "metrics.h"

#define ALL_MODIFIERS "ukhGHIRpPSDWeb"
#define TELLING_MODIFIERS "ukhGHIR"

/* Names that perf itself takes for the same event. */
static const struct {
	const char *other;
	const char *name;
} synonyms[] = {
	{ "cpu-cycles", "cycles" },
	{ "branch-instructions", "branches" },
	{ "idle-cycles-frontend", "stalled-cycles-frontend" },
	{ "idle-cycles-backend", "stalled-cycles-backend" },
	{ "cs", "context-switches" },
	{ "faults", "page-faults" },
	{ "migrations", "cpu-migrations" },
};

static void set_part(char **part, const char *text)
{
	char *copy = xstrdup(text);

	for (char *at = copy; *at; at++)
		*at = (char)ascii_lower(*at);

	free(*part);
	*part = copy;
}

static void add_modifiers(struct event_name *spelling, const char *letters)
{
	char kept[sizeof(TELLING_MODIFIERS)] = "";
	size_t count = 0;

	for (const char *at = TELLING_MODIFIERS; *at; at++)
		if (strchr(letters, *at) || strchr(spelling->modifiers, *at))
			kept[count++] = *at;
	free(spelling->modifiers);
	spelling->modifiers = xstrdup(kept);
}

/* Case tells most modifiers apart, but U and K can only be u and k. */
static bool take_modifiers(struct event_name *spelling, char *text)
{
	if (text[strspn(text, ALL_MODIFIERS "UKr")])
		return false;
	for (char *at = text; *at; at++)
		if (*at == 'U' || *at == 'K' || *at == 'r')
			*at ^= 'a' ^ 'A';
	add_modifiers(spelling, text);
	return true;
}

/* "NAME" or "NAME:modifiers". */
static void set_event(struct event_name *spelling, char *text)
{
	char *colon;

	while ((colon = strrchr(text, ':')) &&
	       take_modifiers(spelling, colon + 1))
		*colon = '\0';
	set_part(&spelling->event, text);
	for (size_t i = 0; i < ARRAY_SIZE(synonyms); i++)
		if (!strcmp(spelling->event, synonyms[i].other))
			set_part(&spelling->event, synonyms[i].name);
}

/* A term in its one form, or NULL for one that has no bearing on the count. */
static char *read_term(struct event_name *spelling, char *text)
{
	char *equals = strchr(text, '='), *term = NULL, *end;
	const char *value = equals ? equals + 1 : "1";
	unsigned long long number;

	if (equals)
		*equals = '\0';
	set_part(&term, text);
	if (!strcmp(term, "name")) {
		value += *value == '\'';
		free(spelling->label);
		spelling->label =
			xformat("%.*s", (int)strcspn(value, "'"), value);
	}
	if (!*term || !strcmp(term, "name") || !strcmp(term, "period")) {
		free(term);
		return NULL;
	}

	errno = 0;
	number = strtoull(value, &end, strpbrk(value, "xX") ? 16 : 10);
	if (isdigit((unsigned char)*value) && !*end && !errno)
		end = xformat("%s=0x%llx", term, number);
	else
		end = xformat("%s=%s", term, value);
	set_part(&term, end);
	free(end);
	return term;
}

static int compare_terms(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void set_terms(struct event_name *spelling, char *text)
{
	struct buf joined = { 0 };
	char **terms = NULL;
	size_t count = 0;

	while (text) {
		char *comma = strchr(text, ',');

		if (comma)
			*comma++ = '\0';
		terms = array_grow(terms, count, sizeof(*terms));
		terms[count] = read_term(spelling, text);
		count += terms[count] != NULL;
		text = comma;
	}
	sort_array(terms, count, sizeof(*terms), compare_terms);
	for (size_t i = 0; i < count; i++) {
		cli_join(&joined, ",", terms[i]);
		free(terms[i]);
	}
	set_part(&spelling->terms, buf_text(&joined));
	buf_free(&joined);
	free(terms);
}

/* "PMU/EVENT,terms/", "PMU/terms/" or "EVENT.NAME/terms/". */
static void set_slashed(struct event_name *spelling, char *head, char *body)
{
	char *end = body + strcspn(body, ",=");

	if (strchr(head, '.')) {
		set_event(spelling, head);
		set_terms(spelling, body);
		return;
	}
	set_part(&spelling->pmu, cli_short_pmu(head));
	if (*end == '=') {
		set_terms(spelling, body);
		return;
	}
	if (*end) {
		*end = '\0';
		set_terms(spelling, end + 1);
	}
	set_event(spelling, body);
}

void event_name_parse(struct event_name *spelling, const char *text)
{
	char *copy = xstrdup(text);
	char *box = strstr(copy, " ["), *open, *close;

	*spelling = (struct event_name){ xstrdup(""), xstrdup(""), xstrdup(""),
					 xstrdup(""), xstrdup("") };
	/* perf stat --no-merge writes "NAME [uncore_cha_0]". */
	if (box) {
		*box = '\0';
		box += strlen(" [");
		box[strcspn(box, "]")] = '\0';
	}
	open = strchr(copy, '/');
	close = strrchr(copy, '/');
	if (open != close &&
	    take_modifiers(spelling, close + 1 + (close[1] == ':'))) {
		*open = *close = '\0';
		set_slashed(spelling, copy, open + 1);
	} else {
		set_event(spelling, copy);
	}
	if (box)
		set_part(&spelling->pmu, cli_short_pmu(box));
	free(copy);
}

void event_name_of_input(struct event_name *spelling,
			 const struct pmutab_input_info *input)
{
	event_name_parse(spelling, input->name);
	if (input->pmu && !*spelling->pmu)
		set_part(&spelling->pmu, cli_short_pmu(input->pmu));
}

void event_name_free(struct event_name *spelling)
{
	free(spelling->pmu);
	free(spelling->event);
	free(spelling->terms);
	free(spelling->modifiers);
	free(spelling->label);
}

int event_name_find(const struct event_name *spelling,
		    const struct pmutab_table *table, struct pmutab_record *rec)
{
	struct pmutab_iter it;

	if (!*spelling->event)
		return PMUTAB_ENOENT;
	pmutab_iter_start(&it, table, PMUTAB_EVENT, NULL, spelling->event);
	while (pmutab_iter_next(&it, rec))
		if (cli_pmu_matches(rec->pmu, spelling->pmu))
			return 0;
	if (it.error)
		return it.error;
	return pmutab_record_find(table, PMUTAB_EVENT, NULL, spelling->event,
				  rec);
}

char *input_name(const struct pmutab_input_info *input)
{
	const char *name = input->name;
	size_t length = strcspn(name, ":");

	if (input->kind == PMUTAB_INPUT_LITERAL)
		return xformat("#%s", name);
	if (!input->pmu || strchr(name, '/'))
		return xstrdup(name);
	return xformat("%s/%.*s/%s", input->pmu, (int)length, name,
		       name[length] ? name + length + 1 : "");
}

char *input_label(const struct pmutab_input_info *input)
{
	char *label = input_name(input), *to = label;

	for (const char *from = label; *from; from++) {
		if (*from == '=')
			*to++ = '_';
		else if (!strchr("/,:", *from))
			*to++ = *from;
		else if (from[1])
			*to++ = '.';
	}
	*to = '\0';
	return label;
}
