// SPDX-License-Identifier: MIT
/* Write the bits of a code as the terms of a PMU. */
#include "spell.h"

static const char spell_words[PMUTAB_CONFIG_WORDS][8] = {
	"config",
	"config1",
	"config2",
	"config3",
};

struct speller {
	struct pmu_list *formats;
	char *text;
	size_t length; /* beyond PMUTAB_NAME_MAX once the text is cut */
	int count;
};

static const struct pmutab_format *spell_format(struct pmu_list *formats,
						size_t index)
{
	return lazy_get(&formats->items[index].value);
}

static bool spell_is_selector(const struct pmutab_format *format)
{
	return ascii_equal(format->name, "event") ||
	       ascii_equal(format->name, "umask");
}

void pmutab__spell_selectors(struct pmu_list *formats,
			     uint64_t bits[PMUTAB_CONFIG_WORDS])
{
	size_t i;

	for (i = 0; i < formats->count; i++) {
		const struct pmutab_format *format = spell_format(formats, i);

		if (spell_is_selector(format))
			bits[format->word] |= format->bits;
	}
}

static void spell_put(struct speller *s, const char *text)
{
	for (; *text; text++, s->length++) {
		if (s->length < PMUTAB_NAME_MAX) {
			s->text[s->length] = *text;
			s->text[s->length + 1] = '\0';
		}
	}
}

static void spell_term(struct speller *s, const char *name, uint64_t bits,
		       uint64_t word)
{
	uint64_t value = pmutab__format_unpack(bits, word);
	char number[TEXT_NUMBER_SIZE];

	if (s->count++)
		spell_put(s, ",");
	spell_put(s, name);
	if (value && !(bits & (bits - 1)))
		return;
	spell_put(s, "=");
	spell_put(s, value < 10 ? pmutab__decimal(number, value)
				: pmutab__hex(number, value));
}

/*
 * The widest format that has @bit and none of @taken, or NULL. Sets *@rivals
 * when there is more than one.
 */
static const struct pmutab_format *spell_choose(const struct speller *s,
						uint32_t word, uint64_t bit,
						uint64_t taken, bool *rivals)
{
	const struct pmutab_format *best = NULL;
	size_t i;

	for (i = 0; i < s->formats->count; i++) {
		const struct pmutab_format *f = spell_format(s->formats, i);

		if (f->word != word || !(f->bits & bit) || f->bits & taken)
			continue;
		*rivals |= best != NULL;
		if (!best || pmutab__format_unpack(f->bits, ~0ull) >
				     pmutab__format_unpack(best->bits, ~0ull))
			best = f;
	}
	return best;
}

/* Take back what was written since @mark, and give the word as a whole. */
static void spell_whole(struct speller *s, const struct speller *mark,
			uint32_t word, uint64_t value)
{
	*s = *mark;
	spell_term(s, spell_words[word], ~0ull, value);
}

/* Returns the bits that no term can give. */
static uint64_t spell_word(struct speller *s, uint32_t word, uint64_t value,
			   uint64_t taken)
{
	const struct speller mark = *s;
	bool is_free = !taken, rivals = false;
	uint64_t stray = 0, rest;

	while ((rest = value & ~taken & ~stray)) {
		const struct pmutab_format *format =
			spell_choose(s, word, rest & -rest, taken, &rivals);

		if (!format) {
			stray |= rest & -rest;
			continue;
		}
		spell_term(s, format->name, format->bits, value);
		taken |= format->bits;
	}
	/* Only the event tells whether config1 is ldlat or offcore_rsp. */
	if (rivals && word && is_free) {
		spell_whole(s, &mark, word, value);
		return 0;
	}
	return stray;
}

int pmutab__spell_rest(struct pmu_list *formats,
		       const uint64_t config[PMUTAB_CONFIG_WORDS],
		       const uint64_t taken[PMUTAB_CONFIG_WORDS],
		       struct pmutab_decoding *out)
{
	struct speller s = { .formats = formats, .text = out->terms };
	uint32_t i;

	out->terms[0] = '\0';
	for (i = 0; i < PMUTAB_CONFIG_WORDS; i++)
		out->stray[i] = spell_word(&s, i, config[i], taken[i]);
	return s.length > PMUTAB_NAME_MAX ? PMUTAB_EBUFFER : s.count;
}

void pmutab__spell_all(struct pmu_list *formats,
		       const uint64_t config[PMUTAB_CONFIG_WORDS],
		       struct pmutab_decoding *out)
{
	/* So much fits four words that are each given as a whole. */
	const size_t spare = PMUTAB_CONFIG_WORDS * (9 + TEXT_NUMBER_SIZE);
	struct speller s = { .formats = formats, .text = out->terms };
	uint32_t i;

	for (i = 0; i < PMUTAB_CONFIG_WORDS; i++) {
		const struct speller mark = s;

		if (config[i] && (spell_word(&s, i, config[i], 0) ||
				  s.length > PMUTAB_NAME_MAX - spare))
			spell_whole(&s, &mark, i, config[i]);
	}
	if (!s.count)
		spell_term(&s, spell_words[0], ~0ull, 0);
}
