// SPDX-License-Identifier: GPL-2.0
/*
 * Starting and ending Java threads. A thread is in the table from before it starts until it has
 * ended. After a kill it stays there, and is freed with the VM.
 */
#include <linux/random.h>
#include <linux/sched.h>

#include "runtime/class/classes.h"
#include "runtime/objects/strings.h"
#include "runtime/stack/exception.h"
#include "runtime/stack/stack.h"
#include "runtime/sync/monitor.h"
#include "runtime/thread/fields.h"
#include "runtime/thread/shortage.h"
#include "runtime/thread/threads.h"
#include "sandbox/memory/quota.h"
#include "sandbox/resident/control.h"

#define MAX_STACK_SIZE SZ_64M

static void free_thread(struct kjvm_thread *thread)
{
	if (!thread)
		return;
	kjvm_stack_destroy(thread);
	kjvm_free(thread->locks.records);
	kjvm_free(thread);
}

/* The statistics count a thread for as long as its Thread is alive. */
static void set_counted(struct kjvm_thread *thread, bool counted)
{
	struct kjvm_stats *stats = &thread->vm->sandbox->stats;
	int change = counted - thread->counted;
	s64 live;

	mutex_lock(&thread->vm->threads->lock);
	thread->counted = counted;
	live = kjvm_stat_get(stats, KJVM_STAT_THREADS_LIVE) + change;
	kjvm_stat_set(stats, KJVM_STAT_THREADS_LIVE, live);
	kjvm_stat_add(stats, KJVM_STAT_THREADS_STARTED, change > 0);
	kjvm_stat_add(stats, KJVM_STAT_THREADS_DAEMON, thread->daemon ? change : 0);
	if (live > kjvm_stat_get(stats, KJVM_STAT_THREADS_PEAK))
		kjvm_stat_set(stats, KJVM_STAT_THREADS_PEAK, live);
	mutex_unlock(&thread->vm->threads->lock);
}

static int enter_in_table(struct kjvm_thread *thread)
{
	struct kjvm_threads *threads = thread->vm->threads;
	u32 index = threads->first_free;

	while (index < threads->size && threads->table[index])
		index++;
	if (index >= KJVM_UNMOUNTED_OWNER)
		return -EAGAIN;
	if (index >= threads->size) {
		void *table = kjvm_realloc(thread->vm->account, KJVM_USE_THREAD, threads->table,
					   16 * DIV_ROUND_UP(index, 8) * sizeof(*threads->table));

		if (!table)
			return -ENOMEM;
		threads->table = table;
		threads->size = 16 * DIV_ROUND_UP(index, 8);
	}
	threads->table[index] = thread;
	threads->first_free = index + 1;
	thread->index = index;
	threads->nr_keepers += !thread->daemon;
	return 0;
}

static void leave_table(struct kjvm_thread *thread)
{
	struct kjvm_threads *threads = thread->vm->threads;

	set_counted(thread, false);
	mutex_lock(&threads->lock);
	threads->table[thread->index] = NULL;
	threads->first_free = min(threads->first_free, thread->index);
	threads->nr_keepers -= !thread->daemon;
	mutex_unlock(&threads->lock);
	wake_up(&threads->ended);
}

static void close_reserve(struct kjvm_thread *thread)
{
	if (thread->reserve.task)
		kjvm_close_reserve(thread->vm->account, &thread->reserve);
}

void kjvm_leave_killed_vm(struct kjvm_thread *thread)
{
	close_reserve(thread);
	/* The kernel thread is about to exit, but @thread stays in the table. */
	mutex_lock(&thread->vm->threads->lock);
	thread->task = NULL;
	mutex_unlock(&thread->vm->threads->lock);
	kjvm_mutator_detach(&thread->mutator);
}

