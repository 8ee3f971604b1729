/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Work stealing. A worker's stack is its own, so a push or a pop costs no atomic
 * operation. It keeps its oldest entries, which lead to the most work, on a shelf
 * where any worker that has run out may take them.
 */
#ifndef KJVM_GC_WORKERS_STEAL_H
#define KJVM_GC_WORKERS_STEAL_H

#include <linux/spinlock.h>

#include "gc/heap/grey.h"

struct kjvm_worker;

#define KJVM_SHELF_SIZE		120
/* A worker looks at its shelf after this many objects. */
#define KJVM_SHELF_INTERVAL	64

/**
 * struct kjvm_shelf - empty between jobs, and whenever its owner is not busy
 * @entries: only the owner adds to them, and only when there are none
 * @lock: guards all of it
 * @count: of @entries; may be read without the lock, as a hint
 * @stolen: how many entries others have ever taken
 */
struct kjvm_shelf {
	struct kjvm_grey entries[KJVM_SHELF_SIZE];
	spinlock_t lock;
	u32 count;
	u64 stolen;
};

static inline bool kjvm_shelf_is_empty(const struct kjvm_shelf *shelf)
{
	return !READ_ONCE(shelf->count);
}

/* If the worker's shelf is empty, moves up to @count entries there from its stack. */
void kjvm_offer_work(struct kjvm_worker *worker, u32 count);

/*
 * For a worker that has nothing left: puts entries from any shelf on its stack, and
 * waits for some if need be. Returns false once no worker has any work, or on a kill.
 */
bool kjvm_find_work(struct kjvm_worker *worker);

#endif
