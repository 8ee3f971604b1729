// SPDX-License-Identifier: GPL-2.0
/*
 * Sliding compaction, in one pass over the live objects. Dead objects are never read.
 *
 * The objects that start in one block of 512 bytes move together, and the bitmap has a bit for each
 * live word. So an object's new offset is its block's entry in the forwarding table, plus 8 bytes
 * for each bit before it in the block. That can be computed at any time, whether or not the object
 * has moved yet.
 *
 * Workers take regions in rising order. A worker must not overwrite objects that another worker has
 * yet to move, so it waits until its destination has been vacated. Objects only move down, so it
 * only ever waits for lower regions, and the worker with the lowest region never waits. A worker
 * that has to wait first updates its region's references, which is most of the work.
 */
#include "gc/mark/compact.h"

#include "gc/heap/fill.h"
#include "gc/objects.h"
#include "gc/trace/trace.h"
#include "gc/workers/gang.h"

static __always_inline u32 bytes_of(u64 bits)
{
	return hweight64(bits) * KJVM_OBJECT_ALIGNMENT;
}

static __always_inline u32 live_before(const u64 *marks, u32 at)
{
	return bytes_of(marks[at >> KJVM_BLOCK_SHIFT] & (kjvm_mark_bit(at) - 1));
}

static __always_inline u32 new_place(const struct kjvm_compaction *c, u32 at)
{
	return c->forwarding[at >> KJVM_BLOCK_SHIFT] + live_before(c->marks, at);
}

static __always_inline void update_slot(const struct kjvm_compaction *c, jref *slot)
{
	if (kjvm_offset_of(*slot) >= c->dense_end)
		*slot = kjvm_ref_at(new_place(c, kjvm_offset_of(*slot)));
}

static void update_root(struct kjvm_visitor *visitor, jref *slot)
{
	update_slot(container_of(visitor, struct kjvm_compaction, update), slot);
}

static bool survives(struct kjvm_liveness *liveness, jref *slot)
{
	struct kjvm_compaction *c = container_of(liveness, struct kjvm_compaction, liveness);

	if (*slot && !kjvm_is_marked(c->marks, kjvm_offset_of(*slot)))
		return false;
	update_slot(c, slot);
	return true;
}

#define for_each_block(block, space) \
	for (u32 block = (space)->bottom >> KJVM_BLOCK_SHIFT, \
		 end__ = DIV_ROUND_UP((space)->top, KJVM_BLOCK_SIZE); block < end__; block++)

u32 kjvm_marked_bytes(const struct kjvm_collector *gc, const struct kjvm_space *space)
{
	u32 bytes = 0;

	for_each_block(block, space)
		bytes += bytes_of(gc->grey.marks[block]);
	return bytes;
}

/* This reads only the bitmap, and no object. */
u32 kjvm_plan_whole(struct kjvm_compaction *c, const struct kjvm_space *space, u32 to)
{
	for_each_block(block, space) {
		c->forwarding[block] = to;
		to += bytes_of(c->marks[block]);
	}
	return to;
}

int kjvm_plan_by_block(struct kjvm_compaction *c, const struct kjvm_space *space)
{
	u32 at = kjvm_next_marked(c->marks, space->bottom, space->top), work = 0;

	c->in_order_end = min(c->in_order_end, space->start);
	while (at < space->top) {
		u32 first = at, block = at >> KJVM_BLOCK_SHIFT, bytes = 0;

		do {
			u32 size = kjvm_size_at(&c->objects, at);

			bytes += size;
			at = kjvm_next_marked(c->marks, at + size, space->top);
		} while (at < space->top && at >> KJVM_BLOCK_SHIFT == block);

		c->forwarding[block] = c->place(c, bytes) - live_before(c->marks, first);
		if (kjvm_gc_work(c->gc, &work, 1))
			return -EINTR;
	}
	return 0;
}

void kjvm_compaction_init(struct kjvm_compaction *c, struct kjvm_collector *gc,
			  u32 (*place)(struct kjvm_compaction *c, u32 bytes))
{
	*c = (struct kjvm_compaction){
		.gc = gc,
		.objects = gc->heap->objects,
		.marks = gc->grey.marks,
		.forwarding = gc->forwarding,
		.dense_end = KJVM_GRANULE,
		.place = place,
		.update.visit = update_root,
		.liveness.survives = survives,
	};
}

static int update_array(struct kjvm_compaction *c, u32 at, u32 length, u32 *work)
{
	jref *elements = kjvm_slot_at(&c->objects, kjvm_element_at(at, 0));

	while (length) {
		u32 count = min_t(u32, length, KJVM_GC_BATCH);

		for (u32 i = 0; i < count; i++)
			update_slot(c, &elements[i]);
		elements += count;
		length -= count;
		if (kjvm_gc_work(c->gc, work, count))
			return -EINTR;
	}
	return 0;
}

static __always_inline int move_object(struct kjvm_compaction *c, u32 at, u32 size, u32 *work)
{
	const struct kjvm_object *object = kjvm_object_at(&c->objects, at);
	u32 to = new_place(c, at);
	struct kjvm_object *copy = kjvm_object_at(&c->objects, to);

	if (to < c->gc->starts_end)
		kjvm_record_start(c->gc->starts, to, size);
	if (unlikely(size > KJVM_SMALL_OBJECT_SIZE)) {
		*work += size / KJVM_SMALL_OBJECT_SIZE;
		return to == at ? 0 : kjvm_move_bytes(c->gc, to, at, size);
	}
	copy->mark = object->mark;
	kjvm_copy_body(copy, object, size);
	return 0;
}

#define UPDATE	BIT(0)
#define MOVE	BIT(1)

