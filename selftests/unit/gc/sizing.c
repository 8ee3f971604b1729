// SPDX-License-Identifier: GPL-2.0
/* A heap that takes and returns pages, and one that runs out of them. */
#include "mock.h"

static u64 heap_pages(void)
{
	return atomic64_read(&vm.sandbox.account.used[KJVM_USE_HEAP]);
}

static u64 total_memory(void)
{
	return atomic64_read(&vm.sandbox.account.total);
}

/* Keeps arrays of @size bytes until there is no room, and returns their total. */
static u64 fill_heap(u32 size)
{
	u64 total = 0;
	jref array;

	while ((array = try_new(main_thread, REFS, (size - KJVM_ELEMENTS_OFFSET) / sizeof(jref)))) {
		store(array, element(0), vm.globals[0]);
		vm.globals[0] = array;
		total += size;
	}
	return total;
}

CASE(default_heap_starts_small)
{
	boot();
	CHECK_LT(total_memory(), SZ_4M + SZ_512K);
	CHECK_GT(kjvm_heap_max(&vm.heap), 60 * SZ_1M);
}

CASE(sizes_follow_the_flags)
{
	settings.max_heap_size = 80 * SZ_1M;
	settings.initial_heap_size = 24 * SZ_1M;
	settings.new_ratio = 3;
	settings.survivor_ratio = 4;
	boot();
	CHECK_EQ(heap_pages(), 24 * SZ_1M);
	CHECK_EQ(counter(KJVM_STAT_EDEN_CAPACITY), SZ_4M);
	CHECK_EQ(counter(KJVM_STAT_S0_CAPACITY), SZ_1M);
	CHECK_EQ(counter(KJVM_STAT_OLD_MAX), 60 * SZ_1M);
	shut_down();
	settings.new_size = SZ_2M;
	settings.max_new_size = SZ_8M;
	boot();
	CHECK_EQ(counter(KJVM_STAT_OLD_CAPACITY), 22 * SZ_1M);
	CHECK_EQ(counter(KJVM_STAT_OLD_MAX), 72 * SZ_1M);
}

CASE(heap_grows_to_its_maximum_and_shrinks_back)
{
	u64 initial;

	settings.max_heap_size = SZ_16M;
	boot();
	initial = total_memory();
	CHECK_GT(fill_heap(SZ_4K), kjvm_heap_max(&vm.heap) * 95 / 100);
	CHECK_EQ(heap_pages(), SZ_16M);
	vm.globals[0] = KJVM_NULL;
	collect_full();
	CHECK_EQ(heap_pages(), SZ_16M);
	for (int i = 0; i < 3; i++)
		collect_full();
	CHECK_EQ(total_memory(), initial);
	CHECK_GT(fill_heap(SZ_64K), kjvm_heap_max(&vm.heap) * 9 / 10);
}

CASE(old_generation_keeps_its_free_share_between_the_two_ratios)
{
	settings.min_heap_free_ratio = 50;
	settings.max_heap_free_ratio = 75;
	boot();
	vm.globals[0] = new_array(BYTES, SZ_8M - KJVM_ELEMENTS_OFFSET);
	vm.globals[1] = new_array(BYTES, SZ_2M - KJVM_ELEMENTS_OFFSET);
	collect_full();
	CHECK_EQ(counter(KJVM_STAT_OLD_CAPACITY), 20 * SZ_1M);
	vm.globals[0] = KJVM_NULL;
	for (int i = 0; i < 4; i++)
		collect_full();
	CHECK_EQ(counter(KJVM_STAT_OLD_CAPACITY), SZ_8M);
}

CASE_UNDER_EACH(young_generation_grows_when_collections_take_much_of_the_time)
{
	settings.verify_before_gc = false;
	settings.verify_after_gc = false;
	boot();
	for (int i = 0; i < 100 && counter(KJVM_STAT_EDEN_CAPACITY) < SZ_8M; i++) {
		vm.globals[0] = KJVM_NULL;
		grow_list(&vm.globals[0], 100000);
	}
	CHECK_GT(counter(KJVM_STAT_EDEN_CAPACITY), SZ_8M - 1);
}

CASE_UNDER_EACH(heap_stops_growing_at_the_memory_limit)
{
	vm.sandbox.account.limit = 12 * SZ_1M;
	boot();
	CHECK_GT(fill_heap(SZ_4K), SZ_8M);
	vm.globals[0] = KJVM_NULL;
	grow_list(&vm.globals[1], 1000);
	collect_full();
	CHECK_EQ(check_list(vm.globals[1]), 1000);
}

CASE(heap_that_cannot_start_names_the_cure_and_leaks_nothing)
{
	struct kjvm_error error;
	int failures = 0;

	settings.initial_heap_size = SZ_1M;
	for (vm.sandbox.account.limit = 0; try_boot(&error); vm.sandbox.account.limit += SZ_16K) {
		CHECK(strstr(error.text, "--memory-limit"));
		CHECK_EQ(total_memory(), 0);
		failures++;
	}
	CHECK_GT(failures, 64);
}

CASE_UNDER_EACH(every_page_of_the_cage_and_its_cards_is_mapped)
{
	const struct kjvm_objects *objects = &vm.heap.objects;
	const u8 *marks;

	settings.max_heap_size = SZ_16M + SZ_1M;
	boot();
	CHECK_EQ(objects->mask, SZ_32M - 1);
	for (long at = -KJVM_CAGE_GUARD; at < SZ_32M + KJVM_CAGE_GUARD; at += PAGE_SIZE)
		READ_ONCE(objects->base[at]);
	READ_ONCE(vm.heap.cards[objects->mask >> KJVM_CARD_SHIFT]);

	/* A stray write must not reach the collector's tables, of which this is the first. */
	marks = kjvm_memory_table(&collector->memory, KJVM_TABLE_MARKS);
	CHECK(marks >= objects->base + SZ_32M + KJVM_CAGE_GUARD);
}

CASE_UNDER_EACH(largest_heap_reaches_offsets_near_4_gib)
{
	settings.max_heap_size = KJVM_HEAP_MAX;
	settings.max_new_size = SZ_4M;
	boot();
	grow_list(&vm.globals[0], 200000);
	collect_young();
	collect_young();
	grow_list(&vm.globals[0], 1);
	CHECK_GT(kjvm_offset_of(vm.globals[0]), kjvm_memory_max() - SZ_8M);
	collect_full();
	CHECK_EQ(check_list(vm.globals[0]), 200001);
}
