// SPDX-License-Identifier: GPL-2.0
/* G1's regions: humongous objects, mixed collections, failures, sizes, and its verifier. */
#include "g1.h"
#include "gc/driver/verify.h"
#include "gc/walk.h"

#define table	(vm.globals[0])
#define large	(vm.globals[1])
#define other	(vm.globals[2])

#define ITEM_SIZE	SZ_1K
#define PER_REGION	(REGION / ITEM_SIZE)

static u32 region_of(jref ref)
{
	return kjvm_offset_of(ref) / REGION;
}

static jref item(u32 i)
{
	return field(jref, table, element(i));
}

/* Old regions that are full of numbered items, in their order, and a table of those. */
static void fill_regions(u32 count)
{
	table = new_array(REFS, count * PER_REGION);
	for (u32 i = 0; i < count * PER_REGION; i++) {
		jref array = new_array(BYTES, ITEM_SIZE - KJVM_ELEMENTS_OFFSET);

		field(u32, array, KJVM_ELEMENTS_OFFSET) = i;
		store(table, element(i), array);
	}
	collect_full();
}

static void check_items(void)
{
	for (u32 i = 0; i < object_of(table)->length; i++)
		CHECK(!item(i) || field(u32, item(i), KJVM_ELEMENTS_OFFSET) == i);
}

/* Leaves @keep(region) items alive in each region, and marks. */
static void thin_out(u32 (*keep)(u32 region))
{
	static u32 kept[SZ_8K];

	for (u32 i = 0; i < object_of(table)->length; i++) {
		if (kept[region_of(item(i))]++ >= keep(region_of(item(i))))
			store(table, element(i), KJVM_NULL);
	}
	begin_g1_cycle();
	finish_g1_cycle();
}

static u32 a_quarter(u32 region)
{
	return PER_REGION / 4;
}

static u32 all_or_none(u32 region)
{
	return region % 2 ? PER_REGION : 0;
}

static u32 more_further_down(u32 region)
{
	return region < 30 ? PER_REGION * 3 / 4 : 2;
}

static void run_mixed_collections(void)
{
	for (int i = 0; the_g1->policy.nr_candidates; i++) {
		CHECK_LT(i, 100);
		collect_young();
	}
	check_items();
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 1);
}

CASE_UNDER(G1, g1_cleanup_frees_the_regions_in_which_nothing_lives)
{
	boot_g1(SZ_8M);
	fill_regions(40);
	thin_out(all_or_none);
	CHECK_LT(count_regions(KJVM_REGION_OLD), 24);
	CHECK_EQ(count_in_log("(mixed)"), 0);
	CHECK_EQ(counter(KJVM_STAT_CONCURRENT_GC_COUNT), 2);
	check_items();
}

CASE_UNDER(G1, g1_mixed_collections_gather_what_lives_in_sparse_regions)
{
	settings.g1_heap_waste_percent = 0;
	boot_g1(SZ_8M);
	fill_regions(40);
	thin_out(a_quarter);
	CHECK_GT(count_regions(KJVM_REGION_OLD), 39);
	run_mixed_collections();
	CHECK_GT(count_in_log("(mixed)"), 1);
	CHECK_LT(count_regions(KJVM_REGION_OLD), 16);
}

CASE_UNDER(G1, g1_mixed_collection_takes_the_emptiest_regions_first)
{
	static u32 regions[40 * PER_REGION];
	u32 moved = 0;

	settings.g1_old_cset_threshold_percent = 5;
	boot_g1(SZ_8M);
	fill_regions(40);
	thin_out(more_further_down);
	for (u32 i = 0; i < ARRAY_SIZE(regions); i++)
		regions[i] = region_of(item(i));
	collect_young();
	for (u32 i = 0; i < ARRAY_SIZE(regions); i++) {
		if (region_of(item(i)) != regions[i]) {
			CHECK_GT(regions[i], 29);
			moved++;
		}
	}
	CHECK_GT(moved, 0);
}

static u32 regions_in_a_mixed_collection(u64 copy_ns)
{
	the_g1->policy.fixed_ns = (struct kjvm_estimate){};
	the_g1->policy.card_ns = (struct kjvm_estimate){};
	the_g1->policy.copy_ns = (struct kjvm_estimate){ .average = copy_ns };
	collect_young();
	return the_g1->pause.old_regions;
}

CASE_UNDER(G1, g1_mixed_collection_takes_what_fits_the_pause_goal)
{
	/* At this cost for a KiB, a region takes 10 ms. */
	const u64 copy_ns = 10 * NSEC_PER_MSEC / (REGION / 4 / SZ_1K);

	settings.max_gc_pause_millis = 55;
	settings.g1_mixed_gc_count_target = 20;
	boot_g1(SZ_8M);
	fill_regions(40);
	thin_out(a_quarter);
	CHECK_EQ(regions_in_a_mixed_collection(copy_ns), 5);
	/* Then the least that G1MixedGCCountTarget allows, and the most that a pause may take. */
	CHECK_EQ(regions_in_a_mixed_collection(copy_ns * 100), 2);
	CHECK_EQ(regions_in_a_mixed_collection(1), 13);
}

