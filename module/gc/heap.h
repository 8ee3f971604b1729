/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The heap as the rest of the VM sees it: allocation, and what a collector asks
 * of the runtime in return. Barriers are in gc/barrier.h and pauses in
 * gc/safepoint.h. Nothing outside gc/ knows which collector runs.
 *
 * A GC point is any call that can allocate on the heap, poll, or enter a safe
 * region. Objects move there, so a reference that must outlast one belongs in
 * a frame slot or a handle.
 */
#ifndef KJVM_GC_HEAP_H
#define KJVM_GC_HEAP_H

#include <linux/percpu.h>

#include "gc/safepoint.h"
#include "lib/error.h"
#include "object/object.h"

struct kjvm_collector;
struct kjvm_heap;
struct kjvm_sandbox;

/*
 * A callback that says whether the object of a weak root is alive, and updates the slot if it
 * moved.
 */
struct kjvm_liveness {
	bool (*survives)(struct kjvm_liveness *liveness, jref *slot);
};

/* The roots, in parts that different workers may visit at once. */
enum kjvm_roots {
	KJVM_ROOTS_VM,			/* the VM's own references and global handles */
	KJVM_ROOTS_PERMANENT_CLASSES,
	KJVM_ROOTS_UNLOADABLE_CLASSES,	/* skip these to unload classes; see @visit_holder */
	KJVM_NR_ROOTS
};

/**
 * struct kjvm_heap_client - what collectors need from the runtime
 * @visit_roots: calls the visitor once for each slot in one part of the roots
 * @visit_mutator: calls the visitor once for each slot in one thread's frames and handles. If
 *	@unloading, it also passes copies of the Class objects whose methods are running.
 * @visit_holder: visits the references that a live %KJVM_KIND_HOLDER object keeps alive through its
 *	unloadable classes. This is only for marking, because it may pass a copy of a slot, or the
 *	same slot twice. It may also be called outside a pause.
 * @sweep_weak_roots: drops or updates the interned strings
 * @unload_classes: after a complete marking that skipped
 *	%KJVM_ROOTS_UNLOADABLE_CLASSES, takes the dead classes out of the roots
 * @free_unloaded_classes: frees those classes. It is called later, when no dead instance of them is
 *	left in the heap.
 * @references_pending: wakes the Reference Handler thread, because @pending_references has grown or
 *	the idle delay has changed
 * @visit_live_classes: like @visit_holder, for every holder that @liveness knows to live
 * @check_mutator: optional; returns 0 if @visit_mutator can find all roots of the thread, and
 *	otherwise ends the VM and returns -EINTR. It runs before a collection moves anything.
 *
 * Context: During a pause. They may sleep, and so may the visitors that they call.
 * The first three run on any of the collector's threads, at once, and while objects
 * move: @visit_roots and @visit_mutator must not look into the heap.
 */
struct kjvm_heap_client {
	void (*visit_roots)(struct kjvm_heap *heap, enum kjvm_roots part,
			    struct kjvm_visitor *visitor);
	void (*visit_mutator)(struct kjvm_mutator *mutator, struct kjvm_visitor *visitor,
			      bool unloading);
	void (*visit_holder)(struct kjvm_heap *heap, jref holder, struct kjvm_visitor *visitor);
	void (*sweep_weak_roots)(struct kjvm_heap *heap, struct kjvm_liveness *liveness);
	void (*unload_classes)(struct kjvm_heap *heap, struct kjvm_liveness *liveness);
	void (*free_unloaded_classes)(struct kjvm_heap *heap);
	void (*references_pending)(struct kjvm_heap *heap);
	void (*visit_live_classes)(struct kjvm_heap *heap, struct kjvm_liveness *liveness,
				   struct kjvm_visitor *visitor);
	int (*check_mutator)(struct kjvm_mutator *mutator);
};

/* What else has to be done when a reference is stored. */
enum kjvm_barrier {
	KJVM_BARRIER_CARDS,	/* dirty its card */
	KJVM_BARRIER_REGIONS,	/* dirty its card if it crosses regions, and record the old value */
};

/**
 * struct kjvm_heap - one VM's heap
 * @objects: its base, and the class table, which the runtime owns
 * @buffer: each CPU's allocation buffer: its top in the low half, its end in the high
 * @cards: one byte for each card, from offset 0; changes only during a pause
 * @barrier: its kind, which never changes
 * @region_mask: the bits of an offset that tell its region, if the heap has regions
 * @snapshot: a marking is running that must be told of each reference that is overwritten. This
 *	changes only during a pause.
 * @precleaned: the collector cleans cards while the program runs; never changes
 * @safepoint: the threads that use the heap
 * @client: the runtime
 * @collector: private to gc/
 * @filler: the class int[], whose instances fill unused gaps; set before the first allocation
 * @reference: offsets in java.lang.ref.Reference and SoftReference; set before
 *	the first instance exists
 * @soft_clock: SoftReference.clock, or NULL until that class is loaded
 * @pending_references: the references to be enqueued, linked through their
 *	discovered fields; a root that the collector visits itself. It is added to
 *	during pauses, and taken by xchg().
 */
struct kjvm_heap {
	struct kjvm_objects objects;
	u64 __percpu *buffer;
	u8 *cards;
	enum kjvm_barrier barrier;
	u32 region_mask;
	bool snapshot, precleaned;
	struct kjvm_safepoint safepoint;
	const struct kjvm_heap_client *client;
	struct kjvm_collector *collector;
	const struct kjvm_class *filler;
	struct {
		u32 referent, next, discovered, timestamp;
	} reference;
	s64 *soft_clock;
	jref pending_references;
};

int kjvm_heap_init(struct kjvm_heap *heap, struct kjvm_sandbox *sandbox,
		   const struct kjvm_heap_client *client, struct kjvm_error *error);

