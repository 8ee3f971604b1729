// SPDX-License-Identifier: GPL-2.0
/* Making a VM resident, and controlling a VM by its ID. */
#include <errno.h>

#include "lib/device/handle.h"
#include "lib/device/transport.h"
#include "uapi/kjvm_resident.h"

#define LOG_PIECE_SIZE (16 << 10)

#define SAME(name) _Static_assert(LIBKJVM_##name - KJVM_##name == 0, #name)

SAME(PHASE_BOOTING);
SAME(PHASE_MAIN);
SAME(PHASE_READY);
SAME(PHASE_FAILED);
SAME(VM_RESIDENT);
SAME(VM_PAUSED);
SAME(VM_STOPPING);
SAME(VM_DOWN);
SAME(VM_CRASHED);
SAME(STOP_NONBLOCK);
SAME(LOG_WAIT);

int libkjvm_find_own(struct libkjvm *kjvm, const char *name)
{
	struct kjvm_ioc_find find = { .request.flags = KJVM_FIND_OWN, .name = of_text(name) };

	return request(kjvm, KJVM_IOC_FIND, &find.request) ?: (int)find.id;
}

int libkjvm_prepare(struct libkjvm *kjvm, uint32_t replaces)
{
	struct kjvm_ioc_prepare prepare = { .replaces = replaces };
	int error;

	if (!kjvm_transport_outlives_process())
		return fail(-ENOTSUP, "a VM of the hosted build ends with its process; use 'run'");
	error = request(kjvm, KJVM_IOC_PREPARE, &prepare.request);
	kjvm->is_prepared |= !error;
	return error;
}

int libkjvm_commit(struct libkjvm *kjvm, uint32_t grace_ms)
{
	struct kjvm_ioc_commit commit = { .grace_ms = grace_ms };

	return request(kjvm, KJVM_IOC_COMMIT, &commit.request);
}

int libkjvm_await(struct libkjvm *kjvm, uint32_t id, enum libkjvm_phase phase, uint32_t wait_ms,
		  const struct libkjvm_vm_status **status)
{
	struct kjvm_ioc_status ask = { .id = id, .wait_ms = wait_ms, .phase = phase };
	struct reply *reply = &kjvm->status_reply;
	int error = query(kjvm, KJVM_IOC_STATUS, &ask.request, &ask.name, 2, reply);

	if (error)
		return error;
	kjvm->status = (struct libkjvm_vm_status){
		.state = ask.state,
		.status = ask.status & 0xff,
		.phase = ask.phase,
		.flags = ask.flags,
		.hooks = ask.hooks,
		.cpu_ns = ask.cpu_ns,
		.name = reply->answer[0].data,
		.cause = reply->answer[1].data,
		.restarts = ask.restarts,
	};
	*status = &kjvm->status;
	return 0;
}

int libkjvm_status(struct libkjvm *kjvm, uint32_t id, const struct libkjvm_vm_status **status)
{
	return libkjvm_await(kjvm, id, LIBKJVM_PHASE_BOOTING, 0, status);
}

int libkjvm_health(struct libkjvm *kjvm, uint32_t id, uint32_t check_ms,
		   const struct libkjvm_health **health)
{
	struct kjvm_ioc_health ask = { .id = id, .check_ms = check_ms };
	struct reply *reply = &kjvm->health_reply;
	int error = query(kjvm, KJVM_IOC_HEALTH, &ask.request, &ask.state_problem, 1, reply);

	if (error)
		return error;
	kjvm->health = (struct libkjvm_health){
		.successor = ask.successor,
		.is_host_network = !!(ask.flags & KJVM_HEALTH_HOST_NETWORK),
		.net_namespace = ask.net_namespace,
		.state_problem = reply->answer[0].data,
	};
	*health = &kjvm->health;
	return 0;
}

int libkjvm_stop(struct libkjvm *kjvm, uint32_t id, uint32_t grace_ms, int status,
		 unsigned int flags)
{
	struct kjvm_ioc_stop stop = {
		.request.flags = flags,
		.id = id,
		.grace_ms = grace_ms,
		.status = status,
	};

	return request(kjvm, KJVM_IOC_STOP, &stop.request) ?: (int)stop.overdue;
}

int libkjvm_pause(struct libkjvm *kjvm, uint32_t id)
{
	struct kjvm_ioc_pause pause = { .id = id };

	return request(kjvm, KJVM_IOC_PAUSE, &pause.request);
}

int libkjvm_resume(struct libkjvm *kjvm, uint32_t id)
{
	struct kjvm_ioc_pause resume = { .request.flags = KJVM_PAUSE_RESUME, .id = id };

	return request(kjvm, KJVM_IOC_PAUSE, &resume.request);
}

int libkjvm_send(struct libkjvm *kjvm, uint32_t id, const void *bytes, size_t size)
{
	struct kjvm_ioc_send send = { .id = id, .data = of_bytes(bytes, size) };

	return request(kjvm, KJVM_IOC_SEND, &send.request);
}

int libkjvm_follow(struct libkjvm *kjvm, uint32_t id)
{
	struct kjvm_ioc_follow follow = { .id = id };

	return request(kjvm, KJVM_IOC_FOLLOW, &follow.request);
}

int libkjvm_read_log(struct libkjvm *kjvm, uint64_t position, unsigned int flags,
		     const struct libkjvm_log_piece **piece)
{
	struct kjvm_ioc_read_log read = {
		.request.flags = flags,
		.position = position,
		.bytes.size = LOG_PIECE_SIZE,
	};
	struct reply *reply = &kjvm->log_reply;
	int error = query(kjvm, KJVM_IOC_READ_LOG, &read.request, &read.bytes, 2, reply);

	if (error)
		return error;
	kjvm->log_piece = (struct libkjvm_log_piece){
		.bytes = reply->answer[0].data,
		.size = reply->answer[0].size,
		.next = read.position,
		.dropped = read.dropped,
		.end = read.end,
		.stream = read.stream,
		.state = read.state,
		.status = read.status & 0xff,
		.cause = reply->answer[1].data,
	};
	*piece = &kjvm->log_piece;
	return 0;
}
