// SPDX-License-Identifier: GPL-2.0
/*
 * The barrier may run in any context, so it can neither wait nor allocate. Each buffer is a ring
 * whose entries are 0 when empty. A writer fills an entry with one compare-and-exchange, and the
 * marker empties it with one exchange. Two writers may race on the ring's head, but that loses
 * nothing: the head and the tail are only hints, and the remark looks at every entry.
 *
 * If the writer finds its entry occupied, the reference spills into the forwarding table, which is
 * otherwise used only by a full collection. There it sets a bit that stands for 16 bytes of heap,
 * in which at most one object can start.
 */
#include <linux/cache.h>
#include <linux/log2.h>
#include <linux/smp.h>
#include <linux/string.h>

#include "gc/collectors/g1/g1.h"
#include "gc/heap/fill.h"
#include "gc/mark/marker.h"
#include "gc/objects.h"

struct buffer {
	u32 head, tail;
	u32 entries[];
};

static size_t words_in_buffer(const struct kjvm_snapshot *snapshot)
{
	return ALIGN(sizeof(struct buffer) + snapshot->size * sizeof(u32), SMP_CACHE_BYTES) /
	       sizeof(u32);
}

static struct buffer *buffer_at(const struct kjvm_snapshot *snapshot, u32 index)
{
	return (struct buffer *)(snapshot->buffers + index * words_in_buffer(snapshot));
}

int kjvm_snapshot_init(struct kjvm_g1 *g1)
{
	struct kjvm_sandbox *sandbox = g1->gc.sandbox;
	struct kjvm_snapshot *snapshot = &g1->snapshot;

	snapshot->nr_buffers = sandbox->placement.nr_cpus;
	snapshot->size = roundup_pow_of_two(sandbox->options.g1_satb_buffer_size);
	snapshot->buffers = kjvm_alloc_array(&sandbox->account, KJVM_USE_GC, snapshot->nr_buffers,
					     words_in_buffer(snapshot) * sizeof(u32));
	snapshot->spilled = kjvm_alloc_array(&sandbox->account, KJVM_USE_GC,
					     kjvm_regions_in_cage(&g1->regions),
					     sizeof(*snapshot->spilled));
	return snapshot->buffers && snapshot->spilled ? 0 : -ENOMEM;
}

void kjvm_snapshot_destroy(struct kjvm_g1 *g1)
{
	kjvm_free(g1->snapshot.spilled);
	kjvm_free(g1->snapshot.buffers);
}

static u32 spill_bit(u32 at)
{
	return BIT(at % KJVM_CARD_SIZE / KJVM_MIN_OBJECT_SIZE);
}

/*
 * Sets the object's bit, then its region's flag, and then the flag for the whole heap. The marker
 * clears these in the opposite order, and the exchanges are full barriers. So if the marker misses
 * the bit, the flags are set after it cleared them, and it comes back. The remark checks every
 * region anyway.
 */
static noinline void spill(struct kjvm_g1 *g1, u32 at)
{
	u32 *word = &g1->gc.forwarding[at >> KJVM_CARD_SHIFT], bits = READ_ONCE(*word);

	do {
		if (bits & spill_bit(at))
			return;
	} while (!try_cmpxchg(word, &bits, bits | spill_bit(at)));
	if (!xchg(&g1->snapshot.spilled[at >> g1->regions.shift], true))
		WRITE_ONCE(g1->snapshot.any_spilled, true);
}

void kjvm_snapshot_record(struct kjvm_heap *heap, jref ref)
{
	struct kjvm_collector *gc = heap->collector;
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);
	struct kjvm_snapshot *snapshot = &g1->snapshot;
	u32 at = kjvm_offset_of(ref) & heap->objects.mask, head;
	struct buffer *buffer;

	if (at >= g1->mark_tops[at >> g1->regions.shift] ||
	    READ_ONCE(gc->cycle_marks[at >> KJVM_BLOCK_SHIFT]) & kjvm_mark_bit(at))
		return;
	buffer = buffer_at(snapshot, raw_smp_processor_id() % snapshot->nr_buffers);
	head = READ_ONCE(buffer->head);
	if (cmpxchg(&buffer->entries[head & (snapshot->size - 1)], 0, at))
		spill(g1, at);
	WRITE_ONCE(buffer->head, head + 1);
}

