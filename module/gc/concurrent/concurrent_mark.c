// SPDX-License-Identifier: GPL-2.0
/*
 * Marking in steps, between which a pause may run. Each thread has a stack of its own,
 * and keeps a common pool filled for those that have run out.
 */
#include "gc/concurrent/concurrent_mark.h"

#include <linux/jiffies.h>
#include <linux/string.h>

#include "gc/concurrent/concurrent.h"
#include "gc/heap/fill.h"
#include "gc/objects.h"
#include "gc/trace/references.h"

#define POOL_SIZE	256
/* The bytes of heap whose marks are cleared between two yields. */
#define CLEAR_STEP	SZ_8M

struct thread_marking {
	struct kjvm_grey_set grey;
	struct kjvm_marker marker;
};

/**
 * struct kjvm_cycle_marking - the state of a cycle's marking
 * @begun: the bitmap may hold marks; changes in a pause
 * @references: those that this marking has discovered
 * @lock: guards @helping, @pooled and @pool
 * @helping: how many threads other than the leader have work
 * @pooled: entries in @pool; may be read without the lock, as a hint
 * @pool: work for any thread
 * @threads: each thread's own state. A pause may change it too, and so may the leader while that
 *	thread has no work.
 */
struct kjvm_cycle_marking {
	bool begun;
	struct kjvm_references references;
	spinlock_t lock;
	u32 helping, pooled;
	struct kjvm_grey pool[POOL_SIZE];
	struct thread_marking threads[];
};

int kjvm_cycle_marking_init(struct kjvm_collector *gc)
{
	u32 count = gc->concurrent->wanted;
	struct kjvm_cycle_marking *marking;

	marking = kjvm_alloc(&gc->sandbox->account, KJVM_USE_GC,
			     struct_size(marking, threads, count));
	if (!marking)
		return -ENOMEM;
	gc->concurrent->marking = marking;
	spin_lock_init(&marking->lock);
	for (u32 i = 0; i < count; i++) {
		if (kjvm_grey_init(gc, &marking->threads[i].grey, i ? count : 1))
			return -ENOMEM;
	}
	return 0;
}

void kjvm_cycle_marking_destroy(struct kjvm_collector *gc)
{
	struct kjvm_cycle_marking *marking = gc->concurrent->marking;

	for (u32 i = 0; marking && i < gc->concurrent->wanted; i++)
		kjvm_grey_destroy(&marking->threads[i].grey);
	kjvm_free(marking);
}

/* A pause may have moved the heap, its tables and the table of classes. */
static struct kjvm_marker *marker_of(struct kjvm_collector *gc, u32 index)
{
	struct thread_marking *thread = &gc->concurrent->marking->threads[index];

	thread->grey.marks = gc->cycle_marks;
	thread->marker.objects = gc->heap->objects;
	return &thread->marker;
}

struct kjvm_marker *kjvm_cycle_marker(struct kjvm_collector *gc)
{
	return marker_of(gc, 0);
}

struct kjvm_marker *kjvm_cycle_marking_begin(struct kjvm_collector *gc,
					     struct kjvm_mark_bounds bounds, bool unloading)
{
	struct kjvm_cycle_marking *marking = gc->concurrent->marking;

	marking->begun = true;
	marking->references = (struct kjvm_references){
		.discovering = true,
		.soft_lifetime_ms = gc->references->soft_lifetime_ms,
	};
	for (u32 i = 0; i < gc->concurrent->wanted; i++) {
		struct thread_marking *thread = &marking->threads[i];

		kjvm_marker_init(&thread->marker, gc, &thread->grey);
		thread->marker.bounds = bounds;
		thread->marker.shared = gc->concurrent->wanted > 1;
		thread->marker.unloading = unloading;
		thread->marker.trace.references = &marking->references;
	}
	return kjvm_cycle_marker(gc);
}

int kjvm_visit_cycle_roots(struct kjvm_collector *gc)
{
	struct kjvm_marker *marker = kjvm_cycle_marker(gc);
	struct kjvm_root_claims claims;

	kjvm_root_claims_init(&claims, gc, !marker->unloading);
	return kjvm_visit_unclaimed_roots(&claims, &marker->trace.keep);
}

