/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of G1 share. Each pause evacuates all young regions. When the old regions fill
 * enough of the heap, a concurrent cycle finds out how much is alive in each. The next few pauses,
 * the mixed ones, then also evacuate the old regions that free the most room for their cost.
 */
#ifndef KJVM_GC_COLLECTORS_G1_G1_H
#define KJVM_GC_COLLECTORS_G1_G1_H

#include "gc/collectors/g1/policy.h"
#include "gc/collectors/g1/remset.h"
#include "gc/collectors/g1/snapshot.h"
#include "gc/concurrent/concurrent.h"
#include "gc/copy/scavenge.h"

enum kjvm_g1_phase {
	KJVM_G1_IDLE,		/* no cycle runs, or one is only clearing its bitmap */
	KJVM_G1_MARKING,	/* from the initial mark to the remark */
	KJVM_G1_SCRUBBING,	/* from there to the cleanup: what is not marked is dead */
};

/**
 * struct kjvm_region_notes - what a cycle, or a full collection, knows of one region
 * @live: the bytes that are marked in it. From the cleanup on, this includes the objects that were
 *	added during the cycle.
 * @scrub_top: its top at the remark
 * @planned_top: its top after the running full collection
 * @planned_kind: its kind then
 */
struct kjvm_region_notes {
	u32 live, scrub_top;
	u32 planned_top;
	u8 planned_kind;
};

/* One worker's time in an evacuation. */
enum kjvm_g1_step { KJVM_G1_ROOTS, KJVM_G1_CARDS, KJVM_G1_COPY, KJVM_G1_NR_STEPS };

struct kjvm_g1_times {
	u64 ns[KJVM_G1_NR_STEPS];
};

/**
 * struct kjvm_g1_pause - the record of an evacuation, for the policy and the log
 * @initial_mark: a cycle begins with it
 * @failed: some object found no room
 * @old_regions: how many old regions it collects
 * @young_bytes: the bytes in the young regions that it collects
 * @copied: how many bytes it copied
 * @cards: how many it scanned
 * @start_ns: when it began
 * @choose_ns: the time that it took to choose the regions and to gather their cards
 * @parallel_ns: the time that it took to copy
 * @references_ns: the time that it took to process references and weak roots
 * @failure_ns: the time that it took to make old regions of those that could not be emptied
 * @free_ns: the time that it took to free the other regions
 * @stalled_ns: the time for which threads had waited for a late cycle, in sum
 * @before: the heap at its start
 */
struct kjvm_g1_pause {
	bool initial_mark, failed;
	u32 old_regions, young_bytes, copied, cards;
	u64 start_ns, choose_ns, parallel_ns, references_ns, failure_ns, free_ns, stalled_ns;
	struct kjvm_usage before;
};

/**
 * struct kjvm_g1 - the collector
 * @gc: the state that all collectors have
 * @regions: the table of regions
 * @phase: the phase of the cycle
 * @rebuilding: the scrubbing must also build remembered sets
 * @mark_tops: each region's top at the initial mark. The objects above it count as alive. It is the
 *	region's start outside a cycle, and for a young region.
 * @notes: what the cycle or a full collection knows of each region
 * @next_root: the first object of the survivor regions that the marking has yet to
 *	scan; 0 if there is none
 * @scanned: the ranges whose cards the running evacuation scans
 * @times: each worker's times in the running evacuation
 * @asked_regions: how many regions are wanted, if a humongous allocation caused the running pause
 * @stalled_ns: how long threads have waited for a late cycle since the last evacuation.
 *	It changes at any time.
 * @evacuations: how many there have been
 * @snapshot: what the program has overwritten during the marking
 * @policy: sizes and predictions
 * @pause: the running evacuation, or the last
 *
 * A member changes during a pause, or on the cycle's leader while that runs.
 */
