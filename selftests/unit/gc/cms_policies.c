// SPDX-License-Identifier: GPL-2.0
/* CMS's free lists, when a cycle starts, and what a full collection does in its place. */
#include "cms.h"
#include "gc/concurrent/concurrent.h"
#include "gc/heap/fill.h"
#include "gc/walk.h"

#define old_space	(&collector->spaces[KJVM_OLD])
#define BLOCK_SIZE	SZ_64K

static jref new_block(u32 size)
{
	return new_array(BYTES, size - KJVM_ELEMENTS_OFFSET);
}

static void make_blocks(u32 count)
{
	for (u32 i = 0; i < count; i++)
		vm.globals[i] = new_block(BLOCK_SIZE);
}

CASE_UNDER(CMS, free_chunks_coalesce_within_a_sweep_and_across_sweeps)
{
	jref first;

	boot_cms();
	make_blocks(1);
	/* Many steps' worth of small objects lie between the blocks. */
	grow_list(&vm.globals[1], 10000);
	collect_young();
	vm.globals[2] = new_block(BLOCK_SIZE);
	vm.globals[3] = new_block(BLOCK_SIZE);
	first = vm.globals[0];
	vm.globals[1] = KJVM_NULL;
	finish_cycle();
	vm.globals[0] = KJVM_NULL;
	vm.globals[2] = KJVM_NULL;
	finish_cycle();
	CHECK_EQ(old_space->holes, kjvm_offset_of(vm.globals[3]) - kjvm_offset_of(first));
	CHECK_EQ(new_block(old_space->holes), first);
	CHECK_EQ(old_space->holes, 0);
}

CASE_UNDER(CMS, allocation_takes_the_hole_that_fits_best)
{
	jref small;

	boot_cms();
	make_blocks(5);
	small = vm.globals[3];
	vm.globals[0] = KJVM_NULL;
	vm.globals[1] = KJVM_NULL;
	vm.globals[3] = KJVM_NULL;
	finish_cycle();
	/* What would be left of the smaller hole could not be a chunk. */
	CHECK_LT(kjvm_offset_of(new_block(BLOCK_SIZE - 8)), kjvm_offset_of(small));
	CHECK_EQ(new_block(BLOCK_SIZE), small);
}

CASE_UNDER(CMS, sweep_ends_at_a_top_that_has_sunk_meanwhile)
{
	u32 first, second, size = BLOCK_SIZE;

	boot_cms();
	/* As two workers leave their buffers: a chunk that ends at the top. */
	first = kjvm_take_chunk(collector, size, &size);
	second = kjvm_take_chunk(collector, size, &size);
	kjvm_add_chunk(collector, first, first, second);
	kjvm_add_chunk(collector, second, second, second + size);
	run_cycle_until("sweep-start");
	vm.globals[0] = new_node(1);
	collect_young();
	CHECK_LT(old_space->top, second);
	finish_cycle();
	CHECK_EQ(old_used(), NODE_SIZE);
}

static int count_bytes(void *data, u32 start, u32 end)
{
	*(u32 *)data += end - start;
	return 0;
}

/* Leaves @count holes of one node each, among as many live nodes. */
static void make_small_holes(u32 count)
{
	grow_list(&vm.globals[0], 2 * count);
	collect_full();
	for (jref node = vm.globals[0]; node; node = field(jref, node, LEFT))
		store(node, LEFT, field(jref, field(jref, node, LEFT), LEFT));
	finish_cycle();
}

CASE_UNDER_BOTH_CMS(promotion_fills_the_smallest_holes)
{
	u32 top, walked = 0;

	boot_cms();
	make_small_holes(5000);
	top = old_space->top;
	CHECK_EQ(kjvm_pause_begin(&main_thread->mutator), 0);
	CHECK_EQ(kjvm_heap_walk(&vm.heap, count_bytes, &walked), 0);
	kjvm_pause_end(&main_thread->mutator);
	CHECK_EQ(walked, 5000 * NODE_SIZE);

	grow_list(&vm.globals[1], 4000);
	collect_young();
	CHECK_EQ(old_space->top, top);
	CHECK_EQ(old_used(), 9000 * NODE_SIZE);
	CHECK_EQ(check_list(vm.globals[1]), 4000);
}