CASE_UNDER(G1, g1_full_remembered_set_names_whole_regions)
{
	u32 coarsened = 0;

	settings.g1_rset_region_entries = 1;
	settings.g1_heap_waste_percent = 0;
	boot_g1(SZ_8M);
	large = new_array(REFS, REGION);
	fill_regions(20);
	for (u32 i = 0; i < REGION; i += 16)
		store(large, element(i), item(i / 16 % (20 * PER_REGION)));
	for (u32 i = 0; i < REGION; i += 16) {
		if (i / 16 % 4)
			store(large, element(i), KJVM_NULL);
	}
	thin_out(a_quarter);
	kjvm_for_each_region(i, kjvm_regions_of(collector))
		coarsened += atomic_read(&kjvm_regions_of(collector)->remsets[i].whole_regions);
	CHECK_GT(coarsened, 0);
	run_mixed_collections();
	for (u32 i = 0; i < REGION; i += 64)
		CHECK_EQ(field(u32, field(jref, large, element(i)), KJVM_ELEMENTS_OFFSET),
			 i / 16 % (20 * PER_REGION));
}

CASE_UNDER(G1, g1_object_of_over_half_a_region_is_humongous)
{
	boot_g1(SZ_4M);
	CHECK(is_in(new_array(BYTES, REGION / 2 - KJVM_ELEMENTS_OFFSET), "eden"));
	CHECK(is_in(new_array(BYTES, REGION / 2), "old"));
	new_array(BYTES, 3 * REGION);
	CHECK_EQ(count_regions(KJVM_REGION_HUMONGOUS), 2);
	CHECK_EQ(count_regions(KJVM_REGION_HUMONGOUS_TAIL), 3);
	CHECK(!kjvm_heap_try_allocate(&vm.heap, vm.classes[BYTES], REGION / 2));
}

CASE_UNDER(G1, g1_young_collection_frees_a_humongous_array_that_nothing_refers_to)
{
	boot_g1(SZ_4M);
	other = new_node(1);
	promote_all();
	vm.weak_root = new_array(BYTES, REGION);
	store(other, LEFT, vm.weak_root);
	/* The first moves the card to the array's remembered set, where the second finds it. */
	collect_young();
	collect_young();
	CHECK(vm.weak_root);
	store(other, LEFT, KJVM_NULL);
	collect_young();
	CHECK(!vm.weak_root);
	CHECK_EQ(count_regions(KJVM_REGION_HUMONGOUS), 0);
}

CASE_UNDER(G1, g1_other_humongous_objects_wait_for_a_cycle)
{
	settings.g1_eager_reclaim_humongous = false;
	boot_g1(SZ_4M);
	new_array(BYTES, REGION);
	new_array(REFS, REGION);
	large = new_array(REFS, REGION);
	begin_g1_cycle();
	CHECK_EQ(count_regions(KJVM_REGION_HUMONGOUS), 3);
	finish_g1_cycle();
	CHECK_EQ(count_regions(KJVM_REGION_HUMONGOUS), 1);
}

CASE_UNDER(G1, g1_full_collection_makes_one_run_of_the_free_regions)
{
	boot_g1(SZ_4M);
	for (int i = 0; i < 28; i++) {
		vm.globals[i] = new_array(REFS, REGION / sizeof(jref));
		store(vm.globals[i], element(i), vm.globals[i]);
	}
	for (int i = 0; i < 28; i += 2)
		vm.globals[i] = KJVM_NULL;
	new_array(BYTES, 30 * REGION);
	CHECK_EQ(count_in_log("[Full GC (Allocation Failure) "), 1);
	for (int i = 1; i < 28; i += 2)
		CHECK_EQ(field(jref, vm.globals[i], element(i)), vm.globals[i]);
}

CASE_UNDER(G1, g1_evacuation_without_room_loses_nothing)
{
	settings.new_size = SZ_1M;
	boot_g1(SZ_2M);
	grow_list(&table, SZ_512K / NODE_SIZE);
	CHECK_EQ(counter(KJVM_STAT_YOUNG_GC_COUNT), 0);
	/* Then humongous objects may take the room that the list will need. */
	the_g1->policy.survival.average = 0;
	while (count_regions(KJVM_REGION_FREE) > 2)
		vm.globals[count_regions(KJVM_REGION_FREE)] = new_array(BYTES, REGION / 2);
	collect_young();
	CHECK_GT(count_in_log(" (to-space exhausted), "), 0);
	CHECK_EQ(check_list(table), SZ_512K / NODE_SIZE);
}

CASE_UNDER(G1, g1_full_collection_aborts_a_cycle)
{
	boot_g1(SZ_4M);
	fill_regions(10);
	begin_g1_cycle();
	for (u32 i = 0; i < 10 * PER_REGION; i += 2)
		store(table, element(i), KJVM_NULL);
	collect_full();
	CHECK(!vm.heap.snapshot);
	begin_g1_cycle();
	finish_g1_cycle();
	CHECK_EQ(counter(KJVM_STAT_CONCURRENT_GC_COUNT), 2);
	check_items();
}

