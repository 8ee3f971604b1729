// SPDX-License-Identifier: GPL-2.0
/* jdk.internal.vm.Continuation and java.lang.VirtualThread. exec/continuation/ does the work. */
#include "exec/continuation/continuation.h"
#include "natives/natives.h"
#include "runtime/sync/unmounted.h"

static int is_supported(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, true);
}

static const struct kjvm_native support_methods[] = {
	{ "isSupported0", "()Z", is_supported, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(ContinuationSupport, "jdk/internal/vm/ContinuationSupport", support_methods);

static int enter(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_enter_continuation(thread, args[0].ref, args[1].i);
}

static int do_yield(struct kjvm_thread *thread, union kjvm_slot *args)
{
	enum kjvm_pin pin;

	if (!thread->continuation.entry)
		return kjvm_throw(thread, KJVM_IllegalStateException, "not in a continuation");
	pin = kjvm_why_pinned(thread);
	return pin ? kjvm_return_int(thread, pin) : kjvm_yield_continuation(thread);
}

static int is_pinned(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, thread->continuation.entry ? kjvm_why_pinned(thread) : 0);
}

/* Outside a continuation, this and unpin() do nothing. */
static int pin(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (thread->continuation.entry)
		thread->continuation.pins++;
	return 0;
}

static int unpin(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!thread->continuation.entry)
		return 0;
	if (!thread->continuation.pins)
		return kjvm_throw(thread, KJVM_IllegalStateException, "Not pinned");
	thread->continuation.pins--;
	return 0;
}

static const struct kjvm_native continuation_methods[] = {
	{ "doYield", "()I", do_yield },
	{ "enterSpecial", "(Ljdk/internal/vm/Continuation;ZZ)V", enter },
	{ "isPinned0", "(Ljdk/internal/vm/ContinuationScope;)I", is_pinned },
	{ "pin", "()V", pin, KJVM_NATIVE_LEAF },
	{ "unpin", "()V", unpin, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(Continuation, "jdk/internal/vm/Continuation", continuation_methods);

/* The library expects a list, and gets one with a single thread. */
static int take_unblocked(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref unblocked;

	return kjvm_await_unblocked(thread, &unblocked) ?: kjvm_return_ref(thread, unblocked);
}

/* The others tell debuggers and the flight recorder what a thread does. kjvm has neither. */
static const struct kjvm_native virtual_methods[] = {
	{ "notifyJvmtiDisableSuspend", "(Z)V", kjvm_native_nothing, KJVM_NATIVE_LEAF },
	{ "notifyJvmtiEnd", "()V", kjvm_native_nothing, KJVM_NATIVE_LEAF },
	{ "notifyJvmtiHideFrames", "(Z)V", kjvm_native_nothing, KJVM_NATIVE_LEAF },
	{ "notifyJvmtiMount", "(Z)V", kjvm_native_nothing, KJVM_NATIVE_LEAF },
	{ "notifyJvmtiStart", "()V", kjvm_native_nothing, KJVM_NATIVE_LEAF },
	{ "notifyJvmtiUnmount", "(Z)V", kjvm_native_nothing, KJVM_NATIVE_LEAF },
	{ "postPinnedEvent", "(Ljava/lang/String;)V", kjvm_native_nothing, KJVM_NATIVE_LEAF },
	{ "takeVirtualThreadListToUnblock", "()Ljava/lang/VirtualThread;", take_unblocked },
};

KJVM_NATIVES(VirtualThread, "java/lang/VirtualThread", virtual_methods);
