/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The marking of a concurrent cycle: it begins in a pause, goes on beside the program,
 * and ends in a second pause, the remark. It has a bitmap and lists of references of
 * its own, so young collections may run meanwhile. What the program changes in between
 * is the plan's business.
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

/* In a pause, with a clear bitmap. Returns kjvm_cycle_marker(). */
struct kjvm_marker *kjvm_cycle_marking_begin(struct kjvm_collector *gc,
					     struct kjvm_mark_bounds bounds, bool unloading);

/* For the leader or the owner of a pause, until its next GC point: its trace's keep shades. */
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
 * The remark, in a pause of the leader's after kjvm_concurrent_mark(). The steps run in
 * this order. One that fails gives -EINTR, and the rest are then left out.
 */

/*
 * Marks all that the roots reach, and all that @rescan shades. That is called, perhaps
 * several times, by each worker that takes part: by the gang's helpers too, if @shared.
 */
int kjvm_remark_trace(struct kjvm_collector *gc, struct kjvm_marking *remark, bool shared,
		      void (*rescan)(struct kjvm_marking *remark, struct kjvm_marker *marker));
int kjvm_remark_references(struct kjvm_marking *remark);
/* The plan has them freed in a later pause, once no dead object is left that names them. */
void kjvm_remark_unload_classes(struct kjvm_marking *remark);
/* Sweeps the weak roots. Only the bitmap is left of the marking then. */
void kjvm_remark_end(struct kjvm_marking *remark);

#endif
