// SPDX-License-Identifier: GPL-2.0
/*
 * Several threads mutate one random graph, and a model outside the heap says what it
 * should be. An object's number is its identity hash, and the rest of its mark word
 * and its bytes follow from that. GC_SEED in the environment picks another graph.
 */
#include <stdio.h>
#include <stdlib.h>

#include "gc/collectors/generational/generations.h"
#include "mock.h"

#define NR_THREADS	4
#define MAX_STEPS	50000
#define MAX_WALK	12

struct shadow {
	u32 *edges;	/* the number of each slot's object, or 0 */
	u32 length;
	u32 visit;
	u8 class;
};

/* Guards the graph and the model, and is never held across a GC point. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct shadow model[NR_THREADS * MAX_STEPS + 1];
static u32 root_numbers[NR_GLOBALS], last_number, last_visit;
static u32 steps, times_full, cleared_referents, seed = 1;

static u32 below(u64 *state, u32 bound)
{
	*state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (*state >> 32) * bound >> 32;
}

static u64 mark_for(u32 number)
{
	static const u64 states[] = { KJVM_MARK_UNLOCKED, KJVM_MARK_LIGHTWEIGHT,
				      KJVM_MARK_INFLATED };
	u64 state = states[number % ARRAY_SIZE(states)];
	u64 index = state == KJVM_MARK_UNLOCKED ? 0 : KJVM_MAX_MARK_INDEX - number;

	return state | (u64)number << KJVM_MARK_HASH_SHIFT | index << KJVM_MARK_INDEX_SHIFT;
}

static u32 number_of(jref ref)
{
	return ref ? kjvm_mark_hash(object_of(ref)->mark) : 0;
}

/* A weak reference's one strong slot is its queue. Its referent's number is its length. */
static u32 nr_slots(const struct shadow *shadow)
{
	static const u32 counts[NR_CLASSES] = { [NODE] = 2, [WIDE] = 3, [WEAK] = 1 };

	return shadow->class == REFS ? shadow->length : counts[shadow->class];
}

static u32 slot_offset(const struct shadow *shadow, u32 slot)
{
	if (shadow->class == WEAK)
		return QUEUE;
	return shadow->class == WIDE && slot == 2 ? FAR : element(slot);
}

static jref follow(jref ref, u32 slot)
{
	const struct shadow *shadow = &model[number_of(ref)];
	jref next = field(jref, ref, slot_offset(shadow, slot));

	CHECK_EQ(number_of(next), shadow->edges[slot]);
	return next;
}

/* Ends at an object that has slots, with one of them in @slot; or at null and a root. */
static jref walk(u64 *random, u32 *slot)
{
	jref at = KJVM_NULL, next;

	*slot = below(random, NR_GLOBALS);
	next = vm.globals[*slot];
	for (int i = 0; i < MAX_WALK && next && nr_slots(&model[number_of(next)]); i++) {
		at = next;
		*slot = below(random, nr_slots(&model[number_of(at)]));
		next = follow(at, *slot);
	}
	return at;
}

static void link_to(struct thread *self, u64 *random, jref value)
{
	u32 slot, offset;
	jref holder = walk(random, &slot), old;

	if (!holder) {
		vm.globals[slot] = value;
		root_numbers[slot] = number_of(value);
		return;
	}
	offset = slot_offset(&model[number_of(holder)], slot);
	old = field(jref, holder, offset);
	if (below(random, 4))
		kjvm_store_ref(&self->mutator, holder, offset, value);
	else
		CHECK_EQ(kjvm_cmpxchg_ref(&self->mutator, holder, offset, old, value), old);
	model[number_of(holder)].edges[slot] = number_of(value);
}

static void copy_slots(struct thread *self, u64 *random)
{
	u32 to_slot, from_slot, count;
	jref to = walk(random, &to_slot), from = walk(random, &from_slot);
	struct shadow *target = &model[number_of(to)], *source;

	if (target->class != REFS)
		return;
	if (model[number_of(from)].class != REFS) {
		from = to;
		from_slot = below(random, target->length);
	}
	source = &model[number_of(from)];
	count = below(random, min3(target->length - to_slot, source->length - from_slot, 200U) + 1);
	kjvm_copy_refs(&self->mutator, to, element(to_slot), from, element(from_slot), count);
	memmove(target->edges + to_slot, source->edges + from_slot, count * sizeof(u32));
}

