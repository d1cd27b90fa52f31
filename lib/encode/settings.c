// SPDX-License-Identifier: MIT
/* Apply terms, the user's and those of a named event, to an encoding. */
#include "nearest.h"
#include "settings.h"

#define SETTINGS_CPU_MAX 0x7fffffff

enum settings_common {
	SETTINGS_PERIOD,
	SETTINGS_CONFIG,
	SETTINGS_CONFIG3 = SETTINGS_CONFIG + PMUTAB_CONFIG_WORDS - 1,
	SETTINGS_NAME,
	SETTINGS_CPU,
	SETTINGS_PERCORE,
	SETTINGS_HARDWARE,
	SETTINGS_CACHE,
	SETTINGS_COMMON_TERMS,
};

static const char settings_common_terms[SETTINGS_COMMON_TERMS][24] = {
	[SETTINGS_PERIOD] = "period",
	[SETTINGS_CONFIG] = "config",
	[SETTINGS_CONFIG + 1] = "config1",
	[SETTINGS_CONFIG + 2] = "config2",
	[SETTINGS_CONFIG3] = "config3",
	[SETTINGS_NAME] = "name",
	[SETTINGS_CPU] = "cpu",
	[SETTINGS_PERCORE] = "percore",
	[SETTINGS_HARDWARE] = "legacy-hardware-config",
	[SETTINGS_CACHE] = "legacy-cache-config",
};

const char *pmutab__settings_common_term(unsigned int index)
{
	return index < SETTINGS_COMMON_TERMS ? settings_common_terms[index]
					     : NULL;
}

void pmutab__settings_start(struct settings *s)
{
	struct pmutab_encoding *enc = s->enc;

	memset(enc, 0, sizeof(*enc));
	enc->pmu = s->pmu;
	enc->unit = "";
	enc->type = s->pmu->type;
	enc->cpu_first = -1;
	enc->cpu_last = -1;
	memset(s->named_bits, 0, sizeof(s->named_bits));
	s->in_named_event = false;
	s->is_generic = false;
	s->config_term = NULL;
}

static port_noinline int settings_fail_range(const struct settings *s,
					     const struct grammar_term *term,
					     uint64_t bits)
{
	char decimal[TEXT_NUMBER_SIZE], hex[TEXT_NUMBER_SIZE];
	uint64_t largest = pmutab__format_unpack(bits, ~0ull);

	return DIAG_FAIL(
		s->diag, PMUTAB_ERANGE,
		"%w is too wide for term '%w' of PMU %s: the maximum is %s (%s)",
		term->value, term->name, s->pmu->name,
		pmutab__decimal(decimal, largest), pmutab__hex(hex, largest));
}

/* Read the value of @term, and spread it over @bits. */
static int settings_value(const struct settings *s,
			  const struct grammar_term *term, uint64_t bits,
			  uint64_t *word)
{
	const char *end = term->value;
	uint64_t value;
	int err;

	*word = bits;
	if (!end && !(bits & (bits - 1)))
		return 0;
	if (!end || *end == '?')
		return DIAG_FAIL(s->diag, PMUTAB_ESYNTAX,
				 "term '%w' needs a value, as in %w=1",
				 term->name, term->name);
	err = pmutab__number_read(&end, false, &value);
	if (end != term->value + term->value_length)
		return DIAG_FAIL(
			s->diag, PMUTAB_ESYNTAX,
			"the value of term '%w' must be a decimal number, or hex behind 0x",
			term->name);
	if (!err && bits == ~0ull)
		*word = value;
	else if (err || !pmutab__format_pack(bits, value, word))
		return settings_fail_range(s, term, bits);
	return 0;
}

/*
 * A term replaces what its bits held. But the terms of one named event add up,
 * for vendors write them for fields that overlap.
 */
