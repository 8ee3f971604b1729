// SPDX-License-Identifier: GPL-2.0
/* The table of interned strings. It does not keep them alive. */
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/sizes.h>

#include "runtime/objects/instances.h"
#include "runtime/objects/strings.h"
#include "runtime/thread/shortage.h"

#define MIN_ENTRIES 1024

/* How much of a string is hashed or compared without rescheduling. */
#define PIECE SZ_256K

/*
 * An entry that is all zero is free. One with a hash and no string is a tombstone: its string has
 * died, but a search must continue past it.
 */
struct entry {
	jref string;
	u32 hash;
};

/*
 * The table uses open addressing, and is at most three quarters full. @lock guards it, except
 * during a pause, when no other thread runs.
 */
struct kjvm_interned {
	struct mutex lock;
	struct entry *entries;
	u32 size, used, live;
};

static struct kjvm_name bytes_of(const struct kjvm_thread *thread, jref string)
{
	struct kjvm_chars chars = kjvm_chars_of(thread, string);

	return (struct kjvm_name){ chars.data, chars.length << chars.wide };
}

static struct kjvm_name piece_of(struct kjvm_name bytes, u32 from)
{
	if (from)
		cond_resched();
	return kjvm_name_slice(bytes, from, from + min_t(u32, bytes.length - from, PIECE));
}

static u32 hash_of(const struct kjvm_thread *thread, jref string)
{
	struct kjvm_name bytes = bytes_of(thread, string);
	u32 hash = 0;

	for (u32 at = 0; at < bytes.length; at += PIECE)
		hash = hash * 31 + kjvm_name_hash(piece_of(bytes, at));
	return hash ?: 1;
}

static bool same_string(const struct kjvm_thread *thread, jref a, jref b)
{
	struct kjvm_name x = bytes_of(thread, a), y = bytes_of(thread, b);

	if (x.length != y.length || kjvm_chars_of(thread, a).wide != kjvm_chars_of(thread, b).wide)
		return false;
	for (u32 at = 0; at < x.length; at += PIECE)
		if (!kjvm_name_equal(piece_of(x, at), piece_of(y, at)))
			return false;
	return true;
}

/* Copies the live entries into a new table. Tombstones are dropped, so the table may shrink. */
static int rebuild(struct kjvm_vm *vm, struct kjvm_interned *table)
{
	u32 size = roundup_pow_of_two(max_t(u32, 2 * table->live + 1, MIN_ENTRIES));
	struct entry *entries;

	entries = kjvm_alloc_array(vm->account, KJVM_USE_SYMBOL, size, sizeof(*entries));
	if (!entries)
		return -ENOMEM;
	for (u32 i = 0; i < table->size; i++) {
		u32 at = table->entries[i].hash;

		if (i % SZ_16K == 0)
			cond_resched();
		if (!table->entries[i].string)
			continue;
		while (entries[at & (size - 1)].hash)
			at++;
		entries[at & (size - 1)] = table->entries[i];
	}
	kjvm_free(table->entries);
	table->entries = entries;
	table->size = size;
	table->used = table->live;
	return 0;
}

static jref find_or_add(struct kjvm_thread *thread, struct kjvm_interned *table, jref string,
			u32 hash)
{
	for (u32 at = hash;; at++) {
		struct entry *entry = &table->entries[at & (table->size - 1)];

		if (!entry->hash) {
			*entry = (struct entry){ string, hash };
			table->used++;
			table->live++;
			return string;
		}
		if (entry->hash == hash && entry->string &&
		    same_string(thread, entry->string, string))
			return kjvm_keep_alive(&thread->mutator, entry->string);
	}
}

/* Replaces *@string by its equal in the table. */
static int intern(struct kjvm_thread *thread, jref *string, u32 hash)
{
	struct kjvm_interned *table = thread->vm->interned;
	int status = 0;

	mutex_lock(&table->lock);
	if (table->used >= table->size / 4 * 3)
		status = rebuild(thread->vm, table);
	if (!status)
		*string = find_or_add(thread, table, *string, hash);
	mutex_unlock(&table->lock);
	return status;
}

jref kjvm_intern(struct kjvm_thread *thread, jref string)
{
	u32 hash = hash_of(thread, string);
	jref *handle = kjvm_handle(thread, string);

	thread->budget -= bytes_of(thread, string).length / 8;
	if (kjvm_with_room(thread, intern(thread, handle, hash)))
		*handle = KJVM_NULL;
	return kjvm_release(thread, handle);
}

jref kjvm_intern_name(struct kjvm_thread *thread, struct kjvm_name text)
{
	jref string = kjvm_new_string(thread, text);

	return string ? kjvm_intern(thread, string) : KJVM_NULL;
}

void kjvm_interned_sweep(struct kjvm_vm *vm, struct kjvm_liveness *liveness)
{
	struct kjvm_interned *table = vm->interned;

	for (u32 i = 0; i < table->size; i++) {
		struct entry *entry = &table->entries[i];

		if (entry->string && !liveness->survives(liveness, &entry->string)) {
			entry->string = KJVM_NULL;
			table->live--;
		}
		if (i % SZ_16K == SZ_16K - 1)
			cond_resched();
	}
	/* Without memory for a smaller table, the large one stays. */
	if (table->size > MIN_ENTRIES && table->live < table->size / 16)
		rebuild(vm, table);
}

int kjvm_interned_init(struct kjvm_vm *vm)
{
	vm->interned = kjvm_alloc(vm->account, KJVM_USE_SYMBOL, sizeof(*vm->interned));
	if (!vm->interned)
		return -ENOMEM;
	mutex_init(&vm->interned->lock);
	return 0;
}

void kjvm_interned_destroy(struct kjvm_vm *vm)
{
	if (vm->interned)
		kjvm_free(vm->interned->entries);
	kjvm_free(vm->interned);
}
