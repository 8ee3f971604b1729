// SPDX-License-Identifier: GPL-2.0
/* Where objects start, when they are promoted, and which collection runs. */
#include "mock.h"

#define MIB(n) ((n) * SZ_1M)

CASE(objects_start_in_eden_and_dead_cycles_are_collected)
{
	boot();
	vm.globals[0] = new_node(1);
	vm.globals[1] = new_node(2);
	store(vm.globals[0], LEFT, vm.globals[1]);
	store(vm.globals[1], LEFT, vm.globals[0]);
	CHECK(is_in(vm.globals[0], "eden"));
	vm.globals[1] = KJVM_NULL;
	collect_young();
	CHECK_EQ(kjvm_heap_used(&vm.heap), 2 * NODE_SIZE);
	vm.globals[0] = KJVM_NULL;
	collect_young();
	CHECK_EQ(kjvm_heap_used(&vm.heap), 0);
}

CASE(buffers_serve_small_objects_unless_they_are_turned_off)
{
	boot();
	new_node(0);
	CHECK_GT(counter(KJVM_STAT_EDEN_USED), SZ_1K);
	shut_down();
	settings.use_tlab = false;
	boot();
	new_node(0);
	CHECK(!kjvm_heap_bump(vm.heap.buffer, NODE_SIZE));
	CHECK_EQ(counter(KJVM_STAT_EDEN_USED), NODE_SIZE);
}

static void allocate_a_little(struct thread *self)
{
	CHECK(try_new(self, NODE, 0));
}

CASE(buffers_belong_to_cpus_and_not_to_threads)
{
	boot();
	for (int i = 0; i < 100; i++) {
		start_thread(allocate_a_little);
		join_threads();
	}
	CHECK_LT(counter(KJVM_STAT_EDEN_USED),
		 (collector->buffers.size + 100 * NODE_SIZE) * num_possible_cpus());
}

CASE(objects_over_the_pretenure_threshold_start_old)
{
	settings.pretenure_size_threshold = 1000;
	boot();
	new_node(0);
	CHECK(is_in(new_array(BYTES, 1000 - KJVM_ELEMENTS_OFFSET), "eden"));
	CHECK(is_in(new_array(BYTES, 1001 - KJVM_ELEMENTS_OFFSET), "old"));
}

CASE(objects_are_promoted_at_the_tenuring_threshold)
{
	for (u32 threshold = 0; threshold <= KJVM_MAX_AGE; threshold += 5) {
		settings.max_tenuring_threshold = threshold;
		boot();
		vm.globals[0] = new_node(0);
		for (u32 age = 1; age <= threshold; age++) {
			collect_young();
			CHECK(is_in(vm.globals[0], "survivor"));
			CHECK_EQ(kjvm_mark_age(object_of(vm.globals[0])->mark), age);
		}
		collect_young();
		CHECK(is_in(vm.globals[0], "old"));
		shut_down();
	}
}

static bool is_promoted_early(u64 target_survivor_ratio)
{
	bool promoted;

	fix_sizes(MIB(20), MIB(10));
	settings.target_survivor_ratio = target_survivor_ratio;
	boot();
	vm.globals[0] = new_array(BYTES, 600 * SZ_1K);
	collect_young();
	collect_young();
	promoted = is_in(vm.globals[0], "old");
	shut_down();
	return promoted;
}

CASE(a_crowded_survivor_space_lowers_the_threshold)
{
	CHECK(is_promoted_early(50));
	CHECK(!is_promoted_early(70));
}

CASE_UNDER_EACH(what_no_survivor_space_can_hold_is_promoted)
{
	fix_sizes(MIB(20), MIB(10));
	boot();
	for (int i = 0; i < 3; i++)
		vm.globals[i] = new_array(BYTES, MIB(2));
	CHECK(is_in(new_array(BYTES, MIB(4)), "eden"));
	CHECK_EQ(counter(KJVM_STAT_YOUNG_GC_COUNT), 1);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 0);
	CHECK_EQ(counter(KJVM_STAT_OLD_USED) / SZ_1K, 6144);
}

/* Leaves room for 2 MiB in the old generation, with no promotion on record. */
static void boot_with_little_room(void)
{
	fix_sizes(MIB(20), MIB(10));
	boot();
	vm.globals[0] = new_array(BYTES, MIB(8));
}

