/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A growing hash table whose keys are names. The kernel's rhashtable is not used, because it
 * allocates its buckets itself, from a workqueue, so they could not be charged to an account.
 */
#ifndef KJVM_LIB_CONTAINERS_TABLE_H
#define KJVM_LIB_CONTAINERS_TABLE_H

#include <linux/list.h>

#include "lib/name.h"
#include "lib/alloc.h"

/* Embedded in what the table holds. The name's bytes must outlive the entry. */
struct kjvm_entry {
	struct hlist_node node;
	struct kjvm_name name;
};

/* Not locked: the owner serialises changes against each other and against readers. */
struct kjvm_table {
	struct kjvm_account *account;
	enum kjvm_use use;
	struct hlist_head *buckets;
	u32 nr_buckets;
	u32 count;
};

void kjvm_table_init(struct kjvm_table *table, struct kjvm_account *account, enum kjvm_use use);

/* Frees the buckets. The caller remains responsible for the entries. */
void kjvm_table_free(struct kjvm_table *table);

struct kjvm_entry *kjvm_table_find(const struct kjvm_table *table, struct kjvm_name name);

/* Goes on from a result of kjvm_table_find(), to another entry of the same name. */
struct kjvm_entry *kjvm_table_find_next(const struct kjvm_entry *entry);

/* Makes room for @count entries in all, so that adding them cannot fail. 0 or -ENOMEM. */
int kjvm_table_reserve(struct kjvm_table *table, u32 count);

/* Returns 0 or -ENOMEM. Does not look for a duplicate. May sleep. */
int kjvm_table_add(struct kjvm_table *table, struct kjvm_entry *entry);
void kjvm_table_remove(struct kjvm_table *table, struct kjvm_entry *entry);

/* For walking a table; remove an entry only after asking for its successor. */
struct kjvm_entry *kjvm_table_first(const struct kjvm_table *table);
struct kjvm_entry *kjvm_table_next(const struct kjvm_table *table, const struct kjvm_entry *entry);

#define kjvm_table_for_each(entry, table) \
	for (entry = kjvm_table_first(table); entry; entry = kjvm_table_next(table, entry))

#endif