static void run_thread(void *argument)
{
	struct kjvm_thread *thread = argument;
	struct kjvm_vm *vm = thread->vm;

	/*
	 * wake() sets a flag, and then wakes this task unless it finds NULL here. With the full
	 * barrier on both sides, a waker that found NULL has set its flag early enough for our
	 * first sleep to see it. Without the barrier, that wake-up could be lost.
	 */
	smp_store_mb(thread->task, current);
	if (thread->role == KJVM_ROLE_CLEANER)
		kjvm_open_reserve(vm->account, &thread->reserve, KJVM_CLEANERS_RESERVE);
	if (!kjvm_mutator_attach(&vm->heap, &thread->mutator)) {
		kjvm_push_task(thread, thread->life);
		vm->client.interpreter.run(thread);
	}
	/*
	 * The pool of carriers keeps pointers to its threads for as long as the VM lives. So if a
	 * carrier ends, the whole VM must end.
	 */
	if (thread->borrowing.carrier && !kjvm_killed(vm->sandbox))
		kjvm_sandbox_kill_for(vm->sandbox, "the VM was killed: a carrier thread ended");
	if (kjvm_killed(vm->sandbox)) {
		kjvm_leave_killed_vm(thread);
		return;
	}
	close_reserve(thread);
	leave_table(thread);
	kjvm_mutator_detach(&thread->mutator);
	free_thread(thread);
}

static struct kjvm_thread *new_thread(struct kjvm_vm *vm, const struct kjvm_task_type *life,
				      u64 stack_size, bool daemon)
{
	struct kjvm_thread *thread = kjvm_alloc(vm->account, KJVM_USE_THREAD, sizeof(*thread));
	int status;

	if (!thread)
		return NULL;
	thread->vm = vm;
	thread->life = life;
	thread->start_ns = ktime_get_ns();
	thread->daemon = daemon;
	thread->mutator.suspendable = true;
	thread->hash_seed = get_random_u32() | 1;
	/* Reserve a lock record now: the thread will need one in announce_death(). */
	status = kjvm_stack_init(thread, stack_size) ?: kjvm_make_room_for_locks(thread, 1);
	if (!status) {
		mutex_lock(&vm->threads->lock);
		status = enter_in_table(thread);
		mutex_unlock(&vm->threads->lock);
	}
	if (!status)
		return thread;
	free_thread(thread);
	return NULL;
}

int kjvm_start_main_thread(struct kjvm_vm *vm, const struct kjvm_task_type *task)
{
	struct kjvm_thread *thread = new_thread(vm, task, vm->options->thread_stack_size, false);

	return thread ? kjvm_spawn(vm->sandbox, run_thread, thread, "main") : -ENOMEM;
}

void kjvm_become_daemon(struct kjvm_vm *vm, const struct kjvm_task_type *task)
{
	struct kjvm_mutator temporary = {};
	struct kjvm_thread *thread;

	/* The table must not change during a pause, so be a running mutator while we change it. */
	if (kjvm_mutator_attach(&vm->heap, &temporary))
		return;
	thread = new_thread(vm, task, vm->options->thread_stack_size, true);
	kjvm_mutator_detach(&temporary);
	if (thread)
		run_thread(thread);
}

void kjvm_adopt_thread_object(struct kjvm_thread *thread, jref object)
{
	thread->object = object;
	thread->current_object = object;
	set_counted(thread, true);
	kjvm_set(thread, s64, object, Thread_eetop, thread->index);
	kjvm_set_thread_status(thread, KJVM_THREAD_RUNNABLE);
}

/* Calls a virtual method on the thread's own Thread object, with @argument if it takes one. */
static int call_own(struct kjvm_thread *thread, const char *name, const char *descriptor,
		    const jref *argument)
{
	struct kjvm_method *method = kjvm_known_method(thread, KJVM_Thread, name, descriptor);
	union kjvm_slot *args;

	if (IS_ERR(method))
		return PTR_ERR(method);
	method = kjvm_select_method(kjvm_class(thread, thread->object), method);
	args = kjvm_push_call(thread, method);
	args[0].ref = thread->object;
	if (argument)
		args[1].ref = *argument;
	return -KJVM_PENDING;
}

/* Marks the thread as dead while holding its Thread's monitor, at which Thread.join() waits. */
static int announce_death(struct kjvm_thread *thread)
{
	static const bool never;
	int status;

	/* If there is no memory to inflate the lock, try again every millisecond. */
	while ((status = kjvm_lock(thread, &thread->object, thread->fp)) == -ENOMEM) {
		status = kjvm_sleep(thread, &never, kjvm_deadline(1, NSEC_PER_MSEC), false);
		if (status)
			break;
	}
	if (status)
		return status;
	set_counted(thread, false);
	kjvm_set_thread_status(thread, KJVM_THREAD_TERMINATED);
	kjvm_set(thread, s64, thread->object, Thread_eetop, 0);
	kjvm_notify(thread, thread->object, true);
	kjvm_unlock_frame(thread, thread->fp);
	return 0;
}

