// SPDX-License-Identifier: GPL-2.0
/* Finding an endpoint, waiting for it and closing it, and the exception for an errno. */
#include "natives/absent.h"
#include "natives/net/calls.h"
#include "runtime/thread/threads.h"
#include "sandbox/resident/control.h"

#define LINGER_RETRY_MS	20
#define MAIN_THREAD	1

struct kjvm_endpoint *kjvm_find_endpoint(struct kjvm_thread *thread, int fd,
					 enum kjvm_endpoint_kind kind)
{
	struct kjvm_endpoint *endpoint = kjvm_get_endpoint(kjvm_sockets_of(thread), fd);

	if (!endpoint || endpoint->kind == kind)
		return endpoint;
	kjvm_put_endpoint(endpoint);
	return NULL;
}

ktime_t kjvm_timeout(s64 ms)
{
	return ms < 0 ? KTIME_MAX : ms ? kjvm_deadline(ms, NSEC_PER_MSEC) : 0;
}

/*
 * The main() of an ordinary server never returns, so it is ready when it first waits for a client.
 * A program that may filter packets has to say so itself, since its filters may be yet to come.
 */
static void note_if_ready(struct kjvm_thread *thread, const struct kjvm_endpoint *endpoint)
{
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;

	if (thread->index == MAIN_THREAD && READ_ONCE(endpoint->is_serving) &&
	    READ_ONCE(sandbox->script.phase) < KJVM_PHASE_READY &&
	    !kjvm_granted(sandbox, KJVM_GRANT_NET))
		kjvm_reach_phase(sandbox, KJVM_PHASE_READY);
}

/*
 * Only an interruptible sleep ends when a handler runs out of time, but it does not even begin for
 * a thread that has been interrupted. Such a thread looks once a second instead.
 */
static int sleep_for(struct kjvm_thread *thread, const bool *wanted, ktime_t deadline)
{
	bool is_interrupted = kjvm_get(thread, u8, thread->object, Thread_interrupted);

	if (kjvm_is_overdue(thread))
		return -ETIME;
	if (is_interrupted)
		deadline = min(deadline, kjvm_timeout(MSEC_PER_SEC));
	return kjvm_sleep(thread, wanted, deadline, !is_interrupted);
}

static bool has_passed(ktime_t deadline)
{
	return deadline != KTIME_MAX && (!deadline || ktime_get() >= deadline);
}

int kjvm_await(struct kjvm_thread *thread, struct kjvm_endpoint *endpoint, u32 events,
	       ktime_t deadline)
{
	struct kjvm_watcher watcher = { .events = events | KJVM_POLL_ALWAYS, .task = current };
	int result;

	if (events & POLLIN && deadline)
		note_if_ready(thread, endpoint);
	kjvm_watch_endpoint(endpoint, &watcher);
	do {
		/* The flag is cleared before the poll, so that an event after the poll sets it. */
		smp_store_mb(watcher.is_woken, false);
		result = kjvm_poll_endpoint(endpoint) & watcher.events & U16_MAX;
		if (result || has_passed(deadline))
			break;
		result = sleep_for(thread, &watcher.is_woken, deadline) ?: kjvm_work(thread, 64);
	} while (!result);
	kjvm_unwatch_endpoint(endpoint, &watcher);
	return result;
}

static int linger(struct kjvm_thread *thread, struct kjvm_endpoint *socket)
{
	ktime_t deadline = kjvm_timeout(kjvm_linger_seconds(socket) * MSEC_PER_SEC);
	static const bool never;
	int err = 0;

	while (!err && !has_passed(deadline) && kjvm_linger_seconds(socket))
		err = sleep_for(thread, &never, kjvm_timeout(LINGER_RETRY_MS));
	return err == -EINTR ? err : 0;
}

int kjvm_net_close(struct kjvm_thread *thread, int fd)
{
	struct kjvm_endpoint *socket = kjvm_find_endpoint(thread, fd, KJVM_SOCKET);
	int err = 0;

	if (socket) {
		err = linger(thread, socket);
		kjvm_put_endpoint(socket);
	}
	if (err)
		return err;
	/* Leaving a multicast group waits for whoever is configuring the network. */
	kjvm_enter_safe_region(&thread->mutator);
	err = kjvm_close_descriptor(kjvm_sockets_of(thread), fd);
	return kjvm_leave_safe_region(&thread->mutator) ?: err;
}

int kjvm_throw_net(struct kjvm_thread *thread, enum kjvm_known_class class, int err)
{
	if (!err || kjvm_is_status(err))
		return err;
	switch (-err) {
	case KJVM_ENOGRANT:
		return kjvm_throw(thread, class, KJVM_LACKS_SOCKETS);
	case ETIME:
		return kjvm_throw(thread, class, "the handler is out of time");
	case ENOBUFS:
		return kjvm_throw(thread, class,
				  "No buffer space available; sockets have used their share of --memory-limit, or of the cgroup's memory.max");
	}
	if (class != KJVM_SocketException)
		return kjvm_throw(thread, class, "%s", kjvm_error_text(-err));
	switch (-err) {
	case ECONNREFUSED:
	case ENOTCONN:
	case ETIMEDOUT:
		class = KJVM_ConnectException;
		break;
	case EHOSTUNREACH:
		class = KJVM_NoRouteToHostException;
		break;
	case EACCES:
	case EADDRINUSE:
	case EADDRNOTAVAIL:
		class = KJVM_BindException;
	}
	return kjvm_throw(thread, class, "%s", kjvm_error_text(-err));
}

int kjvm_return_net(struct kjvm_thread *thread, enum kjvm_known_class class, s64 value)
{
	if (value < 0 && value != -EAGAIN)
		return kjvm_throw_net(thread, class, value);
	return kjvm_return_long(thread, value < 0 ? KJVM_IO_UNAVAILABLE : value);
}
