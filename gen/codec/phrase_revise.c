// SPDX-License-Identifier: MIT
/*
 * Revise the lexicon after a parse. The *gain* of a phrase is what it saves in
 * the blocks and in the cells of other phrases, less its own cells.
 *
 * Phrases without a gain are dropped. The candidates for new ones are the short
 * series of operations, and of cells, that give the same bytes in several places.
 * Each gain holds only while the rest stays as it is, so a round makes no two
 * changes that bear much on each other.
 */
#include "phrase.h"

/* The longest series of phrases, of operations with a copy, and of cells. */
#define REVISE_PHRASES 8
#define REVISE_WITH_COPY 2
#define REVISE_CELLS 4
/* The share of a candidate's places that better ones must have left free. */
#define REVISE_FREE_PERCENT 70
/* Slots of the sieve for each operation. Fewer only let more through. */
#define REVISE_SIEVE_SLOTS 16

/* A phrase or a candidate, in a list that is sorted by gain. */
struct revise_rank {
	int64_t gain;
	uint32_t index;
};

/* A series of items. The operations, and then the cells, are numbered through. */
struct revise_place {
	uint32_t first;
	uint32_t count;
	uint32_t older; /* the candidate's place before, or 0 */
};

struct revise_candidate {
	const uint8_t *bytes;
	int64_t saving; /* in all its places, if it cost nothing itself */
	uint32_t uses; /* those of its places that are operations */
	uint32_t newest; /* its last place */
	uint32_t place_count;
	uint32_t cost; /* of its cells */
};

struct reviser {
	struct lexicon *lexicon;
	const struct phrase_prices *prices;
	bool *dropped; /* by phrase */
	/*
	 * Most series occur once. A first pass fills the sieve, which counts
	 * them up to 2 by a hash, so that the second need not keep those.
	 */
	uint8_t *sieve;
	uint32_t sieve_size;
	bool is_first_pass;
	struct atoms ids; /* of the candidates' bytes */
	struct revise_candidate *candidates;
	struct revise_place *places; /* from 1 */
	size_t place_count;
	uint32_t item_count; /* so far */
};

static int revise_by_gain(const void *left, const void *right)
{
	const struct revise_rank *a = left, *b = right;

	if (a->gain != b->gain)
		return a->gain > b->gain ? -1 : 1;
	return order_of(a->index, b->index);
}

/* What the model pays for @size bytes that split into @cells. */
static uint32_t revise_cost(const struct lexicon *lexicon, const uint8_t *bytes,
			    size_t size, size_t cells)
{
	size_t plain = lexicon_plain(lexicon, bytes, size, cells);

	return (uint32_t)(plain ? plain * size : cells * lexicon->width) *
	       PRICE_BIT;
}

/* @prices are by phrase, with the opcode. */
static int64_t revise_gain(const struct lexicon *lexicon, size_t index,
			   const uint32_t *prices)
{
	const struct phrase *phrase = &lexicon->phrases[index];
	int64_t gain = (int64_t)phrase->parents * (phrase->cell_count - 1) *
		       lexicon->width * PRICE_BIT;

	if (phrase->uses) {
		struct lexicon_split split;

		lexicon_split(lexicon, phrase->bytes, phrase->size, prices,
			      &split);
		gain += phrase->uses * ((int64_t)split.cost - prices[index]);
	}
	return gain - revise_cost(lexicon, phrase->bytes, phrase->size,
				  phrase->cell_count);
}

/* List the phrases that do not pay, the worst last. Returns their count. */
static size_t revise_list_losses(const struct reviser *reviser,
				 struct revise_rank *ranks)
{
	const struct lexicon *lexicon = reviser->lexicon;
	uint32_t *prices = xcalloc(lexicon->count, sizeof(*prices));
	size_t count = 0;

	for (size_t i = 0; i < lexicon->count; i++) {
		const struct phrase *phrase = &lexicon->phrases[i];
		unsigned int group = phrase_group(*phrase->bytes);

		prices[i] = phrase->price +
			    price_of(reviser->prices->group_uses[group] + 1,
				     reviser->prices->op_count);
	}
	for (uint32_t i = PHRASE_BYTES; i < lexicon->count; i++) {
		int64_t gain = revise_gain(lexicon, i, prices);

		if (gain <= 0)
			ranks[count++] = (struct revise_rank){ gain, i };
	}
	free(prices);
	sort_array(ranks, count, sizeof(*ranks), revise_by_gain);
	return count;
}

/* The uses of a dropped phrase pass to its cells, so those stay for this round. */
static void revise_mark_dropped(struct reviser *reviser)
{
	const struct lexicon *lexicon = reviser->lexicon;
	struct revise_rank *ranks = xcalloc(lexicon->count, sizeof(*ranks));
	bool *is_heir = xcalloc(lexicon->count, sizeof(*is_heir));

	for (size_t i = revise_list_losses(reviser, ranks); i--;) {
		const struct phrase *phrase = &lexicon->phrases[ranks[i].index];
		size_t heirs = phrase->uses || phrase->parents
				       ? phrase->cell_count
				       : 0;
		bool stays = heirs && is_heir[ranks[i].index];

		for (size_t k = 0; k < heirs; k++)
			stays |= reviser->dropped[phrase->cells[k]];
		if (stays)
			continue;
		reviser->dropped[ranks[i].index] = true;
		for (size_t k = 0; k < heirs; k++)
			is_heir[phrase->cells[k]] = true;
	}
	free(is_heir);
	free(ranks);
}

