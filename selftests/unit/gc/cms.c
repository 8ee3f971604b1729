// SPDX-License-Identifier: GPL-2.0
/* CMS's cycle: what it finds alive while the program changes the heap, and how it ends. */
#include <unistd.h>

#include "cms.h"
#include "gc/concurrent/concurrent.h"
#include "gc/report/log.h"
#include "gc/report/pools.h"

#define holder		(vm.globals[0])
#define other		(vm.globals[1])

static const char *const phases[] = {
	"CMS-initial-mark", "mark-start", "concurrent-mark: ", "preclean: ", "CMS-remark",
	"sweep-start", "sweep: ", "reset-start",
};

static const char *block_at;
static bool blocked;

static void take_line(void *data, const char *line)
{
	struct kjvm_mutator *leader = &collector->concurrent->threads[0].mutator;
	const char *text = READ_ONCE(block_at);

	kjvm_log(&vm.sandbox, KJVM_STREAM_LOG, "%s", line);
	if (!text || !strstr(line, text))
		return;
	/* A pause cannot be blocked, but it can be killed. */
	if (vm.heap.safepoint.owner == leader) {
		kill_vm();
		return;
	}
	collector->log->length = 0;
	WRITE_ONCE(block_at, NULL);
	kjvm_enter_safe_region(leader);
	WRITE_ONCE(blocked, true);
	while (READ_ONCE(blocked) && !kjvm_killed(&vm.sandbox))
		usleep(100);
	if (kjvm_leave_safe_region(leader))
		WRITE_ONCE(blocked, false);
}

void configure_cms(void)
{
	fix_sizes(SZ_8M, SZ_1M);
	settings.max_tenuring_threshold = 0;
	settings.pretenure_size_threshold = LARGE;
	settings.cms_initiating_occupancy_fraction = 100;
	settings.use_cms_initiating_occupancy_only = true;
}

void boot_cms(void)
{
	configure_cms();
	boot();
}

void release_cycle(void)
{
	WRITE_ONCE(blocked, false);
}

void run_cycle_until(const char *text)
{
	collector->log->divert = take_line;
	WRITE_ONCE(block_at, text);
	CHECK(kjvm_concurrent_request(collector));
	release_cycle();
	kjvm_enter_safe_region(&main_thread->mutator);
	while (!READ_ONCE(blocked) && !kjvm_killed(&vm.sandbox))
		usleep(100);
	CHECK_EQ(kjvm_leave_safe_region(&main_thread->mutator), vm.sandbox.killed ? -EINTR : 0);
	CHECK_EQ(vm.sandbox.exit.status, 0);
}

void finish_cycle(void)
{
	CHECK(kjvm_concurrent_request(collector));
	release_cycle();
	CHECK_EQ(kjvm_concurrent_await(&main_thread->mutator), 0);
}

#define SECS	"[0-9]+\\.[0-9]{7} secs]"
#define TIMES	" \\[Times: user=[0-9.]+ sys=[0-9.]+, real=[0-9.]+ secs] $"
#define PHASE(name) \
	"^\\[CMS-concurrent-" name "-start]\n" \
	"\\[CMS-concurrent-" name ": [0-9]+\\.[0-9]{3}/[0-9]+\\.[0-9]{3} secs]" TIMES
#define PART(name)	"\\[" name ", " SECS
#define INITIAL_MARK	"^\\[GC \\(CMS Initial Mark) \\[1 CMS-initial-mark"
#define REMARK \
	"^\\[GC \\(CMS Final Remark) \\[YG occupancy: 0 K \\(960 K)]" \
	PART("Rescan \\(parallel) ") PART("weak refs processing") PART("class unloading") \
	PART("scrub string table") "\\[1 CMS-remark"
#define USE		": 258K\\(7168K)] 258K\\(8128K), " SECS TIMES

CASE_UNDER(CMS, cycle_frees_the_dead_in_place_and_logs_as_jdk_8_does)
{
	jref before;

	boot_cms();
	grow_list(&other, 10000);
	grow_list(&holder, 1024);
	collect_young();
	before = holder;
	other = KJVM_NULL;
	finish_cycle();

	CHECK_EQ(holder, before);
	CHECK_EQ(check_list(holder), 1024);
	CHECK_EQ(old_used(), 1024 * NODE_SIZE);
	CHECK_EQ(counter(KJVM_STAT_FULL_GC_COUNT), 0);
	CHECK_EQ(counter(KJVM_STAT_CONCURRENT_GC_COUNT), 2);
	CHECK_EQ(kjvm_collector_count(&vm.heap, false), 1);
	CHECK(log_matches(INITIAL_MARK USE "\n" PHASE("mark") "\n" PHASE("preclean") "\n"
			  REMARK USE "\n" PHASE("sweep") "\n" PHASE("reset")));
}