static void describe(struct thread *self, u64 *random, jref ref, enum class_id class, u32 length)
{
	struct shadow *shadow = &model[++last_number];
	struct kjvm_object *object = object_of(ref);
	u32 size = kjvm_object_size(vm.classes[class], object), slot;

	CHECK(!memchr_inv(object->elements, 0, size - KJVM_ELEMENTS_OFFSET));
	object->mark = mark_for(last_number);
	shadow->class = class;
	shadow->length = length;
	shadow->edges = calloc(nr_slots(shadow), sizeof(u32));
	if (class == BYTES)
		memset(object->elements, last_number, length);
	if (class == WEAK) {
		jref referent = walk(random, &slot);

		kjvm_store_ref(&self->mutator, ref, REFERENT, referent);
		shadow->length = number_of(referent);
	}
}

/* So the graph grows until the heap is full, again and again. */
static void drop_most_roots(u64 *random)
{
	times_full++;
	for (int i = 0; i < NR_GLOBALS; i++) {
		if (below(random, 16)) {
			vm.globals[i] = KJVM_NULL;
			root_numbers[i] = 0;
		}
	}
}

static void allocate(struct thread *self, u64 *random)
{
	static const u8 classes[] = { NODE, NODE, NODE, NODE, WIDE, WIDE, REFS, REFS, BYTES, WEAK };
	enum class_id class = classes[below(random, ARRAY_SIZE(classes))];
	u32 length = below(random, below(random, 300) ? 40 : 30000);
	jref ref = try_new(self, class, length);

	CHECK(!kjvm_killed(&vm.sandbox));
	pthread_mutex_lock(&lock);
	if (ref) {
		describe(self, random, ref, class, length);
		/* Bursts of objects that live, which the average promotion does not foresee. */
		if (last_number % 10000 < 1000 || !below(random, 30))
			link_to(self, random, ref);
	} else {
		drop_most_roots(random);
	}
	pthread_mutex_unlock(&lock);
}

static void check_object(jref ref)
{
	const struct kjvm_object *object = object_of(ref);
	u32 number = number_of(ref);
	const struct shadow *shadow = &model[number];

	CHECK_EQ(object->mark & ~KJVM_MARK_AGE_MASK, mark_for(number));
	CHECK_EQ(object->class_id, shadow->class);
	if (shadow->class == BYTES || shadow->class == REFS)
		CHECK_EQ(object->length, shadow->length);
	if (shadow->class == BYTES)
		CHECK(!memchr_inv(object->elements, number, shadow->length));
}

/* Walks never follow a referent, so one that can be reached now always could. */
static void check_referent(jref weak)
{
	u32 expected = model[number_of(weak)].length;
	jref referent = field(jref, weak, REFERENT);

	if (referent) {
		CHECK_EQ(number_of(referent), expected);
	} else if (expected) {
		CHECK_NE(model[expected].visit, last_visit);
		cleared_referents++;
	}
}

static void check_graph(void)
{
	static jref found[ARRAY_SIZE(model)];
	u32 count = 0;

	last_visit++;
	model[0].visit = last_visit;
	for (int i = 0; i < NR_GLOBALS; i++) {
		CHECK_EQ(number_of(vm.globals[i]), root_numbers[i]);
		found[count++] = vm.globals[i];
		model[root_numbers[i]].visit = last_visit;
	}
	for (u32 i = 0; i < count; i++) {
		const struct shadow *shadow = &model[number_of(found[i])];

		if (found[i])
			check_object(found[i]);
		for (u32 slot = 0; slot < nr_slots(shadow); slot++) {
			jref next = follow(found[i], slot);

			if (model[number_of(next)].visit != last_visit)
				found[count++] = next;
			model[number_of(next)].visit = last_visit;
		}
	}
	for (u32 i = 0; i < count; i++) {
		if (model[number_of(found[i])].class == WEAK)
			check_referent(found[i]);
	}
}