static bool revise_passes_sieve(struct reviser *reviser, const uint8_t *bytes,
				size_t size)
{
	uint32_t hash = (uint32_t)size;
	uint8_t *count;

	/* Equal bytes must hash alike, and no more: sample three words. */
	for (size_t i = 0; size >= 4 && i < 3; i++)
		hash = (hash ^ hash >> 15 ^
			format_le32(bytes + (size - 4) * i / 2)) *
		       0x9e3779b1;
	count = &reviser->sieve[(uint64_t)hash * reviser->sieve_size >> 32];
	if (!reviser->is_first_pass)
		return *count > 1;
	*count += *count < 2;
	return false;
}

/*
 * Note a place that gives these bytes, and return the candidate. Returns NULL if
 * the sieve stops it, or if it overlaps the candidate's last place.
 */
static struct revise_candidate *revise_note(struct reviser *reviser,
					    const uint8_t *bytes, size_t size,
					    size_t first, size_t count)
{
	size_t known = reviser->ids.count;
	struct revise_candidate *candidate;
	const struct revise_place *last;
	uint32_t id;

	if (!revise_passes_sieve(reviser, bytes, size))
		return NULL;
	id = atom_add(&reviser->ids, bytes, size);
	if (id == known)
		ARRAY_PUSH(reviser->candidates, known)->bytes = bytes;
	candidate = &reviser->candidates[id];
	last = &reviser->places[candidate->newest];
	first += reviser->item_count;
	if (first < last->first + last->count)
		return NULL;

	*ARRAY_PUSH(reviser->places, reviser->place_count) =
		(struct revise_place){ (uint32_t)first, (uint32_t)count,
				       candidate->newest };
	candidate->newest = (uint32_t)reviser->place_count - 1;
	candidate->place_count++;
	return candidate;
}

/* Note each series that starts with operation @first. */
static void revise_note_ops(struct reviser *reviser,
			    const struct phrase_block *block, size_t first)
{
	const struct phrase_op *ops = block->ops + first;
	const uint8_t *bytes = block->bytes + ops->at;
	unsigned int opcode = PHRASE_COPY_OPS + phrase_group(*bytes);
	int64_t saving = -(int64_t)reviser->prices->symbols[ops->code][opcode];
	bool has_copy = false;

	for (size_t count = 1; first + count <= block->op_count; count++) {
		size_t size = ops[count].at - ops->at;
		struct revise_candidate *candidate = NULL;

		has_copy |= ops[count - 1].phrase == PHRASE_NONE;
		if (count > (has_copy ? REVISE_WITH_COPY : REVISE_PHRASES) ||
		    size > PHRASE_SIZE_MAX)
			break;
		saving += ops[count - 1].price;
		if (count > 1 || (has_copy && size > 1))
			candidate =
				revise_note(reviser, bytes, size, first, count);
		if (candidate) {
			candidate->saving += saving;
			candidate->uses++;
		}
		if (!bytes[size - 1])
			break;
	}
}

/* Note each series of cells of @phrase, short of them all. */
static void revise_note_cells(struct reviser *reviser,
			      const struct phrase *phrase)
{
	const struct lexicon *lexicon = reviser->lexicon;
	size_t most = min_size(REVISE_CELLS, phrase->cell_count - 1U);
	const uint8_t *bytes = phrase->bytes;

	for (size_t first = 0; first < phrase->cell_count; first++) {
		const uint16_t *cells = phrase->cells + first;
		size_t size = lexicon->phrases[cells[0]].size;

		for (size_t count = 2;
		     count <= most && first + count <= phrase->cell_count;
		     count++) {
			struct revise_candidate *candidate;

			size += lexicon->phrases[cells[count - 1]].size;
			candidate =
				revise_note(reviser, bytes, size, first, count);
			if (candidate)
				candidate->saving += (int64_t)(count - 1) *
						     lexicon->width * PRICE_BIT;
		}
		bytes += lexicon->phrases[cells[0]].size;
	}
	reviser->item_count += phrase->cell_count;
}

static void revise_note_pass(struct reviser *reviser,
			     const struct phrase_stream *stream)
{
	const struct lexicon *lexicon = reviser->lexicon;

	reviser->item_count = 0;
	for (size_t i = 0; i < stream->count; i++) {
		const struct phrase_block *block = &stream->blocks[i];

		for (size_t first = 0; first < block->op_count; first++)
			revise_note_ops(reviser, block, first);
		reviser->item_count += (uint32_t)block->op_count;
	}
	for (size_t i = PHRASE_BYTES; i < lexicon->count; i++)
		if (!reviser->dropped[i] && !lexicon->phrases[i].plain)
			revise_note_cells(reviser, &lexicon->phrases[i]);
}

