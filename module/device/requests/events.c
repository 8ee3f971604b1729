// SPDX-License-Identifier: GPL-2.0
/* What a launcher waits for, and the requests by which it serves the VM's streams. */

#include <linux/kernel.h>
#include <linux/poll.h>

#include "device/instance/instance.h"

#define INPUT_EVENTS	(KJVM_EVENT_INPUT | KJVM_EVENT_INPUT_QUERY)
#define ALL_EVENTS	(KJVM_EVENT_OUTPUT | INPUT_EVENTS | KJVM_EVENT_FILE | KJVM_EVENT_ENDED)

/* Fills in @answer with the VM's current state, and returns the wanted events that are pending. */
static u32 look(struct kjvm_instance *instance, struct kjvm_ioc_wait *answer)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	u32 events = 0;

	/*
	 * Read the state before testing for output. A launcher that is told "ended, and no output"
	 * then knows that it has read all output.
	 */
	answer->state = kjvm_instance_state(instance);
	answer->status = answer->state == KJVM_STATE_EXITED ? sandbox->exit.status : 0;
	answer->input_size = 0;
	if (answer->state == KJVM_STATE_EXITED || answer->state == KJVM_STATE_KILLED) {
		events = KJVM_EVENT_ENDED;
	} else {
		answer->input_size = READ_ONCE(sandbox->input.wanted);
		if (answer->input_size)
			events |= KJVM_EVENT_INPUT;
		if (READ_ONCE(sandbox->input.queried))
			events |= KJVM_EVENT_INPUT_QUERY;
		if (!list_empty(&sandbox->files.wanted))
			events |= KJVM_EVENT_FILE;
	}
	if (kjvm_output_pending(sandbox))
		events |= KJVM_EVENT_OUTPUT;
	answer->events = events & (answer->wanted | KJVM_EVENT_ENDED);
	return answer->events;
}

int kjvm_ioctl_wait(struct kjvm_call *call)
{
	struct kjvm_instance *instance = call->instance;
	struct kjvm_ioc_wait *args = &call->args.wait;
	bool at_once = args->request.flags & KJVM_WAIT_NONBLOCK;

	if (kjvm_check_reserved(call, args->reserved))
		return -EINVAL;
	if (args->wanted & ~ALL_EVENTS)
		return kjvm_refuse(call, -EINVAL, "unknown events %#x", args->wanted & ~ALL_EVENTS);
	return wait_event_interruptible(instance->sandbox.events, look(instance, args) || at_once);
}

__poll_t kjvm_poll_events(struct file *file, poll_table *table)
{
	struct kjvm_instance *instance = kjvm_instance_of(file);
	struct kjvm_ioc_wait now = { .wanted = ALL_EVENTS };
	__poll_t ready = 0;

	if (!instance)
		return EPOLLERR;
	poll_wait(file, &instance->sandbox.events, table);
	look(instance, &now);
	if (now.events & KJVM_EVENT_OUTPUT)
		ready |= EPOLLIN;
	if (now.events & INPUT_EVENTS)
		ready |= EPOLLOUT;
	if (now.events & KJVM_EVENT_FILE)
		ready |= EPOLLPRI;
	if (now.events & KJVM_EVENT_ENDED)
		ready |= EPOLLHUP;
	return ready;
}

int kjvm_ioctl_read_output(struct kjvm_call *call)
{
	struct kjvm_answer *records = &call->args.read_output.records;
	ssize_t size;

	if (records->capacity < KJVM_RECORD_SPACE(1))
		return kjvm_refuse(call, -EINVAL, "a record needs at least %zu bytes",
				   KJVM_RECORD_SPACE(1));
	size = kjvm_output_take(&call->instance->sandbox, u64_to_user_ptr(records->address),
				records->capacity);
	if (size < 0)
		return size;
	records->size = size;
	return 0;
}

int kjvm_ioctl_close_output(struct kjvm_call *call)
{
	struct kjvm_ioc_close_output *args = &call->args.close_output;

	if (kjvm_check_reserved(call, args->reserved))
		return -EINVAL;
	if (args->stream < KJVM_STREAM_STDOUT || args->stream > KJVM_STREAM_LOG)
		return kjvm_refuse(call, -EINVAL, "there is no output stream %u", args->stream);
	kjvm_output_close(&call->instance->sandbox, args->stream);
	return 0;
}

int kjvm_ioctl_write_input(struct kjvm_call *call)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;
	struct kjvm_ioc_write_input *args = &call->args.write_input;
	bool answers = args->request.flags & KJVM_INPUT_AVAILABLE;
	ssize_t taken;

	if (args->available && !answers)
		return kjvm_refuse(call, -EINVAL, "\"available\" needs KJVM_INPUT_AVAILABLE");
	taken = kjvm_input_give(sandbox, u64_to_user_ptr(args->data.address),
				min_t(u64, args->data.size, KJVM_INPUT_MAX + 1),
				args->request.flags & KJVM_INPUT_END);
	if (taken == -EPIPE)
		return kjvm_refuse(call, taken, "the VM's stdin has been closed");
	if (taken < 0)
		return taken;
	if (answers)
		kjvm_input_answer(sandbox, args->available);
	args->taken = taken;
	return 0;
}
