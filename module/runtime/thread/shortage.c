// SPDX-License-Identifier: GPL-2.0
/* Running out of memory: freeing what can be freed, waiting for more, or giving up. */
#include "classfile/constants.h"
#include "gc/heap.h"
#include "runtime/borrow.h"
#include "runtime/class/loader.h"
#include "runtime/objects/access.h"
#include "runtime/stack/exception.h"
#include "runtime/thread/fields.h"
#include "runtime/thread/shortage.h"
#include "runtime/thread/threads.h"

/*
 * How often to free garbage before giving up. The first round collects without resizing the heap.
 * The second also shrinks the heap. The third frees what finalizers and cleaners have released in
 * the meantime.
 */
#define ROUNDS			3

/* The wait for cleaners needs a limit, because one may be blocked by the thread that waits. */
#define CLEANERS_TIMEOUT_MS	1000

/* A thread that waits for memory tries again after 16 ms, and then ever less often. */
#define FIRST_DELAY_MS		16
#define MAX_DOUBLINGS		7

/* The exit status for -XX:+ExitOnOutOfMemoryError, as in HotSpot. */
#define EXIT_STATUS		3

static int sleep_ms(struct kjvm_thread *thread, u32 ms)
{
	static const bool never;

	return kjvm_sleep(thread, &never, kjvm_deadline(ms, NSEC_PER_MSEC), false);
}

static bool is_boot_class_named(const struct kjvm_class *class, const char *prefix)
{
	return kjvm_is_boot_class(class) && kjvm_name_has_prefix(class->name, kjvm_name_of(prefix));
}

enum kjvm_thread_role kjvm_role_of(const struct kjvm_thread *thread, jref object)
{
	const struct kjvm_class *class = kjvm_class(thread, object);
	jref target = kjvm_thread_get(thread, jref, object, Thread_target);

	if (is_boot_class_named(class, "java/lang/ref/") ||
	    (target && is_boot_class_named(kjvm_class(thread, target),
					   "jdk/internal/ref/CleanerImpl")))
		return KJVM_ROLE_CLEANER;
	/* This is the thread that schedules virtual threads when their monitor has become free. */
	if (target && is_boot_class_named(kjvm_class(thread, target), "java/lang/VirtualThread$$"))
		return KJVM_ROLE_SERVICE;
	return is_boot_class_named(class, "kjvm/") ? KJVM_ROLE_SERVICE : KJVM_ROLE_PROGRAM;
}

/*
 * Is any cleared reference still being processed? A reference goes from the heap's pending list to
 * the Reference Handler, and from there to the queue of a cleaner thread, whose status changes from
 * waiting as soon as it is notified. This checks the three stages in the same order, so that it
 * cannot miss a reference that moves on meanwhile.
 */
static bool cleaners_are_busy(struct kjvm_thread *self)
{
	struct kjvm_vm *vm = self->vm;
	bool busy = false;

	/*
	 * The Reference Handler sets @handles_references before it takes the list by xchg(). So if
	 * this acquire finds the list taken, the next load cannot see the flag from before that.
	 */
	if (smp_load_acquire(&vm->heap.pending_references) ||
	    /*
	     * It clears the flag with a release, after it has notified the cleaners. So if we see
	     * false here, the loop below sees their new status.
	     */
	    smp_load_acquire(&vm->handles_references))
		return true;
	mutex_lock(&vm->threads->lock);
	for (u32 i = 0; !busy && i < vm->threads->size; i++) {
		const struct kjvm_thread *other = vm->threads->table[i];
		s32 status;

		if (!other || other->role != KJVM_ROLE_CLEANER)
			continue;
		/* Skip the Reference Handler, whose status is RUNNABLE even while it waits. */
		if (is_boot_class_named(kjvm_class(self, other->object),
					"java/lang/ref/Reference$"))
			continue;
		status = kjvm_thread_get(self, s32, other->object, Thread_threadStatus);
		/* Java 21's queues unpark their readers, whose status changes only later. */
		busy = status == KJVM_THREAD_RUNNABLE || status == KJVM_THREAD_BLOCKED ||
		       (READ_ONCE(other->wakeup.permit) &&
			(status == KJVM_THREAD_PARKED || status == KJVM_THREAD_PARKED_TIMED));
	}
	mutex_unlock(&vm->threads->lock);
	return busy;
}