static void revise_note_all(struct reviser *reviser,
			    const struct phrase_stream *stream)
{
	reviser->sieve_size =
		(uint32_t)min_size(reviser->prices->op_count,
				   INT32_MAX / REVISE_SIEVE_SLOTS) *
			REVISE_SIEVE_SLOTS +
		1;
	reviser->sieve = xcalloc(reviser->sieve_size, sizeof(*reviser->sieve));
	ARRAY_PUSH(reviser->places, reviser->place_count)->count = 0;
	reviser->is_first_pass = true;
	revise_note_pass(reviser, stream);
	reviser->is_first_pass = false;
	revise_note_pass(reviser, stream);
	free(reviser->sieve);
}

static uint32_t revise_price(const struct reviser *reviser,
			     const struct revise_candidate *candidate)
{
	unsigned int group = phrase_group(*candidate->bytes);

	return price_of(max_size(candidate->uses, 1),
			reviser->prices->group_uses[group] + 1);
}

/* Rank the candidates that would pay, the best first. Returns their count. */
static size_t revise_list_gains(struct reviser *reviser,
				struct revise_rank **ranks)
{
	const struct lexicon *lexicon = reviser->lexicon;
	size_t count = 0;

	for (uint32_t id = 0; id < reviser->ids.count; id++) {
		struct revise_candidate *candidate = &reviser->candidates[id];
		size_t size = reviser->ids.items[id].size;
		struct lexicon_split split;
		int64_t gain;

		if (candidate->place_count < 2)
			continue;
		candidate->saving -= (int64_t)candidate->uses *
				     revise_price(reviser, candidate);
		if (candidate->saving <=
		    revise_cost(lexicon, candidate->bytes, size, 2))
			continue;
		lexicon_split(lexicon, candidate->bytes, size, NULL, &split);
		candidate->cost = revise_cost(lexicon, candidate->bytes, size,
					      split.count);
		gain = candidate->saving - candidate->cost;
		if (gain > 0 && split.count <= PHRASE_CELLS_MAX &&
		    !lexicon_has(lexicon, candidate->bytes, size))
			*ARRAY_PUSH(*ranks, count) =
				(struct revise_rank){ gain, id };
	}
	sort_array(*ranks, count, sizeof(**ranks), revise_by_gain);
	return count;
}

/* Mark the candidate's items as @taken, if it pays with those that are free. */
static bool revise_claim(const struct reviser *reviser,
			 const struct revise_candidate *candidate,
			 uint8_t *taken)
{
	const struct revise_place *places = reviser->places;
	int64_t all = candidate->place_count, left = 0;

	for (uint32_t i = candidate->newest; i; i = places[i].older)
		left += !memchr(taken + places[i].first, 1, places[i].count);
	if (left < 2 || left * 100 < all * REVISE_FREE_PERCENT ||
	    candidate->saving / all * left < candidate->cost)
		return false;
	for (uint32_t i = candidate->newest; i; i = places[i].older)
		memset(taken + places[i].first, 1, places[i].count);
	return true;
}

static void revise_drop(struct reviser *reviser)
{
	struct lexicon *lexicon = reviser->lexicon;
	size_t kept = 0;

	for (size_t i = 0; i < lexicon->count; i++)
		if (!reviser->dropped[i])
			lexicon->phrases[kept++] = lexicon->phrases[i];
	lexicon->count = kept;
}

static void revise_add(struct reviser *reviser, const struct revise_rank *ranks,
		       size_t count, size_t most)
{
	struct lexicon *lexicon = reviser->lexicon;
	size_t limit = min_size(lexicon->count + most, LEXICON_MAX);
	uint8_t *taken = xcalloc(reviser->item_count, sizeof(*taken));

	for (size_t i = 0; i < count && lexicon->count < limit; i++) {
		const struct revise_candidate *candidate =
			&reviser->candidates[ranks[i].index];

		if (revise_claim(reviser, candidate, taken))
			lexicon_add(lexicon, candidate->bytes,
				    reviser->ids.items[ranks[i].index].size,
				    revise_price(reviser, candidate));
	}
	free(taken);
}

void revise_lexicon(struct lexicon *lexicon, const struct phrase_stream *stream,
		    const struct phrase_prices *prices, size_t most)
{
	struct reviser reviser = { .lexicon = lexicon, .prices = prices };
	struct revise_rank *ranks = NULL;
	size_t count = 0;

	reviser.dropped = xcalloc(lexicon->count, sizeof(*reviser.dropped));
	revise_mark_dropped(&reviser);
	if (most) {
		revise_note_all(&reviser, stream);
		count = revise_list_gains(&reviser, &ranks);
	}
	revise_drop(&reviser);
	revise_add(&reviser, ranks, count, most);

	free(ranks);
	free(reviser.dropped);
	free(reviser.candidates);
	free(reviser.places);
	atoms_free(&reviser.ids);
}