/* Cuts a free chunk of @size off the front of @room. */
static void make_hole(struct kjvm_range *room, u32 size)
{
	kjvm_add_chunk(collector, room->start, room->start, room->start + size);
	room->start += size;
}

/* A search gives up among many holes that are too small. A later buffer is the one behind them. */
CASE_UNDER_BOTH_CMS(object_that_found_no_room_stays_though_room_turns_up)
{
	const u32 holes = 100, small = SZ_1K, size = small + 80;
	struct kjvm_range room;
	u32 all, i = 0;

	configure_cms();
	settings.pretenure_size_threshold = 0;
	settings.parallel_gc_threads = 1;
	boot();
	all = kjvm_space_free(old_space);
	room.start = kjvm_take_chunk(collector, all, &all);
	room.end = room.start + all;
	make_hole(&room, size + 80);
	for (u32 n = 0; n < holes; n++)
		make_hole(&room, small);
	kjvm_make_filler(collector, room.start, room.end);
	kjvm_record_start(collector->starts, room.start, room.end - room.start);

	vm.globals[i++] = new_block(kjvm_space_capacity(kjvm_to_space(collector)));
	vm.globals[i++] = new_block(size);
	for (u32 n = 0; n < holes; n++)
		vm.globals[i++] = new_block(small);
	vm.globals[i++] = new_node(0);
	vm.globals[i] = vm.globals[1];

	CHECK_EQ(kjvm_pause_begin(&main_thread->mutator), 0);
	CHECK_EQ(kjvm_collect(collector, KJVM_CAUSE_GC_ALOT, KJVM_GC_YOUNG), KJVM_GC_FULL);
	kjvm_pause_end(&main_thread->mutator);
	CHECK_EQ(failed_promotions(), 1);
	CHECK_EQ(vm.globals[i], vm.globals[1]);
}

/* The percentage of the old generation that is in use when the first cycle is asked for. */
static u32 first_occupancy(void)
{
	boot();
	for (u32 i = 0; !collector->concurrent->cycle; i++)
		vm.globals[i] = new_block(BLOCK_SIZE / 2);
	return old_used() * 100 / counter(KJVM_STAT_OLD_CAPACITY);
}

CASE_UNDER(CMS, cycle_starts_at_the_initiating_occupancy_or_by_estimate)
{
	fix_sizes(SZ_8M, SZ_1M);
	settings.pretenure_size_threshold = LARGE;
	CHECK_EQ(first_occupancy(), 50);
	shut_down();
	settings.use_cms_initiating_occupancy_only = true;
	CHECK_EQ(first_occupancy(), 92);
	shut_down();
	settings.cms_initiating_occupancy_fraction = 30;
	CHECK_EQ(first_occupancy(), 30);
}

CASE_UNDER(CMS, cycle_that_is_too_late_fails_over_to_a_compaction)
{
	boot_cms();
	make_blocks(2);
	vm.globals[0] = KJVM_NULL;
	run_cycle_until("mark-start");
	while (!counter(KJVM_STAT_FULL_GC_COUNT))
		new_block(BLOCK_SIZE);
	CHECK_EQ(count_in_log("[Full GC (Allocation Failure) [CMS "), 1);
	CHECK_EQ(count_in_log("[CMS (concurrent mode failure): 7168K->64K(7168K), "), 1);
	CHECK_EQ(kjvm_offset_of(vm.globals[1]), old_space->start);
	finish_cycle();
}

/* Whether it moves a live block that has a dead one below it. */
static bool full_collection_moves(void)
{
	u64 count = counter(KJVM_STAT_FULL_GC_COUNT);
	jref before;
	u32 size;

	/* Too large for any hole, so both are taken from the top. */
	size = old_space->holes + BLOCK_SIZE;
	new_block(size);
	vm.globals[0] = new_block(size);
	before = vm.globals[0];
	grow_list(&vm.globals[1], 10);
	grow_list(&vm.globals[2], 10);
	vm.globals[2] = KJVM_NULL;
	CHECK_EQ(kjvm_pause_begin(&main_thread->mutator), 0);
	CHECK_EQ(kjvm_collect(collector, KJVM_CAUSE_ALLOCATION_FAILURE, KJVM_GC_FULL),
		 KJVM_GC_FULL);
	kjvm_pause_end(&main_thread->mutator);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), count + 1);
	CHECK_EQ(kjvm_heap_used(&vm.heap), size + 10 * NODE_SIZE);
	CHECK_EQ(check_list(vm.globals[1]), 10);
	vm.globals[1] = KJVM_NULL;
	return vm.globals[0] != before;
}

