// SPDX-License-Identifier: GPL-2.0
/*
 * CMS, the concurrent mark-sweep collector of the old generation. This file connects it to the
 * generational heap, and has the full collection that runs when a cycle comes too late.
 */
#include "gc/collectors/cms/cms.h"
#include "gc/concurrent/concurrent.h"
#include "gc/driver/collect.h"
#include "gc/report/log.h"
#include "gc/trace/references.h"

/* Users choose CMS for short pauses, so by default the young generation is kept small. */
#define CMS_YOUNG_PER_WORKER	SZ_16M

static bool lacks_room(const struct kjvm_collector *gc)
{
	return gc->cause == KJVM_CAUSE_ALLOCATION_FAILURE || gc->cause == KJVM_CAUSE_GC_ALOT ||
	       gc->cause == KJVM_CAUSE_CMS_FINAL_REMARK;
}

static bool must_compact(const struct kjvm_collector *gc)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	const struct kjvm_options *options = gc->options;

	/*
	 * Only a compaction can empty the second survivor space. It is also the last attempt before
	 * an OutOfMemoryError.
	 */
	if (kjvm_space_used(kjvm_to_space(gc)) || gc->references->clear_soft)
		return true;
	return options->use_cms_compact_at_full_collection &&
	       (!lacks_room(gc) || cms->uncompacted >= options->cms_full_gcs_before_compaction);
}

static int collect(struct kjvm_collector *gc)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	int err;

	if (cms->state != KJVM_CMS_IDLE) {
		if (gc->options->print_gc_details)
			kjvm_gc_print(gc, " (concurrent mode %s)",
				      lacks_room(gc) ? "failure" : "interrupted");
		if (lacks_room(gc))
			kjvm_cms_time_cycle(gc, true);
	}
	if (kjvm_cms_abort(gc))
		return -EINTR;

	if (!must_compact(gc)) {
		cms->uncompacted++;
		err = kjvm_mark_sweep(gc);
		if (err != -ENOSPC)
			return err;
	}
	cms->uncompacted = 0;
	kjvm_drop_chunks(gc);
	return kjvm_mark_compact(gc, false);
}

static const struct kjvm_plan plan = {
	.name = "CMS",
	.title = "concurrent mark-sweep generation",
	.bean = "ConcurrentMarkSweep",
	.pools = { "CMS Old Gen" },
	.collect = collect,
};

/*
 * A cycle is best started right after a young collection, since the initial mark scans all young
 * objects.
 */
static void after_young(struct kjvm_collector *gc, u64 start_ns)
{
	kjvm_serial_size_policy.after_young(gc, start_ns);
	kjvm_cms_of(gc)->young_collections++;
	kjvm_cms_forget_samples(gc);
	kjvm_cms_consider_cycle(gc);
}

static void after_full(struct kjvm_collector *gc, u64 start_ns)
{
	kjvm_resize_after_full(gc, start_ns);
	kjvm_cms_forget_samples(gc);
}

static const struct kjvm_size_policy size_policy = {
	.after_young = after_young,
	.after_full = after_full,
};

/*
 * A cycle that is already running may have marked objects that have died since. So this waits for
 * it to end, and then runs a new one.
 */
static int collect_concurrently(struct kjvm_mutator *self)
{
	struct kjvm_collector *gc = self->heap->collector;
	int done = kjvm_concurrent_await(self) ?: kjvm_pause_begin(self);

	if (done)
		return done;
	done = kjvm_collect(gc, KJVM_CAUSE_SYSTEM_GC, KJVM_GC_YOUNG);
	if (done == KJVM_GC_YOUNG && !kjvm_concurrent_request(gc))
		done = -EAGAIN;
	kjvm_pause_end(self);
	return done < 0 ? done : kjvm_concurrent_await(self);
}

/*
 * Linking a class cannot wait for a collection. So when Metaspace is near a limit, dead classes
 * must be freed at once, by a full collection.
 */
