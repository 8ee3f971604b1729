// SPDX-License-Identifier: GPL-2.0
/*
 * The native methods of kjvm.dev.Server: registering a device as a hook, and serving its channel.
 */
#include <linux/ctype.h>
#include <linux/device.h>

#include "hooks/dev/channel.h"
#include "hooks/dev/node.h"
#include "hooks/grant.h"
#include "hooks/hook.h"
#include "natives/natives.h"

/*
 * The memory that the kernel uses for a device: two structures, and about a page in sysfs and
 * devtmpfs.
 */
#define FOOTPRINT (sizeof(struct kjvm_channel) + sizeof(struct device) + PAGE_SIZE)

/* As in Server. */
#define CAN_READ	BIT(0)
#define CAN_WRITE	BIT(1)

struct script_device {
	struct kjvm_hook hook;
	struct kjvm_claim claim;
};

static struct kjvm_claim *claim_of(struct kjvm_hook *hook)
{
	return &container_of(hook, struct script_device, hook)->claim;
}

static int plug(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	struct kjvm_claim *claim = claim_of(hook);
	u32 rival;
	int err;

	claim->channel = kjvm_channel_new();
	err = claim->channel ? kjvm_claim_name(claim, &rival) : -ENOMEM;
	if (!err || err == -ENOMEM)
		return err;
	kjvm_throw(thread, KJVM_IllegalStateException, "cannot make /dev/%s: ", claim->name);
	if (err == -EBUSY)
		return kjvm_say(thread, "the name is taken by VM %u", rival);
	if (err == -EEXIST)
		return kjvm_say(thread, "the name is taken");
	if (err == -ENOSPC)
		return kjvm_say(thread, "no device number is left");
	return kjvm_say(thread, "%pe", ERR_PTR(err));
}

static void unplug(struct kjvm_hook *hook)
{
	kjvm_unclaim_name(claim_of(hook));
	kjvm_channel_close(claim_of(hook)->channel);
}

static void free_device(struct kjvm_hook *hook)
{
	kjvm_channel_put(claim_of(hook)->channel);
	kjvm_uncharge(&hook->sandbox->account, KJVM_USE_INTERNAL, FOOTPRINT);
	kjvm_free(container_of(hook, struct script_device, hook));
}

static const struct kjvm_hook_type device_type = {
	.kind = "device",
	.plug = plug,
	.unplug = unplug,
	.free = free_device,
};

static int check_name(struct kjvm_thread *thread, jref string, char name[KJVM_NODE_NAME_SIZE])
{
	size_t length;
	bool good;

	if (!string)
		return kjvm_throw_null(thread);
	length = kjvm_encode_string(thread, string, name, KJVM_NODE_NAME_SIZE);
	good = length < KJVM_NODE_NAME_SIZE && isalnum(name[0]);
	for (const char *at = name; *at; at++)
		good &= isascii(*at) && (isalnum(*at) || strchr("._-", *at));
	if (good)
		return 0;
	return kjvm_throw(thread, KJVM_IllegalArgumentException,
			  "'%s' is no name for a device: use 1 to %d letters, digits, %s", name,
			  KJVM_NODE_NAME_SIZE - 1, "'.', '_' and '-', and start with a letter or a digit");
}

static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_claim claim = { .sandbox = thread->vm->sandbox, .mode = args[1].i };
	struct kjvm_account *account = thread->vm->account;
	struct script_device *device;
	int result;

	result = kjvm_require_grant(thread, KJVM_GRANT_DEVICE, "a device") ?:
		 check_name(thread, args[0].ref, claim.name);
	if (result)
		return result;
	if (args[1].i <= 0 || args[1].i > 0777)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "a device's mode is from 01 to 0777, in octal, not %d", args[1].i);
	device = kjvm_alloc(account, KJVM_USE_INTERNAL, sizeof(*device));
	if (!device || kjvm_charge(account, KJVM_USE_INTERNAL, FOOTPRINT)) {
		kjvm_free(device);
		return -ENOMEM;
	}
	device->claim = claim;
	result = kjvm_hook_attach(thread, &device->hook, &device_type, "/dev/%s", claim.name);
	return result < 0 ? result : kjvm_return_int(thread, result);
}

