// SPDX-License-Identifier: GPL-2.0
/* The phases of a cycle, in their order. They run on the leader of the concurrent threads. */
#include <linux/string.h>

#include "gc/collectors/cms/cms.h"
#include "gc/collectors/cms/log.h"
#include "gc/concurrent/concurrent.h"
#include "gc/driver/collect.h"
#include "gc/driver/verify.h"
#include "gc/report/history.h"
#include "gc/report/log.h"
#include "gc/report/stats.h"

/* The sleep between two passes of abortable precleaning. It grows while nothing is allocated. */
#define MIN_SLEEP_MS	1
#define MAX_SLEEP_MS	64U

static int run_phase(struct kjvm_concurrent_thread *self, const char *name,
		     int (*phase)(struct kjvm_concurrent_thread *self))
{
	struct kjvm_cpu_times times;
	int err;

	kjvm_cms_log_phase_begin(self->gc, name, &times);
	err = kjvm_concurrent_phase(self) ?: phase(self);
	if (!err)
		kjvm_cms_log_phase_end(self->gc, name, &times);
	return err;
}

static int in_pause(struct kjvm_concurrent_thread *self,
		    int (*work)(struct kjvm_concurrent_thread *self))
{
	int err = kjvm_concurrent_pause_begin(self);

	if (err)
		return err;
	err = work(self);
	kjvm_pause_end(&self->mutator);
	return err;
}

/* Runs the @work of a marking pause, with the logging, counting and verifying around it. */
static int marking_pause(struct kjvm_collector *gc, enum kjvm_gc_cause cause, const char *name,
		 int (*work)(struct kjvm_collector *gc))
{
	u64 start_ns;

	kjvm_buffers_retire(gc);
	if (gc->options->verify_before_gc && kjvm_verify_heap(gc, "before"))
		return -EINTR;
	start_ns = ktime_get_ns();
	kjvm_gc_set_cause(gc, cause);
	kjvm_gc_log_begin(gc);
	kjvm_gc_log_cause(gc, false);
	if (work(gc))
		return -EINTR;
	kjvm_cms_log_pause_end(gc, name);
	kjvm_gc_count(gc, KJVM_STAT_CONCURRENT_GC_COUNT, KJVM_STAT_CONCURRENT_GC_TIME, start_ns);
	kjvm_gc_set_cause(gc, KJVM_CAUSE_NONE);
	return gc->options->verify_after_gc ? kjvm_verify_heap(gc, "after") : 0;
}

static bool unloads_classes(const struct kjvm_collector *gc)
{
	return gc->options->class_unloading && gc->options->cms_class_unloading_enabled;
}

static int shade_roots(struct kjvm_collector *gc)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	struct kjvm_mark_bounds old_only = { .limits = &cms->bound, .shift = 32 };
	struct kjvm_marker *marker;

	cms->state = KJVM_CMS_MARKING;
	cms->bound = kjvm_young_start(gc);
	cms->pace.began_ns = ktime_get_ns();
	marker = kjvm_cycle_marking_begin(gc, old_only, unloads_classes(gc));
	for (int id = KJVM_EDEN; id < KJVM_NR_SPACES; id++) {
		const struct kjvm_space *space = &gc->spaces[id];

		if (kjvm_mark_from(marker, (struct kjvm_range){ space->bottom, space->top }))
			return -EINTR;
	}
	return kjvm_visit_cycle_roots(gc);
}

static int initial_mark(struct kjvm_concurrent_thread *self)
{
	return marking_pause(self->gc, KJVM_CAUSE_CMS_INITIAL_MARK, "initial-mark", shade_roots);
}

static int mark(struct kjvm_concurrent_thread *self)
{
	return kjvm_concurrent_mark(self, NULL);
}

static bool is_late(struct kjvm_collector *gc)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	bool late;

	mutex_lock(&cms->lock);
	late = kjvm_cms_is_late(gc);
	mutex_unlock(&cms->lock);
	return late;
}

/*
 * The remark scans all of Eden, so Eden should not be full. But the remark should not come right
 * after a young collection either, or the two pauses would feel like one. So precleaning goes on
 * until Eden has filled to a given share, after the next young collection if it is already past
 * that.
 */
static int preclean_until_remark(struct kjvm_concurrent_thread *self)
{
	struct kjvm_collector *gc = self->gc;
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	const struct kjvm_space *eden = &gc->spaces[KJVM_EDEN];
	u64 share = gc->options->cms_schedule_remark_eden_penetration;
	u64 start_ns = ktime_get_ns(), round = cms->young_collections;
	u64 end_ns = start_ns + gc->options->cms_max_abortable_preclean_time * NSEC_PER_MSEC;
	u32 sleep_ms = MIN_SLEEP_MS, used = kjvm_space_used(eden);

	round += used * 100ULL > share * kjvm_space_capacity(eden);
	while (ktime_get_ns() < end_ns && !is_late(gc) && cms->young_collections <= round) {
		int err;

		if (cms->young_collections == round &&
		    used * 100ULL >= share * kjvm_space_capacity(eden))
			break;
		err = kjvm_concurrent_sleep(self, sleep_ms) ?: kjvm_cms_preclean(self);
		if (err)
			return err;
		sleep_ms = used == kjvm_space_used(eden) ? min(sleep_ms * 2, MAX_SLEEP_MS) :
							   MIN_SLEEP_MS;
		used = kjvm_space_used(eden);
	}
	cms->pace.began_ns += ktime_get_ns() - start_ns;
	return 0;
}

