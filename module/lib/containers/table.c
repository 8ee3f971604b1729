// SPDX-License-Identifier: GPL-2.0
/* A chained hash table by name, with at most one entry for each bucket on average. */

#include <linux/log2.h>
#include <linux/sched.h>

#include "lib/containers/table.h"

#define FEWEST_BUCKETS	8U
#define MOST_BUCKETS	(1U << 28)

void kjvm_table_init(struct kjvm_table *table, struct kjvm_account *account, enum kjvm_use use)
{
	*table = (struct kjvm_table){ .account = account, .use = use };
}

void kjvm_table_free(struct kjvm_table *table)
{
	kjvm_free(table->buckets);
	kjvm_table_init(table, table->account, table->use);
}

static u32 bucket_of(const struct kjvm_table *table, struct kjvm_name name)
{
	return kjvm_name_hash(name) & (table->nr_buckets - 1);
}

static struct kjvm_entry *find_from(struct hlist_node *node, struct kjvm_name name)
{
	for (; node; node = node->next) {
		struct kjvm_entry *entry = hlist_entry(node, struct kjvm_entry, node);

		if (kjvm_name_equal(entry->name, name))
			return entry;
	}
	return NULL;
}

struct kjvm_entry *kjvm_table_find(const struct kjvm_table *table, struct kjvm_name name)
{
	return table->count ? find_from(table->buckets[bucket_of(table, name)].first, name) : NULL;
}

struct kjvm_entry *kjvm_table_find_next(const struct kjvm_entry *entry)
{
	return find_from(entry->node.next, entry->name);
}

int kjvm_table_reserve(struct kjvm_table *table, u32 count)
{
	struct hlist_head *old = table->buckets, *new;
	u32 nr_old = table->nr_buckets, nr_new;
	struct kjvm_entry *entry;
	struct hlist_node *next;

	if (count <= nr_old)
		return 0;
	if (count > MOST_BUCKETS)
		return -ENOMEM;
	nr_new = roundup_pow_of_two(max(count, FEWEST_BUCKETS));
	new = kjvm_alloc_array(table->account, table->use, nr_new, sizeof(*new));
	if (!new)
		return -ENOMEM;
	table->buckets = new;
	table->nr_buckets = nr_new;
	for (u32 i = 0; i < nr_old; i++) {
		hlist_for_each_entry_safe(entry, next, &old[i], node)
			hlist_add_head(&entry->node, &new[bucket_of(table, entry->name)]);
		cond_resched();
	}
	kjvm_free(old);
	return 0;
}

int kjvm_table_add(struct kjvm_table *table, struct kjvm_entry *entry)
{
	int err = kjvm_table_reserve(table, table->count + 1);

	if (err)
		return err;
	hlist_add_head(&entry->node, &table->buckets[bucket_of(table, entry->name)]);
	table->count++;
	return 0;
}

void kjvm_table_remove(struct kjvm_table *table, struct kjvm_entry *entry)
{
	hlist_del(&entry->node);
	table->count--;
}

static struct kjvm_entry *first_from(const struct kjvm_table *table, u32 bucket)
{
	for (; bucket < table->nr_buckets; bucket++)
		if (!hlist_empty(&table->buckets[bucket]))
			return hlist_entry(table->buckets[bucket].first, struct kjvm_entry, node);
	return NULL;
}

struct kjvm_entry *kjvm_table_first(const struct kjvm_table *table)
{
	return first_from(table, 0);
}

struct kjvm_entry *kjvm_table_next(const struct kjvm_table *table, const struct kjvm_entry *entry)
{
	if (entry->node.next)
		return hlist_entry(entry->node.next, struct kjvm_entry, node);
	return first_from(table, bucket_of(table, entry->name) + 1);
}
