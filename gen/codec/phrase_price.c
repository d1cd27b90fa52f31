// SPDX-License-Identifier: MIT
/*
 * The price of each symbol and phrase: its information content in the last
 * parse. The Huffman codes are made only once, at the end.
 */
#include "phrase.h"

/* Uses are counted in tenths, so that what has none still has a price. */
#define PRICE_TENTHS 10
#define PRICE_SYMBOL_PRIOR 3
#define PRICE_PHRASE_LEAST 7
/* The guesses for the first parse. */
#define PRICE_FIRST_GROUP (2 * PRICE_BIT)
#define PRICE_FIRST_SYMBOL (5 * PRICE_BIT)

/* The binary logarithm: the place of the top bit, then a bit for each squaring. */
static uint32_t price_log(uint64_t value)
{
	uint32_t log = 0;

	while (value >> log > 1)
		log++;
	value = log > 30 ? value >> (log - 30) : value << (30 - log);
	for (unsigned int unit = 1; unit < PRICE_BIT; unit *= 2) {
		uint32_t bit;

		value = value * value >> 30;
		bit = (uint32_t)(value >> 31);
		value >>= bit;
		log = 2 * log + bit;
	}
	return log;
}

uint32_t price_of(uint64_t uses, uint64_t total)
{
	uint32_t part = price_log(uses), whole = price_log(total);

	return part < whole ? whole - part : 0;
}

size_t copy_tokens(const struct phrase_op *op,
		   struct huffman_token tokens[COPY_TOKENS_MAX])
{
	unsigned int code = phrase_copy_code(op->code, op->back);

	tokens[0] = huffman_value(op->code, op->back);
	tokens[1] = huffman_value(PHRASE_LENGTH_CODE + code, op->words);
	tokens[1].symbol = (uint16_t)(2 * tokens[1].symbol + (op->skip != 0));
	tokens[2] = huffman_value(PHRASE_SKIP_CODE + code, op->skip);
	return op->skip ? 3 : 2;
}

static bool price_is_group(unsigned int code, unsigned int symbol)
{
	return code < PHRASE_OP_CODES && symbol >= PHRASE_COPY_OPS;
}

static unsigned int price_extra_bits(unsigned int code, unsigned int symbol)
{
	if (price_is_group(code, symbol))
		return 0;
	if (code >= PHRASE_LENGTH_CODE && code < PHRASE_SKIP_CODE)
		return dense_extra_bits(symbol / 2);
	return dense_extra_bits(symbol);
}

static void price_code(struct phrase_prices *prices, unsigned int code,
		       const uint32_t uses[PRICE_SYMBOLS])
{
	uint64_t total = 0;

	for (unsigned int i = 0; i < PRICE_SYMBOLS; i++)
		total += (uint64_t)uses[i] * PRICE_TENTHS + PRICE_SYMBOL_PRIOR;
	for (unsigned int i = 0; i < PRICE_SYMBOLS; i++) {
		uint64_t own =
			(uint64_t)uses[i] * PRICE_TENTHS + PRICE_SYMBOL_PRIOR;
		/* No Huffman word is shorter than a bit. */
		size_t price = max_size(price_of(own, total), PRICE_BIT);

		if (!prices->op_count)
			price = price_is_group(code, i) ? PRICE_FIRST_GROUP
							: PRICE_FIRST_SYMBOL;
		prices->symbols[code][i] =
			(uint16_t)(price +
				   price_extra_bits(code, i) * PRICE_BIT);
	}
}

static void price_count(struct phrase_prices *prices, struct lexicon *lexicon,
			const struct phrase_block *block,
			uint32_t uses[][PRICE_SYMBOLS])
{
	for (size_t i = 0; i < block->op_count; i++) {
		const struct phrase_op *op = &block->ops[i];
		struct huffman_token tokens[COPY_TOKENS_MAX];

		if (op->phrase != PHRASE_NONE) {
			unsigned int group = phrase_group(block->bytes[op->at]);

			lexicon->phrases[op->phrase].uses++;
			prices->group_uses[group]++;
			uses[op->code][PHRASE_COPY_OPS + group]++;
			continue;
		}
		for (size_t k = copy_tokens(op, tokens); k--;)
			uses[tokens[k].code][tokens[k].symbol]++;
	}
	prices->op_count += (uint32_t)block->op_count;
}

void price_update(struct phrase_prices *prices, struct lexicon *lexicon,
		  const struct phrase_stream *stream)
{
	uint32_t uses[PHRASE_CODES][PRICE_SYMBOLS] = { { 0 } };

	*prices = (struct phrase_prices){ 0 };
	for (size_t i = 0; i < lexicon->count; i++)
		lexicon->phrases[i].uses = 0;
	for (size_t i = 0; i < stream->count; i++)
		price_count(prices, lexicon, &stream->blocks[i], uses);

	for (unsigned int code = 0; code < PHRASE_CODES; code++)
		price_code(prices, code, uses[code]);
	for (size_t i = 0; prices->op_count && i < lexicon->count; i++) {
		struct phrase *phrase = &lexicon->phrases[i];
		uint64_t all = prices->group_uses[phrase_group(*phrase->bytes)];

		phrase->price = (uint16_t)price_of(
			phrase->uses ? (uint64_t)phrase->uses * PRICE_TENTHS
				     : PRICE_PHRASE_LEAST,
			(all + 1) * PRICE_TENTHS);
	}
}
