// SPDX-License-Identifier: GPL-2.0
/* Writing G1's log. */
#include "gc/collectors/g1/log.h"

#include "gc/collectors/g1/g1.h"
#include "gc/report/log.h"

/* Milliseconds, to one place. */
#define MS		"%llu.%llu"
#define tenths(ns)	(((ns) + NSEC_PER_MSEC / 20) / (NSEC_PER_MSEC / 10))
#define ms(ns)		(u64)(tenths(ns) / 10), (u64)(tenths(ns) % 10)

void kjvm_g1_log_evacuation(struct kjvm_collector *gc)
{
	const struct kjvm_g1_pause *pause = &kjvm_g1_of(gc)->pause;

	if (!kjvm_gc_is_logging(gc))
		return;
	kjvm_gc_log_time_stamp(gc, pause->start_ns);
	kjvm_gc_print(gc, "[GC pause (%s) (%s)%s", kjvm_gc_cause_name(gc),
		      pause->old_regions ? "mixed" : "young",
		      pause->initial_mark ? " (initial-mark)" : "");
}

static void print_heap_change(struct kjvm_collector *gc)
{
	kjvm_gc_print(gc, " %lluK->%lluK(%lluK)", gc->log->heap_used / SZ_1K,
		      kjvm_heap_used(gc->heap) / SZ_1K, kjvm_heap_capacity(gc->heap) / SZ_1K);
}

/* Prints a size in the largest unit of which it is at least 100. */
static void print_size(struct kjvm_collector *gc, const char *before, u64 bytes)
{
	u32 shift = bytes >= 100 * SZ_1M ? 20 : bytes >= 100 * SZ_1K ? 10 : 0;
	u64 tenths = (bytes * 10 + (BIT_ULL(shift) >> 1)) >> shift;

	kjvm_gc_print(gc, "%s%llu.%llu%c", before, tenths / 10, tenths % 10, "BKM"[shift / 10]);
}

static void print_pool(struct kjvm_collector *gc, const char *title, struct kjvm_pool before,
		       struct kjvm_pool after)
{
	print_size(gc, title, before.used);
	print_size(gc, "(", before.capacity);
	print_size(gc, ")->", after.used);
	print_size(gc, "(", after.capacity);
}

static void print_pools(struct kjvm_collector *gc)
{
	const struct kjvm_usage *before = &kjvm_g1_of(gc)->pause.before;
	struct kjvm_usage after = kjvm_measure(gc);

	print_pool(gc, "   [Eden: ", before->pools[KJVM_EDEN], after.pools[KJVM_EDEN]);
	print_size(gc, ") Survivors: ", before->pools[KJVM_SURVIVOR_1].capacity);
	print_size(gc, "->", after.pools[KJVM_SURVIVOR_1].capacity);
	print_pool(gc, " Heap: ", before->heap, after.heap);
	kjvm_gc_print(gc, ")]");
}

/* The workers' times for the steps from @first to @last. */
static void print_steps(struct kjvm_collector *gc, const char *name, enum kjvm_g1_step first,
			enum kjvm_g1_step last)
{
	u64 least = U64_MAX, most = 0, sum = 0;

	for (u32 worker = 0; worker < gc->gang->size; worker++) {
		u64 ns = 0;

		for (enum kjvm_g1_step step = first; step <= last; step++)
			ns += kjvm_g1_of(gc)->times[worker].ns[step];
		least = min(least, ns);
		most = max(most, ns);
		sum += ns;
	}
	kjvm_gc_print(gc, "      [%s (ms): ", name);
	if (gc->gang->size == 1)
		kjvm_gc_print(gc, " " MS "]\n", ms(sum));
	else
		kjvm_gc_print(gc, "Min: " MS ", Avg: " MS ", Max: " MS ", Diff: " MS ", Sum: " MS "]\n",
			      ms(least), ms(sum / gc->gang->size), ms(most), ms(most - least),
			      ms(sum));
}

static void print_part(struct kjvm_collector *gc, const char *name, u64 ns)
{
	kjvm_gc_print(gc, "      [%s: " MS " ms]\n", name, ms(ns));
}

static void print_parts(struct kjvm_collector *gc)
{
	const struct kjvm_g1_pause *pause = &kjvm_g1_of(gc)->pause;
	u64 other_ns = ktime_get_ns() - pause->start_ns - pause->parallel_ns;

	if (pause->stalled_ns)
		kjvm_gc_print(gc, "   [Allocation Stall: " MS " ms]\n", ms(pause->stalled_ns));
	kjvm_gc_print(gc, "   [Parallel Time: " MS " ms, GC Workers: %u]\n", ms(pause->parallel_ns),
		      gc->gang->size);
	print_steps(gc, "Ext Root Scanning", KJVM_G1_ROOTS, KJVM_G1_ROOTS);
	print_steps(gc, "Scan RS", KJVM_G1_CARDS, KJVM_G1_CARDS);
	print_steps(gc, "Object Copy", KJVM_G1_COPY, KJVM_G1_COPY);
	print_steps(gc, "GC Worker Total", KJVM_G1_ROOTS, KJVM_G1_COPY);
	kjvm_gc_print(gc, "   [Other: " MS " ms]\n", ms(other_ns));
	if (pause->failed)
		print_part(gc, "Evacuation Failure", pause->failure_ns);
	print_part(gc, "Choose CSet", pause->choose_ns);
	print_part(gc, "Ref Proc", pause->references_ns);
	print_part(gc, "Free CSet", pause->free_ns);
}

