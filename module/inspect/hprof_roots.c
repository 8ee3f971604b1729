// SPDX-License-Identifier: GPL-2.0
/* The stacks and the roots of a heap dump. A thread's serial number is its index. */
#include "inspect/hprof.h"
#include "runtime/class/census.h"
#include "runtime/stack/backtrace.h"
#include "runtime/sync/monitor.h"
#include "runtime/thread/threads.h"

#define HPROF_LINE_NATIVE	(-3)
#define HPROF_NO_FRAME		U32_MAX

/* A frame takes this many identifiers: its three strings', and its own. */
#define IDS_PER_FRAME		4

static u32 trace_of(const struct kjvm_thread *thread)
{
	return HPROF_NO_TRACE + thread->index;
}

static int go_over_threads(struct hprof *dump,
			   int (*visit)(struct hprof *dump, struct kjvm_thread *thread))
{
	const struct kjvm_threads *threads = dump->report->self.vm->threads;
	int err = 0;

	for (u32 i = 1; i < threads->size && !err; i++)
		if (threads->table[i] && threads->table[i]->object)
			err = visit(dump, threads->table[i]) ?: kjvm_pipe_poll(dump->pipe);
	return err;
}

static void write_frame(struct hprof *dump, const struct kjvm_walk *walk)
{
	const struct kjvm_method *method = walk->method;
	struct kjvm_name source = kjvm_source_of(method->class);
	u64 name = kjvm_hprof_string(dump, method->info->name);
	u64 descriptor = kjvm_hprof_string(dump, method->info->descriptor);
	u64 file = kjvm_hprof_string(dump, source.bytes ? source : KJVM_NAME("Unknown Source"));
	int line = kjvm_line_of(walk);

	kjvm_hprof_record(dump, HPROF_FRAME, 4 * HPROF_ID_SIZE + 2 * sizeof(u32));
	hprof_id(dump, ++dump->last_id);
	hprof_id(dump, name);
	hprof_id(dump, descriptor);
	hprof_id(dump, file);
	hprof_u32(dump, method->class->id);
	hprof_u32(dump, line == KJVM_LINE_NATIVE ? HPROF_LINE_NATIVE : line);
}

/* The trace of the @depth frames that were written last. */
static void write_trace(struct hprof *dump, u32 serial, u32 thread, u32 depth)
{
	kjvm_hprof_record(dump, HPROF_TRACE, 3 * sizeof(u32) + depth * HPROF_ID_SIZE);
	hprof_u32(dump, serial);
	hprof_u32(dump, thread);
	hprof_u32(dump, depth);
	while (depth--)
		hprof_id(dump, dump->last_id - depth * IDS_PER_FRAME);
}

static int write_stack(struct hprof *dump, struct kjvm_thread *thread)
{
	struct kjvm_walk walk;
	u32 depth = 0;

	kjvm_for_each_frame(&walk, thread) {
		write_frame(dump, &walk);
		if (++depth == KJVM_MAX_BACKTRACE)
			break;
	}
	write_trace(dump, trace_of(thread), thread->index, depth);
	return 0;
}

int kjvm_hprof_write_stacks(struct hprof *dump)
{
	write_trace(dump, HPROF_NO_TRACE, 0, 0);
	return go_over_threads(dump, write_stack);
}

static void begin_root(struct hprof *dump, enum hprof_heap_tag tag, jref object, u32 more)
{
	hprof_make_way(dump, 1 + HPROF_ID_SIZE + more);
	hprof_u8(dump, tag);
	hprof_ref(dump, object);
}

static void write_thread_root(struct hprof *dump, enum hprof_heap_tag tag, jref object,
			      const struct kjvm_thread *thread, u32 detail)
{
	begin_root(dump, tag, object, 2 * sizeof(u32));
	hprof_u32(dump, thread->index);
	hprof_u32(dump, detail);
}

/* A thread's roots are visited from its top frame down. @walk keeps up, to number the frames. */
struct roots {
	struct kjvm_visitor visitor;
	struct hprof *dump;
	const struct kjvm_thread *thread;
	struct kjvm_walk walk;
	bool in_frame;
	u32 depth;
};

static bool lies_in(const void *slot, const void *start, size_t size)
{
	return (uintptr_t)slot - (uintptr_t)start < size;
}

static void write_local(struct kjvm_visitor *visitor, jref *slot)
{
	struct roots *roots = container_of(visitor, struct roots, visitor);
	const struct kjvm_thread *thread = roots->thread;
	const struct kjvm_lock_stack *locks = &thread->locks;

	if (lies_in(slot, locks->records, locks->count * sizeof(*locks->records))) {
		begin_root(roots->dump, HPROF_ROOT_MONITOR, *slot, 0);
		return;
	}
	if (lies_in(slot, thread, sizeof(*thread))) {
		write_thread_root(roots->dump, HPROF_ROOT_LOCAL, *slot, thread, HPROF_NO_FRAME);
		return;
	}
	for (; roots->in_frame && slot < &roots->walk.fp->ref; roots->depth++)
		roots->in_frame = kjvm_walk_next(&roots->walk);
	write_thread_root(roots->dump, HPROF_ROOT_FRAME, *slot, thread,
			  roots->in_frame && roots->depth < KJVM_MAX_BACKTRACE ? roots->depth :
										 HPROF_NO_FRAME);
}

static int write_thread_roots(struct hprof *dump, struct kjvm_thread *thread)
{
	struct roots roots = { { write_local }, dump, thread };

	write_thread_root(dump, HPROF_ROOT_THREAD, thread->object, thread, trace_of(thread));
	roots.in_frame = kjvm_walk_first(&roots.walk, thread);
	thread->vm->heap.client->visit_mutator(&thread->mutator, &roots.visitor, false);
	return 0;
}

static void write_global(struct kjvm_visitor *visitor, jref *slot)
{
	struct hprof *dump = container_of(visitor, struct roots, visitor)->dump;

	begin_root(dump, HPROF_ROOT_GLOBAL, *slot, HPROF_ID_SIZE);
	/* HotSpot writes the address of a JNI handle here. Any unique number will do. */
	hprof_id(dump, ++dump->last_id);
}

static int write_class_roots(struct roots *roots)
{
	struct hprof *dump = roots->dump;
	const struct kjvm_objects *objects = kjvm_objects(&dump->report->self);
	int err = 0;

	for (u32 id = 1; id <= objects->class_mask && !err; id++) {
		struct kjvm_class *class = kjvm_class_with_id(objects, id);

		if (!class || class->flags & KJVM_CLASS_UNLOADABLE)
			continue;
		if (dump->classes[id])
			begin_root(dump, HPROF_ROOT_CLASS, class->mirror, 0);
		else
			kjvm_visit(&roots->visitor, &class->mirror);
		kjvm_visit_constants(class, &roots->visitor);
		err = kjvm_report_work(dump->report, 1);
	}
	return err;
}

int kjvm_hprof_write_roots(struct hprof *dump)
{
	struct kjvm_heap *heap = &dump->report->self.vm->heap;
	struct roots globals = { { write_global }, dump };
	int err = go_over_threads(dump, write_thread_roots) ?: write_class_roots(&globals);

	kjvm_visit(&globals.visitor, &heap->pending_references);
	heap->client->visit_roots(heap, KJVM_ROOTS_VM, &globals.visitor);
	return err;
}