/* Once the holder is black, it gets the only reference to a white object. */
static void hide_behind_black(const char *when, u32 young_collections)
{
	boot_cms();
	holder = new_node(1);
	collect_young();
	run_cycle_until(when);
	other = new_array(BYTES, LARGE);
	store(holder, LEFT, other);
	other = KJVM_NULL;
	while (young_collections--)
		collect_young();
	finish_cycle();
	CHECK_EQ(old_used(), NODE_SIZE + KJVM_ELEMENTS_OFFSET + LARGE);
	shut_down();
}

CASE_UNDER(CMS, card_barrier_shows_a_cycle_what_was_stored_behind_it)
{
	hide_behind_black("concurrent-mark: ", 0);
	hide_behind_black("preclean: ", 0);
}

CASE_UNDER_BOTH_CMS(mod_union_table_keeps_the_cards_that_a_young_collection_cleans)
{
	hide_behind_black("concurrent-mark: ", 1);
	hide_behind_black("preclean: ", 2);
}

CASE_UNDER(CMS, young_and_newly_promoted_objects_keep_white_ones_alive)
{
	for (int promoted = 0; promoted < 2; promoted++) {
		boot_cms();
		run_cycle_until("preclean: ");
		grow_list(&other, 10000);
		holder = new_node(1);
		other = new_array(BYTES, LARGE);
		store(holder, LEFT, other);
		other = KJVM_NULL;
		grow_list(&other, 10000);
		other = KJVM_NULL;
		if (promoted)
			collect_young();
		finish_cycle();
		CHECK_EQ(old_used(), promoted * NODE_SIZE + KJVM_ELEMENTS_OFFSET + LARGE);
		shut_down();
	}
}

CASE_UNDER(CMS, precleaning_marks_before_the_remark_has_to)
{
	boot_cms();
	holder = new_node(1);
	collect_young();
	run_cycle_until("concurrent-mark: ");
	other = new_array(BYTES, LARGE);
	store(holder, LEFT, other);
	CHECK(!kjvm_is_marked(collector->cycle_marks, kjvm_offset_of(other)));
	run_cycle_until("preclean: ");
	CHECK(kjvm_is_marked(collector->cycle_marks, kjvm_offset_of(other)));
	CHECK_EQ(vm.heap.cards[(kjvm_offset_of(holder) + LEFT) >> KJVM_CARD_SHIFT],
		 KJVM_CARD_PRECLEANED);
	finish_cycle();
}

CASE_UNDER(CMS, abortable_precleaning_waits_for_a_young_collection)
{
	configure_cms();
	settings.cms_schedule_remark_eden_size_threshold = SZ_64K;
	settings.cms_schedule_remark_eden_penetration = 10;
	settings.cms_max_abortable_preclean_time = S32_MAX;
	boot();
	grow_list(&holder, SZ_512K / NODE_SIZE);
	run_cycle_until("abortable-preclean-start");
	release_cycle();
	kjvm_enter_safe_region(&main_thread->mutator);
	usleep(20000);
	CHECK_EQ(kjvm_leave_safe_region(&main_thread->mutator), 0);
	CHECK_EQ(counter(KJVM_STAT_CONCURRENT_GC_COUNT), 1);

	/* However late the cycle looks at Eden, it has then seen it fill again. */
	while (counter(KJVM_STAT_CONCURRENT_GC_COUNT) == 1) {
		new_node(0);
		CHECK_EQ(kjvm_safepoint_poll(&main_thread->mutator), 0);
	}
	CHECK(log_matches("abortable-preclean-start]\n\\[GC \\(Allocation Failure) \\[ParNew"));
}

CASE_UNDER(CMS, floating_garbage_waits_for_the_next_cycle)
{
	boot_cms();
	grow_list(&holder, 100);
	collect_young();
	run_cycle_until("concurrent-mark: ");
	grow_list(&holder, 50);
	collect_young();
	holder = KJVM_NULL;
	finish_cycle();
	CHECK_EQ(old_used(), 150 * NODE_SIZE);
	finish_cycle();
	CHECK_EQ(old_used(), 0);
}

