// SPDX-License-Identifier: GPL-2.0
/* Noting each pause and each collection: in the counters, in a ring, and at a tracepoint. */
#include "gc/report/history.h"

#include "gc/heap/collector.h"
#include "sandbox/tracepoints.h"

int kjvm_history_init(struct kjvm_collector *gc)
{
	gc->history = kjvm_alloc(&gc->sandbox->account, KJVM_USE_GC, sizeof(*gc->history));
	if (!gc->history)
		return -ENOMEM;
	spin_lock_init(&gc->history->lock);
	kjvm_pools_init(gc);
	return 0;
}

void kjvm_history_destroy(struct kjvm_collector *gc)
{
	kjvm_free(gc->history);
}

void kjvm_history_stopped(const struct kjvm_safepoint *safepoint)
{
	trace_kjvm_safepoint_begin(safepoint->sandbox->id,
				   safepoint->stopped_ns - safepoint->begin_ns);
}

void kjvm_history_resumed(const struct kjvm_safepoint *safepoint)
{
	struct kjvm_stats *stats = &safepoint->sandbox->stats;
	u64 duration = ktime_get_ns() - safepoint->begin_ns;

	kjvm_stat_add(stats, KJVM_STAT_SAFEPOINT_COUNT, 1);
	kjvm_stat_add(stats, KJVM_STAT_SAFEPOINT_TIME, duration);
	kjvm_stat_add(stats, KJVM_STAT_SAFEPOINT_SYNC_TIME,
		      safepoint->stopped_ns - safepoint->begin_ns);
	trace_kjvm_safepoint_end(safepoint->sandbox->id, duration);
}

static void note_use(struct kjvm_history *history, const struct kjvm_usage *usage)
{
	history->used = usage->heap.used;
	history->old_used = usage->pools[KJVM_OLD].used;
}

void kjvm_history_begin(struct kjvm_collector *gc, enum kjvm_gc_cause cause)
{
	struct kjvm_usage usage = kjvm_measure(gc);

	note_use(gc->history, &usage);
	kjvm_pools_check(gc->heap);
	kjvm_collection_begin(gc);
	trace_kjvm_gc_begin(gc->sandbox->id, cause, usage.heap.used);
}

static enum kjvm_gc_kind kind_of(enum kjvm_stat count)
{
	if (count == KJVM_STAT_YOUNG_GC_COUNT)
		return KJVM_GC_KIND_YOUNG;
	return count == KJVM_STAT_FULL_GC_COUNT ? KJVM_GC_KIND_FULL : KJVM_GC_KIND_CONCURRENT;
}

void kjvm_history_end(struct kjvm_collector *gc, enum kjvm_stat count, u64 start_ns)
{
	struct kjvm_history *history = gc->history;
	struct kjvm_usage usage = kjvm_measure(gc);
	struct kjvm_gc_pause pause = {
		.start = start_ns - gc->sandbox->start_ns,
		.duration = ktime_get_ns() - start_ns,
		.before = history->used,
		.after = usage.heap.used,
		.capacity = usage.heap.capacity,
		.kind = kind_of(count),
		.cause = gc->cause,
	};
	u32 collected = pause.kind == KJVM_GC_KIND_CONCURRENT ? 0 : KJVM_YOUNG_POOLS;

	spin_lock(&history->lock);
	pause.number = history->nr_pauses + 1;
	history->pauses[history->nr_pauses++ % KJVM_HISTORY_LENGTH] = pause;
	spin_unlock(&history->lock);

	/* A collector may also free old objects in a pause that is not a full collection. */
	if (pause.kind == KJVM_GC_KIND_FULL || usage.pools[KJVM_OLD].used < history->old_used)
		collected |= BIT(KJVM_POOL_OLD);
	kjvm_pools_collected(gc, collected);
	if (pause.kind != KJVM_GC_KIND_CONCURRENT)
		kjvm_collection_end(gc, pause.kind == KJVM_GC_KIND_YOUNG, start_ns);
	note_use(history, &usage);
	trace_kjvm_gc_end(gc->sandbox->id, &pause);
}

void kjvm_history_swept(struct kjvm_collector *gc)
{
	kjvm_pools_collected(gc, BIT(KJVM_POOL_OLD));
	atomic64_inc(&gc->history->pools.sweeps);
}

u32 kjvm_heap_pauses(const struct kjvm_heap *heap, struct kjvm_gc_pause *pauses)
{
	struct kjvm_history *history = heap->collector->history;
	u32 count;

	spin_lock(&history->lock);
	count = min_t(u64, history->nr_pauses, KJVM_HISTORY_LENGTH);
	for (u64 i = history->nr_pauses - count; i < history->nr_pauses; i++)
		*pauses++ = history->pauses[i % KJVM_HISTORY_LENGTH];
	spin_unlock(&history->lock);
	return count;
}

u64 kjvm_heap_allocated(const struct kjvm_heap *heap, int cpu)
{
	return kjvm_buffers_total(heap->collector, cpu);
}
