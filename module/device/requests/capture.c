// SPDX-License-Identifier: GPL-2.0
/* The requests that capture the packets of a VM's filters. */

#include <linux/err.h>

#include "device/instance/instance.h"
#include "hooks/lineage.h"
#include "hooks/net/capture.h"

static int check_settings(struct kjvm_call *call)
{
	const struct kjvm_ioc_capture *args = &call->args.capture;

	if (!args->snap_length || args->snap_length > KJVM_CAPTURE_MAX_SNAP_LENGTH)
		return kjvm_refuse(call, -EINVAL, "a snapshot length is from 1 to %u bytes",
				   KJVM_CAPTURE_MAX_SNAP_LENGTH);
	if (args->buffer_size < KJVM_CAPTURE_MIN_BUFFER ||
	    args->buffer_size > KJVM_CAPTURE_MAX_BUFFER)
		return kjvm_refuse(call, -EINVAL, "a capture's buffer is from %u to %u MiB",
				   KJVM_CAPTURE_MIN_BUFFER >> 20, KJVM_CAPTURE_MAX_BUFFER >> 20);
	return kjvm_check_reserved(call, args->reserved);
}

static int check_subject(struct kjvm_call *call)
{
	const struct kjvm_sandbox *sandbox = &call->instance->sandbox;

	if (!kjvm_granted(sandbox, KJVM_GRANT_NET))
		return kjvm_refuse(call, -ENODATA,
				   "VM %u sees no packets: it was started without --allow net",
				   sandbox->id);
	if (!kjvm_lineage_is_alive(kjvm_lineage_of(sandbox)))
		return kjvm_refuse(call, -ESRCH, "VM %u has ended", sandbox->id);
	return kjvm_check_capture_rights(call);
}

int kjvm_ioctl_capture(struct kjvm_call *call)
{
	struct kjvm_client *client = kjvm_client_of(call->file);
	int err = check_settings(call) ?: check_subject(call);
	struct kjvm_capture *capture;

	if (err)
		return err;
	capture = kjvm_capture_open(kjvm_lineage_of(&call->instance->sandbox), &call->args.capture);
	if (capture == ERR_PTR(-EBUSY))
		return kjvm_refuse(call, -EBUSY, "this machine has %u captures already; end one",
				   KJVM_MAX_CAPTURES);
	if (IS_ERR(capture))
		return PTR_ERR(capture);
	if (!cmpxchg(&client->capture, NULL, capture))
		return 0;
	kjvm_capture_close(capture);
	return kjvm_refuse(call, -EBUSY, "this file has a capture already");
}

int kjvm_ioctl_read_capture(struct kjvm_call *call)
{
	struct kjvm_ioc_read_capture *args = &call->args.read_capture;
	/* Another thread may have just set this, and the acquire lets us see all that it wrote. */
	struct kjvm_capture *capture = smp_load_acquire(&kjvm_client_of(call->file)->capture);

	if (kjvm_check_reserved(call, args->reserved))
		return -EINVAL;
	if (!capture)
		return kjvm_refuse(call, -ENXIO,
				   "this file has no capture: KJVM_IOC_CAPTURE comes first");
	if (args->packets.capacity < KJVM_CAPTURE_MIN_CAPACITY)
		return kjvm_refuse(call, -EINVAL, "the packets need a capacity of %u bytes",
				   KJVM_CAPTURE_MIN_CAPACITY);
	if (args->request.flags & KJVM_CAPTURE_STOP ||
	    (!kjvm_capture_wait(capture) && !kjvm_lineage_is_alive(kjvm_capture_lineage(capture))))
		kjvm_capture_stop(capture);
	return kjvm_capture_read(capture, args);
}
