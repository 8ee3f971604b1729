/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The marking of a concurrent cycle. It begins in a pause, continues while the program runs, and
 * ends in a second pause, the remark. It has its own bitmap and its own lists of references, so
 * young collections can run in the meantime. The collector must tell it about the references that
 * the program changes: CMS rescans dirty cards, and G1 records overwritten values.
 */
#ifndef KJVM_GC_CONCURRENT_CONCURRENT_MARK_H
#define KJVM_GC_CONCURRENT_CONCURRENT_MARK_H

#include "gc/concurrent/concurrent.h"
#include "gc/mark/marker.h"

/* For gc/concurrent/concurrent.c. */
int kjvm_cycle_marking_init(struct kjvm_collector *gc);
void kjvm_cycle_marking_destroy(struct kjvm_collector *gc);
int kjvm_cycle_marking_abandon(struct kjvm_collector *gc);
int kjvm_help_marking(struct kjvm_concurrent_thread *self);

/* Begins a marking, in a pause. The cycle's bitmap must be clear. Returns kjvm_cycle_marker(). */
struct kjvm_marker *kjvm_cycle_marking_begin(struct kjvm_collector *gc,
					     struct kjvm_mark_bounds bounds, bool unloading);

/*
 * Returns the cycle's marker, for the leader or for the owner of a pause. It is valid until the
 * caller's next GC point. Use its trace.keep visitor to shade an object.
 */
struct kjvm_marker *kjvm_cycle_marker(struct kjvm_collector *gc);

/* In a pause: shades the strong roots. Returns 0 or -EINTR. */
int kjvm_visit_cycle_roots(struct kjvm_collector *gc);

/**
 * kjvm_concurrent_mark() - mark on all concurrent threads until no object is grey
 * @self: the leader
 * @feed: may shade more; called between two of the leader's steps. May be NULL.
 *
 * Return: As kjvm_concurrent_yield().
 */
int kjvm_concurrent_mark(struct kjvm_concurrent_thread *self,
			 void (*feed)(struct kjvm_marker *marker));

/* Clears the cycle's bitmap for [@start, @end). Returns as kjvm_concurrent_yield(). */
int kjvm_concurrent_clear_marks(struct kjvm_concurrent_thread *self, u32 start, u32 end);

/*
 * The steps of the remark, in their order. The leader runs them in a pause, after
 * kjvm_concurrent_mark(). If one returns -EINTR, the rest must be skipped.
 */

/*
 * Marks everything that is reachable from the roots or from what @rescan shades. Each worker may
 * call @rescan several times. The gang's helpers take part if @shared.
 */
int kjvm_remark_trace(struct kjvm_collector *gc, struct kjvm_marking *remark, bool shared,
		      void (*rescan)(struct kjvm_marking *remark, struct kjvm_marker *marker));
int kjvm_remark_references(struct kjvm_marking *remark);
/*
 * Takes the dead classes out of the roots. The collector frees them in a later pause, when no dead
 * instance of them is left in the heap.
 */
void kjvm_remark_unload_classes(struct kjvm_marking *remark);
/* Sweeps the weak roots and ends the marking. Its result stays in the cycle's bitmap. */
void kjvm_remark_end(struct kjvm_marking *remark);

#endif
