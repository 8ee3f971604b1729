// SPDX-License-Identifier: GPL-2.0
/* Taking an exit: writing out the interpreter's frames, and the objects that were never made. */
#include <linux/minmax.h>

#include "exec/compiled/cache.h"
#include "exec/compiled/calls.h"
#include "runtime/borrow.h"
#include "runtime/objects/access.h"
#include "runtime/objects/allocate.h"
#include "runtime/objects/box.h"
#include "runtime/stack/stack.h"
#include "runtime/sync/monitor.h"
#include "runtime/task.h"
#include "runtime/thread/shortage.h"

/* A write that has to wait until the objects exist. */
struct late_write {
	union kjvm_slot value;
	struct kjvm_write write;
};

/*
 * What a task needs to rebuild objects. Allocating them can collect, so this lies on the VM stack
 * just above the task, where the collector finds the references in it.
 */
struct rebuilding {
	u32 nr_objects, nr_writes, nr_written;
	u32 first_frame;		/* the distance in slots from there up to the task */
	const struct kjvm_class *classes[KJVM_MAX_REBUILT];
	jref objects[KJVM_MAX_REBUILT];
	struct late_write writes[KJVM_MAX_REBUILD_WRITES];
};

static_assert(sizeof(struct rebuilding) <= KJVM_TASK_ZONE * sizeof(union kjvm_slot));

static struct rebuilding *rebuilding_of(struct kjvm_task *task)
{
	return (struct rebuilding *)(task + 1);
}

static void visit_rebuilding(struct kjvm_task *task, struct kjvm_visitor *visitor)
{
	struct rebuilding *work = rebuilding_of(task);

	if (task->step)
		return;
	for (u32 i = 0; i < work->nr_objects; i++)
		kjvm_visit(visitor, &work->objects[i]);
	for (u32 i = 0; i < work->nr_writes; i++)
		if (work->writes[i].write.type == KJVM_T_REF)
			kjvm_visit(visitor, &work->writes[i].value.ref);
}

/* The library's boxes of -128 and up are in an array, and valueOf() would have returned those. */
static jref cached_box(struct kjvm_thread *thread, jref box, jref cache)
{
	union kjvm_slot value;
	u64 index = kjvm_unbox(thread, box, &value) == KJVM_T_INT ? value.i : value.j;

	index += 128;
	return index < kjvm_length(thread, cache) ? kjvm_get_element(thread, cache, index) : box;
}

static int write_late(struct kjvm_thread *thread, struct rebuilding *work,
		      const struct late_write *late)
{
	union kjvm_slot *fp = thread->fp - work->first_frame, value = late->value;
	const struct kjvm_write *write = &late->write;
	jref *object = work->objects + write->object - 1;

	if (write->source == KJVM_FROM_OBJECT)
		value = kjvm_ref_slot(work->objects[write->index - 1]);
	if (!write->object)
		fp[write->place] = value;
	else if (write->place == KJVM_PLACE_LOCK)
		return kjvm_lock(thread, object, fp + value.u);
	else if (write->place == KJVM_PLACE_CACHE)
		*object = cached_box(thread, *object, *(jref *)value.bits);
	else if (write->type == KJVM_T_REF)
		kjvm_store_ref(&thread->mutator, *object, write->place, value.ref);
	else
		kjvm_store_value(write->type, kjvm_at(thread, *object, write->place), value);
	return 0;
}

static int rebuild(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct rebuilding *work = rebuilding_of(task);
	int status = 0;

	for (u32 i = 0; i < work->nr_objects && !status; i++) {
		work->objects[i] = work->objects[i] ?: kjvm_new_instance(thread, work->classes[i]);
		status = work->objects[i] ? 0 : -KJVM_THROWN;
	}
	while (work->nr_written < work->nr_writes && !status) {
		status = write_late(thread, work, &work->writes[work->nr_written]);
		work->nr_written += !status;
	}
	/* Another thread that gets hold of one of the objects must see its final fields. */
	smp_wmb();
	return status;
}

/* Making an error pushes frames, which overwrite what lies above the task. */
static int run_rebuilding(struct kjvm_thread *thread, struct kjvm_task *task)
{
	int status = kjvm_with_room(thread, rebuild(thread, task));

	task->step = true;
	return status;
}

/*
 * Memory has run out, and the frames have null in place of the objects. No handler can notice that,
 * because the compiler makes every object that a handler could read. The exception is a frame that
 * should have locked one, and so the error is thrown in its caller.
 */
static int abandon_rebuilding(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_frame *own = kjvm_frame_of(thread->fp);

	while (own->caller_fp >= thread->fp - task->number) {
		const struct kjvm_frame *dropped = kjvm_frame_of(own->caller_fp);

		kjvm_unlock_frame(thread, own->caller_fp);
		*own = (struct kjvm_frame){ dropped->caller_fp, dropped->caller_pc };
	}
	return -KJVM_THROWN;
}