/* Moves the oldest entries, which tend to lead to the most work, to the pool if that is empty. */
static void offer_work(struct kjvm_collector *gc, struct kjvm_grey_set *grey)
{
	struct kjvm_cycle_marking *marking = gc->concurrent->marking;
	u32 count = min_t(u32, grey->depth / 2, POOL_SIZE);

	if (!count || READ_ONCE(gc->concurrent->started) == 1 || READ_ONCE(marking->pooled))
		return;
	spin_lock(&marking->lock);
	if (!marking->pooled) {
		grey->depth -= count;
		memcpy(marking->pool, grey->stack, count * sizeof(*grey->stack));
		memcpy(grey->stack, grey->stack + grey->depth, count * sizeof(*grey->stack));
		WRITE_ONCE(marking->pooled, count);
	}
	spin_unlock(&marking->lock);
	wake_up_all(&gc->concurrent->changed);
}

/* Moves half of the pool to an empty stack. */
static bool take_work(struct kjvm_cycle_marking *marking, struct kjvm_grey_set *grey)
{
	lockdep_assert_held(&marking->lock);
	grey->depth = min(DIV_ROUND_UP(marking->pooled, 2), grey->capacity);
	WRITE_ONCE(marking->pooled, marking->pooled - grey->depth);
	memcpy(grey->stack, marking->pool + marking->pooled, grey->depth * sizeof(*grey->stack));
	return grey->depth;
}

/* Goes on until this thread has no work. */
static int mark_own(struct kjvm_concurrent_thread *self, void (*feed)(struct kjvm_marker *marker))
{
	for (;;) {
		int err = kjvm_concurrent_yield(self);
		struct kjvm_marker *marker;

		if (err)
			return err;
		marker = marker_of(self->gc, self->index);
		if (feed)
			feed(marker);
		if (!kjvm_mark_step(marker))
			return 0;
		offer_work(self->gc, marker->grey);
	}
}

/* Waits for work in the pool, and does it. */
int kjvm_help_marking(struct kjvm_concurrent_thread *self)
{
	struct kjvm_concurrent *concurrent = self->gc->concurrent;
	struct kjvm_cycle_marking *marking = concurrent->marking;
	bool taken;
	int err;

	kjvm_enter_safe_region(&self->mutator);
	wait_event_idle(concurrent->changed,
			READ_ONCE(marking->pooled) || kjvm_killed(self->gc->sandbox));
	if (kjvm_leave_safe_region(&self->mutator))
		return -EINTR;

	spin_lock(&marking->lock);
	self->cycle = READ_ONCE(concurrent->cycle);
	taken = take_work(marking, &marking->threads[self->index].grey);
	WRITE_ONCE(marking->helping, marking->helping + taken);
	spin_unlock(&marking->lock);
	if (!taken)
		return 0;
	err = mark_own(self, NULL);
	if (err)
		return err;

	spin_lock(&marking->lock);
	WRITE_ONCE(marking->helping, marking->helping - 1);
	spin_unlock(&marking->lock);
	wake_up_all(&concurrent->changed);
	return 0;
}

/* The wait is short, because the leader must also keep calling the collector's @feed function. */
static int await_helpers(struct kjvm_concurrent_thread *self)
{
	struct kjvm_concurrent *concurrent = self->gc->concurrent;
	struct kjvm_cycle_marking *marking = concurrent->marking;

	kjvm_enter_safe_region(&self->mutator);
	wait_event_idle_timeout(concurrent->changed,
				READ_ONCE(marking->pooled) || !READ_ONCE(marking->helping) ||
				kjvm_concurrent_must_stop(self), msecs_to_jiffies(1));
	return kjvm_concurrent_resume(self);
}

/*
 * Call this only while no thread has work. Otherwise an object that is grey in the bitmap might
 * still be on some thread's stack, and would be pushed a second time.
 */
static int recover_overflow(struct kjvm_concurrent_thread *self)
{
	struct kjvm_collector *gc = self->gc;
	struct thread_marking *threads = gc->concurrent->marking->threads;
	int err = 0;

	for (u32 i = 1; i < gc->concurrent->wanted; i++)
		kjvm_grey_adopt_overflow(&threads[0].grey, &threads[i].grey);
	while (!err && kjvm_grey_refill_step(gc, kjvm_cycle_marker(gc)->grey))
		err = kjvm_concurrent_yield(self);
	return err;
}

