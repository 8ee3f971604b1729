// SPDX-License-Identifier: GPL-2.0
/* The rules that all requests share, and the way from a request's number to its handler. */

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "device/instance/instance.h"
#include "lib/release.h"

static_assert(KJVM_ERROR_SIZE <= KJVM_REFUSAL_SIZE);

enum subject { NO_VM, OWN_VM, VM_BY_ID };

struct request_type {
	int (*handler)(struct kjvm_call *call);
	size_t size;
	u32 flags;
	enum subject subject;
};

#define FIRST_NUMBER _IOC_NR(KJVM_IOC_VERSION)

static const struct request_type request_types[] = {
#define REQUEST_TYPE(NAME, name, flags, subject)	\
	[_IOC_NR(KJVM_IOC_##NAME) - FIRST_NUMBER] =	\
		{ kjvm_ioctl_##name, sizeof(struct kjvm_ioc_##name), flags, subject },
	KJVM_REQUESTS(REQUEST_TYPE)
#undef REQUEST_TYPE
};

bool kjvm_caller_is_root(const struct kjvm_call *call)
{
	return file_ns_capable(call->file, &init_user_ns, CAP_SYS_ADMIN) && capable(CAP_SYS_ADMIN);
}

int kjvm_ioctl_version(struct kjvm_call *call)
{
	struct kjvm_ioc_version *args = &call->args.version;
	size_t size = kjvm_options_help(NULL, 0);
	char *help = kmalloc(size + 1, GFP_KERNEL);
	int err;

	if (!help)
		return -ENOMEM;
	kjvm_options_help(help, size + 1);
	args->abi = KJVM_ABI_VERSION;
	args->java = KJVM_OLDEST_JAVA;
	args->features = KJVM_FEATURES;
	err = kjvm_give(call, "the release", &args->release, KJVM_RELEASE, strlen(KJVM_RELEASE)) ?:
	      kjvm_give(call, "the help", &args->option_help, help, size);
	kfree(help);
	return err;
}

static int find_subject(struct kjvm_call *call, enum subject subject)
{
	if (subject == NO_VM)
		return 0;
	if (subject == VM_BY_ID && call->args.by_id.id) {
		struct kjvm_instance *found = kjvm_registry_get(call, call->args.by_id.id);

		if (IS_ERR(found))
			return PTR_ERR(found);
		call->instance = found;
		return 0;
	}
	call->instance = kjvm_instance_of(call->file);
	if (!call->instance)
		return kjvm_refuse(call, -ENXIO,
				   "this file has no VM: KJVM_IOC_CREATE comes first");
	kref_get(&call->instance->refs);
	return kjvm_check_control(call, call->instance);
}

static int perform(struct kjvm_call *call, unsigned int command, void __user *argument)
{
	size_t number = _IOC_NR(command) - FIRST_NUMBER, size = _IOC_SIZE(command);
	const struct request_type *type = NULL;
	int err;

	if (number < ARRAY_SIZE(request_types))
		type = &request_types[array_index_nospec(number, ARRAY_SIZE(request_types))];
	if (!type || !type->handler)
		return kjvm_refuse(call, -ENOTTY, "kjvm " KJVM_RELEASE " knows no request %#x",
				   _IOC_NR(command));

	err = copy_struct_from_user(&call->args, type->size, argument, size);
	if (err == -E2BIG)
		return kjvm_refuse(call, err, "the request sets fields that kjvm %s does not know",
				   KJVM_RELEASE);
	if (err)
		return err;
	if (call->args.request.flags & ~type->flags)
		return kjvm_refuse(call, -EINVAL, "unknown flags %#x",
				   call->args.request.flags & ~type->flags);

	err = find_subject(call, type->subject) ?: type->handler(call);
	if (!err && copy_to_user(argument, &call->args, min(size, type->size)))
		return -EFAULT;
	return err;
}

static const char *plain_reason(int err)
{
	switch (err) {
	case -EFAULT:
		return "bad address in the request";
	case -ENOMEM:
		return "the kernel is out of memory";
	case -EINTR:
	case -ERESTARTSYS:
		return "interrupted by a signal";
	default:
		return "the request failed";
	}
}

static int tell_refusal(struct kjvm_call *call, const struct kjvm_request *request, int err)
{
	char *text = call->error.text;
	size_t length;

	if (!request->refusal_size)
		return err;
	if (!text[0])
		kjvm_refuse(call, err, "%s", plain_reason(err));
	length = min_t(size_t, strlen(text), request->refusal_size - 1);
	text[length] = '\0';
	return copy_to_user(u64_to_user_ptr(request->refusal), text, length + 1) ? -EFAULT : err;
}

long kjvm_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct kjvm_call call = { .file = file };
	struct kjvm_request request;
	int err;

	if (_IOC_TYPE(command) != KJVM_IOC_TYPE || _IOC_DIR(command) != (_IOC_READ | _IOC_WRITE))
		return -ENOTTY;
	if (_IOC_SIZE(command) < sizeof(request))
		return -EINVAL;
	if (copy_from_user(&request, (void __user *)argument, sizeof(request)))
		return -EFAULT;

	err = perform(&call, command, (void __user *)argument);
	if (call.instance)
		kjvm_instance_put(call.instance);
	return err ? tell_refusal(&call, &request, err) : 0;
}
