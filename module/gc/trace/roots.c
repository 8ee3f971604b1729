// SPDX-License-Identifier: GPL-2.0
/* The strong roots: the runtime's, each thread's, and the references to be enqueued. */
#include "gc/heap/collector.h"
#include "gc/trace/trace.h"

void kjvm_root_claims_init(struct kjvm_root_claims *claims, struct kjvm_collector *gc,
			   bool unloadable_classes)
{
	*claims = (struct kjvm_root_claims){
		.gc = gc,
		.unloadable_classes = unloadable_classes,
		.next_mutator = gc->heap->safepoint.mutators.next,
	};
}

/* Returns KJVM_NR_ROOTS when none is left. */
static enum kjvm_roots claim_part(struct kjvm_root_claims *claims)
{
	u32 part = READ_ONCE(claims->next_part);

	while (part < KJVM_NR_ROOTS && !try_cmpxchg(&claims->next_part, &part, part + 1))
		;
	return part;
}

static struct kjvm_mutator *claim_mutator(struct kjvm_root_claims *claims)
{
	struct list_head *node = READ_ONCE(claims->next_mutator);

	do {
		if (node == &claims->gc->heap->safepoint.mutators)
			return NULL;
	} while (!try_cmpxchg(&claims->next_mutator, &node, node->next));
	return list_entry(node, struct kjvm_mutator, node);
}

int kjvm_visit_unclaimed_roots(struct kjvm_root_claims *claims, struct kjvm_visitor *visitor)
{
	struct kjvm_heap *heap = claims->gc->heap;
	struct kjvm_mutator *mutator;
	enum kjvm_roots part;

	while ((part = claim_part(claims)) < KJVM_NR_ROOTS) {
		if (part == KJVM_ROOTS_VM)
			kjvm_visit(visitor, &heap->pending_references);
		if (part != KJVM_ROOTS_UNLOADABLE_CLASSES || claims->unloadable_classes)
			heap->client->visit_roots(heap, part, visitor);
	}
	while ((mutator = claim_mutator(claims))) {
		if (kjvm_gc_resched(claims->gc))
			return -EINTR;
		heap->client->visit_mutator(mutator, visitor, !claims->unloadable_classes);
	}
	return kjvm_gc_resched(claims->gc);
}

int kjvm_visit_roots(struct kjvm_collector *gc, struct kjvm_visitor *visitor)
{
	struct kjvm_root_claims claims;

	kjvm_root_claims_init(&claims, gc, true);
	return kjvm_visit_unclaimed_roots(&claims, visitor);
}

int kjvm_check_roots(struct kjvm_collector *gc)
{
	const struct kjvm_heap_client *client = gc->heap->client;
	struct kjvm_mutator *mutator;

	if (!client->check_mutator)
		return 0;
	list_for_each_entry(mutator, &gc->heap->safepoint.mutators, node)
		if (kjvm_gc_resched(gc) || client->check_mutator(mutator))
			return -EINTR;
	return 0;
}