static int await_cleaners(struct kjvm_thread *thread)
{
	ktime_t deadline = kjvm_deadline(CLEANERS_TIMEOUT_MS, NSEC_PER_MSEC);
	int status = 0;

	if (thread->role == KJVM_ROLE_CLEANER)
		return 0;
	while (!status && cleaners_are_busy(thread) && ktime_get() < deadline)
		status = sleep_ms(thread, 1);
	return status;
}

static int free_garbage(struct kjvm_thread *thread, bool shrink)
{
	struct kjvm_vm *vm = thread->vm;
	struct kjvm_reserve_pass pass;
	int status;

	/*
	 * Shrinking the heap remaps it, which itself needs memory: up to three lists with a pointer
	 * for each page. Let that come from the account's reserve.
	 */
	kjvm_open_reserve(vm->account, &pass,
			  2 * KJVM_CLEANERS_RESERVE + vm->options->max_heap_size / 128);
	status = kjvm_heap_collect(&thread->mutator, shrink ? KJVM_GC_SHRINK : KJVM_GC_LAST_DITCH);
	kjvm_close_reserve(vm->account, &pass);
	return status ?: await_cleaners(thread) ?: vm->client.release_direct(thread);
}

static bool catches_everything(const struct kjvm_walk *walk)
{
	const struct kjvm_method *method = walk->method;
	int bci = kjvm_walk_bci(walk);

	for (u32 i = 0; i < method->info->nr_handlers; i++) {
		struct kjvm_handler_info handler = kjvm_method_handler(method->info, i);

		if (handler.catch_type && bci >= handler.start && bci < handler.end &&
		    kjvm_name_is(kjvm_constant_class_name(method->class->file, handler.catch_type),
				 "java/lang/Throwable"))
			return true;
	}
	return false;
}

/*
 * Should the thread wait for memory instead of throwing? Any instruction can run out of kernel
 * memory the first time that it runs, and the VM's own threads cannot be written to survive an
 * error at every instruction. So they wait, with two exceptions. If the program's code is on the
 * stack, it gets the error, because handling it may be what frees memory. And the script API gets
 * the error inside a try block that catches Throwable, as when it logs a failure.
 */
static bool must_wait(const struct kjvm_thread *thread)
{
	struct kjvm_walk walk;

	if (thread->role == KJVM_ROLE_PROGRAM)
		return false;
	kjvm_for_each_frame(&walk, thread) {
		if (!kjvm_is_boot_class(walk.method->class) ||
		    (thread->role == KJVM_ROLE_SERVICE && catches_everything(&walk)))
			return false;
		cond_resched();
	}
	return true;
}

static int back_off(struct kjvm_thread *thread, u32 failures)
{
	return sleep_ms(thread, FIRST_DELAY_MS << min_t(u32, failures, MAX_DOUBLINGS));
}

/* Until its errors are preallocated, a VM has no garbage, and its steps cannot be repeated. */
static bool has_booted(const struct kjvm_vm *vm)
{
	return READ_ONCE(vm->roots[KJVM_ROOT_LAST_HEAP_ERROR]);
}

int kjvm_await_room(struct kjvm_thread *thread, u32 failures)
{
	/* Shrinking the heap does not help if the limit that was hit is MaxMetaspaceSize. */
	bool shrink = failures &&
		      READ_ONCE(thread->vm->account->refused_by) != KJVM_LIMIT_METASPACE;
	int status = failures < ROUNDS ? 0 : back_off(thread, failures - ROUNDS);

	return status ?: free_garbage(thread, shrink);
}

