// SPDX-License-Identifier: GPL-2.0
/*
 * Handing work from one worker to another, and detecting that none is left.
 *
 * The gang counts its busy workers. A worker stops counting as busy only when its stack and its
 * steal queue are both empty, and an idle worker counts itself as busy again before it steals. So
 * all remaining work always belongs to a busy worker, and the job is finished when the count
 * reaches 0. The count never rises from 0, so no late helper can enter a finished job.
 */
#include "gc/workers/steal.h"

#include <linux/string.h>

#include "gc/heap/collector.h"
#include "gc/workers/gang.h"

void kjvm_offer_work(struct kjvm_worker *worker, u32 count)
{
	struct kjvm_steal_queue *queue = &worker->queue;
	struct kjvm_grey_set *grey = worker->grey;
	u32 moved;

	count = min_t(u32, count, KJVM_STEAL_QUEUE_SIZE);
	if (!count || !kjvm_steal_queue_is_empty(queue))
		return;
	spin_lock(&queue->lock);
	memcpy(queue->entries, grey->stack, count * sizeof(*grey->stack));
	WRITE_ONCE(queue->count, count);
	spin_unlock(&queue->lock);
	kjvm_gang_notify(worker->gc->gang);

	/*
	 * Fill the gap with the newest entries, which is cheaper than shifting a deep stack down.
	 */
	moved = min(count, grey->depth - count);
	memcpy(grey->stack, grey->stack + grey->depth - moved, moved * sizeof(*grey->stack));
	grey->depth -= count;
}

/* Takes the older half, which leaves some for the owner and for other thieves. */
static bool take_from(struct kjvm_worker *worker, struct kjvm_steal_queue *queue)
{
	struct kjvm_grey_set *grey = worker->grey;
	u32 count;

	if (kjvm_steal_queue_is_empty(queue))
		return false;
	spin_lock(&queue->lock);
	count = min(DIV_ROUND_UP(queue->count, 2), grey->capacity);
	WRITE_ONCE(queue->count, queue->count - count);
	memcpy(grey->stack, queue->entries, count * sizeof(*grey->stack));
	memmove(queue->entries, queue->entries + count, queue->count * sizeof(*grey->stack));
	if (queue != &worker->queue)
		queue->stolen += count;
	spin_unlock(&queue->lock);
	grey->depth = count;
	return count;
}

static bool take_from_any(struct kjvm_gang *gang, struct kjvm_worker *worker)
{
	for (u32 i = 0; i < gang->size; i++) {
		if (take_from(worker, &gang->workers[(worker->index + i) % gang->size]->queue))
			return true;
	}
	return false;
}

static bool should_stop_waiting(const struct kjvm_collector *gc)
{
	const struct kjvm_gang *gang = gc->gang;

	for (u32 i = 0; i < gang->size; i++) {
		if (!kjvm_steal_queue_is_empty(&gang->workers[i]->queue))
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
		kjvm_gang_wait(gang, should_stop_waiting(gc));
		if (kjvm_gc_resched(gc) || !atomic_inc_not_zero(&gang->busy))
			return false;
	}
	return true;
}
