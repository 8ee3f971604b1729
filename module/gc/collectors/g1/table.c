// SPDX-License-Identifier: GPL-2.0
/* The table of regions: its memory, which is all reserved at the start, and the heap's size. */
#include <linux/bitmap.h>
#include <linux/log2.h>
#include <linux/string.h>

#include "gc/collectors/g1/g1.h"
#include "gc/concurrent/concurrent.h"
#include "gc/heap/fill.h"
#include "gc/objects.h"

/* By default, regions are smaller than usual in a heap that would have fewer than this. */
#define FEW_REGIONS		256
#define USUAL_REGION_SIZE	SZ_1M
/* One region each for Eden, survivors and old objects, and one to copy into. */
#define MIN_REGIONS		4
/* The bitmaps of the remembered sets grow with the square of this. */
#define MAX_REGIONS		8192
#define DEFAULT_HEAP_SIZE	SZ_4M

static u32 choose_region_size(const struct kjvm_options *options, u32 heap_max)
{
	u32 size = clamp_t(u32, heap_max / FEW_REGIONS, KJVM_GRANULE, USUAL_REGION_SIZE);

	return options->g1_heap_region_size ?: rounddown_pow_of_two(size);
}

static int divide_heap(struct kjvm_regions *regions, struct kjvm_error *error)
{
	u32 most = kjvm_choose_heap_max(regions->gc);
	u32 size = choose_region_size(regions->gc->options, most), count;

	regions->shift = ilog2(size);
	/* The end of the last region must fit in 32 bits too. */
	count = min_t(u64, kjvm_regions_for(regions, most), U32_MAX / size - 1);
	if (count < MIN_REGIONS || count > MAX_REGIONS)
		return kjvm_fail(error, -EINVAL,
				 "a heap of %uk has %u regions of %uk, and G1 needs %u to %u: change -Xmx or -XX:G1HeapRegionSize",
				 most / SZ_1K, count, size / SZ_1K, MIN_REGIONS, MAX_REGIONS);
	regions->count = count + 1;
	return 0;
}

#define allocate(gc, array, count) \
	((array) = kjvm_alloc_array(&(gc)->sandbox->account, KJVM_USE_GC, count, sizeof(*(array))))

static bool allocate_tables(struct kjvm_collector *gc, struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;
	size_t count = regions->count;

	return allocate(gc, regions->kinds, count) && allocate(gc, regions->fates, count) &&
	       allocate(gc, regions->spaces, count) && allocate(gc, regions->remsets, count) &&
	       allocate(gc, regions->coarse, count * BITS_TO_LONGS(count)) &&
	       allocate(gc, g1->mark_tops, kjvm_regions_in_cage(regions)) &&
	       allocate(gc, g1->notes, count) &&
	       allocate(gc, g1->scanned, count) && allocate(gc, g1->times, gc->gang->wanted) &&
	       allocate(gc, g1->policy.candidates, count) && !kjvm_snapshot_init(g1);
}

void kjvm_g1_destroy(struct kjvm_collector *gc)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);

	kjvm_concurrent_destroy(gc);
	kjvm_snapshot_destroy(g1);
	kjvm_free(g1->policy.candidates);
	kjvm_free(g1->times);
	kjvm_free(g1->scanned);
	kjvm_free(g1->notes);
	kjvm_free(g1->mark_tops);
	kjvm_free(g1->regions.coarse);
	kjvm_free(g1->regions.remsets);
	kjvm_free(g1->regions.spaces);
	kjvm_free(g1->regions.fates);
	kjvm_free(g1->regions.kinds);
}

static void init_cursor(struct kjvm_region_cursor *cursor, struct kjvm_regions *regions,
			enum kjvm_region_kind kind)
{
	cursor->regions = regions;
	cursor->kind = kind;
	spin_lock_init(&cursor->lock);
}

static void lay_out(struct kjvm_collector *gc, struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;
	u32 size = kjvm_region_size(regions), cards = size / KJVM_CARD_SIZE;

	for (u32 i = 1, at = size; i < regions->count; i++, at += size) {
		regions->spaces[i] = (struct kjvm_space){
			.start = at, .bottom = at, .top = at, .end = at + size, .limit = at + size,
		};
		g1->mark_tops[i] = at;
	}
	regions->committed = 1;
	regions->remset_size = min_t(u32, gc->options->g1_rset_region_entries ?: cards, cards);
	init_cursor(&regions->eden, regions, KJVM_REGION_EDEN);
	init_cursor(&regions->survivor, regions, KJVM_REGION_SURVIVOR);
	init_cursor(&regions->old, regions, KJVM_REGION_OLD);

	gc->heap->barrier = KJVM_BARRIER_REGIONS;
	gc->heap->region_mask = -size;
	gc->spaces = regions->spaces;
	/* Any region may become an old one, so all of them record where their objects start. */
	gc->starts_end = regions->count * size;
	/* A humongous object must not fit into an allocation buffer. */
	gc->buffers.limit = size / 4;
	kjvm_memory_add_table(&gc->memory, KJVM_TABLE_REMSETS, KJVM_REMSETS_SHIFT);
}

