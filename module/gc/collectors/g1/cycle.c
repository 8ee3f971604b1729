// SPDX-License-Identifier: GPL-2.0
/*
 * The phases of a cycle: the initial mark at the end of an evacuation, the concurrent marking, the
 * remark pause, the scrubbing, and the cleanup pause, which frees the regions that have no live
 * object. Only the objects that were old at the initial mark are marked. The survivors of that
 * pause count as roots.
 */
#include "gc/collectors/g1/g1.h"
#include "gc/collectors/g1/log.h"
#include "gc/concurrent/concurrent.h"
#include "gc/concurrent/concurrent_mark.h"
#include "gc/driver/verify.h"
#include "gc/objects.h"
#include "gc/report/stats.h"

/* The bytes of survivors that are scanned between two yields. */
#define ROOT_STEP SZ_32K

int kjvm_g1_initial_mark(struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_collector *gc = regions->gc;

	kjvm_for_each_region(i, regions) {
		g1->notes[i].live = 0;
		if (kjvm_region_is_old(regions, i))
			g1->mark_tops[i] = regions->spaces[i].top;
	}
	g1->phase = KJVM_G1_MARKING;
	g1->next_root = kjvm_region_size(regions);
	gc->heap->snapshot = true;
	kjvm_cycle_marking_begin(gc, (struct kjvm_mark_bounds){ g1->mark_tops, regions->shift },
				 gc->options->class_unloading);
	return kjvm_visit_cycle_roots(gc);
}

static int scan_some_roots(struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_marker *marker = kjvm_cycle_marker(regions->gc);

	for (u32 i = g1->next_root >> regions->shift; i < regions->committed; i++) {
		const struct kjvm_space *space = &regions->spaces[i];
		u32 start = max(g1->next_root, space->start), end = start;

		if (READ_ONCE(regions->kinds[i]) != KJVM_REGION_SURVIVOR || start == space->top)
			continue;
		while (end < space->top && end - start < ROOT_STEP)
			end += kjvm_size_at(&marker->objects, end);
		g1->next_root = end;
		return kjvm_mark_from(marker, (struct kjvm_range){ start, end });
	}
	g1->next_root = 0;
	return 0;
}

int kjvm_g1_finish_root_scan(struct kjvm_g1 *g1)
{
	while (g1->next_root) {
		if (scan_some_roots(g1))
			return -EINTR;
	}
	return 0;
}

int kjvm_g1_abort_cycle(struct kjvm_g1 *g1)
{
	g1->phase = KJVM_G1_IDLE;
	g1->next_root = 0;
	g1->gc.heap->snapshot = false;
	return kjvm_concurrent_abort(&g1->gc);
}

static int scan_roots(struct kjvm_concurrent_thread *self)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(self->gc);
	int err = 0;

	while (!err && g1->next_root)
		err = scan_some_roots(g1) ?: kjvm_concurrent_yield(self);
	return err;
}

/*
 * The remark needs each region's count of live bytes. The program goes on recording overwritten
 * references during the counting, so a second round of marking follows it.
 */
static int mark(struct kjvm_concurrent_thread *self)
{
	return kjvm_concurrent_mark(self, kjvm_snapshot_feed) ?: kjvm_g1_count_live(self) ?:
	       kjvm_concurrent_mark(self, kjvm_snapshot_feed);
}

static int finish_marking(struct kjvm_collector *gc)
{
	u64 start_ns = kjvm_g1_log_step(gc, "Finalize Marking");
	bool shared = kjvm_start_helpers_for(gc, kjvm_heap_used(gc->heap) / 256);
	struct kjvm_marking marking;

	if (kjvm_snapshot_finish(kjvm_cycle_marker(gc)) ||
	    kjvm_remark_trace(gc, &marking, shared, NULL))
		return -EINTR;
	kjvm_g1_log_step_end(gc, start_ns);

	start_ns = kjvm_g1_log_step(gc, "GC ref-proc");
	if (kjvm_remark_references(&marking))
		return -EINTR;
	kjvm_g1_log_step_end(gc, start_ns);

	start_ns = kjvm_g1_log_step(gc, "Unloading");
	kjvm_remark_unload_classes(&marking);
	kjvm_remark_end(&marking);
	kjvm_g1_log_step_end(gc, start_ns);
	return 0;
}

