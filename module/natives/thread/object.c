// SPDX-License-Identifier: GPL-2.0
/* What java.lang.Object keeps in its mark word: the monitor and the identity hash. */
#include "exec/continuation/continuation.h"
#include "natives/natives.h"
#include "runtime/sync/monitor.h"
#include "runtime/thread/threads.h"

static int hash_code(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int hash = args[0].ref ? kjvm_identity_hash(thread, &args[0].ref) : 0;

	return hash < 0 ? hash : kjvm_return_int(thread, hash);
}

static int object_wait(struct kjvm_thread *thread, union kjvm_slot *args)
{
	s64 millis = args[1].j;
	int status;

	if (millis < 0)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "timeout value is negative");
	status = kjvm_wait_or_yield(thread, &args[0].ref, millis);
	/* Thread.stop() ends the wait by an interrupt, but must throw its own exception. */
	return status == -EINTR ? status : kjvm_throw_if_stopped(thread) ?: status;
}

static int notify(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_notify(thread, args[0].ref, false);
}

static int notify_all(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_notify(thread, args[0].ref, true);
}

static const struct kjvm_native object_methods[] = {
	{ "hashCode", "()I", hash_code, KJVM_NATIVE_ATOMIC },
	{ "notify", "()V", notify },
	{ "notifyAll", "()V", notify_all },
	{ "wait", "(J)V", object_wait },
};

KJVM_NATIVES(ObjectMonitor, "java/lang/Object", object_methods);

static const struct kjvm_native system_methods[] = {
	{ "identityHashCode", "(Ljava/lang/Object;)I", hash_code, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(SystemHash, "java/lang/System", system_methods);