CASE(young_collection_is_risked_only_under_handle_promotion_failure)
{
	for (int risk = 0; risk < 2; risk++) {
		settings.handle_promotion_failure = risk;
		clear_log();
		boot_with_little_room();
		for (int i = 0; i < 10; i++)
			new_array(BYTES, MIB(1));
		CHECK_EQ(count_in_log("[DefNew"), risk);
		CHECK_EQ(count_in_log("[Full GC"), !risk);
		shut_down();
	}
}

CASE(large_promotions_so_far_call_for_a_full_collection)
{
	fix_sizes(MIB(20), MIB(10));
	boot();
	for (int i = 0; i < 14; i++)
		vm.globals[i] = new_array(BYTES, MIB(1));
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 0);
	new_array(BYTES, MIB(1));
	CHECK_EQ(counter(KJVM_STAT_YOUNG_GC_COUNT), 1);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 1);
}

CASE_UNDER_EACH(failed_promotion_loses_nothing)
{
	const u64 biased = KJVM_MARK_BIASED | 77ULL << KJVM_MARK_INDEX_SHIFT;
	u32 count = MIB(3) / NODE_SIZE;

	settings.mark_stack_size = 2;
	boot_with_little_room();
	vm.globals[3] = new_array(REFS, 1000);
	for (u32 i = 0; i < 1000; i++) {
		vm.globals[1] = new_node(i);
		object_of(vm.globals[1])->mark = biased;
		store(vm.globals[3], element(i), vm.globals[1]);
	}
	vm.globals[1] = KJVM_NULL;
	grow_list(&vm.globals[1], 1);
	store(vm.globals[1], RIGHT, vm.globals[3]);
	vm.weak_root = vm.globals[3];
	vm.globals[3] = KJVM_NULL;
	grow_list(&vm.globals[1], count - 1);
	grow_list(&vm.globals[2], count);

	new_array(BYTES, MIB(3));
	CHECK_EQ(failed_promotions(), 1);
	CHECK_EQ(check_list(vm.globals[1]), count);
	CHECK_EQ(check_list(vm.globals[2]), count);
	for (u32 i = 0; i < 1000; i++) {
		jref node = field(jref, vm.weak_root, element(i));

		CHECK_EQ(field(u32, node, VALUE), i);
		CHECK_EQ(object_of(node)->mark & ~KJVM_MARK_AGE_MASK, biased);
	}
}

CASE_UNDER_EACH(young_collection_reads_only_the_dirty_cards_of_an_array)
{
	const u32 length = MIB(1), hidden = length / 2;
	jref young;

	settings.verify_before_gc = false;
	settings.verify_after_gc = false;
	boot();
	vm.globals[0] = new_array(REFS, length);
	collect_full();
	young = new_node(7);
	store(vm.globals[0], element(length - 1), young);
	field(jref, vm.globals[0], element(hidden)) = young;
	collect_young();
	CHECK(is_in(field(jref, vm.globals[0], element(length - 1)), "survivor"));
	CHECK_EQ(field(jref, vm.globals[0], element(hidden)), young);
}

CASE(explicit_collection_can_be_disabled)
{
	settings.disable_explicit_gc = true;
	boot();
	collect_full();
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 0);
	CHECK_EQ(kjvm_heap_collect(&main_thread->mutator, KJVM_GC_METASPACE), 0);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 1);
	CHECK_EQ(counter(KJVM_STAT_LAST_GC_CAUSE), KJVM_CAUSE_METADATA_THRESHOLD);
	CHECK_EQ(counter(KJVM_STAT_GC_CAUSE), KJVM_CAUSE_NONE);
}

CASE_UNDER_EACH(stress_mode_collects_at_every_nth_allocation_and_poisons)
{
	jref stale;

	settings.gc_alot_interval = 3;
	boot();
	for (int i = 0; i < 300; i++) {
		stale = new_node(0);
		for (int j = 0; j < 3; j++)
			new_node(0);
		CHECK_GT(object_of(stale)->class_id, NR_CLASSES);
	}
	CHECK_EQ(counter(KJVM_STAT_YOUNG_GC_COUNT) + counter(KJVM_STAT_FULL_GC_COUNT), 400);
	CHECK_GT(counter(KJVM_STAT_FULL_GC_COUNT), 0);
}
