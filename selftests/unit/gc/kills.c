// SPDX-License-Identifier: GPL-2.0
/*
 * A kill in the middle of each phase of each collector. A first run counts how often a phase
 * reschedules, and a second is killed halfway through that count. The phase must then never end.
 */
#include <pthread.h>
#include <stdio.h>

#include "gc/concurrent/concurrent.h"
#include "mock.h"

#define LIVE_NODES	50000
#define REFERENCES	20000
#define MIN_RESCHEDS	4
#define MAX_PHASES	10

/* It lasts from one piece of the log to another. */
struct phase {
	const char *begun, *ended;
};

static const struct phase *phases;
static atomic_t rescheds[MAX_PHASES];
static int nr_phases, victim, fatal_resched;

static bool is_under_way(const struct phase *phase, const char *log)
{
	const char *since = strstr(log, phase->begun);

	return since && !strstr(since, phase->ended);
}

/* The lock keeps other threads from finishing the phase between the fatal call and the kill. */
static void on_resched(void)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	char log[SZ_4K];

	pthread_mutex_lock(&lock);
	read_log(log, sizeof(log));
	for (int i = 0; i < nr_phases; i++) {
		if (is_under_way(&phases[i], log) &&
		    atomic_inc_return(&rescheds[i]) == fatal_resched && i == victim)
			kill_vm();
	}
	pthread_mutex_unlock(&lock);
}

/* A list that lives, and weak references to objects that only the array at @root[2] holds. */
static void make_objects(jref *root)
{
	grow_list(&root[0], LIVE_NODES);
	root[1] = new_array(REFS, REFERENCES);
	root[2] = new_array(REFS, REFERENCES);
	for (u32 i = 0; i < REFERENCES; i++) {
		jref object = new_node(i), weak;

		store(root[2], element(i), object);
		weak = new_array(WEAK, 0);
		store(weak, REFERENT, field(jref, root[2], element(i)));
		store(root[1], element(i), weak);
	}
}

/* Both generations have live and dead objects, and many old ones have been written to. */
static void fill_heap(void)
{
	jref *dead = &vm.globals[0], *old = &vm.globals[1], *young = &vm.globals[4];

	grow_list(dead, LIVE_NODES);
	make_objects(old);
	collect_full();
	make_objects(young);
	for (jref node = *old; node; node = field(jref, node, LEFT))
		store(node, RIGHT, node);
	*dead = KJVM_NULL;
	for (u32 i = 0; i < REFERENCES; i++) {
		store(old[2], element(i), KJVM_NULL);
		store(young[2], element(i), KJVM_NULL);
	}
}

/*
 * Returns whether a kill has left the victim's phase unfinished. Shutting the VM down checks
 * that its threads and memory go.
 */
static bool run(void (*collect)(void))
{
	char log[SZ_4K];
	bool cut_short;

	settings.initiating_heap_occupancy_percent = 100;
	boot();
	fill_heap();
	clear_log();
	memset(rescheds, 0, sizeof(rescheds));
	hosted_on_resched = on_resched;
	collect();
	join_helpers();
	hosted_on_resched = NULL;
	read_log(log, sizeof(log));
	cut_short = kjvm_killed(&vm.sandbox) && is_under_way(&phases[victim], log);
	shut_down();
	return cut_short;
}

/*
 * A worker that waits for work reschedules too, so the count depends on the scheduler. A run
 * with far fewer than @expected ends before the kill. It is repeated with its own, lower count.
 */
static void kill_midway(void (*collect)(void), int expected)
{
	for (;;) {
		printf("# %d reschedules after %s\n", expected, phases[victim].begun);
		CHECK(expected >= MIN_RESCHEDS);
		fatal_resched = expected / 2;
		if (run(collect))
			return;
		CHECK(atomic_read(&rescheds[victim]) < expected);
		expected = atomic_read(&rescheds[victim]);
	}
}

