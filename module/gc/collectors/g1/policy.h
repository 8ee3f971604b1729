/* SPDX-License-Identifier: GPL-2.0 */
/*
 * G1's decisions: how large the heap and Eden are, when a cycle starts, and which old regions a
 * pause evacuates. They are based on what the last pauses cost. Unless it says otherwise, a
 * function here is for a pause, and may map the heap anew.
 */
#ifndef KJVM_GC_COLLECTORS_G1_POLICY_H
#define KJVM_GC_COLLECTORS_G1_POLICY_H

#include <linux/types.h>

struct kjvm_collector;
struct kjvm_g1;

/* A moving average that favours recent samples, and their average distance from it. */
struct kjvm_estimate {
	u64 average, deviation;
	bool measured;
};

/* An old region that a mixed collection may take, and the bytes that it frees in a microsecond. */
struct kjvm_candidate {
	u32 region;
	u64 gain;
};

/**
 * struct kjvm_g1_policy - changes only during a pause
 * @least_regions: the heap never has fewer regions than this
 * @wanted_regions: the heap grows toward this, by a step in each pause
 * @young_goal: the young regions that the pause goal allows
 * @eden_regions: how many Eden may have until the next pause
 * @fixed_ns: the time of a pause, apart from scanning cards and copying
 * @young_ns: the time for scanning and copying, for each KiB of young regions
 * @copy_ns: for each KiB that it copies
 * @card_ns: for each card that it scans
 * @survival: the thousandths of the young regions that survive it
 * @overhead: the thousandths of the time that pauses take
 * @candidates: sorted with the highest gain first
 * @next_candidate: the first that has not been evacuated
 * @nr_candidates: how many the last cycle found; 0 if no mixed collection is due
 */
struct kjvm_g1_policy {
	u32 least_regions, wanted_regions;
	u32 young_goal, eden_regions;
	struct kjvm_estimate fixed_ns, young_ns, copy_ns, card_ns, survival, overhead;
	struct kjvm_candidate *candidates;
	u32 next_candidate, nr_candidates;
};

/* A cautious prediction: the average plus half of the deviation. */
static inline u64 kjvm_predict(const struct kjvm_estimate *estimate)
{
	return estimate->average + estimate->deviation / 2;
}

/* policy.c */
void kjvm_g1_policy_init(struct kjvm_g1 *g1);

/* Adds @count regions or more to the heap, as far as it may. */
void kjvm_g1_grow(struct kjvm_g1 *g1, u64 count);

/* Whether a cycle would be due if @count more regions were old. Any context. */
bool kjvm_g1_cycle_is_due(const struct kjvm_g1 *g1, u32 count);

/* Whether a cycle runs, and the heap is down to its reserve and cannot grow. Any context. */
bool kjvm_g1_cycle_is_late(const struct kjvm_g1 *g1);

/* The free room that the young regions' survivors are not likely to need. Any context. */
u32 kjvm_g1_spare_bytes(const struct kjvm_g1 *g1);

/* The predicted time of a pause for @bytes of young regions. */
u64 kjvm_g1_young_pause_ns(const struct kjvm_g1 *g1, u32 bytes);

/* The work of the running evacuation, as bytes to be copied. */
u32 kjvm_g1_likely_work(const struct kjvm_g1 *g1);

void kjvm_g1_after_evacuation(struct kjvm_g1 *g1);
void kjvm_g1_after_cleanup(struct kjvm_g1 *g1, u32 live_bytes);
void kjvm_g1_after_compaction(struct kjvm_g1 *g1);

/* After a compaction, gives back all the regions that the program can go on without. */
int kjvm_g1_shrink_to_fit(struct kjvm_collector *gc);

/* mixed.c. None of these moves the heap. */

/*
 * At the remark, starts tracking the remembered sets of the regions that are worth evacuating.
 * Returns whether there are any.
 */
bool kjvm_g1_track_candidates(struct kjvm_g1 *g1);

/* At the cleanup, when those sets are complete, sorts the regions by their gain. */
void kjvm_g1_rank_candidates(struct kjvm_g1 *g1);

/* Puts candidates into the collection set, for up to @room bytes of copies. Returns how many. */
u32 kjvm_g1_choose_old(struct kjvm_g1 *g1, u32 young_bytes, u64 room);

/* These end the mixed collections: the first only if little is left to gain, the second always. */
void kjvm_g1_review_candidates(struct kjvm_g1 *g1);
void kjvm_g1_drop_candidates(struct kjvm_g1 *g1);

#endif