static bool metaspace_can_wait(const struct kjvm_collector *gc)
{
	const struct kjvm_account *account = &gc->sandbox->account;
	u64 used = atomic64_read(&account->used[KJVM_USE_CLASS]);

	return gc->options->cms_class_unloading_enabled &&
	       used * 3 < (gc->options->max_metaspace_size ?: U64_MAX) &&
	       used * 2 + atomic64_read(&account->total) < account->limit;
}

static int request(struct kjvm_mutator *self, enum kjvm_gc_cause cause)
{
	struct kjvm_collector *gc = self->heap->collector;

	if (cause == KJVM_CAUSE_SYSTEM_GC && gc->options->explicit_gc_invokes_concurrent)
		return collect_concurrently(self);
	if (cause == KJVM_CAUSE_METADATA_THRESHOLD && metaspace_can_wait(gc) &&
	    kjvm_concurrent_request(gc))
		return kjvm_safepoint_poll(self);
	return -EAGAIN;
}

static u32 claim_buffer(struct kjvm_collector *gc, u32 least, u32 *size)
{
	u32 at = kjvm_space_claim_up_to(&gc->spaces[KJVM_EDEN], least, size);

	if (at)
		kjvm_cms_sample_eden(gc, at);
	return at;
}

static u32 claim(struct kjvm_collector *gc, u32 size)
{
	return kjvm_claim_in_generations(gc, size, kjvm_cms_allocate);
}

static bool may_hold_garbage(const struct kjvm_collector *gc, const struct kjvm_space *space)
{
	return space == &gc->spaces[KJVM_OLD];
}

static const struct kjvm_old_ops old_ops = {
	.claim = kjvm_cms_allocate,
	.prepare_young = kjvm_cms_prepare_young,
	.start_cycle = kjvm_concurrent_request,
};

static int init(struct kjvm_collector *gc, struct kjvm_error *error)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);

	mutex_init(&cms->lock);
	spin_lock_init(&cms->workers_lock);
	cms->pace.since_ns = ktime_get_ns();
	kjvm_choose_plans(gc);
	cms->generations.old_ops = &old_ops;
	cms->generations.old_plan = &plan;
	cms->generations.size_policy = &size_policy;
	gc->heap->precleaned = gc->options->cms_precleaning_enabled;
	gc->beans.full_includes_cycles = true;
	kjvm_memory_add_table(&gc->memory, KJVM_TABLE_MOD_UNION, KJVM_CARD_SHIFT);
	kjvm_memory_add_table(&gc->memory, KJVM_TABLE_YOUNG_SLOTS, KJVM_YOUNG_SLOTS_SHIFT);
	if (kjvm_concurrent_init(gc, "CMS Thread", kjvm_cms_cycle))
		return kjvm_fail(error, -ENOMEM, "no memory for CMS's tables: %s",
				 kjvm_why_no_memory(&gc->sandbox->account));
	return kjvm_generations_init(gc, (u64)CMS_YOUNG_PER_WORKER * gc->gang->wanted, error);
}

/* An idle heap does not shrink, because the start of a cycle depends on how much room is left. */
const struct kjvm_collector_ops kjvm_cms_ops = {
	.size = sizeof(struct kjvm_cms),
	.layout = &kjvm_generations_layout,
	.init = init,
	.claim_buffer = claim_buffer,
	.claim = claim,
	.claim_in_pause = kjvm_generations_claim_in_pause,
	.collect = kjvm_collect_generations,
	.shrink_to_fit = kjvm_shrink_to_fit,
	.log_heap = kjvm_gc_log_generations,
	.destroy = kjvm_concurrent_destroy,
	.request = request,
	.collect_for_stress = kjvm_stress_generations,
	.is_in_cycle = kjvm_concurrent_is_busy,
	.may_hold_garbage = may_hold_garbage,
	.is_garbage = kjvm_cms_is_garbage,
};