static void kill_in_each(void (*collect)(void), const struct phase *list, int count)
{
	int counted[MAX_PHASES];

	fix_sizes(SZ_32M + SZ_8M, SZ_8M);
	settings.verify_before_gc = false;
	settings.verify_after_gc = false;
	settings.print_reference_gc = true;
	settings.conc_gc_threads = 2;
	settings.cms_max_abortable_preclean_time = 0;
	phases = list;
	nr_phases = count;
	victim = 0;
	fatal_resched = 0;
	CHECK(!run(collect));
	for (int i = 0; i < count; i++)
		counted[i] = atomic_read(&rescheds[i]);

	for (victim = 0; victim < count; victim++)
		kill_midway(collect, counted[victim]);
}

#define KILL_IN_EACH(collect, ...) do {				\
	static const struct phase list[] = { __VA_ARGS__ };	\
								\
	kill_in_each(collect, list, ARRAY_SIZE(list));		\
} while (0)

static void collect_in_pause(enum kjvm_gc_scope scope)
{
	int done;

	CHECK_EQ(kjvm_pause_begin(&main_thread->mutator), 0);
	done = kjvm_collect(collector, KJVM_CAUSE_GC_ALOT, scope);
	kjvm_pause_end(&main_thread->mutator);
	CHECK(done == scope || (done == -EINTR && vm.sandbox.killed));
}

static void young(void)
{
	collect_in_pause(KJVM_GC_YOUNG);
}

static void full(void)
{
	collect_in_pause(KJVM_GC_FULL);
}

static void cycle(void)
{
	int err;

	if (settings.use_g1_gc) {
		settings.initiating_heap_occupancy_percent = 0;
		young();
	} else {
		CHECK(kjvm_concurrent_request(collector));
	}
	err = kjvm_concurrent_await(&main_thread->mutator);
	CHECK_EQ(err, vm.sandbox.killed ? -EINTR : 0);
}

#define WEAK_REFERENCES { "[SoftReference", "[WeakReference" }

ADD_CASE(kill_ends_each_phase_of_a_young_collection_midway, ".CMS", CMS)
ADD_CASE(kill_ends_each_phase_of_a_young_collection_midway, ".G1", G1)
CASE_UNDER_EACH(kill_ends_each_phase_of_a_young_collection_midway)
{
	KILL_IN_EACH(young, { "[GC ", "[SoftReference" }, WEAK_REFERENCES);
}

ADD_CASE(kill_ends_each_phase_of_a_full_collection_midway, ".Serial", SERIAL)
ADD_CASE(kill_ends_each_phase_of_a_full_collection_midway, ".G1", G1)
CASE_UNDER(PARALLEL, kill_ends_each_phase_of_a_full_collection_midway)
{
	KILL_IN_EACH(full, { "[Full GC ", "[SoftReference" }, WEAK_REFERENCES,
		     { "[PhantomReference", "[JNI Weak Reference" });
}

CASE_UNDER(CMS, kill_ends_the_sweep_of_a_full_collection_midway)
{
	settings.use_cms_compact_at_full_collection = false;
	KILL_IN_EACH(full, { "[JNI Weak Reference", "[SoftReference" });
}

CASE_UNDER(CMS, kill_ends_each_phase_of_a_cms_cycle_midway)
{
	KILL_IN_EACH(cycle, { "(CMS Initial Mark)", "CMS-initial-mark" },
		     { "mark-start", "mark: " }, { "preclean-start", "preclean: " },
		     { "[Rescan", "[weak refs" }, { "[weak refs", "[class unloading" },
		     { "sweep-start", "sweep: " }, { "reset-start", "reset: " });
}

CASE_UNDER(G1, kill_ends_each_phase_of_a_g1_cycle_midway)
{
	KILL_IN_EACH(cycle, { "scan-start", "scan-end" }, { "mark-start", "mark-end" },
		     { "[Finalize Marking", "[GC ref-proc" }, { "[GC ref-proc", "[Unloading" },
		     { "[Unloading", "[GC cleanup" }, { "[GC cleanup", "K->" },
		     { "cleanup-start", "cleanup-end" });
}
