/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Soft, weak, final and phantom references. A trace does not follow the referent
 * of one that it discovers; what becomes of it is decided when all else is known.
 */
#ifndef KJVM_GC_TRACE_REFERENCES_H
#define KJVM_GC_TRACE_REFERENCES_H

#include "gc/trace/trace.h"

#define KJVM_NR_REFERENCE_KINDS (KJVM_KIND_PHANTOM - KJVM_KIND_SOFT + 1)

/**
 * struct kjvm_references - one trace's
 * @discovered: a list of each kind, linked through the discovered fields; the last
 *	refers to itself, so that field tells whether a reference is on a list
 * @discovering: false once processing has begun: what is found then is strong
 * @clear_soft: the running collection keeps no soft referent for its own sake
 * @soft_lifetime_ms: otherwise, it keeps those that were used this recently
 */
struct kjvm_references {
	jref discovered[KJVM_NR_REFERENCE_KINDS];
	bool discovering, clear_soft;
	u64 soft_lifetime_ms;
};

static __always_inline bool kjvm_is_reference(const struct kjvm_class *class)
{
	return class->kind >= KJVM_KIND_SOFT && class->kind <= KJVM_KIND_PHANTOM;
}

/* Whether @offset is one of the two fields that a trace skips in what it has discovered. */
static inline bool kjvm_is_weak_field(const struct kjvm_heap *heap, u32 offset)
{
	return offset == heap->reference.referent || offset == heap->reference.discovered;
}

void kjvm_references_begin(struct kjvm_collector *gc);

/* Any worker offers the reference at @at, once in a trace. If false, all its fields are strong. */
bool kjvm_discover_reference(struct kjvm_trace *trace, u32 at, const struct kjvm_class *class);

/* Whether the reference at @at is on such a list. */
bool kjvm_is_discovered(const struct kjvm_heap *heap, u32 at, const struct kjvm_class *class);

/* Empties the lists of a trace that is given up. Returns 0 or -EINTR. */
int kjvm_abandon_references(struct kjvm_collector *gc, struct kjvm_references *references);

/* Ends a drained trace: clears, resurrects and makes pending. Returns 0 or -EINTR. */
int kjvm_process_references(struct kjvm_trace *trace);

/* Has the runtime drop or update its weak roots. */
void kjvm_sweep_weak_roots(struct kjvm_collector *gc, struct kjvm_liveness *liveness);

/* After a collection: advances the soft references' clock, and wakes the reference handler. */
void kjvm_references_end(struct kjvm_collector *gc);

#endif