static int settings_put(struct settings *s, const struct grammar_term *term,
			uint32_t index, uint64_t bits)
{
	uint64_t word, *config = &s->enc->config[index];
	int err = settings_value(s, term, bits, &word);

	if (err)
		return err;
	if (s->in_named_event) {
		*config &= ~bits | s->named_bits[index];
		s->named_bits[index] |= bits;
	} else {
		*config &= ~bits;
	}
	*config |= word;
	return 0;
}

static int settings_cpus(struct settings *s, const struct grammar_term *term)
{
	const char *p = term->value ? term->value : "";
	uint64_t first = 0, last;
	int err = pmutab__number_read(&p, false, &first);

	last = first;
	if (!err && *p == '-') {
		p++;
		err = pmutab__number_read(&p, false, &last);
	}
	if (err || p != term->value + term->value_length || first > last ||
	    last > SETTINGS_CPU_MAX)
		return DIAG_FAIL(s->diag, PMUTAB_ESYNTAX,
				 "term '%w' takes a CPU or a range such as 0-3",
				 term->name);
	s->enc->cpu_first = (int32_t)first;
	s->enc->cpu_last = (int32_t)last;
	return 0;
}

static int settings_name(struct settings *s, const struct grammar_term *term)
{
	if (!term->value)
		return DIAG_FAIL(s->diag, PMUTAB_ESYNTAX,
				 "term '%w' needs a value, as in name=loads",
				 term->name);
	if (!s->in_named_event) {
		s->enc->name.at = (uint32_t)(term->value - s->text);
		s->enc->name.length = (uint32_t)term->value_length;
	}
	return 0;
}

static int settings_common(struct settings *s, const struct grammar_term *term,
			   unsigned int which)
{
	struct pmutab_encoding *enc = s->enc;
	uint64_t value;
	int err;

	switch (which) {
	case SETTINGS_PERIOD:
		/* The table's advice never replaces the user's period. */
		err = settings_value(s, term, ~0ull, &value);
		if (!s->in_named_event)
			enc->flags |= PMUTAB_ENCODING_PERIOD;
		else if (enc->flags & PMUTAB_ENCODING_PERIOD)
			return err;
		enc->period = value;
		return err;
	case SETTINGS_NAME:
		return settings_name(s, term);
	case SETTINGS_CPU:
		return settings_cpus(s, term);
	case SETTINGS_PERCORE:
		err = settings_value(s, term, 1, &value);
		enc->flags &= ~(uint32_t)PMUTAB_ENCODING_PER_CORE;
		enc->flags |= value ? PMUTAB_ENCODING_PER_CORE : 0;
		return err;
	case SETTINGS_HARDWARE:
	case SETTINGS_CACHE:
		s->is_generic = true;
		enc->type = which == SETTINGS_CACHE ? PMUTAB_TYPE_HW_CACHE
						    : PMUTAB_TYPE_HARDWARE;
		return settings_put(s, term, 0, 0xffffffff);
	default:
		return settings_put(s, term, which - SETTINGS_CONFIG, ~0ull);
	}
}

int pmutab__settings_term(struct settings *s, const struct grammar_term *term)
{
	const struct pmutab_format *format;
	unsigned int i;
	int err;

	err = pmutab__pmu_format(s->topology, pmu_slot_of(s->pmu), term->name,
				 term->name_length, &format, s->diag);
	if (err)
		return err;
	if (format) {
		if (!format->word)
			s->config_term = format->name;
		return settings_put(s, term, format->word, format->bits);
	}
	for (i = 0; i < SETTINGS_COMMON_TERMS; i++)
		if (text_is(term->name, term->name_length,
			    settings_common_terms[i]))
			return settings_common(s, term, i);
	return pmutab__unknown_term(s->pmu, term->name, s->diag);
}

/* Whether the user's @terms, which are well-formed, give @wanted anew. */
static bool settings_replaced(const char *terms,
			      const struct grammar_term *wanted)
{
	struct grammar g = { .text = terms, .at = terms };
	struct grammar_term term;

	while (terms && !grammar_terms_end(g.at) &&
	       !pmutab__grammar_term(&g, &term))
		if (term.name_length == wanted->name_length &&
		    !memcmp(term.name, wanted->name, term.name_length))
			return true;
	return false;
}

