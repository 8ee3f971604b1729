/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A pool of numbered structures of one size. The heap can name one by its index, and so needs no
 * pointer to it. The structures never move, and their memory is not freed until the VM ends.
 */
#ifndef KJVM_RUNTIME_SYNC_POOL_H
#define KJVM_RUNTIME_SYNC_POOL_H

#include <linux/bitops.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>

#include "sandbox/memory/account.h"

/* Chunk n holds the structures with indexes from 2^n up to 2^(n+1). */
#define KJVM_POOL_CHUNKS 25

/* The first member of each structure. @index is constant, and never 0. */
struct kjvm_pooled {
	struct kjvm_pooled *next_free;
	u32 index;
};

/**
 * struct kjvm_pool - the pool
 * @account: pays for the chunks
 * @size: of one structure
 * @init: optional; prepares a new structure, which is zeroed
 * @grow_lock: serialises the adding of chunks, and guards @next_chunk
 * @lock: guards @free. No other lock is taken while it is held.
 * @free: the structures that are not in use
 * @next_chunk: the one to add next
 * @chunks: each is set once, by a release store
 */
struct kjvm_pool {
	struct kjvm_account *account;
	size_t size;
	void (*init)(void *structure);
	struct mutex grow_lock;
	spinlock_t lock;
	struct kjvm_pooled *free;
	u32 next_chunk;
	void *chunks[KJVM_POOL_CHUNKS];
};

void kjvm_pool_init(struct kjvm_pool *pool, struct kjvm_account *account, size_t size,
		    void (*init)(void *structure));
void kjvm_pool_destroy(struct kjvm_pool *pool);

/* Returns a structure as it was put back, or NULL if there is no memory. May sleep. */
void *kjvm_pool_get(struct kjvm_pool *pool);
void kjvm_pool_put(struct kjvm_pool *pool, struct kjvm_pooled *pooled);

/* The structure with @index, whether it is in use or not. NULL if there is none. */
static inline void *kjvm_pool_find(const struct kjvm_pool *pool, u32 index)
{
	u32 number = __fls(index | 1);
	void *chunk;

	if (number >= KJVM_POOL_CHUNKS)
		return NULL;
	/* add_chunk() stores the pointer last, so this acquire shows us prepared structures. */
	chunk = smp_load_acquire(&pool->chunks[number]);
	return chunk ? chunk + (index - BIT(number)) * pool->size : NULL;
}

#endif