static int remark(struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;

	kjvm_g1_log_cycle_pause(regions->gc, "remark");
	if (finish_marking(regions->gc))
		return -EINTR;
	g1->phase = KJVM_G1_SCRUBBING;
	kjvm_for_each_region(i, regions) {
		if (kjvm_region_is_old(regions, i))
			g1->notes[i].scrub_top = regions->spaces[i].top;
	}
	g1->rebuilding = kjvm_g1_track_candidates(g1);
	kjvm_g1_log_cycle_pause_end(regions->gc, false);
	return 0;
}

static int cleanup(struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_collector *gc = regions->gc;
	u32 live = 0;

	kjvm_g1_log_cycle_pause(gc, "cleanup");
	kjvm_for_each_region(i, regions) {
		if (regions->kinds[i] != KJVM_REGION_OLD &&
		    regions->kinds[i] != KJVM_REGION_HUMONGOUS)
			continue;
		live += g1->notes[i].live;
		g1->notes[i].live += regions->spaces[i].top - g1->mark_tops[i];
		g1->notes[i].scrub_top = 0;
		g1->mark_tops[i] = regions->spaces[i].start;
		if (!g1->notes[i].live && kjvm_g1_free_space(g1, i))
			return -EINTR;
	}
	g1->phase = KJVM_G1_IDLE;
	if (gc->options->class_unloading)
		gc->heap->client->free_unloaded_classes(gc->heap);
	kjvm_g1_rank_candidates(g1);
	kjvm_g1_after_cleanup(g1, live);
	kjvm_g1_log_cycle_pause_end(gc, true);
	return 0;
}

static int verify(struct kjvm_collector *gc, bool wanted, const char *when)
{
	if (!wanted)
		return 0;
	kjvm_buffers_retire(gc);
	return kjvm_verify_heap(gc, when);
}

static int run_pause(struct kjvm_concurrent_thread *self, enum kjvm_gc_cause cause,
		     int (*work)(struct kjvm_g1 *g1))
{
	struct kjvm_collector *gc = self->gc;
	int err = kjvm_concurrent_pause_begin(self);
	u64 start_ns;

	if (err)
		return err;
	err = verify(gc, gc->options->verify_before_gc, "before");
	if (err)
		goto end;
	start_ns = ktime_get_ns();
	kjvm_gc_set_cause(gc, cause);
	err = work(kjvm_g1_of(gc));
	kjvm_gc_count(gc, KJVM_STAT_CONCURRENT_GC_COUNT, KJVM_STAT_CONCURRENT_GC_TIME, start_ns);
	kjvm_gc_set_cause(gc, KJVM_CAUSE_NONE);
	kjvm_gc_publish_stats(gc);
	err = err ?: verify(gc, gc->options->verify_after_gc, "after");
end:
	kjvm_pause_end(&self->mutator);
	return err;
}

static int clear_marks(struct kjvm_concurrent_thread *self)
{
	const struct kjvm_regions *regions = kjvm_regions_of(self->gc);

	return kjvm_concurrent_clear_marks(self, kjvm_region_size(regions),
					   regions->committed << regions->shift);
}

static int run_phase(struct kjvm_concurrent_thread *self, const char *name,
		     int (*work)(struct kjvm_concurrent_thread *self))
{
	u64 start_ns = kjvm_g1_log_phase(self->gc, name, "start");
	int err = kjvm_concurrent_phase(self) ?: work(self);

	if (!err)
		kjvm_g1_log_phase_end(self->gc, name, start_ns);
	return err;
}

int kjvm_g1_run_cycle(struct kjvm_concurrent_thread *self)
{
	int err = run_phase(self, "root-region-scan", scan_roots) ?:
		  run_phase(self, "mark", mark) ?:
		  run_pause(self, KJVM_CAUSE_G1_REMARK, remark) ?:
		  kjvm_concurrent_phase(self) ?: kjvm_g1_scrub(self) ?:
		  run_pause(self, KJVM_CAUSE_G1_CLEANUP, cleanup) ?:
		  run_phase(self, "cleanup", clear_marks);

	if (err == -ECANCELED)
		kjvm_g1_log_phase(self->gc, "mark", "abort");
	return err;
}