static int run_precleaning(struct kjvm_concurrent_thread *self)
{
	const struct kjvm_options *options = self->gc->options;
	int err;

	if (!options->cms_precleaning_enabled)
		return 0;
	err = run_phase(self, "preclean", kjvm_cms_preclean);
	if (err || kjvm_space_used(&self->gc->spaces[KJVM_EDEN]) <=
		   options->cms_schedule_remark_eden_size_threshold)
		return err;
	return run_phase(self, "abortable-preclean", preclean_until_remark);
}

static int finish_marking(struct kjvm_collector *gc)
{
	bool shared = gc->options->cms_parallel_remark_enabled && kjvm_start_helpers(gc);
	struct kjvm_cms_remark remark;
	u64 start_ns;

	kjvm_cms_log_young_occupancy(gc);
	start_ns = kjvm_cms_log_part_begin(gc, shared ? "Rescan (parallel) " :
							"Rescan (non-parallel) ");
	if (kjvm_cms_rescan(gc, &remark, shared))
		return -EINTR;
	kjvm_cms_log_part_end(gc, start_ns);

	start_ns = kjvm_cms_log_part_begin(gc, "weak refs processing");
	if (kjvm_remark_references(&remark.marking))
		return -EINTR;
	kjvm_cms_log_part_end(gc, start_ns);

	if (unloads_classes(gc)) {
		start_ns = kjvm_cms_log_part_begin(gc, "class unloading");
		kjvm_remark_unload_classes(&remark.marking);
		kjvm_cms_log_part_end(gc, start_ns);
	}

	start_ns = kjvm_cms_log_part_begin(gc, "scrub string table");
	kjvm_remark_end(&remark.marking);
	kjvm_cms_log_part_end(gc, start_ns);

	kjvm_cms_of(gc)->state = KJVM_CMS_SWEEPING;
	kjvm_sweep_begin(gc);
	return 0;
}

static int remark(struct kjvm_concurrent_thread *self)
{
	struct kjvm_collector *gc = self->gc;

	if (gc->options->cms_scavenge_before_remark) {
		int done = kjvm_collect(gc, KJVM_CAUSE_CMS_FINAL_REMARK, KJVM_GC_YOUNG);

		if (done != KJVM_GC_YOUNG)
			return done < 0 ? done : -ECANCELED;
	}
	return marking_pause(gc, KJVM_CAUSE_CMS_FINAL_REMARK, "remark", finish_marking);
}

static int sweep(struct kjvm_concurrent_thread *self)
{
	struct kjvm_collector *gc = self->gc;
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	bool more;
	int err;

	do {
		mutex_lock(&cms->lock);
		more = kjvm_sweep_step(gc, gc->cycle_marks);
		mutex_unlock(&cms->lock);
		err = kjvm_concurrent_yield(self);
	} while (more && !err);
	return err;
}

static int reset(struct kjvm_concurrent_thread *self)
{
	const struct kjvm_space *old = &self->gc->spaces[KJVM_OLD];

	return kjvm_concurrent_clear_marks(self, old->start, old->end);
}

/* Only in a pause can classes be freed, or the heap be mapped anew. */
static int conclude(struct kjvm_concurrent_thread *self)
{
	struct kjvm_collector *gc = self->gc;

	kjvm_cms_of(gc)->state = KJVM_CMS_IDLE;
	if (unloads_classes(gc))
		gc->heap->client->free_unloaded_classes(gc->heap);
	kjvm_resize_old(gc, 0);
	kjvm_cms_time_cycle(gc, false);
	kjvm_gc_publish_stats(gc);
	kjvm_history_swept(gc);
	return kjvm_gc_resched(gc);
}

int kjvm_cms_cycle(struct kjvm_concurrent_thread *self)
{
	return in_pause(self, initial_mark) ?:
	       run_phase(self, "mark", mark) ?:
	       run_precleaning(self) ?:
	       in_pause(self, remark) ?:
	       run_phase(self, "sweep", sweep) ?:
	       run_phase(self, "reset", reset) ?:
	       in_pause(self, conclude);
}

int kjvm_cms_abort(struct kjvm_collector *gc)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	struct kjvm_cms *cms = kjvm_cms_of(gc);

	if (cms->state == KJVM_CMS_MARKING)
		memset(kjvm_mod_union(gc) + (old->start >> KJVM_CARD_SHIFT), KJVM_CARD_CLEAN,
		       kjvm_space_capacity(old) >> KJVM_CARD_SHIFT);
	cms->state = KJVM_CMS_IDLE;
	cms->sweep = (struct kjvm_sweep){};
	return kjvm_concurrent_abort(gc);
}
