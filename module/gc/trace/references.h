/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Soft, weak, final and phantom references. When a trace meets such a reference object, it may
 * "discover" it: it puts it on a list and does not follow its referent. Once everything else has
 * been traced, the lists are processed, and the referents that were not reached are cleared or
 * finalized.
 */
#ifndef KJVM_GC_TRACE_REFERENCES_H
#define KJVM_GC_TRACE_REFERENCES_H

#include "gc/trace/trace.h"

#define KJVM_NR_REFERENCE_KINDS (KJVM_KIND_PHANTOM - KJVM_KIND_SOFT + 1)

/**
 * struct kjvm_references - the reference objects that one trace has discovered
 * @discovered: a list for each kind, linked through the objects' discovered fields. The last object
 *	refers to itself, so that field is set exactly when an object is on a list.
 * @discovering: false once processing has begun. References found after that count as strong.
 * @clear_soft: the running collection clears every soft reference whose referent is not strongly
 *	reachable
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

/* Whether @offset is one of the two fields that a trace skips in a discovered reference. */
static inline bool kjvm_is_weak_field(const struct kjvm_heap *heap, u32 offset)
{
	return offset == heap->reference.referent || offset == heap->reference.discovered;
}

void kjvm_references_begin(struct kjvm_collector *gc);

/*
 * Tries to discover the reference object at @at. Any worker may call this, once for each object in
 * a trace. If it returns false, the caller must treat all the object's fields as strong.
 */
bool kjvm_discover_reference(struct kjvm_trace *trace, u32 at, const struct kjvm_class *class);

/* Whether the reference at @at is on such a list. */
bool kjvm_is_discovered(const struct kjvm_heap *heap, u32 at, const struct kjvm_class *class);

/* Empties the lists of a trace that is given up. Returns 0 or -EINTR. */
int kjvm_abandon_references(struct kjvm_collector *gc, struct kjvm_references *references);

/*
 * After a complete trace, clears the dead referents, revives those that need finalizing, and adds
 * their reference objects to the pending list. Returns 0 or -EINTR.
 */
int kjvm_process_references(struct kjvm_trace *trace);

/* Has the runtime drop or update its weak roots. */
void kjvm_sweep_weak_roots(struct kjvm_collector *gc, struct kjvm_liveness *liveness);

/* After a collection: advances the soft references' clock, and wakes the reference handler. */
void kjvm_references_end(struct kjvm_collector *gc);

#endif
