// SPDX-License-Identifier: GPL-2.0
/* A heap's life, and the requests that the runtime makes of it. */
#include "gc/heap.h"

#include "gc/collectors/cms/hooks.h"
#include "gc/collectors/g1/g1.h"
#include "gc/driver/collect.h"
#include "gc/report/history.h"
#include "gc/report/stats.h"

int kjvm_heap_init(struct kjvm_heap *heap, struct kjvm_sandbox *sandbox,
		   const struct kjvm_heap_client *client, struct kjvm_error *error)
{
	struct kjvm_collector *gc = kjvm_alloc(&sandbox->account, KJVM_USE_GC, sizeof(*gc));
	int err;

	heap->client = client;
	heap->collector = gc;
	kjvm_safepoint_init(&heap->safepoint, sandbox);
	if (!gc)
		goto no_memory;
	gc->heap = heap;
	gc->sandbox = sandbox;
	gc->options = &sandbox->options;
	if (kjvm_choose_plans(gc))
		goto no_memory;

	err = gc->layout->init(gc, error);
	if (err)
		goto destroy;
	if (kjvm_grey_init(gc, &gc->grey, 1) || kjvm_buffers_init(gc) || kjvm_history_init(gc))
		goto no_memory;
	kjvm_gc_stats_init(gc);
	return 0;

no_memory:
	err = kjvm_fail(error, -ENOMEM, "no memory for the collector: %s",
			kjvm_why_no_memory(&sandbox->account));
destroy:
	kjvm_heap_destroy(heap);
	return err;
}

void kjvm_heap_destroy(struct kjvm_heap *heap)
{
	struct kjvm_collector *gc = heap->collector;

	if (!gc)
		return;
	kjvm_gc_stats_destroy(gc);
	kjvm_history_destroy(gc);
	kjvm_buffers_destroy(gc);
	kjvm_gang_destroy(gc);
	kjvm_concurrent_destroy(gc);
	kjvm_free(gc->cms);
	kjvm_grey_destroy(&gc->grey);
	kjvm_g1_destroy(gc);
	kjvm_memory_destroy(&gc->memory);
	kjvm_free(gc);
	heap->collector = NULL;
}

/* Context: A pause, after a full collection. */
static void shrink(struct kjvm_collector *gc)
{
	if (gc->regions)
		kjvm_g1_shrink_to_fit(kjvm_g1_of(gc));
	else
		kjvm_shrink_to_fit(gc);
	kjvm_buffers_resize(gc);
	kjvm_gc_publish_stats(gc);
}

int kjvm_heap_collect(struct kjvm_mutator *self, enum kjvm_gc_request request)
{
	static const enum kjvm_gc_cause causes[] = {
		[KJVM_GC_SYSTEM_GC]	= KJVM_CAUSE_SYSTEM_GC,
		[KJVM_GC_METASPACE]	= KJVM_CAUSE_METADATA_THRESHOLD,
		[KJVM_GC_LAST_DITCH]	= KJVM_CAUSE_METADATA_CLEAR_SOFT,
		[KJVM_GC_SHRINK]	= KJVM_CAUSE_METADATA_CLEAR_SOFT,
	};
	struct kjvm_collector *gc = self->heap->collector;
	int err;

	if (request == KJVM_GC_SYSTEM_GC && gc->options->disable_explicit_gc)
		return kjvm_safepoint_poll(self);
	if (gc->regions)
		err = kjvm_g1_request(self, causes[request]);
	else
		err = gc->cms ? kjvm_cms_request(self, request) : -EAGAIN;
	if (err != -EAGAIN)
		return err;
	err = kjvm_pause_begin(self);
	if (err)
		return err;
	err = kjvm_collect(gc, causes[request],
			   request >= KJVM_GC_LAST_DITCH ? KJVM_GC_FULL_CLEAR_SOFT : KJVM_GC_FULL);
	if (err >= 0 && request == KJVM_GC_SHRINK)
		shrink(gc);
	kjvm_pause_end(self);
	return min(err, 0);
}

u64 kjvm_heap_max(const struct kjvm_heap *heap)
{
	return kjvm_measure(heap->collector).heap.max;
}

u64 kjvm_heap_capacity(const struct kjvm_heap *heap)
{
	return kjvm_measure(heap->collector).heap.capacity;
}

u64 kjvm_heap_used(const struct kjvm_heap *heap)
{
	return kjvm_measure(heap->collector).heap.used;
}

const char *kjvm_heap_space_name(const struct kjvm_heap *heap, jref ref)
{
	return heap->collector->layout->space_name(heap->collector, kjvm_offset_of(ref));
}

const char *kjvm_heap_bean_name(const struct kjvm_heap *heap, enum kjvm_heap_bean bean)
{
	const struct kjvm_collector *gc = heap->collector;
	const char *const names[KJVM_NR_BEANS] = {
		[KJVM_BEAN_EDEN]		= gc->young_plan->pools[0],
		[KJVM_BEAN_SURVIVOR]		= gc->young_plan->pools[1],
		[KJVM_BEAN_OLD]			= gc->old_plan->pools[0],
		[KJVM_BEAN_YOUNG_COLLECTOR]	= gc->young_plan->bean,
		[KJVM_BEAN_FULL_COLLECTOR]	= gc->old_plan->bean,
	};

	return names[bean];
}

void kjvm_heap_report_exit(struct kjvm_mutator *self)
{
	struct kjvm_collector *gc = self->heap->collector;

	if (!gc->options->print_gc_details || kjvm_pause_begin(self))
		return;
	kjvm_gc_log_heap(gc);
	kjvm_pause_end(self);
}
