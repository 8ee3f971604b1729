// SPDX-License-Identifier: GPL-2.0
/* The report on threads: their stacks, their locks, and what they wait for. */
#include <linux/sched/cputime.h>
#include <linux/sched/task.h>

#include "inspect/items.h"
#include "runtime/stack/backtrace.h"
#include "runtime/sync/blocking.h"
#include "runtime/thread/fields.h"
#include "runtime/thread/threads.h"

/* An upper bound on the threads that run no Java: those of collectors and of reports. */
#define MAX_OWN_THREADS (4 * KJVM_MAX_GC_THREADS)

static const enum kjvm_wait_kind wait_kinds[] = {
	[KJVM_BLOCKER_NONE]		= KJVM_WAITS_FOR_NOTHING,
	[KJVM_BLOCKER_ENTERING]		= KJVM_WAITS_TO_LOCK,
	[KJVM_BLOCKER_WAITING]		= KJVM_WAITS_FOR_NOTIFY,
	[KJVM_BLOCKER_REENTERING]	= KJVM_WAITS_TO_RELOCK,
	[KJVM_BLOCKER_PARKED]		= KJVM_WAITS_PARKED,
};

static int write_held(struct kjvm_report *report, enum kjvm_item_type type, jref object, u32 owner)
{
	struct kjvm_lock_item lock = { kjvm_offset_of(object), owner };
	struct kjvm_item *item = kjvm_item_begin(report, type, &lock, sizeof(lock));

	kjvm_item_class_of(report, object);
	return kjvm_item_end(report, item);
}

static int write_frame(struct kjvm_report *report, const struct kjvm_walk *walk)
{
	const struct kjvm_class *class = walk->method->class;
	struct kjvm_frame_item frame = { kjvm_line_of(walk) };
	struct kjvm_item *item = kjvm_item_begin(report, KJVM_ITEM_FRAME, &frame, sizeof(frame));

	kjvm_item_name(report, class->name);
	kjvm_item_name(report, walk->method->info->name);
	kjvm_item_name(report, kjvm_source_of(class));
	kjvm_item_module_of(report, class);
	return kjvm_item_end(report, item);
}

static int write_stack(struct kjvm_report *report, const struct kjvm_thread *thread)
{
	u32 nr_locks = thread->locks.count, depth = 0;
	struct kjvm_walk walk;

	kjvm_for_each_frame(&walk, thread) {
		int err = write_frame(report, &walk);

		/* A lock that a task has taken is shown with the method below the task. */
		while (!err && nr_locks &&
		       thread->locks.records[nr_locks - 1].frame >= walk.fp - thread->stack.base) {
			const struct kjvm_lock_record *record = &thread->locks.records[--nr_locks];

			err = write_held(report, KJVM_ITEM_LOCK, record->object,
					 kjvm_lock_is_held(thread, record) ? thread->index : 0);
		}
		if (err || ++depth == KJVM_MAX_BACKTRACE)
			return err;
	}
	return 0;
}

static void describe_task(struct kjvm_thread_item *about, struct task_struct *task)
{
	u64 user_ns, system_ns;

	task_cputime_adjusted(task, &user_ns, &system_ns);
	about->cpu_ns = user_ns + system_ns;
	about->pid = task_pid_nr(task);
	about->nice = task_nice(task);
}

/* Returns the object that the thread waits for. */
static jref describe_wait(struct kjvm_thread_item *about, struct kjvm_thread *self,
			  const struct kjvm_thread *thread)
{
	struct kjvm_blocker blocker = kjvm_blocker_of(self, thread);

	about->waits = wait_kinds[blocker.kind];
	about->owner = blocker.owner ? blocker.owner->index : 0;
	if (thread->waits.class) {
		about->waits = KJVM_WAITS_FOR_INITIALIZER;
		blocker.object = thread->waits.class->mirror;
	}
	about->awaited = kjvm_offset_of(blocker.object);
	return blocker.object;
}

