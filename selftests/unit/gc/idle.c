// SPDX-License-Identifier: GPL-2.0
/* The heap of a program that has stopped allocating. The main thread plays the watcher. */
#include "mock.h"

/* So long that every idle time here ends too soon, however slow the machine. */
#define DELAY_MS 60000

static u64 heap_pages(void)
{
	return atomic64_read(&vm.sandbox.account.used[KJVM_USE_HEAP]);
}

static void boot_watched(void)
{
	settings.idle_gc_delay_millis = DELAY_MS;
	kjvm_option_given(&settings, IdleGCDelayMillis) = true;
	boot();
}

static void look(void)
{
	CHECK_EQ(kjvm_heap_shrink_if_idle(&main_thread->mutator), 0);
}

static void go_idle(void)
{
	look();
	look();
}

static void make_garbage(u32 bytes)
{
	for (u32 made = 0; made < bytes; made += NODE_SIZE)
		new_node(0);
}

CASE_UNDER_EACH(idle_heap_shrinks_to_fit_and_grows_back_without_a_collection)
{
	u64 first;

	boot_watched();
	first = heap_pages();
	grow_list(&vm.globals[0], 10000);
	make_garbage(SZ_1M);
	go_idle();
	CHECK_EQ(count_in_log("[GC (Idle VM)"), 1);
	CHECK_LT(heap_pages(), SZ_512K + 1);
	CHECK_EQ(counter(KJVM_STAT_EDEN_CAPACITY), KJVM_GRANULE);
	CHECK_EQ(kjvm_heap_idle_delay(&vm.heap), MAX_SCHEDULE_TIMEOUT);

	make_garbage(SZ_32K);
	CHECK_LT(heap_pages(), SZ_512K + 1);
	make_garbage(SZ_1M);
	CHECK_EQ(heap_pages(), first);
	CHECK_EQ(counter(KJVM_STAT_YOUNG_GC_COUNT) + counter(KJVM_STAT_FULL_GC_COUNT), 1);
	CHECK_EQ(vm.handler_wakeups, 1);
	collect_young();
	CHECK_EQ(check_list(vm.globals[0]), 10000);
}

CASE(heap_does_not_shrink_while_the_program_allocates)
{
	boot_watched();
	for (int i = 0; i < 10; i++) {
		make_garbage(SZ_64K);
		look();
	}
	CHECK_EQ(counter(KJVM_STAT_YOUNG_GC_COUNT), 0);
}

CASE(idle_time_that_ends_soon_doubles_the_delay)
{
	boot_watched();
	for (int rounds = 0; rounds < 3; rounds++) {
		CHECK_EQ(kjvm_heap_idle_delay(&vm.heap), msecs_to_jiffies(DELAY_MS << rounds));
		go_idle();
		make_garbage(SZ_128K);
	}
}

CASE_UNDER_EACH(resting_heap_takes_a_large_object_and_a_full_collection)
{
	boot_watched();
	grow_list(&vm.globals[0], 1000);
	go_idle();
	vm.globals[1] = new_array(BYTES, SZ_1M);
	CHECK(is_in(vm.globals[1], "eden"));
	go_idle();
	CHECK_EQ(count_in_log("(Idle VM)"), 2);
	collect_full();
	CHECK_EQ(check_list(vm.globals[0]), 1000);
}

CASE_UNDER_EACH(heap_that_cannot_grow_back_goes_on_at_its_small_size)
{
	boot_watched();
	grow_list(&vm.globals[0], 1000);
	go_idle();
	vm.sandbox.account.limit = atomic64_read(&vm.sandbox.account.total);
	make_garbage(SZ_1M);
	CHECK_LT(heap_pages(), SZ_512K);
	CHECK_EQ(check_list(vm.globals[0]), 1000);
}

static void check_no_shrinking(void)
{
	u64 first = heap_pages();

	CHECK_EQ(kjvm_heap_idle_delay(&vm.heap), MAX_SCHEDULE_TIMEOUT);
	go_idle();
	CHECK_EQ(heap_pages(), first);
	CHECK_EQ(counter(KJVM_STAT_YOUNG_GC_COUNT), 0);
}

CASE(heap_does_not_shrink_in_a_vm_that_is_not_resident)
{
	boot();
	check_no_shrinking();
}

CASE(heap_does_not_shrink_below_a_size_that_a_flag_has_set)
{
	settings.initial_heap_size = SZ_8M;
	boot_watched();
	check_no_shrinking();
	shut_down();
	settings.initial_heap_size = 0;
	settings.new_size = SZ_4M;
	boot_watched();
	check_no_shrinking();
}