int kjvm_g1_init(struct kjvm_collector *gc, struct kjvm_error *error)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);
	const struct kjvm_options *options = gc->options;
	struct kjvm_regions *regions = &g1->regions;
	u64 initial;
	int err;

	regions->gc = gc;
	err = divide_heap(regions, error);
	if (err)
		return err;
	if (!allocate_tables(gc, g1) || kjvm_concurrent_init(gc, "G1 Conc", kjvm_g1_run_cycle))
		return kjvm_fail(error, -ENOMEM, "no memory for G1's tables: %s",
				 kjvm_why_no_memory(&gc->sandbox->account));
	lay_out(gc, g1);

	initial = kjvm_regions_for(regions, options->initial_heap_size ?: DEFAULT_HEAP_SIZE);
	g1->policy.least_regions = clamp_t(u64, initial, MIN_REGIONS, regions->count - 1);
	err = kjvm_memory_init(&gc->memory, gc->sandbox, regions->count << regions->shift) ?:
	      kjvm_g1_resize(g1, 0);
	if (err)
		return kjvm_fail(error, err,
				 "no memory for a heap of %uk that may grow to %uk, as %s; lower -Xms or -Xmx",
				 (g1->policy.least_regions << regions->shift) / SZ_1K,
				 ((regions->count - 1) << regions->shift) / SZ_1K,
				 kjvm_why_no_memory(&gc->sandbox->account));
	kjvm_g1_policy_init(g1);
	return 0;
}

int kjvm_g1_resize(struct kjvm_g1 *g1, u64 count)
{
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_collector *gc = regions->gc;
	u32 end = clamp_t(u64, count, g1->policy.least_regions, regions->count - 1) + 1;
	struct kjvm_range range = { kjvm_region_size(regions), end << regions->shift };
	int err;

	if (end == regions->committed)
		return 0;
	err = kjvm_memory_commit(&gc->memory, &range, 1);
	if (err)
		return err;
	kjvm_follow_mapping(gc);
	regions->remset_entries = kjvm_memory_table(&gc->memory, KJVM_TABLE_REMSETS);
	for (u32 i = min(end, regions->committed); i < max(end, regions->committed); i++)
		WRITE_ONCE(regions->kinds[i], i < end ? KJVM_REGION_FREE : KJVM_REGION_UNCOMMITTED);
	WRITE_ONCE(regions->committed, end);
	gc->nr_spaces = end;
	return 0;
}

struct kjvm_census kjvm_g1_census(const struct kjvm_regions *regions)
{
	struct kjvm_census census = {};

	kjvm_for_each_region(i, regions) {
		u32 used = kjvm_space_used(&regions->spaces[i]);
		u8 kind = READ_ONCE(regions->kinds[i]);

		if (kind == KJVM_REGION_EDEN) {
			census.eden++;
			census.eden_bytes += used;
		} else if (kind == KJVM_REGION_SURVIVOR) {
			census.survivor++;
			census.survivor_bytes += used;
		} else if (kind >= KJVM_REGION_OLD) {
			census.old++;
			census.old_bytes += used;
		} else {
			census.free++;
		}
	}
	return census;
}

void kjvm_g1_reset_region(struct kjvm_g1 *g1, u32 i)
{
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_space *space = &regions->spaces[i];

	memset(regions->gc->heap->cards + (space->start >> KJVM_CARD_SHIFT), KJVM_CARD_CLEAN,
	       kjvm_region_size(regions) >> KJVM_CARD_SHIFT);
	kjvm_remset_drop(regions, i);
	kjvm_space_reset(space, space->start, space->start);
	g1->mark_tops[i] = space->start;
	g1->notes[i].live = 0;
	g1->notes[i].scrub_top = 0;
	if (regions->old.index == i)
		regions->old.index = 0;
	WRITE_ONCE(regions->kinds[i], KJVM_REGION_FREE);
}

int kjvm_g1_free_space(struct kjvm_g1 *g1, u32 i)
{
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_space space = regions->spaces[i];

	do {
		kjvm_g1_reset_region(g1, i++);
	} while (i << regions->shift < space.top);
	return kjvm_poison(regions->gc, space.bottom, space.top) ?: kjvm_gc_resched(regions->gc);
}

void kjvm_g1_make_filler(struct kjvm_collector *gc, u32 start, u32 end)
{
	if (start == end)
		return;
	kjvm_make_filler(gc, start, end);
	kjvm_record_start(gc->starts, start, end - start);
}
