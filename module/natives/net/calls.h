/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the natives of this folder share. As in natives/io/, a function returns a negative errno or
 * a status, and the native at the top turns an errno into an exception.
 */
#ifndef KJVM_NATIVES_NET_CALLS_H
#define KJVM_NATIVES_NET_CALLS_H

#include <linux/sched/task_stack.h>

#include "natives/io/brief.h"
#include "natives/io/transfer.h"
#include "natives/net/net.h"
#include "sandbox/sockets/endpoint.h"

#define FD "Ljava/io/FileDescriptor;"

/* From sun.nio.ch.IOStatus. */
#define KJVM_IO_EOF		(-1)
#define KJVM_IO_UNAVAILABLE	(-2)

/* The errno for a VM without --allow socket. */
#define KJVM_ENOGRANT		202

static inline struct kjvm_sockets *kjvm_sockets_of(const struct kjvm_thread *thread)
{
	return thread->vm->sandbox->sockets;
}

/*
 * Returns 0 if a brief native may call the functions of an endpoint. The network needs much of the
 * kernel's stack, so this parks the call if compiled code has used more than a little. Waiting for
 * an endpoint needs kjvm_may_sleep() as well.
 */
static inline int kjvm_may_use_sockets(struct kjvm_thread *thread)
{
	unsigned long room = current_stack_pointer - (unsigned long)task_stack_page(current);

	return room < THREAD_SIZE / 5 * 4 ? kjvm_may_sleep(thread) : 0;
}

/* Returns the endpoint with a reference, or NULL if @fd is not one of that kind. */
struct kjvm_endpoint *kjvm_find_endpoint(struct kjvm_thread *thread, int fd,
					 enum kjvm_endpoint_kind kind);

/**
 * kjvm_await() - sleep in a safe region until an endpoint may be ready
 * @thread: the caller
 * @endpoint: which
 * @events: poll bits; KJVM_POLL_ALWAYS counts too
 * @deadline: on the monotonic clock, or KTIME_MAX
 *
 * As on java, an interrupt does not end the wait by itself. The library closes the channel of an
 * interrupted thread, or wakes its selector, and that ends the wait.
 *
 * Context: A GC point.
 * Return: The bits that are true, 0 at the deadline, -ETIME in a handler that is out of time, or
 * -EINTR.
 */
int kjvm_await(struct kjvm_thread *thread, struct kjvm_endpoint *endpoint, u32 events,
	       ktime_t deadline);

/* The deadline for a timeout in milliseconds, which is negative if there is none. */
ktime_t kjvm_timeout(s64 ms);

/* Throws the exception that java has for the errno, or else @class. 0 or a status is passed on. */
int kjvm_throw_net(struct kjvm_thread *thread, enum kjvm_known_class class, int err);

/* Makes @value the native's result, unless it is negative. -EAGAIN becomes "unavailable". */
int kjvm_return_net(struct kjvm_thread *thread, enum kjvm_known_class class, s64 value);

#endif