static int write_thread(struct kjvm_report *report, const struct kjvm_thread *thread, u32 deadlock)
{
	struct task_struct *task = READ_ONCE(thread->task);
	struct kjvm_thread *self = &report->self;
	struct kjvm_thread_item about = {
		.java_id = kjvm_get(self, s64, thread->object, Thread_tid),
		.age_ns = ktime_get_ns() - thread->start_ns,
		.index = thread->index,
		.status = kjvm_thread_get(self, s32, thread->object, Thread_threadStatus),
		.priority = kjvm_thread_get(self, s32, thread->object, Thread_priority),
		.flags = thread->daemon ? KJVM_THREAD_ITEM_DAEMON : 0,
		.deadlock = deadlock,
	};
	jref awaited = describe_wait(&about, self, thread);
	struct kjvm_item *item;

	if (task)
		describe_task(&about, task);
	if (READ_ONCE(thread->mutator.state) == KJVM_MUTATOR_SAFE)
		about.flags |= KJVM_THREAD_ITEM_ASLEEP;
	item = kjvm_item_begin(report, KJVM_ITEM_THREAD, &about, sizeof(about));
	kjvm_item_string(report, kjvm_get_ref(self, thread->object, Thread_name));
	kjvm_item_class_of(report, awaited);
	return kjvm_item_end(report, item) ?: write_stack(report, thread);
}

static int write_java_threads(struct kjvm_report *report)
{
	const struct kjvm_threads *threads = report->self.vm->threads;
	u32 *cycles = kjvm_report_alloc(report, threads->size, sizeof(*cycles));
	int err = 0;

	if (!cycles)
		return -ENOMEM;
	kjvm_find_deadlocks(&report->self, true, cycles);
	for (u32 i = 1; i < threads->size && !err; i++)
		if (threads->table[i] && threads->table[i]->object)
			err = write_thread(report, threads->table[i], cycles[i]);
	kjvm_free(cycles);
	return err;
}

static bool runs_java(const struct kjvm_threads *threads, const struct task_struct *task)
{
	for (u32 i = 1; i < threads->size; i++)
		if (threads->table[i] && READ_ONCE(threads->table[i]->task) == task)
			return true;
	return false;
}

static int write_own_thread(struct kjvm_report *report, struct task_struct *task)
{
	struct kjvm_name name = { task->comm, strnlen(task->comm, TASK_COMM_LEN) };
	struct kjvm_thread_item about = {};
	struct kjvm_item *item;

	cond_resched();
	if (runs_java(report->self.vm->threads, task))
		return 0;
	describe_task(&about, task);
	about.age_ns = ktime_get_ns() - task->start_time;
	item = kjvm_item_begin(report, KJVM_ITEM_THREAD, &about, sizeof(about));
	kjvm_item_name(report, name);
	return kjvm_item_end(report, item);
}

/*
 * Lists the threads that run no Java, such as the collectors'. Then every thread that top -H shows
 * can be found in the dump.
 */
static int write_own_threads(struct kjvm_report *report)
{
	u32 count = report->self.vm->threads->size + MAX_OWN_THREADS;
	struct task_struct **tasks = kjvm_report_alloc(report, count, sizeof(*tasks));
	int err = 0;

	if (!tasks)
		return -ENOMEM;
	count = kjvm_sandbox_get_tasks(report->pipe.sandbox, tasks, count);
	for (u32 i = 0; i < count; i++) {
		err = err ?: write_own_thread(report, tasks[i]);
		put_task_struct(tasks[i]);
	}
	kjvm_free(tasks);
	return err;
}

static int write_synchronizer(void *report, jref object, struct kjvm_thread *owner)
{
	return write_held(report, KJVM_ITEM_SYNCHRONIZER, object, owner->index);
}

int kjvm_report_threads(struct kjvm_report *report)
{
	int err = write_java_threads(report) ?: write_own_threads(report);

	if (err || !(report->flags & KJVM_INSPECT_SYNCHRONIZERS))
		return err;
	return kjvm_search_synchronizers(&report->self, write_synchronizer, report);
}