void kjvm_g1_log_evacuation_end(struct kjvm_collector *gc)
{
	bool failed = kjvm_g1_of(gc)->pause.failed;

	if (gc->options->print_gc_details) {
		kjvm_gc_print(gc, "%s", failed ? " (to-space exhausted)" : "");
		kjvm_gc_log_duration(gc, gc->log->start_ns);
		kjvm_gc_print(gc, "\n");
		print_parts(gc);
		print_pools(gc);
		kjvm_gc_print(gc, "\n");
		kjvm_gc_log_cpu_times(gc);
	} else if (gc->options->print_gc) {
		kjvm_gc_print(gc, "%s", failed ? "--" : "");
		print_heap_change(gc);
		kjvm_gc_log_close(gc);
	}
}

/* Under G1 the times have a line of their own. */
static void close_line(struct kjvm_collector *gc, bool pools)
{
	kjvm_gc_log_duration(gc, gc->log->start_ns);
	kjvm_gc_print(gc, "\n");
	if (!gc->options->print_gc_details)
		return;
	if (pools) {
		print_pools(gc);
		kjvm_gc_log_metaspace(gc);
		kjvm_gc_print(gc, "\n");
	}
	kjvm_gc_log_cpu_times(gc);
}

void kjvm_g1_log_full_end(struct kjvm_collector *gc)
{
	if (!kjvm_gc_is_logging(gc))
		return;
	print_heap_change(gc);
	close_line(gc, true);
}

void kjvm_g1_log_cycle_pause(struct kjvm_collector *gc, const char *name)
{
	if (!kjvm_gc_is_logging(gc))
		return;
	kjvm_gc_log_begin(gc);
	kjvm_gc_log_time_stamp(gc, gc->log->start_ns);
	kjvm_gc_print(gc, "[GC %s", name);
}

void kjvm_g1_log_cycle_pause_end(struct kjvm_collector *gc, bool sizes)
{
	if (!kjvm_gc_is_logging(gc))
		return;
	if (sizes)
		print_heap_change(gc);
	close_line(gc, false);
}

u64 kjvm_g1_log_step(struct kjvm_collector *gc, const char *name)
{
	u64 now_ns = ktime_get_ns();

	if (gc->options->print_gc_details) {
		kjvm_gc_print(gc, " ");
		kjvm_gc_log_time_stamp(gc, now_ns);
		kjvm_gc_print(gc, "[%s", name);
	}
	return now_ns;
}

void kjvm_g1_log_step_end(struct kjvm_collector *gc, u64 start_ns)
{
	if (gc->options->print_gc_details)
		kjvm_gc_log_duration(gc, start_ns);
}

u64 kjvm_g1_log_phase(struct kjvm_collector *gc, const char *name, const char *event)
{
	u64 now_ns = ktime_get_ns();

	if (kjvm_gc_is_logging(gc)) {
		kjvm_gc_log_time_stamp(gc, now_ns);
		kjvm_gc_print(gc, "[GC concurrent-%s-%s]\n", name, event);
	}
	return now_ns;
}

void kjvm_g1_log_phase_end(struct kjvm_collector *gc, const char *name, u64 start_ns)
{
	if (!kjvm_gc_is_logging(gc))
		return;
	kjvm_gc_log_time_stamp(gc, ktime_get_ns());
	kjvm_gc_print(gc, "[GC concurrent-%s-end", name);
	kjvm_gc_log_duration(gc, start_ns);
	kjvm_gc_print(gc, "\n");
}

void kjvm_g1_log_heap(struct kjvm_collector *gc)
{
	const struct kjvm_regions *regions = kjvm_regions_of(gc);
	struct kjvm_census census = kjvm_g1_census(regions);
	u32 size = kjvm_region_size(regions), young = census.eden + census.survivor;

	kjvm_gc_print(gc, " garbage-first heap   total %lluK, used %lluK",
		      kjvm_heap_capacity(gc->heap) / SZ_1K, kjvm_heap_used(gc->heap) / SZ_1K);
	kjvm_gc_print(gc, " [0x%016x, 0x%016x, 0x%016x)\n", size, regions->committed * size,
		      regions->count * size);
	kjvm_gc_print(gc, "  region size %uK, %u young (%uK), %u survivors (%uK)\n", size / SZ_1K,
		      young, young * size / SZ_1K, census.survivor, census.survivor * size / SZ_1K);
}
