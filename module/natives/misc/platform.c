// SPDX-License-Identifier: GPL-2.0
/* The classes that have one or two simple questions about the platform. */
#include "natives/natives.h"

static int yes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, true);
}

static const struct kjvm_native atomic_long_methods[] = {
	{ "VMSupportsCS8", "()Z", yes },
};

KJVM_NATIVES(AtomicLong, "java/util/concurrent/atomic/AtomicLong", atomic_long_methods);

/* kjvm stops a VM through vm/shutdown.c, so the library need not set up signal handlers. */
static const struct kjvm_native terminator_methods[] = {
	{ "setup", "()V", kjvm_native_nothing, KJVM_NATIVE_INTRINSIC },
};

KJVM_NATIVES(Terminator, "java/lang/Terminator", terminator_methods);

/* Asked only if the launcher gave no user.timezone, or one that the library does not know. */
static int system_time_zone(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_new(thread, kjvm_new_string(thread, KJVM_NAME("GMT")));
}

static const struct kjvm_native time_zone_methods[] = {
	{ "getSystemGMTOffsetID", "()Ljava/lang/String;", system_time_zone },
	{ "getSystemTimeZoneID", "(Ljava/lang/String;)Ljava/lang/String;", system_time_zone },
};

KJVM_NATIVES(TimeZone, "java/util/TimeZone", time_zone_methods);

static int empty_environment(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_array_class(thread, thread->vm->arrays[KJVM_T_BYTE]);

	if (IS_ERR(class))
		return PTR_ERR(class);
	return kjvm_return_new(thread, kjvm_new_array(thread, class, 0));
}

static const struct kjvm_native environment_methods[] = {
	{ "environ", "()[[B", empty_environment },
};

KJVM_NATIVES(ProcessEnvironment, "java/lang/ProcessEnvironment", environment_methods);

/* The only process that a VM can see is itself. The VM's ID serves as its pid. */
static int current_pid(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_long(thread, thread->vm->sandbox->id);
}

static int process_start_time(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_sandbox *sandbox = thread->vm->sandbox;

	if (args[0].j != sandbox->id)
		return kjvm_return_long(thread, -1);
	return kjvm_return_long(thread, sandbox->start_real_ns / NSEC_PER_MSEC);
}

static const struct kjvm_native process_handle_methods[] = {
	{ "getCurrentPid0", "()J", current_pid },
	{ "isAlive0", "(J)J", process_start_time },
};

KJVM_NATIVES(ProcessHandleImpl, "java/lang/ProcessHandleImpl", process_handle_methods);
