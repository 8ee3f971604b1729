// SPDX-License-Identifier: GPL-2.0
/*
 * Reference processing, with the states that java.lang.ref.Reference describes. A reference is
 * active as long as it has a referent. A FinalReference keeps its referent for the finalizer, so
 * that kind is active as long as its next field is null.
 */
#include "gc/trace/references.h"

#include "gc/heap/cards.h"
#include "gc/heap/collector.h"
#include "gc/objects.h"
#include "gc/report/log.h"

static const char *const kind_names[KJVM_NR_REFERENCE_KINDS] = {
	"SoftReference", "WeakReference", "FinalReference", "PhantomReference",
};

static jref *field(const struct kjvm_heap *heap, jref reference, u32 offset)
{
	return kjvm_field_address(&heap->objects, reference, offset);
}

/* The reference object may have been promoted while @value is still young, so dirty its card. */
static void set_field(struct kjvm_heap *heap, jref reference, u32 offset, jref value)
{
	*field(heap, reference, offset) = value;
	if (value)
		kjvm_dirty_card(heap->cards, kjvm_offset_of(reference) + offset);
}

static void push(struct kjvm_heap *heap, jref *list, jref reference)
{
	set_field(heap, reference, heap->reference.discovered, *list);
	*list = reference;
}

static jref pop(struct kjvm_heap *heap, jref *list)
{
	jref reference = *list;

	if (reference) {
		jref next = *field(heap, reference, heap->reference.discovered);

		*list = next == reference ? KJVM_NULL : next;
		set_field(heap, reference, heap->reference.discovered, KJVM_NULL);
	}
	return reference;
}

void kjvm_references_begin(struct kjvm_collector *gc)
{
	gc->references->discovering = true;
}

static bool used_recently(const struct kjvm_heap *heap, const struct kjvm_references *references,
			  jref soft)
{
	const s64 *timestamp = kjvm_field_address(&heap->objects, soft, heap->reference.timestamp);
	u64 idle_ms = heap->soft_clock ? *heap->soft_clock - *timestamp : 0;

	return !references->clear_soft && idle_ms <= references->soft_lifetime_ms;
}

static bool is_finalized(const struct kjvm_heap *heap, jref reference,
			 const struct kjvm_class *class)
{
	return class->kind == KJVM_KIND_FINAL && *field(heap, reference, heap->reference.next);
}

/*
 * A reference on the pending list also has its discovered field set. That does no harm, since its
 * referent has been cleared, except in a FinalReference, which is tested for here.
 */
bool kjvm_is_discovered(const struct kjvm_heap *heap, u32 at, const struct kjvm_class *class)
{
	jref reference = kjvm_ref_at(at);

	return READ_ONCE(*field(heap, reference, heap->reference.discovered)) &&
	       !is_finalized(heap, reference, class);
}

bool kjvm_discover_reference(struct kjvm_trace *trace, u32 at, const struct kjvm_class *class)
{
	struct kjvm_references *references = trace->references ?: trace->gc->references;
	struct kjvm_heap *heap = trace->gc->heap;
	jref reference = kjvm_ref_at(at), next;
	jref referent = READ_ONCE(*field(heap, reference, heap->reference.referent));
	jref *link = field(heap, reference, heap->reference.discovered);

	if (!references->discovering || !referent || READ_ONCE(*link) ||
	    is_finalized(heap, reference, class))
		return false;
	if (class->kind == KJVM_KIND_SOFT && used_recently(heap, references, reference))
		return false;
	if (trace->liveness.survives(&trace->liveness, &referent))
		return false;
	/*
	 * After a stack overflow, two concurrent threads may scan the same object. The one that
	 * sets its discovered field first adds it to the list, and the other treats it as strong.
	 */
	if (trace->references && cmpxchg((__force u32 *)link, 0, at))
		return false;
	/*
	 * Between the exchange and the next store, the list is broken at this object. That is safe,
	 * because other workers only add to the list, and nobody follows it until they have all
	 * finished.
	 */
	next = xchg(&references->discovered[class->kind - KJVM_KIND_SOFT], reference);
	set_field(heap, reference, heap->reference.discovered, next ?: reference);
	return true;
}

