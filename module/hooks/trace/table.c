// SPDX-License-Identifier: GPL-2.0
/*
 * Each part is a hash table with chains, whose entries follow each other in one array. Traced
 * programs choose the keys, so the hash has a random seed.
 */
#include <linux/cpumask.h>
#include <linux/overflow.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/smp.h>

#include "hooks/trace/table.h"

/* There is one chain for this many words. */
#define WORDS_PER_CHAIN 8

struct entry {
	u32 next;
	u32 length;
	u64 count, sum;
	u64 key[];
};

/* @words starts with the heads of the chains. Those, and each @next, are indexes into @words. */
struct kjvm_table_part {
	u64 seed;
	u32 used;
	u64 words[];
};

static u32 first_entry(const struct kjvm_probe_table *table)
{
	return table->size / WORDS_PER_CHAIN * sizeof(u32) / sizeof(u64);
}

struct kjvm_probe_table *kjvm_probe_table_create(struct kjvm_account *account, u32 size)
{
	struct kjvm_probe_table *table = kjvm_alloc(account, KJVM_USE_INTERNAL,
						    struct_size(table, parts, nr_cpu_ids));
	int cpu;

	if (!table)
		return NULL;
	table->size = size;
	for_each_possible_cpu(cpu) {
		struct kjvm_table_part *part = kjvm_alloc(account, KJVM_USE_INTERNAL,
							  struct_size(part, words, size));

		if (!part) {
			kjvm_probe_table_free(table);
			return NULL;
		}
		part->seed = get_random_u64() | 1;
		part->used = first_entry(table);
		table->parts[cpu] = part;
	}
	return table;
}

void kjvm_probe_table_free(struct kjvm_probe_table *table)
{
	for (u32 cpu = 0; table && cpu < nr_cpu_ids; cpu++)
		kjvm_free(table->parts[cpu]);
	kjvm_free(table);
}

static u32 hash_of(const u64 *key, u32 length, u64 seed)
{
	u64 hash = 0;

	for (u32 i = 0; i < length; i++) {
		hash = (hash ^ key[i]) * seed;
		hash ^= hash >> 32;
	}
	return hash * seed >> 32;
}

static bool has_key(const struct entry *entry, const u64 *key, u32 length)
{
	if (entry->length != length)
		return false;
	for (u32 i = 0; i < length; i++)
		if (entry->key[i] != key[i])
			return false;
	return true;
}

bool kjvm_probe_table_add(struct kjvm_probe_table *table, const u64 *key, u32 length, u64 amount)
{
	struct kjvm_table_part *part = table->parts[smp_processor_id()];
	u32 chain = hash_of(key, length, part->seed) & (table->size / WORDS_PER_CHAIN - 1);
	u32 *head = (u32 *)part->words + chain;
	u32 words = sizeof(struct entry) / sizeof(u64) + length;
	struct entry *entry;

	for (u32 at = *head; at; at = entry->next) {
		entry = (struct entry *)&part->words[at];
		if (has_key(entry, key, length)) {
			entry->count++;
			entry->sum += amount;
			return true;
		}
	}
	if (words > table->size - part->used)
		return false;
	entry = (struct entry *)&part->words[part->used];
	*entry = (struct entry){ *head, length, 1, amount };
	memcpy(entry->key, key, length * sizeof(u64));
	*head = part->used;
	part->used += words;
	return true;
}

size_t kjvm_probe_table_copy(const struct kjvm_probe_table *table, u64 *to)
{
	u32 first = first_entry(table);
	size_t total = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct kjvm_table_part *part = table->parts[cpu];

		if (to)
			memcpy(to + total, part->words + first, (part->used - first) * sizeof(u64));
		total += part->used - first;
		cond_resched();
	}
	return total;
}