/* What the reference handler does. */
static void take_pending_references(struct thread *self)
{
	jref pending = xchg(&vm.heap.pending_references, KJVM_NULL);

	while (pending) {
		jref next = field(jref, pending, DISCOVERED);

		CHECK_EQ(object_of(pending)->class_id, WEAK);
		CHECK(!field(jref, pending, REFERENT));
		kjvm_store_ref(&self->mutator, pending, DISCOVERED, KJVM_NULL);
		pending = next;
	}
}

static void rewire(struct thread *self, u64 *random, u32 step)
{
	u32 slot;

	pthread_mutex_lock(&lock);
	if (step % 10000 == 0)
		check_graph();
	if (step % 500 == 0)
		take_pending_references(self);
	if (step % 8 == 0)
		link_to(self, random, walk(random, &slot));
	if (step % 64 == 0)
		copy_slots(self, random);
	pthread_mutex_unlock(&lock);
}

static void mutate(struct thread *self)
{
	u64 random = (u64)seed * MAX_THREADS + self->index;

	for (u32 step = 1; step <= steps; step++) {
		allocate(self, &random);
		rewire(self, &random, step);
		if (!below(&random, 100)) {
			kjvm_enter_safe_region(&self->mutator);
			sched_yield();
			CHECK_EQ(kjvm_leave_safe_region(&self->mutator), 0);
		}
		if (!below(&random, 30000))
			CHECK_EQ(kjvm_heap_collect(&self->mutator, KJVM_GC_SYSTEM_GC), 0);
		CHECK_EQ(kjvm_safepoint_poll(&self->mutator), 0);
	}
}

static void run_graph(u32 steps_per_thread)
{
	if (getenv("GC_SEED"))
		seed = atoi(getenv("GC_SEED"));
	steps = steps_per_thread;
	boot();
	for (int i = 0; i < NR_THREADS; i++)
		start_thread(mutate);
	join_threads();
	check_graph();
	collect_full();
	check_graph();
	CHECK_GT(counter(KJVM_STAT_YOUNG_GC_COUNT), 0);
}

CASE_UNDER_EACH(random_graph_survives_a_growing_heap)
{
	settings.initial_heap_size = SZ_1M;
	settings.max_new_size = SZ_1M;
	run_graph(25000);
	CHECK_GT(counter(KJVM_STAT_OLD_CAPACITY), counter(KJVM_STAT_OLD_MIN));
	CHECK_GT(cleared_referents, 0);
}

/* Then a young collection is risked however little room there is. */
static void forget_promotions(void)
{
	kjvm_promotions_of(collector)->average = 0;
}

CASE_UNDER_EACH(random_graph_survives_failed_promotions_and_a_full_heap)
{
	vm.on_callback = forget_promotions;
	fix_sizes(SZ_1M, SZ_512K);
	run_graph(MAX_STEPS);
	CHECK_GT(failed_promotions(), 0);
	CHECK_GT(times_full, 0);
}

CASE_UNDER_EACH(random_graph_survives_mark_stack_overflow)
{
	vm.on_callback = forget_promotions;
	fix_sizes(SZ_1M, SZ_512K);
	settings.mark_stack_size = 2;
	run_graph(25000);
	CHECK_GT(collector->grey.overflows, 0);
}

CASE_UNDER_EACH(random_graph_survives_without_buffers_or_aging)
{
	fix_sizes(SZ_4M, SZ_512K);
	settings.use_tlab = false;
	settings.max_tenuring_threshold = 0;
	settings.pretenure_size_threshold = 5000;
	run_graph(25000);
}

CASE_UNDER_EACH(random_graph_survives_constant_collection)
{
	settings.gc_alot_interval = 7;
	run_graph(1000);
	CHECK_GT(counter(KJVM_STAT_FULL_GC_COUNT), 20);
}

/* One cycle follows another, and the verifier checks the marks of each. */
static void run_graph_beside_cycles(void)
{
	settings.cms_initiating_occupancy_fraction = 0;
	settings.max_tenuring_threshold = 1;
	settings.pretenure_size_threshold = 600;
	run_graph(25000);
	CHECK_GT(count_in_log("[CMS-concurrent-sweep: "), 0);
}

