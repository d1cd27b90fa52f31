// SPDX-License-Identifier: MIT
/* Parse lists of events, groups, terms and modifiers. */
#include "grammar.h"

/* In the order of the bits of enum pmutab_modifier. */
static const char grammar_letters[] = "ukhGHIPSDeWbR";

/* In @cause, %w is the word at @at. */
static int grammar_fail(struct grammar *g, const char *at, const char *cause)
{
	DIAG_FAIL(g->diag, PMUTAB_ESYNTAX, cause, at);
	return pmutab__diag_blame(g->diag, PMUTAB_ESYNTAX, g->text, at);
}

static int grammar_expected(struct grammar *g, const char *what)
{
	DIAG_FAIL(g->diag, PMUTAB_ESYNTAX,
		  *g->at ? "expected %s, not '%w'" : "expected %s at the end",
		  what, g->at);
	return pmutab__diag_blame(g->diag, PMUTAB_ESYNTAX, g->text, g->at);
}

/* Step over a name, and give its length. */
static int grammar_name(struct grammar *g, const char *what, size_t *length)
{
	const char *start = g->at;

	g->at = text_word_end(start);
	*length = (size_t)(g->at - start);
	if (!*length)
		return grammar_expected(g, what);
	if (*length <= PMUTAB_NAME_MAX)
		return 0;
	grammar_fail(g, start, "a name has at most 255 bytes");
	return PMUTAB_ELIMIT;
}

static int grammar_value(struct grammar *g, struct grammar_term *term)
{
	const char *p = g->at;

	if (*p == '\'' || *p == '"') {
		term->value = ++p;
		for (; *p != *g->at; p++)
			if (!*p)
				return grammar_fail(
					g, g->at, "this quote is never closed");
		g->at = p + 1;
	} else {
		term->value = p;
		while (text_is_word(*p) || *p == ':')
			p++;
		g->at = p;
	}
	term->value_length = (size_t)(p - term->value);
	if (!term->value_length)
		return grammar_fail(g, term->name,
				    "term '%w' has no value behind its '='");
	return 0;
}

int pmutab__grammar_term(struct grammar *g, struct grammar_term *term)
{
	int err;

	term->name = g->at;
	term->value = NULL;
	term->value_length = 0;
	err = grammar_name(g, "a term", &term->name_length);
	if (err)
		return err;
	g->at = text_skip_space(g->at);
	if (*g->at == '=') {
		g->at = text_skip_space(g->at + 1);
		err = grammar_value(g, term);
		if (err)
			return err;
		g->at = text_skip_space(g->at);
	}
	if (grammar_terms_end(g->at))
		return 0;
	if (*g->at != ',')
		return grammar_expected(g, "',' or a closing '/'");
	g->at = text_skip_space(g->at + 1);
	return grammar_terms_end(g->at) ? grammar_expected(g, "a term") : 0;
}

static int grammar_fail_modifier(struct grammar *g, const char *cause)
{
	const char letter[2] = { (uint8_t)*g->at < 0x80 ? *g->at : '?' };

	DIAG_FAIL(g->diag, PMUTAB_ESYNTAX, cause, letter);
	pmutab__diag_blame(g->diag, PMUTAB_ESYNTAX, g->text, g->at);
	if (g->diag)
		g->diag->where.length = 1;
	return PMUTAB_ESYNTAX;
}

static int grammar_modifier(struct grammar *g, bool of_group,
			    struct grammar_modifiers *mods)
{
	uint32_t bit = 1;
	const char *known;

	if (*g->at == 'p') {
		if (++mods->precise <= GRAMMAR_PRECISE_MAX)
			return 0;
		return grammar_fail_modifier(
			g, "modifier '%s' may be given at most 3 times");
	}
	for (known = grammar_letters; *known && *known != *g->at; known++)
		bit <<= 1;
	if (!*known)
		return grammar_fail_modifier(
			g,
			"unknown modifier '%s'; the modifiers are u k h G H I p P S D e W b R");
	if (mods->bits & bit)
		return grammar_fail_modifier(g, "modifier '%s' is given twice");
	if (bit == PMUTAB_MOD_WEAK && !of_group)
		return grammar_fail_modifier(
			g, "modifier '%s' is for a group, as in {a,b}:W");
	mods->bits |= bit;
	return 0;
}

/* A word can stand here without a colon only behind a slash or a brace. */
static int grammar_modifiers(struct grammar *g, bool of_group,
			     struct grammar_modifiers *mods)
{
	int err = 0;

	mods->bits = 0;
	mods->precise = 0;
	if (*g->at == ':' && !text_is_word(*++g->at))
		return grammar_expected(g, "a modifier such as u or k");
	for (; !err && text_is_word(*g->at); g->at++)
		err = grammar_modifier(g, of_group, mods);
	return err;
}

static int grammar_terms(struct grammar *g, struct grammar_event *event)
{
	const char *slash = g->at;
	struct grammar_term term;
	int err;

	event->terms = g->at = text_skip_space(slash + 1);
	while (!grammar_terms_end(g->at)) {
		err = pmutab__grammar_term(g, &term);
		if (err)
			return err;
	}
	if (!*g->at)
		return grammar_fail(g, slash, "this '/' is never closed");
	g->at++;
	return 0;
}

/* Whether the colon behind a name is that of sched:sched_switch or mem:0x10. */
static bool grammar_is_probe(const char *name, const char *colon)
{
	const char *p;

	if (*colon != ':')
		return false;
	if (text_is(name, (size_t)(colon - name), "mem") &&
	    ascii_is_digit(colon[1]))
		return true;
	for (p = colon + 1; text_is_word(*p); p++)
		if (*p == '_' || *p == '*')
			return true;
	return false;
}

int pmutab__grammar_event(struct grammar *g, struct grammar_event *event)
{
	int err;

	event->start = g->at;
	event->terms = NULL;
	err = grammar_name(g, "an event", &event->head_length);
	if (!err && grammar_is_probe(event->start, g->at))
		err = grammar_fail(
			g, event->start,
			"tracepoints and breakpoints are not supported");
	if (!err && *g->at == '/')
		err = grammar_terms(g, event);
	if (!err)
		err = grammar_modifiers(g, false, &event->modifiers);
	if (err)
		return err;
	event->end = g->at;
	g->at = text_skip_space(g->at);
	return 0;
}

int pmutab__grammar_group(struct grammar *g,
			  struct grammar_modifiers *modifiers)
{
	const char *brace = g->at;
	struct grammar_event event;
	int err;

	do {
		g->at = text_skip_space(g->at + 1);
		if (*g->at == '{')
			return grammar_fail(g, g->at, "groups do not nest");
		if (!*g->at)
			break;
		err = pmutab__grammar_event(g, &event);
		if (err)
			return err;
	} while (*g->at == ',');
	if (!*g->at)
		return grammar_fail(g, brace, "this '{' is never closed");
	if (*g->at != '}')
		return grammar_expected(g, "',' or a closing '}'");
	g->at++;
	err = grammar_modifiers(g, true, modifiers);
	if (!err)
		g->at = text_skip_space(g->at);
	return err;
}

int pmutab__grammar_comma(struct grammar *g)
{
	if (!*g->at)
		return 0;
	if (*g->at == '}' || *g->at == '/')
		return grammar_fail(g, g->at, "this '%w' closes nothing");
	if (*g->at != ',')
		return grammar_expected(g, "',' between events");
	g->at = text_skip_space(g->at + 1);
	return 1;
}