/*
 * The remaining native methods take a device's ID as their first argument. They do nothing once
 * that device is closed.
 */
static struct kjvm_hook *device_of(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	return kjvm_hook_find(thread->vm->sandbox, args[0].i, &device_type);
}

static int await_question(struct kjvm_thread *thread, struct kjvm_channel *channel,
			  struct kjvm_dev_question *question, const jref *buffer)
{
	while (!kjvm_channel_take(channel, question, kjvm_elements(thread, *buffer))) {
		int status;

		kjvm_enter_safe_region(&thread->mutator);
		wait_event_idle(channel->requests,
				kjvm_channel_has_work(channel) || kjvm_killed(thread->vm->sandbox));
		status = kjvm_leave_safe_region(&thread->mutator);
		if (status)
			return status;
	}
	return 0;
}

static int next(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_dev_question question = { KJVM_DEV_CLOSED };
	struct kjvm_hook *hook;
	int status = 0;

	if (!args[1].ref || kjvm_length(thread, args[1].ref) * sizeof(u32) != sizeof(question) ||
	    !args[2].ref || kjvm_length(thread, args[2].ref) != KJVM_DEV_MAX_TRANSFER)
		return kjvm_throw(thread, KJVM_InternalError,
				  "the script API is from another release of kjvm");
	hook = device_of(thread, args);
	if (hook)
		status = await_question(thread, claim_of(hook)->channel, &question, &args[2].ref);
	kjvm_hook_put(hook);
	if (!status)
		memcpy(kjvm_elements(thread, args[1].ref), &question, sizeof(question));
	return status;
}

/*
 * The arguments are the device, the result, an array and an offset. A positive result is the number
 * of bytes at that offset.
 */
static int answer(struct kjvm_thread *thread, union kjvm_slot *args)
{
	s32 result = args[1].i, offset = args[3].i;
	jref array = args[2].ref;
	struct kjvm_hook *hook;

	/*
	 * Errnos from ERESTARTSYS up are internal to the kernel, which would act on them. A script
	 * must not return one.
	 */
	if (result <= -ERESTARTSYS ||
	    (result > 0 && (!array || !kjvm_in_bounds(thread, array, offset, result))))
		result = -EIO;
	hook = device_of(thread, args);
	if (hook)
		kjvm_channel_answer(claim_of(hook)->channel, result,
				    result > 0 ? kjvm_elements(thread, array) + offset : NULL);
	kjvm_hook_put(hook);
	return 0;
}

static int set_ready(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = device_of(thread, args);
	__poll_t ready = 0;

	if (args[2].i & CAN_READ)
		ready |= EPOLLIN | EPOLLRDNORM;
	if (args[2].i & CAN_WRITE)
		ready |= EPOLLOUT | EPOLLWRNORM;
	if (hook)
		kjvm_channel_set_ready(claim_of(hook)->channel, args[1].i, ready);
	kjvm_hook_put(hook);
	return 0;
}

static int stall(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = device_of(thread, args);

	if (hook)
		kjvm_channel_stall(claim_of(hook)->channel);
	kjvm_hook_put(hook);
	return 0;
}

static int wake(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = device_of(thread, args);

	if (hook)
		kjvm_channel_wake(claim_of(hook)->channel);
	kjvm_hook_put(hook);
	return 0;
}

static const struct kjvm_native methods[] = {
	{ "answer", "(II[BI)V", answer },
	{ "attach", "(Ljava/lang/String;I)I", attach },
	{ "next", "(I[I[B)V", next },
	{ "setReady", "(III)V", set_ready },
	{ "stall", "(I)V", stall },
	{ "wake", "(I)V", wake },
};

KJVM_NATIVES(DeviceServer, "kjvm/dev/Server", methods);
