// SPDX-License-Identifier: GPL-2.0
/*
 * What each thread waits for. A thread waits for at most one other, so a deadlock is found by
 * following that chain.
 */
#include "runtime/sync/blocking.h"

#include <linux/sched/cputime.h>

#include "gc/objects.h"
#include "gc/walk.h"
#include "runtime/sync/inflated.h"
#include "runtime/thread/fields.h"
#include "runtime/thread/threads.h"

#define OBJECTS_PER_RESCHED 4096

/* A temporary value in @cycles: the search that started at thread @index has been here. */
#define SEEN_FROM(index) (BIT(31) | (index))

static struct kjvm_thread *synchronizer_owner(struct kjvm_thread *self, jref object)
{
	jref owner;

	if (!kjvm_is_instance(self, object, KJVM_AbstractOwnableSynchronizer))
		return NULL;
	owner = kjvm_get_ref(self, object, AbstractOwnableSynchronizer_exclusiveOwnerThread);
	return owner ? kjvm_thread_of(self, owner) : NULL;
}

static enum kjvm_blocker_kind monitor_wait_kind(const struct kjvm_thread *thread, s32 status)
{
	struct kjvm_walk top;

	if (status != KJVM_THREAD_BLOCKED)
		return KJVM_BLOCKER_WAITING;
	if (kjvm_walk_first(&top, thread) && top.method->class == thread->vm->known[KJVM_Object] &&
	    kjvm_name_starts(top.method->info->name, "wait"))
		return KJVM_BLOCKER_REENTERING;
	return KJVM_BLOCKER_ENTERING;
}

struct kjvm_blocker kjvm_blocker_of(struct kjvm_thread *self, const struct kjvm_thread *thread)
{
	s32 status = !thread->object ? 0 :
		     kjvm_thread_get(self, s32, thread->object, Thread_threadStatus);
	struct kjvm_blocker blocker = {};

	if (thread->waits.monitor) {
		blocker.kind = monitor_wait_kind(thread, status);
		blocker.object = *thread->waits.monitor;
		blocker.owner = self->vm->threads->table[kjvm_inflated_owner(self, blocker.object)];
	} else if (status == KJVM_THREAD_PARKED || status == KJVM_THREAD_PARKED_TIMED) {
		blocker.object = kjvm_get_ref(self, thread->object, Thread_parkBlocker);
		blocker.kind = blocker.object ? KJVM_BLOCKER_PARKED : KJVM_BLOCKER_NONE;
		blocker.owner = synchronizer_owner(self, blocker.object);
	}
	return blocker;
}

/* Returns the index of the thread that thread @index is waiting for, or 0. */
static u32 blocked_by(struct kjvm_thread *self, u32 index, bool synchronizers)
{
	const struct kjvm_thread *thread = self->vm->threads->table[index];
	struct kjvm_blocker blocker;

	/* Dumps omit threads that have no Thread object, so a cycle must not include one. */
	if (!thread || !thread->object)
		return 0;
	cond_resched();
	blocker = kjvm_blocker_of(self, thread);
	if (!blocker.owner || blocker.kind == KJVM_BLOCKER_WAITING ||
	    (blocker.kind == KJVM_BLOCKER_PARKED && !synchronizers))
		return 0;
	return blocker.owner->index;
}

u32 kjvm_find_deadlocks(struct kjvm_thread *self, bool synchronizers, u32 *cycles)
{
	u32 size = self->vm->threads->size, count = 0;

	memset(cycles, 0, size * sizeof(*cycles));
	for (u32 first = 1; first < size; first++) {
		u32 at = first;

		for (; at && !cycles[at]; at = blocked_by(self, at, synchronizers))
			cycles[at] = SEEN_FROM(first);
		if (cycles[at] != SEEN_FROM(first))
			continue;
		for (count++; cycles[at] != count; at = blocked_by(self, at, synchronizers))
			cycles[at] = count;
	}
	for (u32 i = 1; i < size; i++)
		if (cycles[i] & SEEN_FROM(0))
			cycles[i] = 0;
	return count;
}

struct search {
	struct kjvm_thread *self;
	int (*visit)(void *data, jref object, struct kjvm_thread *owner);
	void *data;
	u32 nr_objects;
};

/*
 * The heap walk also finds dead synchronizers, whose references may be stale. So the owner is only
 * compared with those of live threads, and never dereferenced.
 */
static int offer(struct search *search, jref object)
{
	const struct kjvm_threads *threads = search->self->vm->threads;
	jref owner = kjvm_get_ref(search->self, object,
				  AbstractOwnableSynchronizer_exclusiveOwnerThread);

	if (!owner)
		return 0;
	for (u32 i = 1; i < threads->size; i++)
		if (threads->table[i] && threads->table[i]->object == owner)
			return search->visit(search->data, object, threads->table[i]) ?:
			       kjvm_reschedule(search->self);
	return kjvm_reschedule(search->self);
}

static int search_run(void *data, u32 start, u32 end)
{
	struct search *search = data;
	const struct kjvm_objects *objects = kjvm_objects(search->self);
	int err = 0;

	for (u32 at = start; at < end && !err; at += kjvm_size_at(objects, at)) {
		jref object = kjvm_ref_at(at);

		if (kjvm_is_instance(search->self, object, KJVM_AbstractOwnableSynchronizer))
			err = offer(search, object);
		if (!err && ++search->nr_objects % OBJECTS_PER_RESCHED == 0)
			err = kjvm_reschedule(search->self);
	}
	return err;
}

int kjvm_search_synchronizers(struct kjvm_thread *self,
			      int (*visit)(void *data, jref object, struct kjvm_thread *owner),
			      void *data)
{
	struct search search = { self, visit, data };

	if (!self->vm->known[KJVM_AbstractOwnableSynchronizer])
		return 0;
	return kjvm_heap_walk(&self->vm->heap, search_run, &search);
}

u64 kjvm_thread_cpu_ns(const struct kjvm_thread *thread)
{
	struct task_struct *task = READ_ONCE(thread->task);
	u64 user_ns = 0, system_ns = 0;

	if (task)
		task_cputime_adjusted(task, &user_ns, &system_ns);
	return user_ns + system_ns;
}
