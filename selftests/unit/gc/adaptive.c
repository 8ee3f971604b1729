// SPDX-License-Identifier: GPL-2.0
/*
 * Parallel Scavenge's sizing. A model of a program gives the times, with noise, so
 * that a case shows where the sizes converge however busy the machine is.
 */
#include <stdlib.h>

#include "gc/collectors/generational/generations.h"
#include "mock.h"

#define MS		NSEC_PER_MSEC
#define generations	kjvm_generations_of(collector)
#define SETTLING	60
#define WATCHING	30

/* It allocates a MiB a millisecond. A pause has a fixed part, and one for each MiB. */
static u64 fixed_ns, ns_per_mib;

static u64 program_ns(void)
{
	return (u64)generations->sizing.young * MS / SZ_1M;
}

static u64 pause_ns(void)
{
	return fixed_ns + generations->sizing.young * ns_per_mib / SZ_1M;
}

static u64 permille_in_pauses(void)
{
	return pause_ns() * 1000 / (pause_ns() + program_ns());
}

static u64 with_noise(u64 ns)
{
	return ns * (95 + rand() % 11) / 100;
}

static void run_model(int collections)
{
	CHECK_EQ(kjvm_pause_begin(&main_thread->mutator), 0);
	while (collections--)
		kjvm_adapt_young(collector, with_noise(pause_ns()), with_noise(program_ns()));
	kjvm_pause_end(&main_thread->mutator);
}

/* Returns the size, which must have stopped changing. */
static u32 converge(void)
{
	u32 size;

	run_model(SETTLING);
	size = generations->sizing.young;
	for (int i = 0; i < WATCHING; i++) {
		run_model(1);
		CHECK_EQ(generations->sizing.young, size);
	}
	return size;
}

static void boot_model(void)
{
	settings.max_heap_size = SZ_256M;
	boot();
}

CASE_UNDER(PARALLEL, young_generation_converges_on_the_time_ratio_from_both_sides)
{
	u32 large;

	settings.gc_time_ratio = 19;
	boot_model();
	fixed_ns = 2 * MS;
	large = converge();
	CHECK_LT(permille_in_pauses(), 50 + 1);
	CHECK_GT(permille_in_pauses(), 25 - 1);

	fixed_ns = MS / 4;
	CHECK_LT(converge(), large / 3);
	CHECK_LT(permille_in_pauses(), 50 + 1);
	CHECK_GT(permille_in_pauses(), 25 - 1);
}

CASE_UNDER(PARALLEL, pause_goal_comes_before_the_time_ratio)
{
	u32 large;

	settings.max_gc_pause_millis = 10;
	boot_model();
	fixed_ns = MS;
	ns_per_mib = MS / 4;
	large = converge();
	CHECK_LT(pause_ns(), 10 * MS);
	CHECK_GT(pause_ns(), 7 * MS);

	ns_per_mib = MS;
	CHECK_LT(converge(), large / 3);
	CHECK_LT(pause_ns(), 10 * MS);
	CHECK_GT(pause_ns(), 7 * MS);
}

CASE_UNDER(PARALLEL, goals_that_cannot_be_met_end_at_the_limits)
{
	boot_model();
	fixed_ns = 50 * MS;
	CHECK_EQ(converge(), generations->sizing.young_max);
	settings.max_gc_pause_millis = 10;
	CHECK_EQ(converge(), generations->sizing.young_min);
}

CASE_UNDER(PARALLEL, old_generation_gets_the_room_that_makes_full_collections_rare_enough)
{
	settings.gc_time_ratio = 19;
	boot_model();
	CHECK_EQ(kjvm_pause_begin(&main_thread->mutator), 0);
	/* A MiB is promoted in 10 ms, so a pause of 20 ms wants 38 MiB, and has no use for 78. */
	for (int i = 0; i < SETTLING; i++)
		kjvm_adapt_old(collector, with_noise(20 * MS),
			       (generations->adaptive.old_room ?: SZ_1M) * 10ULL * MS / SZ_1M);
	kjvm_pause_end(&main_thread->mutator);
	CHECK(!kjvm_old_is_due(collector, 37 * SZ_1M));
	CHECK(kjvm_old_is_due(collector, 78 * SZ_1M));
}

CASE_UNDER(PARALLEL, tenuring_threshold_shifts_work_to_the_cheaper_collection)
{
	boot();
	generations->adaptive.minor = (struct kjvm_gc_times){ MS, 100 * MS };
	for (u32 expected = 6; expected; expected--) {
		collect_young();
		CHECK_EQ(counter(KJVM_STAT_TENURING_THRESHOLD), expected);
	}
	generations->adaptive.major = (struct kjvm_gc_times){ 10 * MS, 100 * MS };
	for (int i = 0; i < 20; i++)
		collect_young();
	CHECK_EQ(counter(KJVM_STAT_TENURING_THRESHOLD), settings.max_tenuring_threshold);
}