static __always_inline int walk(struct kjvm_compaction *c, struct kjvm_range range,
				unsigned int steps)
{
	u32 at = range.start, work = 0;

	while ((at = kjvm_next_marked(c->marks, at, range.end)) < range.end) {
		const struct kjvm_object *object = kjvm_object_at(&c->objects, at);
		const struct kjvm_class *class = c->objects.classes[object->class_id];
		u32 size = kjvm_object_size(class, object);

		if (steps & UPDATE && likely(!kjvm_is_array(class))) {
			kjvm_for_each_field(slot, at, class)
				update_slot(c, kjvm_slot_at(&c->objects, slot));
		} else if (steps & UPDATE && class->kind == KJVM_KIND_REF_ARRAY) {
			if (update_array(c, at, object->length, &work))
				return -EINTR;
		}
		if (steps & MOVE && at >= c->dense_end && move_object(c, at, size, &work))
			return -EINTR;
		if (kjvm_gc_work(c->gc, &work, 1))
			return -EINTR;
		at += size;
	}
	return kjvm_gc_resched(c->gc);
}

/**
 * struct move - the workers' job
 * @job: what each worker runs
 * @compaction: its plan
 * @shared: several workers take part. A single worker takes a whole space at a time.
 * @roots: the roots that no worker has taken yet
 * @lock: guards the rest, and orders the changes of the workers' regions
 * @space: where the next region is
 * @next: where it starts
 */
struct move {
	struct kjvm_job job;
	struct kjvm_compaction *compaction;
	bool shared;
	struct kjvm_root_claims roots;
	spinlock_t lock;
	const struct kjvm_space *space;
	u32 next;
};

/*
 * This may read headers and @starts, because nothing at or above @move->next has been overwritten
 * yet.
 */
static u32 region_end(const struct move *move)
{
	const struct kjvm_compaction *c = move->compaction;
	u32 end = round_down(move->next, KJVM_REGION_SIZE) + KJVM_REGION_SIZE, last;

	if (!move->shared || end >= move->space->top)
		return move->space->top;
	if (!kjvm_is_marked(c->marks, end))
		return end;
	last = c->gc->starts[end >> KJVM_CARD_SHIFT];
	return last + kjvm_size_at(&c->objects, last);
}

/* Gives up the worker's last region, and takes the next. Returns false if there is none. */
static bool next_region(struct move *move, struct kjvm_worker *worker, struct kjvm_range *region)
{
	struct kjvm_collector *gc = worker->gc;

	spin_lock(&move->lock);
	while (move->next == move->space->top && move->space < &gc->spaces[gc->nr_spaces - 1])
		move->next = (++move->space)->bottom;
	*region = (struct kjvm_range){};
	if (move->next < move->space->top) {
		*region = (struct kjvm_range){ move->next, region_end(move) };
		move->next = region->end;
	}
	/*
	 * Once the old region is no longer listed here, other workers may overwrite it. The release
	 * makes sure that this worker's reads of it have finished by then.
	 */
	smp_store_release(&worker->region, (u64)region->end << 32 | region->start);
	spin_unlock(&move->lock);
	kjvm_gang_notify(gc->gang);
	return region->end;
}

/* A range that holds the new places of all of the region's objects. */
static struct kjvm_range destination(const struct kjvm_compaction *c, struct kjvm_range region)
{
	if (region.end > c->in_order_end)
		return (struct kjvm_range){ 0, region.end };
	return (struct kjvm_range){
		new_place(c, region.start),
		new_place(c, region.end - KJVM_OBJECT_ALIGNMENT) + KJVM_OBJECT_ALIGNMENT,
	};
}

static bool is_vacated(const struct kjvm_worker *worker, struct kjvm_range range)
{
	const struct kjvm_gang *gang = worker->gc->gang;

	for (u32 i = 0; i < gang->size; i++) {
		/* The acquire keeps this worker's writes after the other's reads of the range. */
		u64 other = smp_load_acquire(&gang->workers[i]->region);

		if (i != worker->index && lower_32_bits(other) < range.end &&
		    upper_32_bits(other) > range.start)
			return false;
	}
	return true;
}

static int move_region(struct kjvm_compaction *c, struct kjvm_worker *worker,
		       struct kjvm_range region)
{
	struct kjvm_range target = destination(c, region);
	struct kjvm_collector *gc = c->gc;

	if (is_vacated(worker, target))
		return walk(c, region, UPDATE | MOVE);
	if (walk(c, region, UPDATE))
		return -EINTR;
	kjvm_gang_wait(gc->gang, is_vacated(worker, target) || kjvm_killed(gc->sandbox));
	return kjvm_gc_resched(gc) ?: walk(c, region, MOVE);
}

/*
 * After a kill a worker does not give up its region. Otherwise another worker, which has not yet
 * seen the kill, could overwrite objects in it that were never moved.
 */
static void move_regions(struct kjvm_job *job, struct kjvm_worker *worker)
{
	struct move *move = container_of(job, struct move, job);
	struct kjvm_range region;

	while (next_region(move, worker, &region)) {
		if (move_region(move->compaction, worker, region))
			return;
	}
	kjvm_visit_unclaimed_roots(&move->roots, &move->compaction->update);
}

int kjvm_compaction_move(struct kjvm_compaction *c, bool shared)
{
	struct move move = {
		.job.run = move_regions,
		.compaction = c,
		.shared = shared,
		.space = c->gc->spaces,
		.next = c->gc->spaces->bottom,
	};

	spin_lock_init(&move.lock);
	kjvm_root_claims_init(&move.roots, c->gc, true);
	return kjvm_gang_run(c->gc, &move.job, shared);
}
