// SPDX-License-Identifier: GPL-2.0
/* ThreadMXBean's dumps: a snapshot is taken, and a task makes a ThreadInfo of each thread in it. */
#include "natives/lang/stack_trace.h"
#include "natives/management/snapshot.h"

#define OBJECT	"Ljava/lang/Object;"
#define THREAD	"Ljava/lang/Thread;"
#define ELEMENT	"Ljava/lang/StackTraceElement;"

/* The task's references. Its @number is the snapshot entry at which the next thread starts. */
enum { OBJECTS, NUMBERS, RESULT };

/* The arrays that a ThreadInfo is made of, in handles. */
struct parts {
	jref *trace, *monitors, *depths, *synchronizers;
};

static jref object_at(struct kjvm_thread *thread, const struct kjvm_task *task, u32 entry)
{
	return kjvm_get_element(thread, task->refs[OBJECTS], entry);
}

static s64 number_at(struct kjvm_thread *thread, const struct kjvm_task *task, u32 entry)
{
	return ((const s64 *)kjvm_elements(thread, task->refs[NUMBERS]))[entry];
}

static int make_trace(struct kjvm_thread *thread, const struct kjvm_task *task, u32 first,
		      u32 count, jref *trace)
{
	int status = 0;

	*trace = kjvm_new_known_array(thread, KJVM_StackTraceElement, count);
	if (!*trace)
		return -KJVM_THROWN;
	for (u32 i = 0; i < count && !status; i++) {
		jref mirror = object_at(thread, task, first + i);
		struct kjvm_class *class = kjvm_mirrored(thread, mirror);
		s64 place = number_at(thread, task, first + i);
		struct kjvm_trace_entry frame = { &class->methods[place >> 32], (s32)place };
		jref *element = kjvm_handle(thread, kjvm_new_known(thread, KJVM_StackTraceElement));

		if (!*element)
			return -KJVM_THROWN;
		kjvm_set_element(thread, *trace, i, *element);
		status = kjvm_describe_frame(thread, element, frame);
		kjvm_release(thread, element);
	}
	return status;
}

static int make_monitors(struct kjvm_thread *thread, const struct kjvm_task *task, u32 first,
			 u32 count, const struct parts *parts)
{
	struct kjvm_class **arrays = thread->vm->arrays;
	int status = 0;

	*parts->monitors = kjvm_new_array(thread, arrays[KJVM_T_REF], count);
	if (*parts->monitors)
		*parts->depths = kjvm_new_array(thread, arrays[KJVM_T_INT], count);
	if (!*parts->depths)
		return -KJVM_THROWN;
	for (u32 i = 0; i < count && !status; i++) {
		kjvm_set_element(thread, *parts->monitors, i, object_at(thread, task, first + i));
		((s32 *)kjvm_elements(thread, *parts->depths))[i] =
			number_at(thread, task, first + i);
		status = kjvm_work(thread, 1);
	}
	return status;
}

/* Counts the synchronizers that thread @owner owns, and stores them unless *@array is null. */
static int list_synchronizers(struct kjvm_thread *thread, const struct kjvm_task *task, s64 owner,
			      const jref *array)
{
	u32 end = number_at(thread, task, KJVM_SNAPSHOT_END);
	int count = 0;

	for (u32 at = number_at(thread, task, KJVM_SNAPSHOT_SYNCHRONIZERS); at < end; at++) {
		if (kjvm_work(thread, 1))
			return -EINTR;
		if (number_at(thread, task, at) != owner)
			continue;
		if (*array)
			kjvm_set_element(thread, *array, count, object_at(thread, task, at));
		count++;
	}
	return count;
}

static int make_synchronizers(struct kjvm_thread *thread, const struct kjvm_task *task, s64 owner,
			      jref *array)
{
	int count = list_synchronizers(thread, task, owner, array);

	if (count < 0)
		return count;
	*array = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_REF], count);
	if (!*array)
		return -KJVM_THROWN;
	count = list_synchronizers(thread, task, owner, array);
	return min(count, 0);
}

static int construct(struct kjvm_thread *thread, struct kjvm_task *task,
		     struct kjvm_method *constructor, u32 entry, const struct parts *parts)
{
	jref info = kjvm_new_instance(thread, constructor->class);
	union kjvm_slot *args;

	if (!info)
		return -KJVM_THROWN;
	kjvm_set_element(thread, task->refs[RESULT],
			 number_at(thread, task, entry + KJVM_ENTRY_THREAD), info);
	args = kjvm_push_call(thread, constructor);
	(args++)->ref = info;
	(args++)->ref = object_at(thread, task, entry + KJVM_ENTRY_THREAD);
	(args++)->i = number_at(thread, task, entry + KJVM_ENTRY_LOCK);
	(args++)->ref = object_at(thread, task, entry + KJVM_ENTRY_LOCK);
	(args++)->ref = object_at(thread, task, entry + KJVM_ENTRY_OWNER);
	for (u32 i = KJVM_ENTRY_BLOCKED_COUNT; i <= KJVM_ENTRY_WAITED_MS; i++, args += 2)
		args->j = number_at(thread, task, entry + i);
	(args++)->ref = *parts->trace;
	(args++)->ref = *parts->monitors;
	(args++)->ref = *parts->depths;
	args->ref = *parts->synchronizers;
	return -KJVM_PENDING;
}

