// SPDX-License-Identifier: GPL-2.0
/* ThreadMXBean: the threads, their CPU time and their deadlocks. */
#include "natives/management/threads.h"
#include "natives/thread/thread.h"
#include "runtime/sync/blocking.h"

struct kjvm_thread *kjvm_live_thread(const struct kjvm_thread *self, u32 index)
{
	struct kjvm_thread *thread = self->vm->threads->table[index];
	jref object = thread ? READ_ONCE(thread->object) : KJVM_NULL;

	return object && kjvm_get(self, s64, object, Thread_eetop) ? thread : NULL;
}

struct kjvm_thread *kjvm_thread_by_id(const struct kjvm_thread *self, s64 id)
{
	for (u32 i = 0; i < self->vm->threads->size; i++) {
		struct kjvm_thread *thread = kjvm_live_thread(self, i);

		if (thread && kjvm_get(self, s64, thread->object, Thread_tid) == id)
			return thread;
	}
	return NULL;
}

/* ID 0 is the caller. Returns -1 for a thread that is not alive. */
static s64 cpu_time_of(struct kjvm_thread *self, s64 id)
{
	struct kjvm_threads *threads = self->vm->threads;
	struct kjvm_thread *thread;
	s64 time;

	mutex_lock(&threads->lock);
	thread = id ? kjvm_thread_by_id(self, id) : self;
	time = thread ? kjvm_thread_cpu_ns(thread) : -1;
	mutex_unlock(&threads->lock);
	return time;
}

/* (long id) */
static int cpu_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, cpu_time_of(thread, args[0].j));
}

/* (long[] ids, long[] times) */
static int cpu_times(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = 0;
	u32 count;

	if (!args[0].ref || !args[1].ref)
		return kjvm_throw_null(thread);
	count = min(kjvm_length(thread, args[0].ref), kjvm_length(thread, args[1].ref));
	for (u32 i = 0; i < count && !status; i++) {
		s64 id = READ_ONCE(((s64 *)kjvm_elements(thread, args[0].ref))[i]);

		((s64 *)kjvm_elements(thread, args[1].ref))[i] = cpu_time_of(thread, id);
		status = kjvm_work(thread, READ_ONCE(thread->vm->threads->size));
	}
	return status;
}

/* In a pause. Writes as many as fit into @array, which may be null, and returns their number. */
static int list_deadlocked(struct kjvm_thread *self, bool synchronizers, jref array)
{
	const struct kjvm_threads *threads = self->vm->threads;
	u32 *cycles = kjvm_alloc_array(self->vm->account, KJVM_USE_SCRATCH, threads->size,
				       sizeof(*cycles));
	int count = 0;

	if (!cycles)
		return -ENOMEM;
	kjvm_find_deadlocks(self, synchronizers, cycles);
	for (u32 i = 0; i < threads->size; i++) {
		if (!cycles[i] || !kjvm_live_thread(self, i))
			continue;
		if (array && count < kjvm_length(self, array))
			kjvm_set_element(self, array, count, threads->table[i]->object);
		count++;
	}
	kjvm_free(cycles);
	return count;
}

/* Nothing can be allocated during a pause, so the first pause only finds the array's length. */
static int find_deadlocked(struct kjvm_thread *thread, bool synchronizers)
{
	jref *array = kjvm_handle(thread, KJVM_NULL);

	for (;;) {
		int count = kjvm_pause_begin(&thread->mutator);

		if (count)
			return count;
		count = list_deadlocked(thread, synchronizers, *array);
		kjvm_pause_end(&thread->mutator);
		if (count <= 0)
			return count ?: kjvm_return_ref(thread, KJVM_NULL);
		if (*array && count == kjvm_length(thread, *array))
			return kjvm_return_ref(thread, *array);
		*array = kjvm_new_known_array(thread, KJVM_Thread, count);
		if (!*array)
			return -KJVM_THROWN;
	}
}

static int deadlocked_on_monitors(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return find_deadlocked(thread, false);
}

static int deadlocked_on_any_lock(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return find_deadlocked(thread, true);
}

static int reset_peak(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_threads *threads = thread->vm->threads;
	struct kjvm_stats *stats = &thread->vm->sandbox->stats;

	mutex_lock(&threads->lock);
	kjvm_stat_set(stats, KJVM_STAT_THREADS_PEAK, kjvm_stat_get(stats, KJVM_STAT_THREADS_LIVE));
	mutex_unlock(&threads->lock);
	return 0;
}

static int set_times_waits(struct kjvm_thread *thread, union kjvm_slot *args)
{
	WRITE_ONCE(thread->vm->times_waits, args[0].i);
	return 0;
}

/* The library only ever asks this for all threads. */
static int reset_wait_times(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int err = kjvm_pause_begin(&thread->mutator);

	if (err)
		return err;
	for (u32 i = 0; i < thread->vm->threads->size; i++) {
		struct kjvm_thread *other = kjvm_live_thread(thread, i);

		if (!other)
			continue;
		other->waits.blocked = (struct kjvm_waits){ other->waits.blocked.count };
		other->waits.waited = (struct kjvm_waits){ other->waits.waited.count };
	}
	kjvm_pause_end(&thread->mutator);
	return 0;
}

#define THREADS "()[Ljava/lang/Thread;"

/* A kernel thread has no user time, so the methods for user time return the total CPU time. */
static const struct kjvm_native methods[] = {
	{ "findDeadlockedThreads0", THREADS, deadlocked_on_any_lock },
	{ "findMonitorDeadlockedThreads0", THREADS, deadlocked_on_monitors },
	{ "getThreadTotalCpuTime0", "(J)J", cpu_time },
	{ "getThreadTotalCpuTime1", "([J[J)V", cpu_times },
	{ "getThreadUserCpuTime0", "(J)J", cpu_time },
	{ "getThreadUserCpuTime1", "([J[J)V", cpu_times },
	{ "getThreads", THREADS, kjvm_get_threads },
	{ "resetContentionTimes0", "(J)V", reset_wait_times },
	{ "resetPeakThreadCount0", "()V", reset_peak },
	{ "setThreadContentionMonitoringEnabled0", "(Z)V", set_times_waits },
	{ "setThreadCpuTimeEnabled0", "(Z)V", kjvm_native_nothing },
};

KJVM_NATIVES(ThreadImpl, "sun/management/ThreadImpl", methods);
