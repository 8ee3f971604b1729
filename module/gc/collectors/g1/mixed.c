// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing the old regions for mixed collections. The candidates are those that a cycle has found
 * worth evacuating, ordered by the room that they free for the time that they cost. Remembered sets
 * are kept only for them, and for the humongous arrays that a young collection may free.
 */
#include <linux/sort.h>

#include "gc/collectors/g1/g1.h"

static u64 tolerated_garbage(const struct kjvm_g1 *g1)
{
	const struct kjvm_regions *regions = &g1->regions;

	return ((u64)(regions->committed - 1) << regions->shift) *
	       regions->gc->options->g1_heap_waste_percent / 100;
}

/* What evacuating a region would free, at the remark; 0 if it is not to be evacuated. */
static u32 likely_garbage(const struct kjvm_g1 *g1, u32 i)
{
	const struct kjvm_regions *regions = &g1->regions;
	u64 live = g1->notes[i].live + regions->spaces[i].top - g1->mark_tops[i];
	u64 size = kjvm_region_size(regions);

	/* Skip a dead region, which the cleanup frees, and the one that is still being filled. */
	if (regions->kinds[i] != KJVM_REGION_OLD || !live || i == regions->old.index ||
	    live * 100 >= size * regions->gc->options->g1_mixed_gc_live_threshold_percent)
		return 0;
	return size - live;
}

bool kjvm_g1_track_candidates(struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;
	u64 total = 0;

	kjvm_for_each_region(i, regions)
		total += likely_garbage(g1, i);
	/*
	 * Building the sets means reading every live object. That is not done just for humongous
	 * arrays, since a cycle can free those anyway.
	 */
	if (total <= tolerated_garbage(g1))
		return false;
	kjvm_for_each_region(i, regions) {
		if (likely_garbage(g1, i) || kjvm_may_die_young(regions, i))
			regions->remsets[i].tracked = true;
	}
	return true;
}

static u32 garbage(const struct kjvm_g1 *g1, u32 i)
{
	return kjvm_region_size(&g1->regions) - g1->notes[i].live;
}

static u64 cost_ns(const struct kjvm_g1 *g1, u32 i)
{
	const struct kjvm_g1_policy *policy = &g1->policy;

	return g1->notes[i].live * kjvm_predict(&policy->copy_ns) / SZ_1K +
	       kjvm_remset_cards(&g1->regions, i) * kjvm_predict(&policy->card_ns);
}

static int by_falling_gain(const void *a, const void *b)
{
	const struct kjvm_candidate *first = a, *second = b;

	return (first->gain < second->gain) - (first->gain > second->gain);
}

void kjvm_g1_rank_candidates(struct kjvm_g1 *g1)
{
	struct kjvm_g1_policy *policy = &g1->policy;
	struct kjvm_regions *regions = &g1->regions;

	kjvm_for_each_region(i, regions) {
		if (!regions->remsets[i].tracked)
			continue;
		regions->remsets[i].complete = true;
		if (regions->kinds[i] != KJVM_REGION_OLD)
			continue;
		policy->candidates[policy->nr_candidates++] = (struct kjvm_candidate){
			.region = i,
			.gain = (u64)garbage(g1, i) * NSEC_PER_USEC / (cost_ns(g1, i) + 1),
		};
	}
	sort(policy->candidates, policy->nr_candidates, sizeof(*policy->candidates),
	     by_falling_gain, NULL);
}

static u64 remaining_garbage(const struct kjvm_g1 *g1)
{
	const struct kjvm_g1_policy *policy = &g1->policy;
	u64 bytes = 0;

	for (u32 n = policy->next_candidate; n < policy->nr_candidates; n++)
		bytes += garbage(g1, policy->candidates[n].region);
	return bytes;
}

u32 kjvm_g1_choose_old(struct kjvm_g1 *g1, u32 young_bytes, u64 room)
{
	const struct kjvm_options *options = g1->gc.options;
	struct kjvm_g1_policy *policy = &g1->policy;
	u32 least = DIV_ROUND_UP(policy->nr_candidates, options->g1_mixed_gc_count_target);
	u32 most = DIV_ROUND_UP((g1->regions.committed - 1) *
				options->g1_old_cset_threshold_percent, 100);
	u64 pause_ns = kjvm_g1_young_pause_ns(g1, young_bytes), left = remaining_garbage(g1);
	u32 count;

	for (count = 0; count < most && left > tolerated_garbage(g1); count++) {
		u32 i = policy->candidates[policy->next_candidate].region;

		pause_ns += cost_ns(g1, i);
		if (count >= least && pause_ns > options->max_gc_pause_millis * NSEC_PER_MSEC)
			break;
		/* The first is taken in any case, so that mixed collections come to an end. */
		if (count && g1->notes[i].live > room)
			break;
		room -= min_t(u64, room, g1->notes[i].live);
		left -= garbage(g1, i);
		g1->regions.fates[i] = KJVM_FATE_OLD;
		policy->next_candidate++;
	}
	return count;
}

void kjvm_g1_drop_candidates(struct kjvm_g1 *g1)
{
	struct kjvm_g1_policy *policy = &g1->policy;

	for (u32 n = policy->next_candidate; n < policy->nr_candidates; n++) {
		kjvm_remset_drop(&g1->regions, policy->candidates[n].region);
		cond_resched();
	}
	policy->next_candidate = 0;
	policy->nr_candidates = 0;
}

void kjvm_g1_review_candidates(struct kjvm_g1 *g1)
{
	if (remaining_garbage(g1) <= tolerated_garbage(g1))
		kjvm_g1_drop_candidates(g1);
}
