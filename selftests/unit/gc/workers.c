// SPDX-License-Identifier: GPL-2.0
/* The parallel collectors' threads: that they start, share the work, and may be missing. */
#include <unistd.h>

#include "gc/collectors/generational/generations.h"
#include "gc/workers/gang.h"
#include "mock.h"

#define DEPTH		16
#define MAX_TRIES	100

static u64 stolen(void)
{
	u64 count = 0;

	for (u32 i = 0; i < collector->gang->size; i++)
		count += collector->gang->workers[i]->queue.stolen;
	return count;
}

CASE_UNDER_EACH(helpers_start_with_the_first_collection_that_wants_them)
{
	boot();
	new_node(0);
	CHECK_EQ(vm.nr_helpers, 0);
	collect_full();
	CHECK_EQ(vm.nr_helpers, settings.use_parallel_old_gc ? NR_WORKERS - 1 : 0);
	collect_young();
	CHECK_EQ(vm.nr_helpers, settings.use_serial_gc ? 0 : NR_WORKERS - 1);
	CHECK(settings.use_serial_gc || !strcmp(vm.helpers[1].name, "GC Thread#2"));
}

CASE_UNDER(PARALLEL, helpers_are_not_started_for_little_work_unless_they_were_asked_for)
{
	settings.parallel_gc_threads = 0;
	vm.sandbox.placement.nr_cpus = MAX_THREADS;
	fix_sizes(SZ_16M, SZ_8M);
	boot();
	grow_tree(vm.globals, 10);
	collect_young();
	collect_full();
	CHECK_EQ(vm.nr_helpers, 0);

	grow_tree(vm.globals, DEPTH);
	collect_young();
	collect_young();
	check_tree(vm.globals[0], DEPTH);
	CHECK_GT(vm.nr_helpers, 0);
	CHECK_LT(vm.nr_helpers, MAX_THREADS - 1);
}

CASE_UNDER(PARALLEL, helpers_that_cannot_be_had_are_done_without_and_tried_again)
{
	boot();
	for (vm.max_helpers = 0; vm.max_helpers < NR_WORKERS; vm.max_helpers++) {
		grow_tree(vm.globals, 12);
		collect_young();
		collect_full();
		check_tree(vm.globals[0], 12);
		CHECK_EQ(collector->gang->size, vm.max_helpers + 1);
	}
}

/* There is one root, so only stealing can give a second worker anything to do. */
static void check_stealing(void (*collect)(void))
{
	u64 before = stolen();

	for (int i = 0; i < MAX_TRIES && stolen() == before; i++) {
		grow_tree(vm.globals, DEPTH);
		collect();
		check_tree(vm.globals[0], DEPTH);
	}
	CHECK_GT(stolen(), before);
}

CASE_UNDER(PARALLEL, workers_steal_both_copying_and_marking)
{
	fix_sizes(SZ_64M, SZ_32M);
	boot();
	check_stealing(collect_young);
	check_stealing(collect_full);
}

#define SHARED_NODES	1000
#define SHARED_SLOTS	300000

/* Each run of slots leads to the same objects in the same order, so the workers collide. */
static void race_for_objects(void)
{
	vm.globals[1] = new_array(REFS, SHARED_SLOTS);
	for (u32 i = 0; i < SHARED_NODES; i++) {
		jref object = new_array(INTS, i % 10 ? 1 : 1500);

		field(u32, object, element(0)) = i;
		for (u32 slot = i; slot < SHARED_SLOTS; slot += SHARED_NODES)
			store(vm.globals[1], element(slot), object);
	}
	CHECK_EQ(kjvm_pause_begin(&main_thread->mutator), 0);
	CHECK_GT(kjvm_collect(collector, KJVM_CAUSE_GC_ALOT, KJVM_GC_YOUNG), -1);
	kjvm_pause_end(&main_thread->mutator);
	for (u32 slot = 0; slot < SHARED_SLOTS; slot++) {
		jref object = field(jref, vm.globals[1], element(slot));

		CHECK_EQ(object, field(jref, vm.globals[1], element(slot % SHARED_NODES)));
		CHECK_EQ(field(u32, object, element(0)), slot % SHARED_NODES);
	}
}