static int settings_named_terms(struct settings *s, const char *terms,
				const struct typed_terms *typed)
{
	struct grammar g = { .text = terms, .at = terms, .diag = s->diag };
	struct grammar_term term;
	int err;

	while (*g.at) {
		bool is_open;

		err = pmutab__grammar_term(&g, &term);
		if (err)
			return err;
		/* The kernel writes "chip=?" for what the user must fill in. */
		is_open = term.value && *term.value == '?';
		if (settings_replaced(is_open ? typed->all : typed->later,
				      &term))
			continue;
		err = pmutab__settings_term(s, &term);
		if (err)
			return err;
	}
	return 0;
}

int pmutab__settings_named(struct settings *s, const struct named_event *event,
			   const struct typed_terms *typed)
{
	size_t length = *event->scale ? pmutab__scale_length(event->scale) : 0;
	int err;

	s->in_named_event = true;
	err = settings_named_terms(s, event->terms, typed);
	s->in_named_event = false;
	if (err) {
		DIAG_ADD(s->diag, " (event '%s' is %s)", event->name,
			 event->terms);
		return err;
	}
	if (length > PMUTAB_SCALE_MAX)
		return DIAG_FAIL(
			s->diag, PMUTAB_ELIMIT,
			"the scale of event '%s' has more than 47 bytes",
			event->name);
	if (length)
		memcpy(s->enc->scale, event->scale, length);
	s->enc->unit = event->unit;
	s->enc->flags |= event->flags;
	return 0;
}

int pmutab__settings_finish(struct settings *s)
{
	const struct pmutab_pmu *pmu = s->pmu;
	struct pmutab_encoding *enc = s->enc;

	if (!s->is_generic)
		return 0;
	if (s->config_term)
		return DIAG_FAIL(
			s->diag, PMUTAB_ESYNTAX,
			"term '%s' cannot be added to a generic event, whose code only the kernel knows; use an event of the PMU's own",
			s->config_term);
	if (s->topology->core_count == 1 && pmu->flags & PMUTAB_PMU_CORE)
		return 0;
	/* The high half says which PMU is meant. */
	if (pmu->type == PMUTAB_TYPE_UNKNOWN)
		enc->type = PMUTAB_TYPE_UNKNOWN;
	else if (!(enc->config[0] >> 32))
		enc->config[0] |= (uint64_t)pmu->type << 32;
	return 0;
}

static int settings_read_flag(const struct pmutab_record *rec,
			      enum pmutab_field field, uint32_t flag,
			      uint32_t *flags)
{
	const char *text;
	int err = pmutab_field_borrow(rec, field, &text);

	if (!err && *text && *text != '0')
		*flags |= flag;
	return err;
}

int pmutab__named_from_record(const struct pmutab_record *rec,
			      char terms[SETTINGS_TERMS_SIZE],
			      struct named_event *event,
			      struct pmutab_diag *diag)
{
	int err = pmutab_field_read(rec, PMUTAB_FIELD_ENCODING, terms,
				    SETTINGS_TERMS_SIZE);
	const char *unit = "";

	if (err >= SETTINGS_TERMS_SIZE)
		return DIAG_FAIL(diag, PMUTAB_ELIMIT,
				 "an encoding has at most 255 bytes: %s...",
				 terms);
	event->terms = terms;
	event->flags = 0;
	if (err >= 0)
		err = pmutab_field_borrow(rec, PMUTAB_FIELD_UNIT, &unit);
	if (!err)
		err = settings_read_flag(rec, PMUTAB_FIELD_PERPKG,
					 PMUTAB_ENCODING_PER_PACKAGE,
					 &event->flags);
	if (!err)
		err = settings_read_flag(rec, PMUTAB_FIELD_DEPRECATED,
					 PMUTAB_ENCODING_DEPRECATED,
					 &event->flags);
	if (err)
		return pmutab__diag_plain(diag, err);
	named_set_unit(event, unit);
	return 0;
}
