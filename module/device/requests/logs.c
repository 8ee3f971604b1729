// SPDX-License-Identifier: GPL-2.0
/* The streams of a resident VM: any number of files read its log, and send it input. */

#include <linux/err.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "device/instance/instance.h"
#include "sandbox/io/journal.h"

#define LONGEST_READ SZ_16K	/* the most that is copied under the output's spinlock */

static int check_unattended(struct kjvm_call *call)
{
	const struct kjvm_sandbox *sandbox = &call->instance->sandbox;

	if (kjvm_is_unattended(sandbox))
		return 0;
	return kjvm_refuse(call, -ENODATA,
			   "VM %u is not resident: its streams are those of its 'kjvm run'",
			   sandbox->id);
}

int kjvm_ioctl_follow(struct kjvm_call *call)
{
	int err = kjvm_check_reserved(call, call->args.follow.reserved) ?: check_unattended(call);

	if (err)
		return err;
	if (cmpxchg(&kjvm_client_of(call->file)->followed, NULL, call->instance))
		return kjvm_refuse(call, -EALREADY,
				   "this file follows a VM; open the device again for another");
	kref_get(&call->instance->refs);
	return 0;
}

static int read_piece(struct kjvm_call *call, struct kjvm_sandbox *sandbox)
{
	struct kjvm_ioc_read_log *args = &call->args.read_log;
	struct kjvm_journal_piece piece = {
		.position = args->position,
		.size = min_t(u32, args->bytes.capacity, LONGEST_READ),
	};
	u8 *bytes = kmalloc(piece.size + 1, GFP_KERNEL);
	int err;

	if (!bytes)
		return -ENOMEM;
	kjvm_journal_read(sandbox, &piece, bytes);
	args->position = piece.position;
	args->dropped = piece.dropped;
	args->end = piece.end;
	args->stream = piece.stream;
	err = kjvm_give(call, "the log", &args->bytes, bytes, piece.size);
	kfree(bytes);
	return err;
}

int kjvm_ioctl_read_log(struct kjvm_call *call)
{
	/*
	 * kjvm_ioctl_follow() publishes the instance with cmpxchg(). This acquire makes all that it
	 * saw of the VM, such as its log, visible here too.
	 */
	struct kjvm_instance *instance = smp_load_acquire(&kjvm_client_of(call->file)->followed);
	struct kjvm_ioc_read_log *args = &call->args.read_log;
	struct kjvm_sandbox *sandbox;
	int err;

	if (!instance)
		return kjvm_refuse(call, -ENXIO, "KJVM_IOC_FOLLOW comes first");
	err = kjvm_check_reserved(call, args->reserved) ?: kjvm_check_reach(call, instance);
	if (err)
		return err;
	sandbox = &instance->sandbox;
	if (args->request.flags & KJVM_LOG_WAIT &&
	    wait_event_interruptible(sandbox->events, kjvm_instance_ended(instance) ||
				     kjvm_journal_end(sandbox) != args->position))
		return -EINTR;

	/*
	 * Read the state before the log. A caller that is told "ended, and no bytes" then knows
	 * that it has read the whole log.
	 */
	args->state = kjvm_instance_state(instance);
	args->status = args->state == KJVM_STATE_EXITED ? sandbox->exit.status : 0;
	err = read_piece(call, sandbox);
	/*
	 * A VM that was restarted needs no cause here, because the log itself reports its crashes.
	 */
	if (args->state == KJVM_STATE_RUNNING)
		return err ?: kjvm_give(call, "the cause", &args->cause, "", 0);
	return err ?: kjvm_give_cause(call, &args->cause, instance, args->state);
}

int kjvm_ioctl_send(struct kjvm_call *call)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;
	struct kjvm_ioc_send *args = &call->args.send;
	u8 *bytes;
	int err;

	err = kjvm_check_reserved(call, args->reserved) ?: check_unattended(call);
	if (err)
		return err;
	if (READ_ONCE(call->instance->successor))
		return kjvm_refuse(call, -EPIPE, "VM %u has been replaced by VM %u", sandbox->id,
				   call->instance->successor);
	if (args->data.size > KJVM_INPUT_MAX)
		return kjvm_refuse(call, -E2BIG, "%llu bytes of input; the most is %d",
				   args->data.size, KJVM_INPUT_MAX);
	/*
	 * This buffer is not charged to the VM, so that a VM at its memory limit can still be sent
	 * input.
	 */
	bytes = kmalloc(args->data.size + 1, GFP_KERNEL);
	if (!bytes)
		return -ENOMEM;
	err = kjvm_copy_in(call, "the input", bytes, args->data.address, args->data.size) ?:
	      kjvm_input_give_whole(sandbox, bytes, args->data.size);
	kfree(bytes);
	if (err == -EAGAIN)
		return kjvm_refuse(call, err, "VM %u is not reading its input", sandbox->id);
	if (err == -ENXIO)
		return kjvm_refuse(call, -EPIPE, "the thread that read the input of VM %u has died",
				   sandbox->id);
	if (err == -EPIPE && kjvm_crashes_of(call->instance).is_down)
		return kjvm_refuse(call, err, "VM %u is down; 'kjvm status' says why", sandbox->id);
	if (err == -EPIPE)
		return kjvm_refuse(call, err, "VM %u has %s", sandbox->id,
				   kjvm_killed(sandbox) ? "ended" : "no more input");
	return err;
}