CASE_UNDER(CMS, full_collections_compact_as_the_two_flags_say)
{
	boot_cms();
	CHECK(full_collection_moves());
	shut_down();

	settings.cms_full_gcs_before_compaction = 2;
	boot_cms();
	for (int i = 1; i <= 6; i++)
		CHECK_EQ(full_collection_moves(), i % 3 == 0);
	shut_down();

	settings.cms_full_gcs_before_compaction = 0;
	settings.use_cms_compact_at_full_collection = false;
	boot_cms();
	CHECK(!full_collection_moves());
}

CASE_UNDER(CMS, fragmentation_alone_is_no_lack_of_memory)
{
	settings.use_cms_compact_at_full_collection = false;
	boot_cms();
	make_blocks(110);
	for (u32 i = 0; i < 110; i += 2)
		vm.globals[i] = KJVM_NULL;
	new_block(SZ_2M);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 2);
}

CASE_UNDER(CMS, explicit_collection_can_be_a_cycle)
{
	settings.explicit_gc_invokes_concurrent = true;
	boot_cms();
	make_blocks(2);
	vm.globals[0] = KJVM_NULL;
	collect_full();
	CHECK_EQ(old_used(), BLOCK_SIZE);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 0);
	CHECK_EQ(count_in_log("[GC (System.gc()) [ParNew: "), 1);

	settings.disable_explicit_gc = true;
	collect_full();
	CHECK_EQ(counter(KJVM_STAT_CONCURRENT_GC_COUNT), 2);
}

CASE_UNDER(CMS, full_collections_stand_in_when_no_thread_can_be_started)
{
	vm.max_helpers = 0;
	settings.explicit_gc_invokes_concurrent = true;
	boot_cms();
	make_blocks(2);
	vm.globals[0] = KJVM_NULL;
	collect_full();
	CHECK_EQ(old_used(), BLOCK_SIZE);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 1);
}

CASE_UNDER(CMS, growing_heap_stays_small_if_cycles_keep_up)
{
	settings.pretenure_size_threshold = LARGE;
	settings.use_cms_initiating_occupancy_only = true;
	boot();
	for (u32 i = 0; i < 1000; i++) {
		vm.globals[i % 16] = new_block(BLOCK_SIZE);
		CHECK_EQ(kjvm_concurrent_await(&main_thread->mutator), 0);
	}
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 0);
	CHECK_LT(counter(KJVM_STAT_OLD_CAPACITY), SZ_16M);
}

CASE_UNDER(CMS, growing_metaspace_starts_a_cycle_unless_it_is_near_its_limit)
{
	settings.max_metaspace_size = SZ_4M;
	boot_cms();
	CHECK_EQ(kjvm_heap_collect(&main_thread->mutator, KJVM_GC_METASPACE), 0);
	CHECK_EQ(kjvm_concurrent_await(&main_thread->mutator), 0);
	CHECK_EQ(counter(KJVM_STAT_CONCURRENT_GC_COUNT), 2);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 0);

	CHECK_EQ(kjvm_charge(&vm.sandbox.account, KJVM_USE_CLASS, SZ_2M), 0);
	CHECK_EQ(kjvm_heap_collect(&main_thread->mutator, KJVM_GC_METASPACE), 0);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 1);
	kjvm_uncharge(&vm.sandbox.account, KJVM_USE_CLASS, SZ_2M);
}

CASE_UNDER(CMS, young_generation_is_kept_small_unless_a_flag_sizes_it)
{
	settings.max_heap_size = SZ_512M;
	boot();
	CHECK_EQ(counter(KJVM_STAT_YOUNG_MAX), NR_WORKERS * SZ_16M);
	shut_down();
	settings.max_new_size = SZ_128M;
	boot();
	CHECK_EQ(counter(KJVM_STAT_YOUNG_MAX), SZ_128M);
}
