// SPDX-License-Identifier: GPL-2.0
/* Serial Old: one thread marks the whole heap, and compacts it. */
#include "gc/compact.h"
#include "gc/marker.h"

static int mark(struct kjvm_collector *gc, bool unloading)
{
	struct kjvm_marker marker;
	struct kjvm_trace *trace = &marker.trace;
	int err;

	kjvm_marker_init(&marker, gc, unloading);
	kjvm_references_begin(gc);
	err = kjvm_visit_roots(gc, &trace->keep, !unloading) ?:
	      trace->drain(trace) ?:
	      kjvm_process_references(trace);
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

static int compact(struct kjvm_collector *gc)
{
	struct kjvm_compaction compaction;
	int err;

	err = kjvm_compaction_plan(&compaction, gc) ?:
	      kjvm_compaction_move(&compaction) ?:
	      kjvm_visit_roots(gc, &compaction.update, true);
	if (err)
		return err;
	kjvm_sweep_weak_roots(gc, &compaction.liveness);
	return kjvm_compaction_finish(&compaction);
}

static int collect(struct kjvm_collector *gc)
{
	bool unloading = gc->options->class_unloading;
	int err;

	err = mark(gc, unloading);
	if (err)
		return err;
	make_room(gc);
	err = compact(gc);
	if (!err && unloading)
		gc->heap->client->free_unloaded_classes(gc->heap);
	return err;
}

const struct kjvm_plan kjvm_serial_old_plan = {
	.name = "Tenured",
	.title = "tenured generation",
	.collect = collect,
};