int kjvm_make_room(struct kjvm_thread *thread, u32 failures)
{
	if (kjvm_is_borrowed(thread))
		return kjvm_park(thread);
	if (!has_booted(thread->vm) || (failures >= ROUNDS && !must_wait(thread)))
		return kjvm_throw_no_memory(thread);
	return kjvm_await_room(thread, failures);
}

int kjvm_make_heap_room(struct kjvm_thread *thread, u32 failures, int refusals)
{
	const struct kjvm_account *account = thread->vm->account;
	const char *shortage = kjvm_heap_shortage(&thread->mutator);
	enum kjvm_limit limit = READ_ONCE(account->refused_by);

	if (kjvm_killed(thread->vm->sandbox))
		return -EINTR;
	if (atomic_read(&account->refusals) == refusals || limit == KJVM_LIMIT_METASPACE)
		limit = KJVM_LIMIT_NONE;
	/* The heap has just been collected, so one more round frees all that can be freed. */
	if (limit && !failures && has_booted(thread->vm))
		return free_garbage(thread, true);
	/*
	 * Only cleaners wait for room in the heap. The script API's code shows where it allocates
	 * objects, so it can handle a full heap itself.
	 */
	if (thread->role == KJVM_ROLE_CLEANER && must_wait(thread))
		return back_off(thread, failures);
	thread->shortage.heap_limit = limit;
	return kjvm_throw_shortage(thread, limit ? kjvm_full_heap_message(limit) : shortage);
}

const char *kjvm_full_heap_message(enum kjvm_limit limit)
{
#define HEAP_MESSAGE(limit, words) \
	[limit] = "Java heap space: " words,
	static const char * const messages[] = {
		[KJVM_LIMIT_NONE] = "Java heap space",
		KJVM_LIMIT_REASONS(HEAP_MESSAGE)
	};

	return messages[limit];
}

int kjvm_throw_no_memory(struct kjvm_thread *thread)
{
#define KERNEL_MESSAGE(limit, words) \
	[limit] = "Out of kernel memory: " words,
	static const char * const messages[] = {
		[KJVM_LIMIT_METASPACE] = "Metaspace",
		KJVM_LIMIT_REASONS(KERNEL_MESSAGE)
	};
	enum kjvm_limit limit = READ_ONCE(thread->vm->account->refused_by);

	return kjvm_throw_shortage(thread, messages[limit ?: KJVM_LIMIT_MACHINE]);
}

int kjvm_throw_shortage(struct kjvm_thread *thread, const char *message)
{
	const struct kjvm_options *options = thread->vm->options;
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;

	kjvm_throw(thread, KJVM_OutOfMemoryError, "%s", message);
	if (kjvm_killed(sandbox) ||
	    !(options->heap_dump_on_out_of_memory_error || options->exit_on_out_of_memory_error))
		return -KJVM_THROWN;

	kjvm_enter_safe_region(&thread->mutator);
	if (options->heap_dump_on_out_of_memory_error)
		kjvm_oom_announce(sandbox, thread->vm, message);
	if (options->exit_on_out_of_memory_error && !xchg(&thread->vm->ran_out, true)) {
		kjvm_log(sandbox, KJVM_STREAM_STDOUT,
			 "Terminating due to java.lang.OutOfMemoryError: %s\n", message);
		kjvm_sandbox_exit(sandbox, EXIT_STATUS);
	}
	/* If several threads run out at once, the others wait for the first to end the VM. */
	if (options->exit_on_out_of_memory_error)
		wait_event_idle(thread->vm->threads->ended, kjvm_killed(sandbox));
	return kjvm_leave_safe_region(&thread->mutator) ?: -KJVM_THROWN;
}

bool kjvm_failure_is_transient(const struct kjvm_thread *thread)
{
	const struct kjvm_task *task = (const struct kjvm_task *)thread->fp;

	/* The library throws an OutOfMemoryError of its own when direct memory runs out. */
	return task->transient_errors != thread->shortage.transient_errors ||
	       kjvm_is_instance(thread, kjvm_caught(thread), KJVM_OutOfMemoryError);
}