static void refuse_stops(struct kjvm_thread *thread)
{
	mutex_lock(&thread->vm->threads->lock);
	thread->ending = true;
	WRITE_ONCE(thread->wakeup.stop, KJVM_NULL);
	mutex_unlock(&thread->vm->threads->lock);
}

enum { END_REPORT, END_EXIT, END_ANNOUNCE };

int kjvm_end_thread(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (task->number == END_REPORT) {
		task->number = END_EXIT;
		refuse_stops(thread);
		if (task->refs[0] && thread->reads_input)
			kjvm_input_abandon(thread->vm->sandbox);
		if (task->refs[0])
			return call_own(thread, "dispatchUncaughtException",
					"(Ljava/lang/Throwable;)V", &task->refs[0]);
	}
	if (task->number == END_EXIT) {
		task->number = END_ANNOUNCE;
		return call_own(thread, "exit", "()V", NULL);
	}
	return announce_death(thread);
}

static int report_failed_handler(struct kjvm_thread *thread)
{
	char name[64];
	jref exception = kjvm_caught(thread);

	kjvm_encode_string(thread, kjvm_get_ref(thread, thread->object, Thread_name), name,
			   sizeof(name));
	kjvm_throw_bare(thread, KJVM_Throwable);
	kjvm_say_name(thread, kjvm_class(thread, exception)->name);
	kjvm_enter_safe_region(&thread->mutator);
	kjvm_log(thread->vm->sandbox, KJVM_STREAM_STDERR,
		 "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
		 thread->thrown.message.text, name);
	return kjvm_leave_safe_region(&thread->mutator);
}

int kjvm_keep_uncaught(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (task->number == END_REPORT)
		task->refs[0] = kjvm_caught(thread);
	return task->number == END_EXIT ? report_failed_handler(thread) : 0;
}

static int live(struct kjvm_thread *thread, struct kjvm_task *task)
{
	/* Only Java 17 can stop a thread before it has started. */
	if (task->step || (thread->vm->offsets.Thread_stillborn &&
			   kjvm_get(thread, u8, thread->object, Thread_stillborn)))
		return kjvm_end_thread(thread, task);
	task->step = 1;
	return call_own(thread, "run", "()V", NULL);
}

static const struct kjvm_task_type thread_life = { live, kjvm_keep_uncaught };

int kjvm_start_thread(struct kjvm_thread *thread, jref object)
{
	return kjvm_start_thread_with(thread, object, &thread_life);
}

/*
 * cleaners_are_busy() reads the Thread object of any thread that has the cleaner's role. Setting
 * the role under the lock makes sure that it sees that object.
 */
static void set_role(struct kjvm_thread *thread, enum kjvm_thread_role role)
{
	mutex_lock(&thread->vm->threads->lock);
	thread->role = role;
	mutex_unlock(&thread->vm->threads->lock);
}

static int try_start(struct kjvm_thread *thread, jref object, const struct kjvm_task_type *life)
{
	s64 wanted = kjvm_thread_get(thread, s64, object, Thread_stackSize);
	u64 stack_size = wanted > 0 ? clamp_t(s64, wanted, SZ_64K, MAX_STACK_SIZE) :
				      thread->vm->options->thread_stack_size;
	struct kjvm_thread *child;
	char name[16] = "";
	int status = -ENOMEM;

	if (!kjvm_thread_fields(thread, object) ||
	    kjvm_thread_get(thread, s32, object, Thread_threadStatus))
		return kjvm_throw_bare(thread, KJVM_IllegalThreadStateException);
	if (kjvm_get_ref(thread, object, Thread_name))
		kjvm_encode_string(thread, kjvm_get_ref(thread, object, Thread_name), name,
				   sizeof(name));

	child = new_thread(thread->vm, life, stack_size,
			   kjvm_thread_get(thread, u8, object, Thread_daemon));
	if (child) {
		kjvm_adopt_thread_object(child, object);
		if (life == &thread_life)
			set_role(child, kjvm_role_of(thread, object));
		status = kjvm_spawn(thread->vm->sandbox, run_thread, child, name);
	}
	if (!status || status == -EINTR)
		return status;

	if (child)
		leave_table(child);
	free_thread(child);
	kjvm_set(thread, s64, object, Thread_eetop, 0);
	kjvm_thread_set(thread, s32, object, Thread_threadStatus, 0);
	return status;
}

