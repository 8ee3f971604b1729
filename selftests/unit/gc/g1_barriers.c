// SPDX-License-Identifier: GPL-2.0
/*
 * Each of G1's barriers, in the one situation that needs it. A marking never scans a new
 * object, so one that the program moves there is lost unless a barrier has noted it.
 */
#include <unistd.h>

#include "g1.h"
#include "gc/concurrent/concurrent.h"

#define holder	(vm.globals[0])
#define hideout	(vm.globals[1])
#define source	(vm.globals[2])
#define self	(&main_thread->mutator)

static bool blocked;

void boot_g1(u64 size)
{
	settings.initial_heap_size = size;
	settings.max_heap_size = size;
	settings.g1_heap_region_size = REGION;
	settings.initiating_heap_occupancy_percent = 100;
	boot();
}

void promote_all(void)
{
	collector->tenuring_threshold = 0;
	collect_young();
}

static int run_when_released(struct kjvm_concurrent_thread *thread)
{
	kjvm_enter_safe_region(&thread->mutator);
	while (READ_ONCE(blocked) && !kjvm_concurrent_must_stop(thread))
		usleep(100);
	return kjvm_concurrent_resume(thread) ?: kjvm_g1_run_cycle(thread);
}

void begin_g1_cycle(void)
{
	WRITE_ONCE(blocked, true);
	collector->concurrent->run = run_when_released;
	settings.initiating_heap_occupancy_percent = 0;
	collect_young();
	settings.initiating_heap_occupancy_percent = 100;
	CHECK(vm.heap.snapshot);
}

void finish_g1_cycle(void)
{
	WRITE_ONCE(blocked, false);
	CHECK_EQ(kjvm_concurrent_await(self), 0);
	CHECK(!vm.heap.snapshot);
}

u32 count_regions(enum kjvm_region_kind kind)
{
	static u8 map[SZ_8K];
	u32 size, count = 0, regions = kjvm_heap_region_map(&vm.heap, map, sizeof(map), &size);

	for (u32 i = 0; i < regions; i++)
		count += map[i] >> 4 == kind;
	return count;
}

static void by_store(jref value)
{
	store(holder, element(0), value);
}

static void by_exchange(jref value)
{
	jref old = field(jref, holder, element(0));

	CHECK_EQ(kjvm_cmpxchg_ref(self, holder, element(0), old, value), old);
}

static void by_copy(jref value)
{
	store(source, element(0), value);
	kjvm_copy_refs(self, holder, element(0), source, element(0), 1);
	store(source, element(0), KJVM_NULL);
}

/* The weak root tells whether the marking has found its list. */
static void make_old_list(void)
{
	boot_g1(SZ_4M);
	holder = new_array(REFS, 1);
	source = new_array(REFS, 1);
	grow_list(&hideout, 10);
	promote_all();
	vm.weak_root = hideout;
	hideout = KJVM_NULL;
}

static void hide(jref list)
{
	hideout = new_array(REFS, 1);
	store(hideout, element(0), list);
}

static void check_hidden_list(void)
{
	finish_g1_cycle();
	CHECK(vm.weak_root);
	CHECK_EQ(check_list(field(jref, hideout, element(0))), 10);
}

static void check_overwrite(void (*write)(jref value))
{
	make_old_list();
	by_store(vm.weak_root);
	begin_g1_cycle();
	hide(field(jref, holder, element(0)));
	write(KJVM_NULL);
	check_hidden_list();
}

CASE_UNDER(G1, g1_marking_keeps_what_a_store_overwrites)
{
	check_overwrite(by_store);
}

CASE_UNDER(G1, g1_marking_keeps_what_an_exchange_overwrites)
{
	check_overwrite(by_exchange);
}

CASE_UNDER(G1, g1_marking_keeps_what_an_array_copy_overwrites)
{
	check_overwrite(by_copy);
}

