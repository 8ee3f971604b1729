/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Work stealing. A worker's stack is private, so a push or a pop needs no atomic operation. From
 * time to time the worker moves its oldest entries, which tend to lead to the most work, into its
 * steal queue. Any worker that has run out of work may take entries from there.
 */
#ifndef KJVM_GC_WORKERS_STEAL_H
#define KJVM_GC_WORKERS_STEAL_H

#include <linux/spinlock.h>

#include "gc/heap/grey.h"

struct kjvm_worker;

#define KJVM_STEAL_QUEUE_SIZE	120
/* A worker checks whether its queue needs refilling after this many objects. */
#define KJVM_SHARE_INTERVAL	64

/**
 * struct kjvm_steal_queue - empty between jobs, and whenever its owner is not busy
 * @entries: only the owner adds to them, and only when there are none
 * @lock: guards all of it
 * @count: of @entries; may be read without the lock, as a hint
 * @stolen: how many entries others have ever taken
 */
struct kjvm_steal_queue {
	struct kjvm_grey entries[KJVM_STEAL_QUEUE_SIZE];
	spinlock_t lock;
	u32 count;
	u64 stolen;
};

static inline bool kjvm_steal_queue_is_empty(const struct kjvm_steal_queue *queue)
{
	return !READ_ONCE(queue->count);
}

/* If the worker's queue is empty, moves up to @count entries there from its stack. */
void kjvm_offer_work(struct kjvm_worker *worker, u32 count);

/*
 * For a worker that has nothing left: puts entries from any queue on its stack, and
 * waits for some if need be. Returns false once no worker has any work, or on a kill.
 */
bool kjvm_find_work(struct kjvm_worker *worker);

#endif