static const struct kjvm_task_type rebuild_task = {
	run_rebuilding, abandon_rebuilding, visit_rebuilding
};

static __always_inline u64 value_of(const struct kjvm_unit *unit, const u64 *words,
				    const struct kjvm_write *write)
{
	if (write->source == KJVM_FROM_WORD)
		return *(words - (write->index - KJVM_WORD_EXIT));
	return write->source == KJVM_FROM_CONSTANT ? unit->constants[write->index] : 0;
}

/* Returns 0, or -KJVM_PENDING if the task has to run again after a collection. */
static noinline int rebuild_objects(struct kjvm_thread *thread, union kjvm_slot *fp,
				    const u64 *words, const struct kjvm_unit *unit,
				    const struct kjvm_unit_exit *exit)
{
	struct kjvm_task *task = kjvm_push_task(thread, &rebuild_task);
	const struct kjvm_write *writes = &unit->writes[exit->first_write];
	struct rebuilding *work = rebuilding_of(task);

	memset(work, 0, offsetof(struct rebuilding, writes));
	work->nr_objects = exit->nr_objects;
	work->first_frame = thread->fp - fp;
	for (u32 i = 0; i < exit->nr_writes; i++) {
		u64 value = value_of(unit, words, &writes[i]);

		if (i < exit->nr_objects)
			work->classes[i] = (void *)value;
		else if (writes[i].object || writes[i].source == KJVM_FROM_OBJECT)
			work->writes[work->nr_writes++] =
				(struct late_write){ { value }, writes[i] };
		/* The task's number is its distance from the outermost frame that locks. */
		if (writes[i].object && writes[i].place == KJVM_PLACE_LOCK && !task->number)
			task->number = work->first_frame - value;
	}
	if (rebuild(thread, task)) {
		thread->borrowing.must_park = false;
		return -KJVM_PENDING;
	}
	kjvm_pop_frame(thread);
	return 0;
}

static void write_frames(union kjvm_slot *fp, const u64 *words, const struct kjvm_unit *unit,
			 const struct kjvm_unit_exit *exit)
{
	const struct kjvm_write *writes = &unit->writes[exit->first_write];

	for (u32 i = exit->nr_objects; i < exit->nr_writes; i++)
		if (!writes[i].object)
			fp[writes[i].place].bits = value_of(unit, words, &writes[i]);
	for (u32 i = exit->frame; i; i = unit->frames[i].caller) {
		const struct kjvm_inlined *frame = &unit->frames[i];

		*kjvm_frame_of(fp + frame->base) = (struct kjvm_frame){
			fp + unit->frames[frame->caller].base, frame->call, frame->method };
	}
}

/*
 * A unit is compiled again once one of its guesses has failed a few times. It must fail twice as
 * often each time, so that a method which keeps changing its ways is not compiled without end.
 */
static void count_wrong_guess(struct kjvm_vm *vm, struct kjvm_unit *unit,
			      struct kjvm_unit_exit *exit)
{
	u32 limit = 4 << min_t(u32, READ_ONCE(unit->gate->attempts), 13);
	u32 taken = READ_ONCE(exit->taken) + 1;

	kjvm_stat_add(&vm->sandbox->stats, KJVM_STAT_DEOPTIMIZATIONS, 1);
	WRITE_ONCE(exit->taken, taken);
	if (taken >= limit)
		kjvm_retire_unit(vm, unit, exit->reason);
}

u32 kjvm_take_exit(struct kjvm_thread *thread, union kjvm_slot *fp, const u64 *words,
		   struct kjvm_unit *unit)
{
	struct kjvm_unit_exit *exit = &unit->exits[*words];
	union kjvm_slot *top = fp + unit->frames[exit->frame].base;
	union kjvm_slot *callee = thread->compiled.unlinked;
	int status = 0;

	write_frames(fp, words, unit, exit);
	if (exit->reason == KJVM_EXIT_CALL && callee) {
		kjvm_frame_of(callee)->caller_fp = top;
		kjvm_frame_of(callee)->caller_pc = exit->pc;
	} else {
		thread->fp = top;
		thread->pc = exit->pc;
	}
	if (exit->reason == KJVM_EXIT_CALL)
		return kjvm_exit_with(thread, fp, thread->compiled.status);

	if (exit->reason != KJVM_EXIT_PLANNED)
		count_wrong_guess(thread->vm, unit, exit);
	if (exit->nr_objects)
		status = rebuild_objects(thread, fp, words, unit, exit);
	if (status || fp == thread->compiled.entered)
		return kjvm_exit_with(thread, fp, status);
	return kjvm_finish_callee(thread, fp);
}
