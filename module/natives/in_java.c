// SPDX-License-Identifier: GPL-2.0
/*
 * Some natives mostly build objects, parse text or choose constants, which is safer and shorter in
 * Java. Such a native calls a static method of the same name and descriptor, in one of the classes
 * that userspace/java/java.base/ adds to the library. A receiver is not passed on.
 */
#include "natives/in_java.h"
#include "natives/natives.h"

/**
 * struct stand_in - where some natives are written
 * @class: the start of their class's name
 * @method: the start of their own
 * @in: the class that has them
 */
struct stand_in {
	const char *class, *method;
	enum kjvm_known_class in;
};

static const struct stand_in stand_ins[] = {
	{ "java/net/Inet4AddressImpl", "", KJVM_KernelHosts },
	{ "java/net/Inet6AddressImpl", "", KJVM_KernelHosts },
	{ "java/net/InetAddress", "isIP", KJVM_KernelNet },
	{ "java/net/NetworkInterface", "", KJVM_KernelInterfaces },
	{ "jdk/net/LinuxSocketOptions", "", KJVM_KernelOptions },
	{ "sun/nio/ch/DatagramChannelImpl", "disconnect0", KJVM_KernelNet },
	{ "sun/nio/ch/NativeSocketAddress", "", KJVM_KernelAddresses },
	{ "sun/nio/ch/Net", "block", KJVM_KernelOptions },
	{ "sun/nio/ch/Net", "getInt", KJVM_KernelOptions },
	{ "sun/nio/ch/Net", "join", KJVM_KernelOptions },
	{ "sun/nio/ch/Net", "setInt", KJVM_KernelOptions },
	{ "sun/nio/ch/Net", "", KJVM_KernelNet },
	{ "sun/nio/ch/UnixAsynchronousSocketChannelImpl", "", KJVM_KernelNet },
	{ "sun/nio/ch/UnixDomainSockets", "", KJVM_KernelUnix },
};

/* The first match counts. */
static const struct stand_in *find_stand_in(const struct kjvm_method *method)
{
	const struct stand_in *row;

	for (row = stand_ins; row < stand_ins + ARRAY_SIZE(stand_ins); row++)
		if (kjvm_name_has_prefix(method->class->name, kjvm_name_of(row->class)) &&
		    kjvm_name_has_prefix(method->info->name, kjvm_name_of(row->method)))
			return row;
	return NULL;
}

/* The task's subject is the method to call, and the frame beneath the task is the native's. */
static int pass_on(struct kjvm_thread *thread, struct kjvm_task *task)
{
	union kjvm_slot *from = kjvm_frame_of(thread->fp)->caller_fp;
	struct kjvm_method *method = task->subject;

	if (task->step++)
		return kjvm_task_return(thread, task->result);
	from += kjvm_frame_of(from)->method->arg_slots - method->arg_slots;
	memcpy(kjvm_push_call(thread, method), from, method->arg_slots * sizeof(*from));
	return -KJVM_PENDING;
}

static const struct kjvm_task_type pass_on_task = { .run = pass_on };

static int call_stand_in(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_method *native = kjvm_frame_of(args)->method;
	struct kjvm_class *class = kjvm_known_class(thread, find_stand_in(native)->in);
	int err = IS_ERR(class) ? PTR_ERR(class) : kjvm_initialize(thread, class);
	struct kjvm_method *method;

	if (err)
		return err;
	method = kjvm_declared_method(class, native->info->name, native->info->descriptor);
	if (!method || !(method->info->access & ACC_STATIC))
		return kjvm_throw(thread, KJVM_UnsatisfiedLinkError, "%.*s.%.*s%.*s",
				  KJVM_NAME_ARG(class->name), KJVM_NAME_ARG(native->info->name),
				  KJVM_NAME_ARG(native->info->descriptor));
	kjvm_push_task(thread, &pass_on_task)->subject = method;
	return -KJVM_PENDING;
}

const struct kjvm_native *kjvm_native_in_java(const struct kjvm_method *method)
{
	static const struct kjvm_native passing_on = { "", "", call_stand_in };

	return find_stand_in(method) ? &passing_on : NULL;
}