struct kjvm_g1 {
	struct kjvm_collector gc;
	struct kjvm_regions regions;
	enum kjvm_g1_phase phase;
	bool rebuilding;
	u32 *mark_tops;
	struct kjvm_region_notes *notes;
	u32 next_root;
	struct kjvm_range *scanned;
	struct kjvm_g1_times *times;
	u32 asked_regions;
	atomic64_t stalled_ns;
	u64 evacuations;
	struct kjvm_snapshot snapshot;
	struct kjvm_g1_policy policy;
	struct kjvm_g1_pause pause;
};

extern const struct kjvm_collector_ops kjvm_g1_ops;
extern const struct kjvm_layout kjvm_regions_layout;
extern const struct kjvm_scavenger_ops kjvm_g1_scavenger_ops;

static inline struct kjvm_g1 *kjvm_g1_of(const struct kjvm_collector *gc)
{
	return container_of(gc, struct kjvm_g1, gc);
}

static inline struct kjvm_regions *kjvm_regions_of(const struct kjvm_collector *gc)
{
	return &kjvm_g1_of(gc)->regions;
}

/* The number of regions of each kind, and the bytes in them. Humongous regions count as old. */
struct kjvm_census {
	u32 free, eden, survivor, old;
	u32 eden_bytes, survivor_bytes, old_bytes;
};

/* table.c. The census may be taken in any context; the rest is for a pause. */
int kjvm_g1_init(struct kjvm_collector *gc, struct kjvm_error *error);
void kjvm_g1_destroy(struct kjvm_collector *gc);
struct kjvm_census kjvm_g1_census(const struct kjvm_regions *regions);

/*
 * Resizes the heap to @count regions, or the nearest number that it may have. Any regions that it
 * loses must be free. The heap moves to another address. Returns 0, or else -ENOMEM or -EINTR, and
 * then nothing has changed.
 */
int kjvm_g1_resize(struct kjvm_g1 *g1, u64 count);

/* Makes region @i empty and free. It must not be part of a humongous object that stays. */
void kjvm_g1_reset_region(struct kjvm_g1 *g1, u32 i);

/* Frees region @i, and the further regions of a humongous object in it. Returns 0 or -EINTR. */
int kjvm_g1_free_space(struct kjvm_g1 *g1, u32 i);

/* Turns the dead objects in [@start, @end) of an old region into one filler. */
void kjvm_g1_make_filler(struct kjvm_collector *gc, u32 start, u32 end);

/* allocate.c: the operations of these names in struct kjvm_collector_ops */
u32 kjvm_g1_claim_buffer(struct kjvm_collector *gc, u32 least, u32 *size);
u32 kjvm_g1_claim(struct kjvm_collector *gc, u32 size);
u32 kjvm_g1_claim_in_pause(struct kjvm_collector *gc, u32 size);
int kjvm_g1_stall(struct kjvm_mutator *self);

/* evacuate.c and full.c: the two kinds of collection. Each returns 0 or -EINTR. */
int kjvm_g1_evacuate(struct kjvm_collector *gc);
int kjvm_g1_compact(struct kjvm_collector *gc);

/* cycle.c. All but the first are for a pause, and return 0 or -EINTR. */
int kjvm_g1_run_cycle(struct kjvm_concurrent_thread *self);
int kjvm_g1_initial_mark(struct kjvm_g1 *g1);
/* The survivors are roots of a marking, and must be scanned before they move. */
int kjvm_g1_finish_root_scan(struct kjvm_g1 *g1);
int kjvm_g1_abort_cycle(struct kjvm_g1 *g1);

/* scrub.c, for the cycle's leader. They return as kjvm_concurrent_yield() does. */
int kjvm_g1_count_live(struct kjvm_concurrent_thread *self);
int kjvm_g1_scrub(struct kjvm_concurrent_thread *self);

/* layout.c: whether the cycle has found the object at @at dead, and has yet to free it */
bool kjvm_g1_is_garbage(const struct kjvm_collector *gc, u32 at);

#endif
