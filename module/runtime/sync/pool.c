// SPDX-License-Identifier: GPL-2.0
/* Growing a pool of numbered structures, and its free list. */
#include "runtime/sync/pool.h"

#include <linux/errno.h>
#include <linux/sched.h>

#define FIRST_CHUNK 4

void kjvm_pool_put(struct kjvm_pool *pool, struct kjvm_pooled *pooled)
{
	spin_lock(&pool->lock);
	pooled->next_free = pool->free;
	pool->free = pooled;
	spin_unlock(&pool->lock);
}

static struct kjvm_pooled *take_free(struct kjvm_pool *pool)
{
	struct kjvm_pooled *pooled;

	spin_lock(&pool->lock);
	pooled = pool->free;
	if (pooled)
		pool->free = pooled->next_free;
	spin_unlock(&pool->lock);
	return pooled;
}

static int add_chunk(struct kjvm_pool *pool)
{
	u32 count = BIT(pool->next_chunk);
	void *chunk = NULL;

	lockdep_assert_held(&pool->grow_lock);
	if (pool->next_chunk < KJVM_POOL_CHUNKS)
		chunk = kjvm_alloc_array(pool->account, KJVM_USE_INTERNAL, count, pool->size);
	if (!chunk)
		return -ENOMEM;
	for (u32 i = 0; i < count; i++) {
		struct kjvm_pooled *pooled = chunk + i * pool->size;

		pooled->index = count + i;
		if (pool->init)
			pool->init(pooled);
		cond_resched();
	}
	/* kjvm_pool_find() reads this without a lock, and must see the structures prepared. */
	smp_store_release(&pool->chunks[pool->next_chunk], chunk);
	pool->next_chunk++;
	for (u32 i = 0; i < count; i++) {
		kjvm_pool_put(pool, chunk + i * pool->size);
		cond_resched();
	}
	return 0;
}

void *kjvm_pool_get(struct kjvm_pool *pool)
{
	struct kjvm_pooled *pooled = take_free(pool);

	if (pooled)
		return pooled;
	/* Try the free list again first, or every thread that waited here would add a chunk. */
	mutex_lock(&pool->grow_lock);
	do {
		pooled = take_free(pool);
	} while (!pooled && !add_chunk(pool));
	mutex_unlock(&pool->grow_lock);
	return pooled;
}

void kjvm_pool_init(struct kjvm_pool *pool, struct kjvm_account *account, size_t size,
		    void (*init)(void *structure))
{
	*pool = (struct kjvm_pool){
		.account = account,
		.size = size,
		.init = init,
		.next_chunk = FIRST_CHUNK,
	};
	mutex_init(&pool->grow_lock);
	spin_lock_init(&pool->lock);
}

void kjvm_pool_destroy(struct kjvm_pool *pool)
{
	for (u32 i = 0; i < KJVM_POOL_CHUNKS; i++)
		kjvm_free(pool->chunks[i]);
}
