/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A table keeps a probe's counts and sums by key. Each CPU has a part of its own, of a fixed size,
 * which only grows. To read a table, Java has it replaced by an empty one.
 */
#ifndef KJVM_HOOKS_TRACE_TABLE_H
#define KJVM_HOOKS_TRACE_TABLE_H

#include "lib/alloc.h"

struct kjvm_table_part;

/* @size is that of each part, in words; a power of two. @parts is indexed by CPU. */
struct kjvm_probe_table {
	u32 size;
	struct kjvm_table_part *parts[];
};

/* These two may sleep. The first returns NULL if memory is short, and the second accepts NULL. */
struct kjvm_probe_table *kjvm_probe_table_create(struct kjvm_account *account, u32 size);
void kjvm_probe_table_free(struct kjvm_probe_table *table);

/*
 * Counts one hit with @amount, under a key of @length words. Returns false if the key is new and
 * does not fit. Context: Nothing else may use this CPU's part meanwhile.
 */
bool kjvm_probe_table_add(struct kjvm_probe_table *table, const u64 *key, u32 length, u64 amount);

/*
 * Copies the entries of all CPUs to @to, unless that is NULL, and returns their size in words. An
 * entry is a word whose upper half is the key's length, the count, the sum, and the key.
 * Context: No probe uses the table any more. May sleep.
 */
size_t kjvm_probe_table_copy(const struct kjvm_probe_table *table, u64 *to);

#endif
