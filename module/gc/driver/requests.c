// SPDX-License-Identifier: GPL-2.0
/* The requests and questions of the runtime, other than allocation. */
#include "gc/driver/collect.h"
#include "gc/report/log.h"
#include "gc/report/stats.h"

/* Context: A pause, after a full collection. */
static void shrink(struct kjvm_collector *gc)
{
	gc->ops->shrink_to_fit(gc);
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
	err = gc->ops->request ? gc->ops->request(self, causes[request]) : -EAGAIN;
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

const char *kjvm_heap_shortage(struct kjvm_mutator *self)
{
	const struct kjvm_collector_ops *ops = self->heap->collector->ops;

	if (ops->hit_overhead_limit && ops->hit_overhead_limit(self))
		return "GC overhead limit exceeded";
	return "Java heap space";
}

long kjvm_heap_idle_delay(const struct kjvm_heap *heap)
{
	const struct kjvm_collector *gc = heap->collector;

	return gc->ops->idle_delay ? gc->ops->idle_delay(gc) : MAX_SCHEDULE_TIMEOUT;
}

int kjvm_heap_shrink_if_idle(struct kjvm_mutator *self)
{
	const struct kjvm_collector_ops *ops = self->heap->collector->ops;

	return ops->shrink_if_idle ? ops->shrink_if_idle(self) : 0;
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
	const struct kjvm_collector *gc = heap->collector;

	return gc->ops->layout->space_name(gc, kjvm_offset_of(ref));
}

u32 kjvm_heap_region_map(const struct kjvm_heap *heap, u8 *map, u32 size, u32 *region_size)
{
	const struct kjvm_collector *gc = heap->collector;
	const struct kjvm_layout *layout = gc->ops->layout;

	*region_size = 0;
	return layout->region_map ? layout->region_map(gc, map, size, region_size) : 0;
}

const char *kjvm_heap_bean_name(const struct kjvm_heap *heap, enum kjvm_heap_bean bean)
{
	return heap->collector->beans.names[bean];
}

void kjvm_heap_report_exit(struct kjvm_mutator *self)
{
	struct kjvm_collector *gc = self->heap->collector;

	if (!gc->options->print_gc_details || kjvm_pause_begin(self))
		return;
	kjvm_gc_log_heap(gc);
	kjvm_pause_end(self);
}