static int make_next_info(struct kjvm_thread *thread, struct kjvm_task *task)
{
	u32 entry = task->number, frames = entry + KJVM_ENTRY_FRAMES, nr_frames, nr_monitors;
	struct kjvm_method *constructor;
	struct parts parts;
	int status;

	if (entry == number_at(thread, task, KJVM_SNAPSHOT_SYNCHRONIZERS))
		return kjvm_task_return(thread, kjvm_ref_slot(task->refs[RESULT]));
	constructor = kjvm_known_method(thread, KJVM_ThreadInfo, "<init>",
					"(" THREAD "I" OBJECT THREAD "JJJJ[" ELEMENT
					"[" OBJECT "[I[" OBJECT ")V");
	if (IS_ERR(constructor))
		return PTR_ERR(constructor);

	parts.trace = kjvm_handle(thread, KJVM_NULL);
	parts.monitors = kjvm_handle(thread, KJVM_NULL);
	parts.depths = kjvm_handle(thread, KJVM_NULL);
	parts.synchronizers = kjvm_handle(thread, KJVM_NULL);
	nr_frames = number_at(thread, task, entry + KJVM_ENTRY_NR_FRAMES);
	nr_monitors = number_at(thread, task, entry + KJVM_ENTRY_NR_MONITORS);
	status = make_trace(thread, task, frames, nr_frames, parts.trace) ?:
		 make_monitors(thread, task, frames + nr_frames, nr_monitors, &parts) ?:
		 make_synchronizers(thread, task, number_at(thread, task, entry + KJVM_ENTRY_OWNER),
				    parts.synchronizers);
	if (status)
		return status;
	task->number = frames + nr_frames + nr_monitors;
	return construct(thread, task, constructor, entry, &parts);
}

static const struct kjvm_task_type make_infos_task = { .run = make_next_info };

/* *@result is the array to fill, or null for a new one. A negative @depth means all frames. */
static int dump(struct kjvm_thread *thread, struct kjvm_snapshot *snapshot, s32 depth, jref *result)
{
	struct kjvm_task *task;
	s64 nr_slots;
	int status;

	snapshot->objects = kjvm_handle(thread, KJVM_NULL);
	snapshot->numbers = kjvm_handle(thread, KJVM_NULL);
	snapshot->depth = min_t(u32, depth, KJVM_MAX_BACKTRACE);
	status = kjvm_initialize_known(thread, KJVM_ThreadInfo) ?:
		 kjvm_initialize_known(thread, KJVM_StackTraceElement) ?:
		 kjvm_take_snapshot(thread, snapshot);
	if (status)
		return status;

	nr_slots = ((s64 *)kjvm_elements(thread, *snapshot->numbers))[KJVM_SNAPSHOT_SLOTS];
	if (!*result)
		*result = kjvm_new_known_array(thread, KJVM_ThreadInfo, nr_slots);
	if (!*result)
		return -KJVM_THROWN;
	if (kjvm_length(thread, *result) < nr_slots)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	task = kjvm_push_task(thread, &make_infos_task);
	task->refs[OBJECTS] = *snapshot->objects;
	task->refs[NUMBERS] = *snapshot->numbers;
	task->refs[RESULT] = *result;
	task->number = KJVM_SNAPSHOT_THREADS;
	return -KJVM_PENDING;
}

/* (long[] ids, int maxDepth, ThreadInfo[] result) */
static int get_thread_info(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_snapshot snapshot = { .ids = &args[0].ref };

	return dump(thread, &snapshot, args[1].i, &args[2].ref);
}

/* (long[] ids, boolean lockedMonitors, boolean lockedSynchronizers, int maxDepth) */
static int dump_threads(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_snapshot snapshot = {
		.ids = &args[0].ref,
		.monitors = args[1].i,
		.synchronizers = args[2].i,
	};

	return dump(thread, &snapshot, args[3].i, kjvm_handle(thread, KJVM_NULL));
}

static const struct kjvm_native methods[] = {
	{ "dumpThreads0", "([JZZI)[Ljava/lang/management/ThreadInfo;", dump_threads },
	{ "getThreadInfo1", "([JI[Ljava/lang/management/ThreadInfo;)V", get_thread_info },
};

KJVM_NATIVES(ThreadImplInfo, "sun/management/ThreadImpl", methods);