/* Context: After every thread of the sandbox has been joined. */
void kjvm_heap_destroy(struct kjvm_heap *heap);

/*
 * Takes @size zeroed bytes from this CPU's buffer, or returns null. Never a GC
 * point, and safe in any context. The caller writes the header before its next
 * GC point.
 */
static __always_inline jref kjvm_heap_bump(u64 __percpu *buffer, u32 size)
{
	u64 word = this_cpu_read(*buffer);
	u32 top = word, end = word >> 32;

	if (unlikely(end - top < size || this_cpu_cmpxchg(*buffer, word, word + size) != word))
		return KJVM_NULL;
	return kjvm_ref_at(top);
}

static __always_inline void kjvm_set_header(struct kjvm_object *object,
					    const struct kjvm_class *class)
{
	object->mark = class->prototype_mark;
	object->class_id = class->id;
	/* Another thread that sees a reference to the object must also see its header. */
	smp_wmb();
}

/**
 * kjvm_heap_allocate() - make a zeroed object with its header, collecting if need be
 * @self: the calling thread
 * @class: its class
 * @length: for an array
 *
 * Context: A GC point. May sleep.
 * Return: null if the heap is full, soft references cleared, or the VM was killed.
 */
jref kjvm_heap_allocate(struct kjvm_mutator *self, const struct kjvm_class *class, u32 length);

/*
 * The same for a running mutator in any context: it never collects, sleeps or spins.
 * Returns null if a collection is due, and for an object of over 64 KiB.
 */
jref kjvm_heap_try_allocate(struct kjvm_heap *heap, const struct kjvm_class *class, u32 length);

/*
 * Zeroed bytes that one thread has taken from its CPU's buffer, because compiled code has no way to
 * reach a per-CPU word. It allocates from @top up to @end, and returns the rest before its next GC
 * point. Only a thread that runs handlers keeps its chunk from one call to the next, and names it
 * in its mutator. The bytes up to @limit are kept back so that the rest can hold a filler. All are
 * 0 if the thread has no chunk.
 */
struct kjvm_chunk {
	u32 top, end, limit;
};

/* Both work in any context, and neither is a GC point. Refilling fails if a collection is due. */
bool kjvm_chunk_refill(struct kjvm_heap *heap, struct kjvm_chunk *chunk, u32 size);
void kjvm_chunk_return(struct kjvm_heap *heap, struct kjvm_chunk *chunk);

/* The message of the OutOfMemoryError for an allocation that has just failed. */
const char *kjvm_heap_shortage(struct kjvm_mutator *self);

enum kjvm_gc_request {
	KJVM_GC_SYSTEM_GC,
	KJVM_GC_METASPACE,		/* Metaspace has passed its threshold */
	KJVM_GC_LAST_DITCH,		/* before an OutOfMemoryError: clears soft references */
	KJVM_GC_SHRINK,			/* the same, and gives back all the room that is left */
};

/* Collects the whole heap. A GC point. Returns 0 or -EINTR. */
int kjvm_heap_collect(struct kjvm_mutator *self, enum kjvm_gc_request request);

/*
 * One thread of the runtime watches for the program to go idle. It sleeps for
 * kjvm_heap_idle_delay() jiffies, which may be MAX_SCHEDULE_TIMEOUT, and then calls
 * kjvm_heap_shrink_if_idle(). That is a GC point, and returns 0 or -EINTR. The delay may be read in
 * any context. When it becomes shorter, the heap wakes the thread through the client's
 * @references_pending.
 */
long kjvm_heap_idle_delay(const struct kjvm_heap *heap);
int kjvm_heap_shrink_if_idle(struct kjvm_mutator *self);

/* What java.lang.Runtime reports. */
u64 kjvm_heap_max(const struct kjvm_heap *heap);
u64 kjvm_heap_capacity(const struct kjvm_heap *heap);
u64 kjvm_heap_used(const struct kjvm_heap *heap);

/* "eden", "survivor" or "old": where an object is, until the next GC point. */
const char *kjvm_heap_space_name(const struct kjvm_heap *heap, jref ref);

enum kjvm_region_kind {
	KJVM_REGION_UNCOMMITTED,
	KJVM_REGION_FREE,
	KJVM_REGION_EDEN,
	KJVM_REGION_SURVIVOR,
	KJVM_REGION_OLD,
	KJVM_REGION_HUMONGOUS,		/* one large object starts here */
	KJVM_REGION_HUMONGOUS_TAIL,	/* and goes on here */
};

/**
 * kjvm_heap_region_map() - describe a heap of regions, without a pause
 * @heap: which
 * @map: receives a byte for each region: its kind times 16, plus its fullness, from 0 to 15
 * @size: of @map
 * @region_size: receives that, in bytes
 *
 * Context: Any. If a pause is running, the bytes may describe different moments.
 * Return: How many regions there are, which may be more than @size; 0 if the heap has none.
 */
u32 kjvm_heap_region_map(const struct kjvm_heap *heap, u8 *map, u32 size, u32 *region_size);

/* The pools and the collectors of java.lang.management. */
enum kjvm_heap_bean {
	KJVM_BEAN_EDEN,
	KJVM_BEAN_SURVIVOR,
	KJVM_BEAN_OLD,
	KJVM_BEAN_YOUNG_COLLECTOR,
	KJVM_BEAN_FULL_COLLECTOR,
	KJVM_NR_BEANS
};

/* HotSpot's name for one, under the collectors in use. */
const char *kjvm_heap_bean_name(const struct kjvm_heap *heap, enum kjvm_heap_bean bean);

/* The VM is about to end in good order: prints what the logging flags ask for. */
void kjvm_heap_report_exit(struct kjvm_mutator *self);

#endif
