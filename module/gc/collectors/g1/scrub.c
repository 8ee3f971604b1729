// SPDX-License-Identifier: GPL-2.0
/*
 * The cycle's passes over the old regions, while the program runs. Scrubbing turns the objects that
 * the marking found dead into fillers, so that nothing is left that refers to a freed region or
 * class. It also builds the remembered sets from the live objects. A reference that the program
 * stores meanwhile dirties its card, and the next pause adds that card to the set.
 */
#include "gc/collectors/g1/g1.h"
#include "gc/concurrent/concurrent.h"
#include "gc/objects.h"

/* The bytes that are scrubbed between two yields. A pause may have to wait for one such step. */
#define STEP SZ_32K

static u32 marked_bytes(const struct kjvm_g1 *g1, u32 i)
{
	const u64 *marks = g1->gc.cycle_marks;
	u32 start = g1->regions.spaces[i].start, top = g1->mark_tops[i], words = 0;

	if (g1->regions.kinds[i] == KJVM_REGION_HUMONGOUS)
		return kjvm_is_marked(marks, start) ? top - start : 0;
	for (u32 at = start; at < top; at += KJVM_BLOCK_SIZE)
		words += hweight64(marks[at >> KJVM_BLOCK_SHIFT]);
	return words * KJVM_OBJECT_ALIGNMENT;
}

int kjvm_g1_count_live(struct kjvm_concurrent_thread *self)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(self->gc);

	kjvm_for_each_region(i, &g1->regions) {
		int err;

		if (g1->mark_tops[i] == g1->regions.spaces[i].start)
			continue;
		g1->notes[i].live = marked_bytes(g1, i);
		err = kjvm_concurrent_yield(self);
		if (err)
			return err;
	}
	return 0;
}

static __always_inline void remember_slot(void *data, u32 slot)
{
	struct kjvm_regions *regions = data;
	jref ref = READ_ONCE(*kjvm_slot_at(&regions->gc->heap->objects, slot));
	u32 to = kjvm_offset_of(ref) >> regions->shift;

	if (to != slot >> regions->shift && READ_ONCE(regions->remsets[to].tracked))
		kjvm_remset_add(regions, to, slot);
}

/* If no remembered set is being built, the bitmap is enough and no live object is read. */
static u32 fill_step(struct kjvm_g1 *g1, u32 i, u32 at, struct kjvm_range range)
{
	struct kjvm_collector *gc = &g1->gc;
	u32 mark_top = g1->mark_tops[i];

	while (at < min(mark_top, range.end)) {
		u32 dead = kjvm_next_unmarked(gc->cycle_marks, at, mark_top);

		at = kjvm_next_marked(gc->cycle_marks, dead, mark_top);
		kjvm_g1_make_filler(gc, dead, at);
	}
	return at < mark_top ? at : g1->notes[i].scrub_top;
}

/*
 * Scrubs @range and remembers its references. @at is the object in which the range starts. Returns
 * the object at which the next step must start.
 */
static u32 rebuild_step(struct kjvm_g1 *g1, u32 i, u32 at, struct kjvm_range range)
{
	struct kjvm_collector *gc = &g1->gc;
	const struct kjvm_objects *objects = &gc->heap->objects;
	u32 mark_top = g1->mark_tops[i], end;

	for (; at < range.end; at = end) {
		if (at < mark_top && !kjvm_is_marked(gc->cycle_marks, at)) {
			end = kjvm_next_marked(gc->cycle_marks, at, mark_top);
			kjvm_g1_make_filler(gc, at, end);
			continue;
		}
		__builtin_prefetch(objects->base + at + SZ_1K);
		end = kjvm_visit_slots_within(objects, at, range, remember_slot, &g1->regions);
		if (end > range.end)
			break;
	}
	return at;
}

/*
 * At any yield a pause may free this region, if it holds a humongous array. That sets @scrub_top to
 * 0, which ends the loop.
 */
static int scrub_region(struct kjvm_concurrent_thread *self, u32 i)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(self->gc);
	struct kjvm_range range = { .end = g1->regions.spaces[i].start };
	u32 at = range.end;
	int err = 0;

	g1->notes[i].live = marked_bytes(g1, i);
	/*
	 * A humongous object needs no fillers. It is read only if it is alive and sets are being
	 * built.
	 */
	if (g1->regions.kinds[i] == KJVM_REGION_HUMONGOUS &&
	    (!g1->rebuilding || kjvm_g1_is_garbage(self->gc, at)))
		return kjvm_concurrent_yield(self);
	while (!err && max(at, range.end) < g1->notes[i].scrub_top) {
		range.start = max(at, range.end);
		range.end = range.start + min_t(u32, g1->notes[i].scrub_top - range.start, STEP);
		at = g1->rebuilding ? rebuild_step(g1, i, at, range) : fill_step(g1, i, at, range);
		err = kjvm_concurrent_yield(self);
	}
	return err;
}

int kjvm_g1_scrub(struct kjvm_concurrent_thread *self)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(self->gc);

	kjvm_for_each_region(i, &g1->regions) {
		int err = g1->notes[i].scrub_top ? scrub_region(self, i) : 0;

		if (err)
			return err;
	}
	return 0;
}
