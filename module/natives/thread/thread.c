// SPDX-License-Identifier: GPL-2.0
/* java.lang.Thread, and the parking that LockSupport does through Unsafe. */
#include <linux/sched.h>

#include "natives/direct/direct.h"
#include "natives/lang/stack_trace.h"
#include "natives/natives.h"
#include "natives/thread/thread.h"
#include "runtime/objects/instances.h"
#include "runtime/sync/monitor.h"
#include "runtime/thread/threads.h"

static int current_thread(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_ref(thread, thread->current_object);
}

static int current_platform_thread(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_ref(thread, thread->object);
}

/* This is no leaf, because compiled code assumes that the current thread stays the same. */
static int set_current_thread(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (args[1].ref != thread->object &&
	    !kjvm_is_instance(thread, args[1].ref, KJVM_VirtualThread))
		return kjvm_throw(thread, KJVM_InternalError, "not a virtual thread");
	thread->current_object = args[1].ref;
	return 0;
}

static int start(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_start_thread(thread, args[0].ref);
}

static int thread_yield(struct kjvm_thread *thread, union kjvm_slot *args)
{
	/* The kernel discourages yield(), but it is exactly what Thread.yield() asks for. */
	kjvm_enter_safe_region(&thread->mutator);
	yield();
	return kjvm_leave_safe_region(&thread->mutator);
}

static int sleep_as(struct kjvm_thread *thread, enum kjvm_thread_status state, const bool *wanted,
		    ktime_t deadline)
{
	int status;

	kjvm_set_thread_status(thread, state);
	status = kjvm_sleep(thread, wanted, deadline, true);
	if (!status)
		kjvm_set_thread_status(thread, KJVM_THREAD_RUNNABLE);
	return status;
}

static int sleep_for(struct kjvm_thread *thread, union kjvm_slot *args, u32 unit_ns)
{
	static const bool never;
	int status;

	if (args[0].j < 0)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "timeout value is negative");
	if (args[0].j)
		status = sleep_as(thread, KJVM_THREAD_SLEEPING, &never,
				  kjvm_deadline(args[0].j, unit_ns));
	else
		status = thread_yield(thread, args);
	if (status || !kjvm_take_interrupt(thread))
		return status;
	return kjvm_throw_if_stopped(thread) ?:
	       kjvm_throw(thread, KJVM_InterruptedException, "sleep interrupted");
}

static int sleep_millis(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return sleep_for(thread, args, NSEC_PER_MSEC);
}

static int sleep_nanos(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return sleep_for(thread, args, 1);
}

/*
 * From Java 21 on, the library counts thread IDs in a word outside the heap. It asks once for the
 * address. The IDs up to 3 are kept for the main thread.
 */
static int make_id_counter(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 address;

	return kjvm_direct_new_long(thread, 4, &address) ?: kjvm_return_long(thread, address);
}

static int interrupt(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_interrupt(thread, args[0].ref);
	return 0;
}

static int holds_lock(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	return kjvm_return_int(thread, kjvm_holds_lock(thread, args[0].ref));
}

static int is_alive(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (kjvm_is_instance(thread, args[0].ref, KJVM_VirtualThread))
		return -KJVM_DECLINED;
	return kjvm_return_int(thread, !!kjvm_get(thread, s64, args[0].ref, Thread_eetop));
}

static int thread_stop(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!kjvm_is_instance(thread, args[1].ref, KJVM_Throwable))
		return kjvm_throw_null(thread);
	if (args[0].ref == thread->object)
		return kjvm_throw_object(thread, args[1].ref);
	return kjvm_stop_thread(thread, args[0].ref, args[1].ref);
}

static int thread_suspend(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw(thread, KJVM_UnsupportedOperationException,
			  "kjvm cannot suspend a thread: let it wait or park");
}

/* Writes as many live Threads as fit into @array, which may be null. Returns their number. */
static u32 list_threads(struct kjvm_thread *thread, jref array)
{
	struct kjvm_threads *threads = thread->vm->threads;
	u32 count = 0;

	mutex_lock(&threads->lock);
	for (u32 i = 0; i < threads->size; i++) {
		jref object = threads->table[i] ? READ_ONCE(threads->table[i]->object) : KJVM_NULL;

		if (!object || !kjvm_get(thread, s64, object, Thread_eetop))
			continue;
		if (array && count < kjvm_length(thread, array))
			kjvm_set_element(thread, array, count, object);
		count++;
	}
	mutex_unlock(&threads->lock);
	return count;
}

int kjvm_get_threads(struct kjvm_thread *thread, union kjvm_slot *args)
{
	for (;;) {
		u32 count = list_threads(thread, KJVM_NULL);
		jref array = kjvm_new_known_array(thread, KJVM_Thread, count);
		int status;

		if (!array || list_threads(thread, array) == count)
			return kjvm_return_new(thread, array);
		status = kjvm_work(thread, count);
		if (status)
			return status;
	}
}

/* Fills the handle @elements with the stack trace of *@object. */
static int trace_thread(struct kjvm_thread *thread, const jref *object, jref *elements)
{
	jref *backtrace = kjvm_handle(thread, kjvm_backtrace_of(thread, object));
	jref *element = kjvm_handle(thread, KJVM_NULL);
	struct kjvm_trace_entry frame;
	int status = 0;

	*elements = !*backtrace ? KJVM_NULL :
		    kjvm_new_known_array(thread, KJVM_StackTraceElement,
					 kjvm_backtrace_depth(thread, *backtrace));
	if (!*elements)
		return -KJVM_THROWN;
	for (u32 i = 0; !status && kjvm_backtrace_entry(thread, *backtrace, i, &frame); i++) {
		*element = kjvm_new_known(thread, KJVM_StackTraceElement);
		if (!*element)
			return -KJVM_THROWN;
		kjvm_set_element(thread, *elements, i, *element);
		status = kjvm_describe_frame(thread, element, frame);
		kjvm_release(thread, element + 1);
	}
	kjvm_release(thread, backtrace);
	return status;
}

