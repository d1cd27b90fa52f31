// SPDX-License-Identifier: MIT
/*
 * The shared cache's memo: a hash from a name to its records, with their
 * encodings written out. It is only a short cut, so it fails in silence.
 */
#include "core.h"

#define MEMO_BUCKETS 4096
/* A longer chain would be slower than the search that it saves. */
#define MEMO_DEPTH_MAX 6
/* A program that looks up only a few names is better off without the memo. */
#define MEMO_AFTER 32
/* Longer answers are rare, and would let an image fill the heap. */
#define MEMO_ENCODING_MAX 255
#define MEMO_RECORDS_MAX 8

/* Bit 5 of each byte is left out, and with it the case. */
static uint32_t memo_hash(const struct pmutab_iter *it, size_t length)
{
	uint64_t hash = it->table.index * FORMAT_KINDS + it->kind, word = 0;

	if (length < sizeof(word)) {
		for (size_t i = 0; i < length; i++)
			word = word << 8 | (uint8_t)it->name[i];
	} else {
		for (size_t i = 0; i + sizeof(word) < length;
		     i += sizeof(word)) {
			port_copy(&word, it->name + i, sizeof(word));
			hash = (hash ^ (word | 0x2020202020202020)) *
			       0x9e3779b97f4a7c15;
			hash ^= hash >> 32;
		}
		port_copy(&word, it->name + length - sizeof(word),
			  sizeof(word));
	}
	hash = (hash ^ (word | 0x2020202020202020)) * 0x9e3779b97f4a7c15;
	return (uint32_t)(hash >> 40);
}

static const struct pmutab_memo *memo_search(const struct pmutab_memo *memo,
					     const struct pmutab_iter *it,
					     size_t length)
{
	for (; memo; memo = memo->chain)
		if (memo->name_length == length &&
		    memo->rec.table == it->table.index &&
		    memo->rec.kind == it->kind &&
		    (!memcmp(memo->text, it->name, length) ||
		     !ascii_fold_compare(memo->text, it->name)))
			break;
	return memo;
}

static void memo_free_name(const struct pmutab *pt, struct pmutab_memo *memo)
{
	while (memo) {
		struct pmutab_memo *also = memo->also;

		shared_free(pt, memo);
		memo = also;
	}
}

/* @name is the record's own if that is known, and else NULL. */
static struct pmutab_memo *memo_new(const struct pmutab_record *rec,
				    const char *name, size_t length)
{
	char encoding[MEMO_ENCODING_MAX + 1];
	struct pmutab_memo *memo;
	int size = pmutab_field_read(rec, PMUTAB_FIELD_ENCODING, encoding,
				     sizeof(encoding));

	if (size < 0 || size > MEMO_ENCODING_MAX || length > PMUTAB_NAME_MAX)
		return NULL;
	memo = shared_alloc(rec->pt, sizeof(*memo) + length + (size_t)size + 2);
	if (!memo)
		return NULL;
	if (name) {
		memcpy(memo->text, name, length + 1);
	} else if (pmutab_field_read(rec, PMUTAB_FIELD_NAME, memo->text,
				     length + 1) != (int)length) {
		shared_free(rec->pt, memo);
		return NULL;
	}
	memcpy(memo->text + length + 1, encoding, (size_t)size + 1);
	memo->chain = NULL;
	memo->also = NULL;
	memo->rec = *rec;
	memo->rec.memo = memo;
	memo->name_length = (uint32_t)length;
	memo->encoding_length = (uint32_t)size;
	return memo;
}

/* Walk a copy of @it over all PMUs. When that succeeds, @it has no more to do. */
static struct pmutab_memo *memo_collect(struct pmutab_iter *it, size_t length)
{
	struct pmutab_memo *first = NULL, **link = &first;
	struct pmutab_iter all = *it;
	struct pmutab_record rec;

	all.pmu = NULL;
	for (unsigned int count = 0; count <= MEMO_RECORDS_MAX; count++) {
		int found = pmutab__walk(&all, &rec);

		if (!found) {
			it->end = 0;
			return first;
		}
		if (found < 0) {
			it->error = found;
			break;
		}
		*link = memo_new(&rec, found == WALK_EXACT ? it->name : NULL,
				 length);
		if (!*link)
			break;
		link = &(*link)->also;
	}
	memo_free_name(it->table.pt, first);
	return NULL;
}

static const struct pmutab_memo *memo_learn(struct pmutab_iter *it,
					    struct pmutab_memo **bucket,
					    size_t length)
{
	struct pmutab_memo *memo = memo_collect(it, length);

	while (memo) {
		struct pmutab_memo *head = port_load(bucket);
		const struct pmutab_memo *winner =
			memo_search(head, it, length);

		if (winner) {
			memo_free_name(it->table.pt, memo);
			return winner;
		}
		memo->chain = head;
		memo->depth = head ? head->depth + 1 : 1;
		if (port_cas(bucket, head, memo))
			break;
	}
	return memo;
}

static struct pmutab_memo **memo_buckets(const struct pmutab *pt)
{
	struct pmutab_cache *cache = port_load(&pt->cache);
	struct pmutab_memo **buckets;

	if (!cache)
		return NULL;
	buckets = port_load(&cache->buckets);
	if (port_likely(buckets))
		return buckets;

	if (port_load(&cache->lookups) < MEMO_AFTER) {
		shared_add(&cache->lookups, 1);
		return NULL;
	}
	buckets =
		shared_zalloc(pt, MEMO_BUCKETS * sizeof(struct pmutab_memo *));
	if (buckets && !port_cas(&cache->buckets, NULL, buckets))
		shared_free(pt, buckets);
	return port_load(&cache->buckets);
}

void pmutab__memo_seek(struct pmutab_iter *it)
{
	struct pmutab_memo **bucket = memo_buckets(it->table.pt);
	const struct pmutab_memo *head;
	size_t length;

	if (!bucket) {
		pmutab__walk_seek(it);
		return;
	}
	length = ascii_length(it->name);
	bucket += memo_hash(it, length) % MEMO_BUCKETS;
	head = port_load(bucket);
	it->memo = memo_search(head, it, length);
	if (it->memo)
		return;
	pmutab__walk_seek(it);
	if (!it->error && (!head || head->depth < MEMO_DEPTH_MAX))
		it->memo = memo_learn(it, bucket, length);
}

void pmutab__memo_free(struct pmutab *pt)
{
	struct pmutab_memo **buckets = pt->cache->buckets;

	if (!buckets)
		return;
	for (size_t i = 0; i < MEMO_BUCKETS; i++) {
		while (buckets[i]) {
			struct pmutab_memo *memo = buckets[i];

			buckets[i] = memo->chain;
			memo_free_name(pt, memo);
		}
	}
	shared_free(pt, buckets);
}
