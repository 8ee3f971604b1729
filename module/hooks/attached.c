// SPDX-License-Identifier: GPL-2.0
/* kjvm.internal.Attached: what Java can do to a hook of any kind, by its ID. */
#include "hooks/hook.h"
#include "hooks/watchdog.h"
#include "natives/natives.h"
#include "runtime/thread/threads.h"

/* The watchdog ticks this many times during the time limit of a Runner's call. */
#define TICKS_PER_LIMIT 10

static struct kjvm_hook *hook_of(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	return kjvm_hook_find(thread->vm->sandbox, args[0].i, NULL);
}

static void store_sums(struct kjvm_thread *thread, const struct kjvm_hook *hook, jref array)
{
	u32 count = array ? min_t(u32, kjvm_length(thread, array), KJVM_NR_HOOK_COUNTERS) : 0;

	for (u32 i = 0; i < count; i++)
		((u64 *)kjvm_elements(thread, array))[i] = kjvm_hook_sum(hook, i);
}

static int read_counters(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = hook_of(thread, args);

	if (hook)
		store_sums(thread, hook, args[1].ref);
	kjvm_hook_put(hook);
	return 0;
}

static int add_to_counter(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = hook_of(thread, args);

	if (hook && (u32)args[1].i < KJVM_NR_HOOK_COUNTERS)
		kjvm_hook_count(hook, args[1].i, args[2].j);
	kjvm_hook_put(hook);
	return 0;
}

static int detach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = hook_of(thread, args);
	int status;

	if (!hook)
		return 0;
	status = kjvm_hook_detach(thread, hook);
	if (!status)
		store_sums(thread, hook, args[1].ref);
	/*
	 * Freeing a filter waits for RCU grace periods and for the RTNL. The safe region lets a
	 * collection go ahead meanwhile.
	 */
	kjvm_enter_safe_region(&thread->mutator);
	kjvm_hook_put(hook);
	return kjvm_leave_safe_region(&thread->mutator);
}

static int set_daemon(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = hook_of(thread, args);

	if (hook)
		kjvm_hook_set_daemon(thread, hook, args[1].i);
	kjvm_hook_put(hook);
	return 0;
}

static const struct kjvm_native methods[] = {
	{ "addToCounter", "(IIJ)V", add_to_counter },
	{ "detach", "(I[J)V", detach },
	{ "readCounters", "(I[J)V", read_counters },
	{ "setDaemon", "(IZ)V", set_daemon },
};

KJVM_NATIVES(Attached, "kjvm/internal/Attached", methods);

static int add_keepers(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_add_keepers(thread->vm, args[0].i);
	return 0;
}

static int prepare(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_watchdog_init(thread->vm, args[0].u / TICKS_PER_LIMIT);
}

static int require_watchdog(struct kjvm_thread *thread)
{
	return thread->vm->watchdog ? 0 : kjvm_throw(thread, KJVM_InternalError, "no watchdog");
}

static int begin_call(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = require_watchdog(thread);

	if (!status)
		kjvm_watch_call(thread, args[0].u);
	return status;
}

static int end_call(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, kjvm_unwatch_call(thread));
}

static int is_overdue(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_threads *threads = thread->vm->threads;
	struct kjvm_thread *runner;
	bool overdue;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	mutex_lock(&threads->lock);
	runner = kjvm_thread_of(thread, args[0].ref);
	overdue = runner && READ_ONCE(runner->call.overdue);
	mutex_unlock(&threads->lock);
	return kjvm_return_int(thread, overdue);
}

static const struct kjvm_native runner_methods[] = {
	{ "addKeepers", "(I)V", add_keepers },
	{ "beginCall", "(I)V", begin_call, KJVM_NATIVE_LEAF },
	{ "endCall", "()Z", end_call, KJVM_NATIVE_LEAF },
	{ "isOverdue", "(Ljava/lang/Thread;)Z", is_overdue },
	{ "prepare", "(I)V", prepare },
};

KJVM_NATIVES(Runner, "kjvm/internal/Runner", runner_methods);

static int await_stall(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref stalled;

	return require_watchdog(thread) ?: kjvm_await_stalled_call(thread, &stalled) ?:
	       kjvm_return_ref(thread, stalled);
}

static const struct kjvm_native reporter_methods[] = {
	{ "awaitStall", "()Ljava/lang/Thread;", await_stall },
};

KJVM_NATIVES(StallReporter, "kjvm/internal/StallReporter", reporter_methods);