CASE_UNDER_BOTH_CMS(what_enters_a_hole_ahead_of_the_sweep_survives_it)
{
	boot_cms();
	other = new_array(BYTES, SZ_64K);
	holder = new_array(REFS, LARGE);
	other = KJVM_NULL;
	finish_cycle();
	run_cycle_until("sweep-start");
	grow_list(&other, 100);
	collect_young();
	vm.globals[2] = new_array(BYTES, LARGE);
	CHECK(kjvm_offset_of(other) < kjvm_offset_of(holder));
	CHECK(kjvm_offset_of(vm.globals[2]) < kjvm_offset_of(holder));
	finish_cycle();
	collect_young();
	CHECK_EQ(check_list(other), 100);
}

static void make_old_reference(enum class_id kind)
{
	boot_cms();
	other = new_node(42);
	holder = new_array(kind, 0);
	store(holder, REFERENT, other);
	vm.weak_root = other;
	collect_young();
	other = KJVM_NULL;
}

CASE_UNDER(CMS, cycle_clears_references_and_weak_roots)
{
	make_old_reference(WEAK);
	finish_cycle();
	CHECK(!field(jref, holder, REFERENT) && !vm.weak_root);
	CHECK_EQ(vm.heap.pending_references, holder);
	CHECK(!field(jref, holder, DISCOVERED));
	CHECK_EQ(old_used(), vm.classes[WEAK]->instance_size);
	shut_down();

	make_old_reference(FINAL);
	finish_cycle();
	CHECK_EQ(vm.heap.pending_references, holder);
	CHECK_EQ(field(u32, field(jref, holder, REFERENT), VALUE), 42);
}

CASE_UNDER(CMS, referent_that_is_taken_after_its_discovery_lives)
{
	make_old_reference(WEAK);
	run_cycle_until("preclean: ");
	CHECK(field(jref, holder, DISCOVERED));
	other = field(jref, holder, REFERENT);
	finish_cycle();
	CHECK_EQ(field(jref, holder, REFERENT), other);
	CHECK(!vm.heap.pending_references && !field(jref, holder, DISCOVERED));
}

CASE_UNDER(CMS, cycle_unloads_a_class_and_frees_it_after_the_sweep)
{
	boot_cms();
	vm.classes[PLUGIN]->mirror = new_array(MIRROR, 0);
	holder = new_array(PLUGIN, 0);
	collect_young();
	run_cycle_until("preclean: ");
	/* No barrier reports a store to a static. */
	vm.plugin_static = new_array(BYTES, LARGE);
	finish_cycle();
	CHECK(!vm.plugin_unloaded);
	CHECK_GT(old_used(), LARGE);

	holder = KJVM_NULL;
	run_cycle_until("sweep-start");
	CHECK(vm.plugin_unloaded && !vm.plugin_freed);
	finish_cycle();
	CHECK(vm.plugin_freed);
	CHECK_EQ(old_used(), 0);
}

CASE_UNDER(CMS, concurrent_threads_lose_nothing_when_their_stacks_overflow)
{
	settings.conc_gc_threads = 3;
	settings.mark_stack_size = 4;
	boot_cms();
	grow_tree(vm.globals, 14);
	collect_young();
	finish_cycle();
	CHECK(!strcmp(vm.helpers[vm.nr_helpers - 1].name, "CMS Thread#2"));
	CHECK_EQ(old_used(), (BIT(15) - 1) * NODE_SIZE);
	check_tree(vm.globals[0], 14);
}

CASE_UNDER(CMS, full_collection_can_interrupt_any_phase)
{
	for (u32 i = 0; i < ARRAY_SIZE(phases); i++) {
		if (strstr(phases[i], "CMS-"))
			continue;
		make_old_reference(WEAK);
		grow_list(&other, 1000);
		run_cycle_until(phases[i]);
		collect_young();
		clear_log();
		collect_full();
		CHECK_EQ(count_in_log("[CMS (concurrent mode interrupted): "), 1);
		CHECK_EQ(vm.heap.pending_references, holder);
		CHECK_EQ(check_list(other), 1000);
		other = KJVM_NULL;
		finish_cycle();
		CHECK_EQ(old_used(), vm.classes[WEAK]->instance_size);
		shut_down();
	}
}

CASE_UNDER(CMS, cycle_can_be_killed_in_any_phase)
{
	settings.conc_gc_threads = 2;
	for (u32 i = 0; i < ARRAY_SIZE(phases); i++) {
		boot_cms();
		grow_tree(vm.globals, 10);
		collect_young();
		run_cycle_until(phases[i]);
		shut_down();
	}
}