static int get_stack_trace(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref *elements = kjvm_handle(thread, KJVM_NULL);

	return kjvm_initialize_known(thread, KJVM_StackTraceElement) ?:
	       trace_thread(thread, &args[0].ref, elements) ?: kjvm_return_ref(thread, *elements);
}

static int dump_threads(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref *object = kjvm_handle(thread, KJVM_NULL), *elements = kjvm_handle(thread, KJVM_NULL);
	struct kjvm_class *class = kjvm_known_class(thread, KJVM_StackTraceElement);
	jref *traces;
	int status;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	for (u32 i = 0; i < 2 && !IS_ERR(class); i++)
		class = kjvm_array_class(thread, class);
	if (IS_ERR(class))
		return PTR_ERR(class);
	status = kjvm_initialize_known(thread, KJVM_StackTraceElement);
	if (status)
		return status;

	traces = kjvm_handle(thread,
			     kjvm_new_array(thread, class, kjvm_length(thread, args[0].ref)));
	for (u32 i = 0; *traces && i < kjvm_length(thread, *traces); i++) {
		*object = kjvm_get_element(thread, args[0].ref, i);
		if (!*object || !kjvm_get(thread, s64, *object, Thread_eetop))
			continue;
		status = trace_thread(thread, object, elements);
		if (status)
			return status;
		kjvm_set_element(thread, *traces, i, *elements);
	}
	return kjvm_return_new(thread, *traces);
}

/* As on HotSpot under Linux, a priority is only a number that the Thread remembers. */
static const struct kjvm_native thread_methods[] = {
	{ "clearInterruptEvent", "()V", kjvm_native_nothing },
	{ "currentCarrierThread", "()Ljava/lang/Thread;", current_platform_thread,
	  KJVM_NATIVE_LEAF },
	{ "currentThread", "()Ljava/lang/Thread;", current_thread, KJVM_NATIVE_LEAF },
	{ "dumpThreads", "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", dump_threads },
	{ "getNextThreadIdOffset", "()J", make_id_counter },
	{ "getStackTrace0", "()Ljava/lang/Object;", get_stack_trace },
	{ "getThreads", "()[Ljava/lang/Thread;", kjvm_get_threads },
	{ "holdsLock", "(Ljava/lang/Object;)Z", holds_lock, KJVM_NATIVE_LEAF },
	{ "interrupt0", "()V", interrupt },
	{ "isAlive", "()Z", is_alive, KJVM_NATIVE_LEAF | KJVM_NATIVE_INTRINSIC },
	{ "resume0", "()V", kjvm_native_nothing },
	{ "setCurrentThread", "(Ljava/lang/Thread;)V", set_current_thread },
	{ "setNativeName", "(Ljava/lang/String;)V", kjvm_native_nothing },
	{ "setPriority0", "(I)V", kjvm_native_nothing },
	{ "sleep", "(J)V", sleep_millis },
	{ "sleep0", "(J)V", sleep_nanos },
	{ "sleepNanos0", "(J)V", sleep_nanos },
	{ "start0", "()V", start },
	{ "stop0", "(Ljava/lang/Object;)V", thread_stop },
	{ "suspend0", "()V", thread_suspend },
	{ "yield", "()V", thread_yield },
};

KJVM_NATIVES(Thread, "java/lang/Thread", thread_methods);

/* Ctrl-C in "kjvm shell" needs Thread.stop0(), which the library has lost since Java 20. */
static int stop_snippet(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return args[0].ref ? thread_stop(thread, args) : kjvm_throw_null(thread);
}

static const struct kjvm_native snippet_methods[] = {
	{ "throwIn", "(Ljava/lang/Thread;Ljava/lang/Throwable;)V", stop_snippet },
};

KJVM_NATIVES(SnippetThread, "kjvm/internal/shell/SnippetThread", snippet_methods);

static int park(struct kjvm_thread *thread, union kjvm_slot *args)
{
	bool absolute = args[1].i;
	s64 time = args[2].j;
	int status = 0;

	if (time > 0 && absolute)
		status = sleep_as(thread, KJVM_THREAD_PARKED_TIMED, &thread->wakeup.permit,
				  kjvm_deadline(time - ktime_get_real_ns() / NSEC_PER_MSEC,
						NSEC_PER_MSEC));
	else if (time > 0)
		status = sleep_as(thread, KJVM_THREAD_PARKED_TIMED, &thread->wakeup.permit,
				  kjvm_deadline(time, 1));
	else if (!time && !absolute)
		status = sleep_as(thread, KJVM_THREAD_PARKED, &thread->wakeup.permit, KTIME_MAX);
	/*
	 * Consume the permit before the caller checks its condition again. If that check came
	 * first, it could miss a change whose unpark() this store then erased, and the thread would
	 * park for ever.
	 */
	smp_store_mb(thread->wakeup.permit, false);
	return status ?: kjvm_throw_if_stopped(thread);
}

static int unpark(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (kjvm_is_instance(thread, args[1].ref, KJVM_Thread))
		kjvm_unpark(thread, args[1].ref);
	return 0;
}

static const struct kjvm_native unsafe_methods[] = {
	{ "park", "(ZJ)V", park },
	{ "unpark", "(Ljava/lang/Object;)V", unpark },
};

KJVM_NATIVES(UnsafePark, "jdk/internal/misc/Unsafe", unsafe_methods);
