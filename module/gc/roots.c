// SPDX-License-Identifier: GPL-2.0
/* The strong roots: the runtime's, each thread's, and the references to be enqueued. */
#include "gc/collector.h"
#include "gc/trace.h"

int kjvm_visit_roots(struct kjvm_collector *gc, struct kjvm_visitor *visitor,
		     bool unloadable_classes)
{
	struct kjvm_heap *heap = gc->heap;
	struct kjvm_mutator *mutator;

	kjvm_visit(visitor, &heap->pending_references);
	for (enum kjvm_roots part = 0; part < KJVM_NR_ROOTS; part++) {
		if (part != KJVM_ROOTS_UNLOADABLE_CLASSES || unloadable_classes)
			heap->client->visit_roots(heap, part, visitor);
	}
	list_for_each_entry(mutator, &heap->safepoint.mutators, node) {
		if (kjvm_gc_break(gc))
			return -EINTR;
		heap->client->visit_mutator(mutator, visitor, !unloadable_classes);
	}
	return kjvm_gc_break(gc);
}