int kjvm_abandon_references(struct kjvm_collector *gc, struct kjvm_references *references)
{
	u32 work = 0;

	for (int i = 0; i < KJVM_NR_REFERENCE_KINDS; i++) {
		while (pop(gc->heap, &references->discovered[i])) {
			if (kjvm_gc_work(gc, &work, 1))
				return -EINTR;
		}
	}
	return 0;
}

/*
 * Empties @list. A reference whose referent was not reached moves to @dead, and is cleared if
 * @clear is set. Returns the length that the list had, or -EINTR.
 */
static long process_list(struct kjvm_trace *trace, jref *list, jref *dead, bool clear)
{
	struct kjvm_heap *heap = trace->gc->heap;
	jref reference;
	long count = 0;
	u32 work = 0;

	while ((reference = pop(heap, list))) {
		jref referent = *field(heap, reference, heap->reference.referent);

		if (!trace->liveness.survives(&trace->liveness, &referent)) {
			push(heap, dead, reference);
			if (clear)
				referent = KJVM_NULL;
		}
		set_field(heap, reference, heap->reference.referent, referent);
		count++;
		if (kjvm_gc_work(trace->gc, &work, 1))
			return -EINTR;
	}
	return count;
}

/*
 * All referents are checked before any is revived. Otherwise reviving one could make another look
 * alive, and objects that die together would not be finalized together.
 */
static long process_final(struct kjvm_trace *trace, jref *list)
{
	struct kjvm_heap *heap = trace->gc->heap;
	jref reference, dead = KJVM_NULL;
	long count = process_list(trace, list, &dead, false);
	u32 work = 0;

	if (count < 0 || !dead)
		return count;
	while ((reference = pop(heap, &dead))) {
		jref referent = *field(heap, reference, heap->reference.referent);

		kjvm_visit(&trace->keep, &referent);
		set_field(heap, reference, heap->reference.referent, referent);
		set_field(heap, reference, heap->reference.next, reference);
		push(heap, &heap->pending_references, reference);
		if (kjvm_gc_work(trace->gc, &work, 1))
			return -EINTR;
	}
	return trace->drain(trace) ?: count;
}

int kjvm_process_references(struct kjvm_trace *trace)
{
	struct kjvm_collector *gc = trace->gc;

	gc->references->discovering = false;
	for (int i = 0; i < KJVM_NR_REFERENCE_KINDS; i++) {
		jref *list = &gc->references->discovered[i];
		u64 start_ns = ktime_get_ns();
		long count;

		if (KJVM_KIND_SOFT + i == KJVM_KIND_FINAL)
			count = process_final(trace, list);
		else
			count = process_list(trace, list, &gc->heap->pending_references, true);
		if (count < 0)
			return count;
		kjvm_gc_log_references(gc, kind_names[i], count, start_ns);
	}
	return 0;
}

void kjvm_sweep_weak_roots(struct kjvm_collector *gc, struct kjvm_liveness *liveness)
{
	u64 start_ns = ktime_get_ns();

	gc->heap->client->sweep_weak_roots(gc->heap, liveness);
	kjvm_gc_log_weak_roots(gc, start_ns);
}

void kjvm_references_end(struct kjvm_collector *gc)
{
	struct kjvm_heap *heap = gc->heap;
	u64 free = kjvm_heap_max(heap) - min(kjvm_heap_used(heap), kjvm_heap_max(heap));

	gc->references->soft_lifetime_ms =
		free / SZ_1M * gc->options->soft_ref_lru_policy_ms_per_mb;
	if (heap->soft_clock)
		*heap->soft_clock = kjvm_uptime_ns(gc->sandbox) / NSEC_PER_MSEC;
	if (heap->pending_references)
		heap->client->references_pending(heap);
}
