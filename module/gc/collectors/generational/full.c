// SPDX-License-Identifier: GPL-2.0
/* The steps of a full collection: marking, references, class unloading, compaction. */
#include "gc/collectors/generational/full.h"

#include "gc/mark/compact.h"
#include "gc/mark/marker.h"

int kjvm_mark_heap(struct kjvm_collector *gc, bool shared, bool unloading)
{
	struct kjvm_marking marking;
	struct kjvm_trace *trace = &marking.leader.trace;
	int err;

	kjvm_marking_init(&marking, gc, shared, unloading);
	kjvm_references_begin(gc);
	err = trace->drain(trace) ?: kjvm_process_references(trace);
	if (!err && unloading)
		gc->heap->client->unload_classes(gc->heap, &trace->liveness);
	return err;
}

/* Grows the old generation to hold all that lives, as far as it may. */
static void make_room(struct kjvm_collector *gc)
{
	u32 old = kjvm_marked_bytes(gc, &gc->spaces[KJVM_OLD]), young = 0;

	for (int id = KJVM_EDEN; id < KJVM_NR_SPACES; id++)
		young += kjvm_marked_bytes(gc, &gc->spaces[id]);
	kjvm_grow_old(gc, (u64)old + young);

	/* Without this sample, one large promotion would rule out young collections for good. */
	kjvm_note_promotion(gc, young - min(young, kjvm_space_capacity(gc->to)));
}

static int compact(struct kjvm_collector *gc, bool shared)
{
	struct kjvm_compaction compaction;
	int err;

	err = kjvm_compaction_plan(&compaction, gc) ?: kjvm_compaction_move(&compaction, shared);
	if (err)
		return err;
	kjvm_sweep_weak_roots(gc, &compaction.liveness);
	return kjvm_compaction_finish(&compaction);
}

int kjvm_mark_compact(struct kjvm_collector *gc, bool shared)
{
	bool unloading = gc->options->class_unloading;
	int err;

	err = kjvm_mark_heap(gc, shared, unloading);
	if (err)
		return err;
	make_room(gc);
	err = compact(gc, shared);
	if (!err && unloading)
		gc->heap->client->free_unloaded_classes(gc->heap);
	return err;
}
