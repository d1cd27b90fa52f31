// SPDX-License-Identifier: MIT
/*
 * Length-limited canonical Huffman codes, in the form that our decoders read.
 * The limit is met by raising the smallest weights until the tree is shallow
 * enough.
 */
#include "codec.h"

/* One bit is kept spare for huffman_fit_counts(). */
#define HUFFMAN_BITS_MAX (DENSE_CODE_BITS - 1)

/*
 * Leaves come first, then inner nodes. A parent's index is above its child's.
 */
struct huffman_node {
	uint64_t weight;
	uint32_t symbol;
	uint32_t parent;
	uint32_t depth;
};

static int huffman_by_weight(const void *left, const void *right)
{
	const struct huffman_node *a = left, *b = right;

	return a->weight != b->weight ? order_of(a->weight, b->weight)
				      : order_of(a->symbol, b->symbol);
}

/*
 * Huffman's algorithm with two queues: the leaves are sorted, and inner nodes
 * are made in order of weight. Then set each node's depth.
 */
static void huffman_join(struct huffman_node *nodes, uint32_t leaves)
{
	uint32_t leaf = 0, inner = leaves, count = leaves;

	for (; count + 1 < 2 * leaves; count++) {
		for (size_t side = 0; side < 2; side++) {
			bool take_leaf =
				leaf < leaves &&
				(inner == count ||
				 nodes[leaf].weight <= nodes[inner].weight);
			struct huffman_node *child =
				&nodes[take_leaf ? leaf++ : inner++];

			child->parent = count;
			nodes[count].weight += child->weight;
		}
	}
	for (uint32_t i = count; i > 1; i--)
		nodes[i - 2].depth = nodes[nodes[i - 2].parent].depth + 1;
}

/* Build with no weight below @floor. Returns the longest word's length. */
static uint32_t huffman_try(struct huffman *code, uint32_t floor)
{
	struct huffman_node nodes[2 * HUFFMAN_SYMBOLS] = { 0 };
	uint32_t leaves = 0, longest = 0;

	memset(code->bits, 0, sizeof(code->bits));
	for (uint32_t i = 0; i < HUFFMAN_SYMBOLS; i++) {
		if (!code->uses[i])
			continue;
		nodes[leaves].weight = max_size(code->uses[i], floor);
		nodes[leaves++].symbol = i;
	}
	sort_array(nodes, leaves, sizeof(*nodes), huffman_by_weight);
	huffman_join(nodes, leaves);
	for (uint32_t i = 0; i < leaves; i++) {
		code->bits[nodes[i].symbol] =
			(uint8_t)max_size(nodes[i].depth, 1);
		if (nodes[i].depth > longest)
			longest = nodes[i].depth;
	}
	return longest;
}

/*
 * The number of literals of each length is stored in one byte, so all 256
 * cannot have the same length. If they do, lengthen one.
 */
static void huffman_fit_counts(struct huffman *code)
{
	if (code->bits[0] &&
	    !memcmp(code->bits, code->bits + 1, DENSE_LITERALS - 1))
		code->bits[DENSE_LITERALS - 1]++;
}

void huffman_build(struct huffman *code)
{
	uint32_t floor = 1;

	while (huffman_try(code, floor) > HUFFMAN_BITS_MAX)
		floor += floor / 2 + 1;
	huffman_fit_counts(code);
}

void huffman_store(struct huffman *code, struct buf *out)
{
	uint8_t counts[DENSE_CODE_BITS][2] = { { 0 } };
	uint8_t symbols[HUFFMAN_SYMBOLS];
	uint32_t word = 0;
	size_t count = 0;

	for (unsigned int bits = 1; bits <= DENSE_CODE_BITS;
	     bits++, word *= 2) {
		for (unsigned int i = 0; i < HUFFMAN_SYMBOLS; i++) {
			if (code->bits[i] != bits)
				continue;
			counts[bits - 1][i >= DENSE_LITERALS]++;
			symbols[count++] = (uint8_t)i;
			code->words[i] = (uint16_t)word++;
		}
	}
	buf_add(out, counts, sizeof(counts));
	buf_add(out, symbols, count);
}

void bits_put(struct bit_writer *writer, uint32_t value, unsigned int bits)
{
	struct buf *out = writer->out;

	while (bits) {
		unsigned int part;

		if (!writer->spare) {
			buf_add_byte(out, 0);
			writer->spare = 8;
		}
		part = (unsigned int)min_size(bits, writer->spare);
		bits -= part;
		writer->spare -= part;
		out->data[out->size - 1] |= (value >> bits & ((1U << part) - 1))
					    << writer->spare;
	}
}

void huffman_put(struct bit_writer *writer, const struct huffman *codes,
		 const struct huffman_token *token)
{
	const struct huffman *code = &codes[token->code];

	bits_put(writer, code->words[token->symbol], code->bits[token->symbol]);
	bits_put(writer, token->extra, token->extra_bits);
}