CASE_UNDER_BOTH_CMS(random_graph_survives_concurrent_cycles_in_a_growing_heap)
{
	settings.initial_heap_size = SZ_1M;
	settings.max_new_size = SZ_512K;
	settings.cms_schedule_remark_eden_size_threshold = SZ_16K;
	run_graph_beside_cycles();
	CHECK_GT(counter(KJVM_STAT_OLD_CAPACITY), counter(KJVM_STAT_OLD_MIN));
}

CASE_UNDER(CMS, random_graph_survives_overflow_on_several_concurrent_threads)
{
	fix_sizes(SZ_8M, SZ_512K);
	settings.conc_gc_threads = 3;
	settings.mark_stack_size = 4;
	run_graph_beside_cycles();
	CHECK_GT(collector->grey.overflows, 0);
}

CASE_UNDER_BOTH_CMS(random_graph_survives_concurrent_mode_failures_and_failed_promotions)
{
	vm.on_callback = forget_promotions;
	fix_sizes(SZ_1M, SZ_512K);
	settings.cms_initiating_occupancy_fraction = 30;
	settings.conc_gc_phase_delay_millis = 20;
	run_graph(MAX_STEPS);
	CHECK_GT(count_in_log(" (concurrent mode failure): "), 0);
	CHECK_GT(failed_promotions(), 0);
}

CASE_UNDER(CMS, random_graph_survives_full_collections_that_only_sweep)
{
	fix_sizes(SZ_1M, SZ_256K);
	settings.use_cms_compact_at_full_collection = false;
	settings.cms_scavenge_before_remark = true;
	settings.cms_precleaning_enabled = false;
	run_graph(25000);
	CHECK_GT(counter(KJVM_STAT_FULL_GC_COUNT), 1);
}

/* One cycle follows another, the larger arrays are humongous, and regions soon grow sparse. */
static void run_graph_in_regions(u32 steps_per_thread)
{
	settings.g1_heap_region_size = SZ_64K;
	settings.initiating_heap_occupancy_percent = 0;
	settings.g1_heap_waste_percent = 0;
	settings.max_tenuring_threshold = 1;
	settings.explicit_gc_invokes_concurrent = true;
	run_graph(steps_per_thread);
	CHECK_GT(count_in_log("[GC cleanup "), 0);
}

CASE_UNDER(G1, random_graph_survives_g1_cycles_and_mixed_collections_in_a_growing_heap)
{
	settings.initial_heap_size = SZ_1M;
	settings.max_new_size = SZ_256K;
	run_graph_in_regions(25000);
	CHECK_GT(count_in_log("(mixed)"), 0);
	CHECK_GT(kjvm_heap_capacity(&vm.heap), SZ_1M);
	CHECK_GT(cleared_referents, 0);
}

CASE_UNDER(G1, random_graph_survives_g1_evacuation_failures_and_a_full_heap)
{
	fix_sizes(SZ_1M, SZ_256K);
	settings.g1_evacuation_failure_alot = true;
	settings.g1_evacuation_failure_alot_count = 20;
	run_graph_in_regions(MAX_STEPS);
	CHECK_GT(count_in_log("(to-space exhausted)"), 0);
	CHECK_GT(counter(KJVM_STAT_FULL_GC_COUNT), 0);
	CHECK_GT(times_full, 0);
}

CASE_UNDER(G1, random_graph_survives_g1_overflow_of_stacks_buffers_and_sets)
{
	fix_sizes(SZ_4M, SZ_256K);
	settings.conc_gc_threads = 3;
	settings.conc_gc_phase_delay_millis = 2;
	settings.mark_stack_size = 2;
	settings.g1_satb_buffer_size = 1;
	settings.g1_rset_region_entries = 1;
	run_graph_in_regions(25000);
	CHECK_GT(collector->grey.overflows, 0);
}

CASE_UNDER(G1, random_graph_survives_g1_constant_collection_by_one_worker)
{
	settings.parallel_gc_threads = 1;
	settings.gc_alot_interval = 7;
	run_graph_in_regions(1000);
	CHECK_GT(counter(KJVM_STAT_FULL_GC_COUNT), 20);
}
