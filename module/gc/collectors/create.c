// SPDX-License-Identifier: GPL-2.0
/* Creating and destroying a heap. This is the only place that chooses between the collectors. */
#include "gc/collectors/cms/cms.h"
#include "gc/collectors/g1/g1.h"
#include "gc/collectors/generational/generations.h"
#include "gc/report/history.h"
#include "gc/report/log.h"
#include "gc/report/stats.h"
#include "gc/trace/references.h"

/* The options' parser has already refused the combinations that make no sense. */
static const struct kjvm_collector_ops *choose_collector(const struct kjvm_options *options)
{
	if (options->use_g1_gc)
		return &kjvm_g1_ops;
	return options->use_conc_mark_sweep_gc ? &kjvm_cms_ops : &kjvm_generational_ops;
}

static u32 choose_workers(const struct kjvm_sandbox *sandbox)
{
	const struct kjvm_options *options = &sandbox->options;

	if (!options->use_parallel_gc && !options->use_par_new_gc && !options->use_g1_gc)
		return 1;
	return options->parallel_gc_threads ?:
	       min_t(u32, sandbox->placement.nr_cpus, KJVM_MAX_GC_THREADS);
}

int kjvm_heap_init(struct kjvm_heap *heap, struct kjvm_sandbox *sandbox,
		   const struct kjvm_heap_client *client, struct kjvm_error *error)
{
	const struct kjvm_collector_ops *ops = choose_collector(&sandbox->options);
	struct kjvm_collector *gc = kjvm_alloc(&sandbox->account, KJVM_USE_GC, ops->size);
	int err;

	heap->client = client;
	heap->collector = gc;
	kjvm_safepoint_init(&heap->safepoint, sandbox);
	if (!gc)
		goto no_memory;
	gc->heap = heap;
	gc->sandbox = sandbox;
	gc->options = &sandbox->options;
	gc->ops = ops;
	gc->tenuring_threshold = gc->options->max_tenuring_threshold;
	gc->log = kjvm_alloc(&sandbox->account, KJVM_USE_GC, sizeof(*gc->log));
	gc->references = kjvm_alloc(&sandbox->account, KJVM_USE_GC, sizeof(*gc->references));
	if (!gc->log || !gc->references || kjvm_gang_init(gc, choose_workers(sandbox)))
		goto no_memory;

	err = ops->init(gc, error);
	if (err)
		goto destroy;
	if (kjvm_grey_init(gc, &gc->grey, 1) || kjvm_buffers_init(gc) || kjvm_history_init(gc))
		goto no_memory;
	kjvm_gc_stats_init(gc);
	return 0;

no_memory:
	err = kjvm_fail(error, -ENOMEM, "no memory for the collector: %s",
			kjvm_why_no_memory(&sandbox->account));
destroy:
	kjvm_heap_destroy(heap);
	return err;
}

void kjvm_heap_destroy(struct kjvm_heap *heap)
{
	struct kjvm_collector *gc = heap->collector;

	if (!gc)
		return;
	kjvm_gc_stats_destroy(gc);
	kjvm_history_destroy(gc);
	kjvm_buffers_destroy(gc);
	kjvm_gang_destroy(gc);
	if (gc->ops->destroy)
		gc->ops->destroy(gc);
	kjvm_grey_destroy(&gc->grey);
	kjvm_memory_destroy(&gc->memory);
	kjvm_free(gc->references);
	kjvm_free(gc->log);
	kjvm_free(gc);
	heap->collector = NULL;
}