CASE_UNDER(PAR_NEW, object_that_workers_race_for_is_copied_once)
{
	fix_sizes(SZ_32M, SZ_16M);
	boot();
	for (int i = 0; i < 10; i++)
		race_for_objects();
}

CASE_UNDER(PAR_NEW, object_that_workers_race_for_is_copied_or_left_but_never_both)
{
	fix_sizes(SZ_4M + SZ_2M, SZ_4M);
	boot();
	vm.globals[0] = new_array(BYTES, SZ_2M - SZ_64K);
	for (int i = 0; i < 10; i++) {
		vm.globals[1] = KJVM_NULL;
		collect_full();
		kjvm_promotions_of(collector)->average = 0;
		race_for_objects();
	}
	CHECK_EQ(failed_promotions(), 10);
}

CASE_UNDER(PAR_NEW, copies_that_find_the_stack_full_are_still_scanned)
{
	settings.mark_stack_size = 2;
	fix_sizes(SZ_64M, SZ_32M);
	boot();
	grow_tree(vm.globals, DEPTH + 1);
	collect_young();
	check_tree(vm.globals[0], DEPTH + 1);
	CHECK_GT(collector->grey.overflows, 0);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 0);
}

CASE_UNDER(PAR_NEW, promotion_buffers_waste_little)
{
	const u32 live = NODE_SIZE * ((2 << DEPTH) - 1);

	fix_sizes(SZ_32M, SZ_16M);
	boot();
	grow_tree(vm.globals, DEPTH);
	collect_young();
	CHECK_GT(counter(KJVM_STAT_OLD_USED), 0);
	CHECK_LT(kjvm_heap_used(&vm.heap), live + live / 20);
}

#define SLIDING_OBJECTS 100000

static u32 sliding_length(u32 index)
{
	return index % 5000 == 1 ? 50000 : 2 + index % 23;
}

/* Each round frees less than a region below all the others, so each waits for its neighbour. */
CASE_UNDER(PARALLEL, region_is_not_overwritten_before_its_objects_have_left)
{
	const u32 rounds = 8;

	settings.verify_before_gc = false;
	fix_sizes(SZ_64M, SZ_32M);
	boot();
	for (u32 i = 1; i <= rounds; i++)
		vm.globals[i] = new_array(BYTES, i * 5000);
	for (u32 i = 0; i < SLIDING_OBJECTS; i++) {
		jref array = new_array(REFS, sliding_length(i));

		store(array, element(sliding_length(i) - 1), vm.globals[0]);
		vm.globals[0] = array;
	}
	for (u32 round = 1; round <= rounds; round++) {
		jref array;

		vm.globals[round] = KJVM_NULL;
		collect_full();
		array = vm.globals[0];
		for (u32 i = SLIDING_OBJECTS; i--;) {
			CHECK_EQ(object_of(array)->length, sliding_length(i));
			array = field(jref, array, element(sliding_length(i) - 1));
		}
	}
}

static u32 delay_us;

static void kill_after_delay(struct thread *self)
{
	kjvm_enter_safe_region(&self->mutator);
	usleep(delay_us);
	kill_vm();
}

ADD_CASE(workers_can_be_killed_at_any_moment, ".CMS", CMS)
ADD_CASE(workers_can_be_killed_at_any_moment, ".G1", G1)
CASE_UNDER(PARALLEL, workers_can_be_killed_at_any_moment)
{
	settings.verify_before_gc = false;
	settings.verify_after_gc = false;
	fix_sizes(SZ_16M, SZ_8M);
	for (delay_us = 0; delay_us < 30000; delay_us += 1000) {
		boot();
		vm.globals[DEPTH] = new_array(REFS, SZ_256K);
		grow_tree(vm.globals, 14);
		start_thread(kill_after_delay);
		for (int i = 0; !kjvm_pause_begin(&main_thread->mutator); i++) {
			kjvm_collect(collector, KJVM_CAUSE_GC_ALOT,
				     i % 2 ? KJVM_GC_FULL : KJVM_GC_YOUNG);
			kjvm_pause_end(&main_thread->mutator);
		}
		join_threads();
		shut_down();
	}
}