int kjvm_concurrent_mark(struct kjvm_concurrent_thread *self,
			 void (*feed)(struct kjvm_marker *marker))
{
	struct kjvm_cycle_marking *marking = self->gc->concurrent->marking;
	struct kjvm_grey_set *grey = &marking->threads[0].grey;
	int err;

	while (!(err = mark_own(self, feed))) {
		bool taken, helped;

		spin_lock(&marking->lock);
		taken = take_work(marking, grey);
		helped = marking->helping;
		spin_unlock(&marking->lock);
		if (taken)
			continue;
		err = helped ? await_helpers(self) : recover_overflow(self);
		if (err || (!helped && !grey->depth))
			break;
	}
	return err;
}

int kjvm_concurrent_clear_marks(struct kjvm_concurrent_thread *self, u32 start, u32 end)
{
	u32 block = start >> KJVM_BLOCK_SHIFT, last = DIV_ROUND_UP(end, KJVM_BLOCK_SIZE);
	int err = 0;

	while (!err && block < last) {
		u32 count = min_t(u32, last - block, CLEAR_STEP / KJVM_BLOCK_SIZE);

		memset64(self->gc->cycle_marks + block, 0, count);
		block += count;
		err = kjvm_concurrent_yield(self);
	}
	return err;
}

int kjvm_cycle_marking_abandon(struct kjvm_collector *gc)
{
	struct kjvm_cycle_marking *marking = gc->concurrent->marking;

	if (!marking->begun)
		return 0;
	marking->begun = false;
	WRITE_ONCE(marking->helping, 0);
	WRITE_ONCE(marking->pooled, 0);
	for (u32 i = 0; i < gc->concurrent->wanted; i++) {
		struct kjvm_grey_set *grey = &marking->threads[i].grey;

		grey->depth = 0;
		grey->overflow = (struct kjvm_range){};
		grey->sweep = (struct kjvm_range){};
	}
	kjvm_for_each_space(space, gc) {
		u32 blocks = DIV_ROUND_UP(max(space->top, space->end) - space->start,
					  KJVM_BLOCK_SIZE);

		if (kjvm_fill_words(gc, gc->cycle_marks + (space->start >> KJVM_BLOCK_SHIFT),
				    0, blocks * sizeof(u64)))
			return -EINTR;
	}
	return kjvm_abandon_references(gc, &marking->references);
}

/* The gang marks as in a full collection, but with the cycle's bitmap and lists of references. */
int kjvm_remark_trace(struct kjvm_collector *gc, struct kjvm_marking *remark, bool shared,
		      void (*rescan)(struct kjvm_marking *remark, struct kjvm_marker *marker))
{
	struct kjvm_marker *marker = kjvm_cycle_marker(gc);
	struct kjvm_trace *trace = &remark->leader.trace;

	/* A class's static fields have no cards, and may have changed since they were scanned. */
	if (marker->unloading)
		gc->heap->client->visit_live_classes(gc->heap, &marker->trace.liveness,
						     &marker->trace.keep);
	while (kjvm_mark_step(marker)) {
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	kjvm_grey_adopt_overflow(&gc->grey, marker->grey);
	swap(gc->grey.marks, gc->cycle_marks);
	*gc->references = *marker->trace.references;
	*marker->trace.references = (struct kjvm_references){};

	kjvm_marking_init(remark, gc, shared, marker->unloading);
	remark->leader.bounds = marker->bounds;
	remark->rescan = rescan;
	return trace->drain(trace);
}

int kjvm_remark_references(struct kjvm_marking *remark)
{
	return kjvm_process_references(&remark->leader.trace);
}

void kjvm_remark_unload_classes(struct kjvm_marking *remark)
{
	struct kjvm_trace *trace = &remark->leader.trace;

	if (remark->leader.unloading)
		trace->gc->heap->client->unload_classes(trace->gc->heap, &trace->liveness);
}

void kjvm_remark_end(struct kjvm_marking *remark)
{
	struct kjvm_trace *trace = &remark->leader.trace;
	struct kjvm_collector *gc = trace->gc;

	gc->heap->client->sweep_weak_roots(gc->heap, &trace->liveness);
	swap(gc->grey.marks, gc->cycle_marks);
	kjvm_references_end(gc);
}
