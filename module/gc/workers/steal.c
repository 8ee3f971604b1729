// SPDX-License-Identifier: GPL-2.0
/*
 * Handing work from one worker to another, and finding that none is left. Only a
 * busy worker holds work, on its stack or on its shelf, and a thief counts itself
 * as busy before it takes any. So when the count reaches zero, all is done.
 */
#include "gc/workers/steal.h"

#include <linux/string.h>

#include "gc/heap/collector.h"
#include "gc/workers/gang.h"

void kjvm_offer_work(struct kjvm_worker *worker, u32 count)
{
	struct kjvm_shelf *shelf = &worker->shelf;
	struct kjvm_grey_set *grey = worker->grey;
	u32 moved;

	count = min_t(u32, count, KJVM_SHELF_SIZE);
	if (!count || !kjvm_shelf_is_empty(shelf))
		return;
	spin_lock(&shelf->lock);
	memcpy(shelf->entries, grey->stack, count * sizeof(*grey->stack));
	WRITE_ONCE(shelf->count, count);
	spin_unlock(&shelf->lock);
	kjvm_gang_notify(worker->gc->gang);

	/* The newest entries fill the gap, so that a deep stack costs no more than a flat one. */
	moved = min(count, grey->depth - count);
	memcpy(grey->stack, grey->stack + grey->depth - moved, moved * sizeof(*grey->stack));
	grey->depth -= count;
}

/* Takes the older half, which leaves some for the owner and for other thieves. */
static bool take_from(struct kjvm_worker *worker, struct kjvm_shelf *shelf)
{
	struct kjvm_grey_set *grey = worker->grey;
	u32 count;

	if (kjvm_shelf_is_empty(shelf))
		return false;
	spin_lock(&shelf->lock);
	count = min(DIV_ROUND_UP(shelf->count, 2), grey->capacity);
	WRITE_ONCE(shelf->count, shelf->count - count);
	memcpy(grey->stack, shelf->entries, count * sizeof(*grey->stack));
	memmove(shelf->entries, shelf->entries + count, shelf->count * sizeof(*grey->stack));
	if (shelf != &worker->shelf)
		shelf->stolen += count;
	spin_unlock(&shelf->lock);
	grey->depth = count;
	return count;
}

static bool take_from_any(struct kjvm_gang *gang, struct kjvm_worker *worker)
{
	for (u32 i = 0; i < gang->size; i++) {
		if (take_from(worker, &gang->workers[(worker->index + i) % gang->size]->shelf))
			return true;
	}
	return false;
}

static bool is_worth_a_look(const struct kjvm_collector *gc)
{
	const struct kjvm_gang *gang = gc->gang;

	for (u32 i = 0; i < gang->size; i++) {
		if (!kjvm_shelf_is_empty(&gang->workers[i]->shelf))
			return true;
	}
	return !atomic_read(&gang->busy) || kjvm_killed(gc->sandbox);
}

bool kjvm_find_work(struct kjvm_worker *worker)
{
	struct kjvm_collector *gc = worker->gc;
	struct kjvm_gang *gang = gc->gang;

	while (!take_from_any(gang, worker)) {
		if (atomic_dec_and_test(&gang->busy)) {
			kjvm_gang_notify(gang);
			return false;
		}
		kjvm_gang_wait(gang, is_worth_a_look(gc));
		if (kjvm_gc_break(gc) || !atomic_inc_not_zero(&gang->busy))
			return false;
	}
	return true;
}