static u32 young_size_after_real_collections(void)
{
	u32 size;

	boot();
	while (counter(KJVM_STAT_YOUNG_GC_COUNT) < 6) {
		vm.globals[0] = KJVM_NULL;
		grow_list(&vm.globals[0], 20000);
	}
	size = generations->sizing.young;
	shut_down();
	kjvm_stat_set(&vm.sandbox.stats, KJVM_STAT_YOUNG_GC_COUNT, 0);
	return size;
}

CASE_UNDER(PARALLEL, real_collections_drive_the_policy_unless_it_is_turned_off)
{
	settings.max_heap_size = SZ_32M;
	settings.new_size = SZ_2M;
	settings.print_adaptive_size_policy = true;
	settings.gc_time_ratio = 0;
	CHECK_EQ(young_size_after_real_collections(), SZ_2M);
	settings.gc_time_ratio = 9999;
	CHECK_GT(young_size_after_real_collections(), SZ_8M);
	CHECK(log_matches("^AdaptiveSizePolicy: minor_cost: 0\\.[0-9]{6} .* young_size: 2048K->"));
	settings.use_adaptive_size_policy = false;
	CHECK_EQ(young_size_after_real_collections(), SZ_2M);
}

#define SURVIVOR_HEAP	(96 * SZ_1M)
#define SURVIVOR_YOUNG	(10 * SZ_1M)

/* Fills Eden until @count collections have run. Each finds 2 MiB alive, that live @lives times. */
static void run_with_survivors(int count, int lives)
{
	for (int i = 0; i < count; i++) {
		u64 collections = counter(KJVM_STAT_YOUNG_GC_COUNT);
		jref *root = &vm.globals[collections % lives];

		*root = KJVM_NULL;
		grow_list(root, SZ_2M / NODE_SIZE);
		while (counter(KJVM_STAT_YOUNG_GC_COUNT) == collections)
			new_array(BYTES, SZ_16K);
		CHECK_EQ(check_list(*root), SZ_2M / NODE_SIZE);
		CHECK_LT(counter(KJVM_STAT_S0_CAPACITY), counter(KJVM_STAT_S0_MAX) + 1);
		CHECK_LT(counter(KJVM_STAT_S1_CAPACITY), counter(KJVM_STAT_S1_MAX) + 1);
		CHECK_LT(kjvm_heap_capacity(&vm.heap), kjvm_heap_max(&vm.heap) + 1);
	}
}

static void check_survivors(u64 size)
{
	CHECK_EQ(counter(KJVM_STAT_S0_CAPACITY), size);
	CHECK_EQ(counter(KJVM_STAT_S1_CAPACITY), size);
	CHECK_EQ(counter(KJVM_STAT_EDEN_CAPACITY), SURVIVOR_YOUNG - 2 * size);
}

CASE_UNDER(PARALLEL, survivor_spaces_grow_until_nothing_is_promoted_and_shrink_back)
{
	const u8 *base;
	u64 promoted;

	settings.verify_before_gc = false;
	settings.min_survivor_ratio = 4;
	fix_sizes(SURVIVOR_HEAP, SURVIVOR_YOUNG);
	boot();
	base = vm.heap.objects.base;
	run_with_survivors(6, 1);
	check_survivors(SURVIVOR_YOUNG / 4);
	promoted = counter(KJVM_STAT_OLD_USED);
	run_with_survivors(2, 1);
	CHECK_EQ(counter(KJVM_STAT_OLD_USED), promoted);

	vm.globals[0] = KJVM_NULL;
	while (counter(KJVM_STAT_YOUNG_GC_COUNT) < 24) {
		vm.globals[0] = new_array(BYTES, SZ_16K);
		CHECK_LT(kjvm_heap_capacity(&vm.heap), kjvm_heap_max(&vm.heap) + 1);
	}
	check_survivors(SZ_1M);
	/* None of that took a new mapping. */
	CHECK(vm.heap.objects.base == base);
}

CASE_UNDER(PARALLEL, survivor_spaces_do_not_grow_for_objects_that_live_on)
{
	settings.verify_before_gc = false;
	fix_sizes(SURVIVOR_HEAP, SURVIVOR_YOUNG);
	boot();
	run_with_survivors(5, 5);
	check_survivors(SZ_1M);
}