static void check_static_overwrite(bool exchange)
{
	make_old_list();
	vm.plugin_static = vm.weak_root;
	vm.classes[PLUGIN]->mirror = new_array(MIRROR, 0);
	source = new_array(PLUGIN, 0);
	promote_all();
	begin_g1_cycle();
	hide(vm.plugin_static);
	if (exchange)
		kjvm_cmpxchg_static_ref(self, &vm.plugin_static, vm.plugin_static, KJVM_NULL);
	else
		kjvm_store_static_ref(self, &vm.plugin_static, KJVM_NULL);
	check_hidden_list();
}

CASE_UNDER(G1, g1_marking_keeps_what_a_store_to_a_static_overwrites)
{
	check_static_overwrite(false);
}

CASE_UNDER(G1, g1_marking_keeps_what_an_exchange_of_a_static_overwrites)
{
	check_static_overwrite(true);
}

CASE_UNDER(G1, g1_marking_keeps_what_is_read_from_a_weak_root)
{
	make_old_list();
	begin_g1_cycle();
	hide(kjvm_keep_alive(self, vm.weak_root));
	check_hidden_list();
}

CASE_UNDER(G1, g1_marking_drops_what_was_dead_at_its_start)
{
	make_old_list();
	begin_g1_cycle();
	finish_g1_cycle();
	CHECK(!vm.weak_root);
}

CASE_UNDER(G1, g1_marking_scans_the_survivors_before_they_move)
{
	make_old_list();
	hide(vm.weak_root);
	begin_g1_cycle();
	CHECK(is_in(hideout, "survivor"));
	promote_all();
	check_hidden_list();
}

CASE_UNDER(G1, g1_full_snapshot_buffer_loses_nothing)
{
	const u32 count = 5000;

	settings.parallel_gc_threads = 1;
	settings.g1_satb_buffer_size = 4;
	boot_g1(SZ_4M);
	holder = new_array(REFS, count);
	for (u32 i = 0; i < count; i++) {
		jref node = new_node(i);

		store(holder, element(i), node);
	}
	promote_all();
	begin_g1_cycle();
	hideout = new_array(REFS, count);
	for (u32 i = 0; i < count; i++) {
		/* Every third has to die, or the spill would be more than it was told. */
		if (i % 3)
			store(hideout, element(i), field(jref, holder, element(i)));
		else
			field(jref, holder, element(i)) = KJVM_NULL;
		store(holder, element(i), KJVM_NULL);
	}
	vm.weak_root = kjvm_ref_at(kjvm_offset_of(field(jref, hideout, element(100))) - NODE_SIZE);
	CHECK_EQ(field(u32, vm.weak_root, VALUE), 99);
	finish_g1_cycle();
	CHECK_GT(the_g1->snapshot.spills, 0);
	CHECK(!vm.weak_root);
	for (u32 i = 1; i < count; i += 3)
		CHECK_EQ(field(u32, field(jref, hideout, element(i)), VALUE), i);
}

static void check_reference_to_young(void (*write)(jref value))
{
	settings.verify_before_gc = false;
	make_old_list();
	promote_all();
	/* A young one, so that no store to it dirties the holder's card. */
	source = new_array(REFS, 1);
	write(new_node(7));
	collect_young();
	CHECK(is_in(field(jref, holder, element(0)), "survivor"));
	CHECK_EQ(field(u32, field(jref, holder, element(0)), VALUE), 7);
}

CASE_UNDER(G1, g1_evacuation_finds_what_a_store_has_put_in_an_old_region)
{
	check_reference_to_young(by_store);
}

CASE_UNDER(G1, g1_evacuation_finds_what_an_exchange_has_put_in_an_old_region)
{
	check_reference_to_young(by_exchange);
}

CASE_UNDER(G1, g1_evacuation_finds_what_an_array_copy_has_put_in_an_old_region)
{
	check_reference_to_young(by_copy);
}

CASE_UNDER(G1, g1_store_within_a_region_dirties_no_card)
{
	settings.parallel_gc_threads = 1;
	make_old_list();
	by_store(source);
	by_store(KJVM_NULL);
	CHECK_EQ(vm.heap.cards[(kjvm_offset_of(holder) + element(0)) >> KJVM_CARD_SHIFT],
		 KJVM_CARD_CLEAN);
}
