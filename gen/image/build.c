// SPDX-License-Identifier: MIT
/* The stages from a model to an image, in order. */
#include "layout.h"

/* A lookup decodes one event block, so those are small. */
static const uint32_t build_block_sizes[STREAM_COUNT] = {
	[STREAM_EVENTS] = 1280,
	[STREAM_METRICS] = 8192,
	[STREAM_TEXT] = 8192,
};

size_t layout_block_size(const struct layout *layout, enum format_stream stream)
{
	size_t cap = layout->options->block_size;
	size_t usual = build_block_sizes[stream];

	/* A cap above the largest default asks for large blocks throughout. */
	if (cap > build_block_sizes[STREAM_TEXT])
		return cap;
	return cap ? min_size(cap, usual) : usual;
}

struct block *layout_add_block(struct layout *layout, enum format_stream stream)
{
	struct block *block = ARRAY_PUSH(layout->blocks, layout->block_count);

	block->stream = stream;
	return block;
}

/* Seven bits to a byte, the highest first. Only the last byte is below 0x80. */
void buf_add_varint(struct buf *buf, uint64_t value)
{
	uint8_t bytes[10];
	size_t at = sizeof(bytes);

	bytes[--at] = value & 0x7f;
	while (value >>= 7)
		bytes[--at] = (uint8_t)(value | 0x80);
	buf_add(buf, bytes + at, sizeof(bytes) - at);
}

static void build_free_blocks(struct layout *layout)
{
	for (size_t i = 0; i < layout->block_count; i++) {
		buf_free(&layout->blocks[i].raw);
		buf_free(&layout->blocks[i].packed);
		buf_free(&layout->blocks[i].fence);
		free(layout->blocks[i].rows);
	}
	free(layout->blocks);
	layout->blocks = NULL;
	layout->block_count = 0;
}

static void build_free(struct layout *layout)
{
	build_free_blocks(layout);
	for (size_t i = 0; i < layout->span_count; i++) {
		free(layout->spans[i].rows);
		free(layout->spans[i].hot_names);
		tally_free(&layout->spans[i].sets);
	}
	for (size_t i = 0; i < STREAM_COUNT; i++) {
		buf_free(&layout->dicts[i]);
		buf_free(&layout->codes[i]);
	}
	free(layout->spans);
	free(layout->tables);
	free(layout->texts);
	tally_free(&layout->pieces);
	tally_free(&layout->attrs);
	atoms_free(&layout->text_bytes);
}

static void build_write_blocks(struct layout *layout)
{
	build_free_blocks(layout);
	keys_write(layout);
	texts_write(layout);
}

static void build_number(struct layout *layout)
{
	for (size_t i = 0; i < layout->span_count; i++)
		keys_number_sets(&layout->spans[i]);
	texts_number(layout);
}

bool build_image(const struct model *model, const struct build_options *options,
		 struct buf *image)
{
	struct layout layout = { .model = model, .options = options };
	bool ok = true;

	merge_records(&layout);
	attrs_assign(&layout);
	texts_collect(&layout);
	build_number(&layout);
	keys_cut(&layout);
	build_write_blocks(&layout);
	if (options->profile_count) {
		ok = profile_apply(&layout);
		build_number(&layout);
		build_write_blocks(&layout);
	}
	if (ok) {
		compress_blocks(&layout);
		ok = emit_image(&layout, options->codec, image);
	}
	build_free(&layout);
	return ok;
}