CASE_UNDER(G1, g1_cycle_unloads_a_class_with_its_last_instance)
{
	settings.explicit_gc_invokes_concurrent = true;
	boot_g1(SZ_4M);
	vm.classes[PLUGIN]->mirror = new_array(MIRROR, 0);
	grow_list(&vm.plugin_static, 10);
	other = new_array(PLUGIN, 0);
	collect_full();
	CHECK(!vm.plugin_unloaded);
	CHECK_EQ(check_list(vm.plugin_static), 10);
	other = KJVM_NULL;
	collect_full();
	CHECK(vm.plugin_freed);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 0);
}

CASE_UNDER(G1, g1_compacts_if_it_can_have_no_thread_for_a_cycle)
{
	vm.max_helpers = 0;
	settings.explicit_gc_invokes_concurrent = true;
	boot_g1(SZ_4M);
	collect_full();
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 1);
}

static u64 eden_at_a_cost_of(u64 ns_per_kib)
{
	for (int i = 0; i < 10; i++) {
		the_g1->policy.fixed_ns = (struct kjvm_estimate){};
		the_g1->policy.survival = (struct kjvm_estimate){};
		the_g1->policy.young_ns = (struct kjvm_estimate){ .average = ns_per_kib };
		the_g1->pause = (struct kjvm_g1_pause){ .start_ns = ktime_get_ns() };
		kjvm_g1_after_evacuation(the_g1);
	}
	return kjvm_measure(collector).pools[KJVM_EDEN].capacity;
}

CASE_UNDER(G1, g1_eden_follows_the_pause_goal_within_its_bounds)
{
	settings.max_gc_pause_millis = 1000;
	boot_g1(100 * REGION);
	CHECK_EQ(eden_at_a_cost_of(NSEC_PER_SEC / (20 * REGION / SZ_1K + 32)), 20 * REGION);
	CHECK_EQ(eden_at_a_cost_of(NSEC_PER_SEC), 5 * REGION);
	CHECK_EQ(eden_at_a_cost_of(1), 60 * REGION);
}

CASE_UNDER(G1, g1_heap_grows_to_its_maximum_and_shrinks_back)
{
	settings.max_heap_size = SZ_16M;
	boot();
	CHECK_EQ(kjvm_heap_capacity(&vm.heap), SZ_4M);
	for (int i = 0; (vm.globals[i] = try_new(main_thread, BYTES, REGION * 2 - SZ_1K)); i++)
		;
	CHECK_EQ(kjvm_heap_capacity(&vm.heap), SZ_16M);
	CHECK_GT(kjvm_heap_used(&vm.heap), SZ_16M - 4 * REGION);
	memset(vm.globals, 0, sizeof(vm.globals));
	collect_full();
	CHECK_EQ(kjvm_heap_capacity(&vm.heap), SZ_4M);
	CHECK_EQ(count_regions(KJVM_REGION_UNCOMMITTED), (SZ_16M - SZ_4M) / REGION);
}

CASE_UNDER(G1, g1_verifier_finds_a_card_that_a_remembered_set_lacks)
{
	boot_g1(SZ_4M);
	other = new_node(1);
	promote_all();
	large = new_array(BYTES, REGION);
	field(jref, other, LEFT) = large;
	CHECK_EQ(kjvm_heap_collect(&main_thread->mutator, KJVM_GC_SYSTEM_GC), -EINTR);
	CHECK(log_matches("offset 16 of the NODE .* not in that region's remembered set"));
	CHECK_EQ(vm.sandbox.exit.status, KJVM_CORRUPT_HEAP_STATUS);
	vm.sandbox.exit.status = 0;
}

static int count_bytes(void *total, u32 start, u32 end)
{
	*(u32 *)total += end - start;
	return 0;
}

static u32 walked_bytes(void)
{
	u32 total = 0;

	CHECK_EQ(kjvm_pause_begin(&main_thread->mutator), 0);
	CHECK_EQ(kjvm_heap_walk(&vm.heap, count_bytes, &total), 0);
	kjvm_pause_end(&main_thread->mutator);
	return total;
}

/* The remark visits the roots again, and what follows it is delayed. */
static void delay_the_next_phase(void)
{
	if (collector->cause == KJVM_CAUSE_G1_REMARK)
		settings.conc_gc_phase_delay_millis = S32_MAX;
}

CASE_UNDER(G1, g1_heap_walk_leaves_out_what_a_marking_has_found_dead)
{
	boot_g1(SZ_4M);
	other = new_node(1);
	table = new_node(2);
	large = new_array(REFS, REGION);
	promote_all();
	table = KJVM_NULL;
	large = KJVM_NULL;
	CHECK_GT(walked_bytes(), REGION);
	vm.on_callback = delay_the_next_phase;
	settings.initiating_heap_occupancy_percent = 0;
	collect_young();
	while (!counter(KJVM_STAT_CONCURRENT_GC_COUNT))
		CHECK_EQ(kjvm_safepoint_poll(&main_thread->mutator), 0);
	CHECK_EQ(walked_bytes(), NODE_SIZE);
}
