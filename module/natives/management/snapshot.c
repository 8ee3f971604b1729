// SPDX-License-Identifier: GPL-2.0
/*
 * Taking a snapshot of threads. Nothing can be allocated during the pause. So entries that do not
 * fit are only counted, and the snapshot is then taken again with larger arrays.
 */
#include "natives/management/snapshot.h"

#include "gc/walk.h"
#include "runtime/sync/blocking.h"
#include "runtime/thread/fields.h"

#define FIRST_ROOM	256

/* A flag that ThreadInfo's constructor expects in a thread's status. */
#define IN_NATIVE	0x00400000

struct writer {
	struct kjvm_thread *self;
	const struct kjvm_snapshot *snapshot;
	u64 count;
};

static void put(struct writer *writer, u64 at, jref object, s64 number)
{
	struct kjvm_thread *self = writer->self;

	if (at >= kjvm_length(self, *writer->snapshot->objects))
		return;
	kjvm_set_element(self, *writer->snapshot->objects, at, object);
	((s64 *)kjvm_elements(self, *writer->snapshot->numbers))[at] = number;
}

static void add(struct writer *writer, jref object, s64 number)
{
	put(writer, writer->count++, object, number);
}

static void add_waits(struct writer *writer, const struct kjvm_waits *waits)
{
	u64 ns = waits->ns + (waits->since_ns ? ktime_get_ns() - waits->since_ns : 0);

	add(writer, KJVM_NULL, waits->count);
	add(writer, KJVM_NULL, READ_ONCE(writer->self->vm->times_waits) ? ns / NSEC_PER_MSEC : -1);
}

static s32 status_of(struct kjvm_thread *self, const struct kjvm_thread *thread)
{
	s32 status = kjvm_thread_get(self, s32, thread->object, Thread_threadStatus);
	struct kjvm_walk top;

	if (status == KJVM_THREAD_RUNNABLE && thread != self && kjvm_walk_first(&top, thread) &&
	    top.method->info->access & ACC_NATIVE)
		status |= IN_NATIVE;
	return status;
}

static u32 add_frames(struct writer *writer, const struct kjvm_thread *thread)
{
	struct kjvm_walk walk;
	u32 count = 0;

	kjvm_for_each_frame(&walk, thread) {
		const struct kjvm_class *class = walk.method->class;

		if (count == writer->snapshot->depth)
			break;
		if (walk.method->flags & KJVM_METHOD_HIDDEN)
			continue;
		add(writer, class->mirror,
		    (s64)(walk.method - class->methods) << 32 | (u32)kjvm_walk_bci(&walk));
		count++;
	}
	return count;
}

/* A monitor whose frame is not among the top @nr_frames gets the frame number -1. */
static u32 add_monitors(struct writer *writer, const struct kjvm_thread *thread, u32 nr_frames)
{
	struct kjvm_walk walk;
	bool more = kjvm_walk_first(&walk, thread);
	u32 count = 0, frame = 0;

	for (u32 i = thread->locks.count; i--; cond_resched()) {
		const struct kjvm_lock_record *record = &thread->locks.records[i];

		while (more && frame < nr_frames && walk.fp - thread->stack.base > record->frame) {
			frame += !(walk.method->flags & KJVM_METHOD_HIDDEN);
			more = kjvm_walk_next(&walk);
		}
		if (!kjvm_lock_is_held(thread, record))
			continue;
		add(writer, record->object, frame < nr_frames ? (s64)frame : -1);
		count++;
	}
	return count;
}

static void add_thread(struct writer *writer, const struct kjvm_thread *thread, u32 slot)
{
	struct kjvm_blocker blocker = kjvm_blocker_of(writer->self, thread);
	u64 first = writer->count;
	u32 nr_frames;

	add(writer, thread->object, slot);
	add(writer, blocker.object, status_of(writer->self, thread));
	add(writer, blocker.owner ? blocker.owner->object : KJVM_NULL, thread->index);
	add_waits(writer, &thread->waits.blocked);
	add_waits(writer, &thread->waits.waited);

	writer->count = first + KJVM_ENTRY_FRAMES;
	nr_frames = add_frames(writer, thread);
	put(writer, first + KJVM_ENTRY_NR_FRAMES, KJVM_NULL, nr_frames);
	put(writer, first + KJVM_ENTRY_NR_MONITORS, KJVM_NULL,
	    writer->snapshot->monitors ? add_monitors(writer, thread, nr_frames) : 0);
}

static int add_threads(struct writer *writer)
{
	struct kjvm_thread *self = writer->self;
	jref ids = *writer->snapshot->ids;
	u32 end = ids ? kjvm_length(self, ids) : self->vm->threads->size, found = 0;

	for (u32 i = 0; i < end; i++) {
		const struct kjvm_thread *thread;

		if (ids)
			thread = kjvm_thread_by_id(self, ((s64 *)kjvm_elements(self, ids))[i]);
		else
			thread = kjvm_live_thread(self, i);
		if (thread)
			add_thread(writer, thread, ids ? i : found++);
		if (kjvm_reschedule(self))
			return -EINTR;
	}
	put(writer, KJVM_SNAPSHOT_SLOTS, KJVM_NULL, ids ? end : found);
	return 0;
}

static int add_synchronizer(void *writer, jref object, struct kjvm_thread *owner)
{
	add(writer, object, owner->index);
	return 0;
}

static int write_all(struct writer *writer)
{
	bool synchronizers = writer->snapshot->synchronizers;
	struct kjvm_thread *self = writer->self;
	int err;

	writer->count = KJVM_SNAPSHOT_THREADS;
	err = synchronizers ? kjvm_heap_abort_cycle(&self->vm->heap) : 0;
	err = err ?: add_threads(writer);
	put(writer, KJVM_SNAPSHOT_SYNCHRONIZERS, KJVM_NULL, writer->count);
	if (!err && synchronizers)
		err = kjvm_search_synchronizers(self, add_synchronizer, writer);
	put(writer, KJVM_SNAPSHOT_END, KJVM_NULL, writer->count);
	return err;
}

int kjvm_take_snapshot(struct kjvm_thread *thread, const struct kjvm_snapshot *snapshot)
{
	struct kjvm_class **arrays = thread->vm->arrays;
	struct writer writer = { thread, snapshot };
	s32 room;
	int err;

	do {
		room = min_t(u64, writer.count + writer.count / 4 + FIRST_ROOM, S32_MAX);
		*snapshot->objects = kjvm_new_array(thread, arrays[KJVM_T_REF], room);
		if (!*snapshot->objects)
			return -KJVM_THROWN;
		*snapshot->numbers = kjvm_new_array(thread, arrays[KJVM_T_LONG], room);
		if (!*snapshot->numbers)
			return -KJVM_THROWN;
		err = kjvm_pause_begin(&thread->mutator);
		if (err)
			return err;
		err = write_all(&writer);
		kjvm_pause_end(&thread->mutator);
	} while (!err && writer.count > room);
	return err;
}