int kjvm_start_thread_with(struct kjvm_thread *thread, jref object,
			   const struct kjvm_task_type *life)
{
	const jref *handle = kjvm_handle(thread, object);
	int refusal, status = kjvm_with_room(thread, refusal = try_start(thread, *handle, life));

	if (status == -EINTR || (refusal != -ENOMEM && refusal != -EAGAIN))
		return status;
	return kjvm_throw(thread, KJVM_OutOfMemoryError, "unable to create native thread: %s",
			  kjvm_why_no_thread(thread->vm->sandbox, refusal));
}

int kjvm_stop_thread(struct kjvm_thread *thread, jref object, jref exception)
{
	struct kjvm_threads *threads = thread->vm->threads;
	struct kjvm_thread *other;
	bool is_own, stops;

	mutex_lock(&threads->lock);
	other = kjvm_thread_of(thread, object);
	/*
	 * Other threads that run a task of the VM's instead of Thread.run() are its own too. The
	 * exception is the main thread, which is the only one of them that is no daemon.
	 */
	is_own = other && (other->role != KJVM_ROLE_PROGRAM ||
			   READ_ONCE(other->borrowing.carrier) ||
			   (other->life != &thread_life && other->daemon));
	stops = other && !is_own && !other->ending;
	if (stops) {
		/*
		 * Store the exception before the interrupt flag. Otherwise the thread could see the
		 * flag, find no exception, and throw an InterruptedException instead.
		 */
		smp_store_mb(other->wakeup.stop, exception);
		kjvm_set(thread, u8, object, Thread_interrupted, true);
	} else if (!other && thread->vm->offsets.Thread_stillborn) {
		kjvm_set(thread, u8, object, Thread_stillborn, true);
	}
	mutex_unlock(&threads->lock);

	if (is_own)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "a thread that serves the VM cannot be stopped");
	if (stops)
		kjvm_interrupt(thread, object);
	return 0;
}

int kjvm_throw_if_stopped(struct kjvm_thread *thread)
{
	if (likely(!READ_ONCE(thread->wakeup.stop)))
		return 0;
	thread->shortage.transient_errors++;
	return kjvm_throw_object(thread, xchg(&thread->wakeup.stop, KJVM_NULL));
}

int kjvm_await_other_threads(struct kjvm_thread *thread)
{
	struct kjvm_vm *vm = thread->vm;

	kjvm_enter_safe_region(&thread->mutator);
	wait_event_idle(vm->threads->ended,
			READ_ONCE(vm->threads->nr_keepers) == 1 || kjvm_killed(vm->sandbox));
	return kjvm_leave_safe_region(&thread->mutator);
}

void kjvm_add_keepers(struct kjvm_vm *vm, int change)
{
	mutex_lock(&vm->threads->lock);
	vm->threads->nr_keepers += change;
	vm->threads->nr_other_keepers += change;
	mutex_unlock(&vm->threads->lock);
	wake_up(&vm->threads->ended);
}

struct kjvm_thread *kjvm_thread_at(const struct kjvm_vm *vm, u64 index)
{
	struct kjvm_thread **entry = kjvm_entry_at(vm->threads->table, index, vm->threads->size);

	return entry ? *entry : NULL;
}

struct kjvm_thread *kjvm_thread_of(const struct kjvm_thread *thread, jref object)
{
	u64 index = kjvm_get(thread, s64, object, Thread_eetop);
	struct kjvm_thread *other = kjvm_thread_at(thread->vm, index);

	return other && other->object == object ? other : NULL;
}

struct kjvm_thread *kjvm_thread_running(const struct kjvm_thread *thread, jref object)
{
	const struct kjvm_threads *threads = thread->vm->threads;

	for (u32 i = 0; i < threads->size; i++)
		if (threads->table[i] && threads->table[i]->current_object == object)
			return threads->table[i];
	return NULL;
}

int kjvm_threads_init(struct kjvm_vm *vm)
{
	vm->threads = kjvm_alloc(vm->account, KJVM_USE_THREAD, sizeof(*vm->threads));
	if (!vm->threads)
		return -ENOMEM;
	mutex_init(&vm->threads->lock);
	init_waitqueue_head(&vm->threads->ended);
	vm->threads->first_free = 1;
	return 0;
}

void kjvm_threads_destroy(struct kjvm_vm *vm)
{
	if (!vm->threads)
		return;
	for (u32 i = 0; i < vm->threads->size; i++) {
		free_thread(vm->threads->table[i]);
		cond_resched();
	}
	kjvm_free(vm->threads->table);
	kjvm_free(vm->threads);
}