static void shade(struct kjvm_marker *marker, u32 at)
{
	jref ref = kjvm_ref_at(at);

	kjvm_visit(&marker->trace.keep, &ref);
}

static void take_entries(struct kjvm_marker *marker, struct buffer *buffer, u32 size, bool all)
{
	u32 head = READ_ONCE(buffer->head), count = all ? size : min(head - buffer->tail, size);

	for (u32 i = head - count; i != head; i++) {
		u32 *entry = &buffer->entries[i & (size - 1)];

		if (READ_ONCE(*entry))
			shade(marker, xchg(entry, 0));
	}
	if (count)
		buffer->tail = head;
}

static void take_card(struct kjvm_marker *marker, u32 card, u32 top)
{
	struct kjvm_collector *gc = marker->trace.gc;
	u32 bits = xchg(&gc->forwarding[card], 0), start = card << KJVM_CARD_SHIFT;

	for (u32 at = gc->starts[card]; at < min(top, start + KJVM_CARD_SIZE);
	     at += kjvm_size_at(&marker->objects, at)) {
		if (at >= start && bits & spill_bit(at))
			shade(marker, at);
	}
}

static void take_spills(struct kjvm_marker *marker, struct kjvm_g1 *g1, u32 i)
{
	const struct kjvm_space *space = &g1->regions.spaces[i];
	u32 top = min(g1->mark_tops[i], space->end);

	if (!READ_ONCE(g1->snapshot.spilled[i]) || !xchg(&g1->snapshot.spilled[i], false))
		return;
	g1->snapshot.spills++;
	for (u32 card = space->start >> KJVM_CARD_SHIFT; card < kjvm_card_above(top); card++) {
		if (READ_ONCE(marker->trace.gc->forwarding[card]))
			take_card(marker, card, top);
	}
}

void kjvm_snapshot_feed(struct kjvm_marker *marker)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(marker->trace.gc);
	struct kjvm_snapshot *snapshot = &g1->snapshot;

	for (u32 i = 0; i < snapshot->nr_buffers; i++)
		take_entries(marker, buffer_at(snapshot, i), snapshot->size, false);
	/*
	 * Take spills only when there is no other work, and one region at a time, to keep the step
	 * short.
	 */
	if (marker->grey->depth || !READ_ONCE(snapshot->any_spilled) ||
	    !xchg(&snapshot->any_spilled, false))
		return;
	kjvm_for_each_region(i, &g1->regions) {
		take_spills(marker, g1, i);
		if (marker->grey->depth) {
			WRITE_ONCE(snapshot->any_spilled, true);
			return;
		}
	}
}

int kjvm_snapshot_finish(struct kjvm_marker *marker)
{
	struct kjvm_collector *gc = marker->trace.gc;
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);
	struct kjvm_snapshot *snapshot = &g1->snapshot;

	gc->heap->snapshot = false;
	for (u32 i = 0; i < snapshot->nr_buffers; i++) {
		take_entries(marker, buffer_at(snapshot, i), snapshot->size, true);
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	kjvm_for_each_region(i, &g1->regions) {
		take_spills(marker, g1, i);
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	snapshot->any_spilled = false;
	return 0;
}

int kjvm_snapshot_reset(struct kjvm_g1 *g1)
{
	const struct kjvm_regions *regions = &g1->regions;
	struct kjvm_snapshot *snapshot = &g1->snapshot;
	u32 cards = kjvm_region_size(regions) / KJVM_CARD_SIZE;

	snapshot->any_spilled = false;
	memset(snapshot->spilled, 0, regions->count * sizeof(*snapshot->spilled));
	return kjvm_fill_words(regions->gc, snapshot->buffers, 0,
			       snapshot->nr_buffers * words_in_buffer(snapshot) * sizeof(u32)) ?:
	       kjvm_fill_words(regions->gc, regions->gc->forwarding + cards, 0,
			       (regions->committed - 1) * cards * sizeof(u32));
}
