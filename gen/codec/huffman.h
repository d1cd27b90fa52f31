/* SPDX-License-Identifier: MIT */
/* Canonical Huffman codes, in the form that the dense decoder reads. */
#ifndef GEN_HUFFMAN_H
#define GEN_HUFFMAN_H

#include "compress.h"

#define HUFFMAN_SYMBOLS (DENSE_LITERALS + DENSE_SYMBOLS(DENSE_LENGTH_BITS))

struct huffman {
	uint32_t uses[HUFFMAN_SYMBOLS];
	uint16_t words[HUFFMAN_SYMBOLS];
	uint8_t bits[HUFFMAN_SYMBOLS]; /* 0 for a symbol with no use */
};

/* From the uses to the lengths of the words. */
void huffman_build(struct huffman *code);
/* Assign the words, and append the code to @out. */
void huffman_store(struct huffman *code, struct buf *out);

#endif /* GEN_HUFFMAN_H */
