// SPDX-License-Identifier: GPL-2.0
/* Granting a VM a folder or a file of the host. */

#include <linux/kernel.h>

#include "device/instance/instance.h"
#include "sandbox/host/host.h"

/* The longest name of a file. */
#define LONGEST_NAME 255

static bool is_plain_name(struct kjvm_name name)
{
	return name.length <= LONGEST_NAME && !memchr(name.bytes, '/', name.length) &&
	       !kjvm_name_is(name, ".") && !kjvm_name_is(name, "..");
}

/* The reaper drops the grants of a killed VM only after it has taken the lock that we hold. */
static int grant_locked(struct kjvm_call *call, struct kjvm_name path, struct kjvm_name name)
{
	struct kjvm_ioc_grant_path *args = &call->args.grant_path;
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;

	if (call->instance->started || sandbox->placement.anchor)
		return kjvm_refuse(call, -EALREADY, "paths are granted before the VM is started");
	if (kjvm_killed(sandbox))
		return kjvm_refuse(call, -ESRCH, "the VM has been killed");
	return kjvm_host_grant(sandbox, path, args->folder, name, args->request.flags,
			       &call->error);
}

static int check_and_grant(struct kjvm_call *call, struct kjvm_name path, struct kjvm_name name)
{
	int err;

	if (!kjvm_path_is_canonical(path))
		return kjvm_refuse(call, -EINVAL,
				   "cannot grant %.*s: a path is absolute, with no empty, '.' or '..' part",
				   KJVM_NAME_BRIEF(path));
	if (!is_plain_name(name))
		return kjvm_refuse(call, -EINVAL, "cannot grant %.*s: '%.*s' is not a file's name",
				   KJVM_NAME_BRIEF(path), KJVM_NAME_BRIEF(name));
	if (mutex_lock_killable(&call->instance->run_lock))
		return -EINTR;
	err = grant_locked(call, path, name);
	mutex_unlock(&call->instance->run_lock);
	return err;
}

int kjvm_ioctl_grant_path(struct kjvm_call *call)
{
	struct kjvm_account *account = &call->instance->sandbox.account;
	struct kjvm_ioc_grant_path *args = &call->args.grant_path;
	struct kjvm_name path = {}, name = {};
	int err;

	err = kjvm_check_reserved(call, args->reserved) ?:
	      kjvm_take_string(call, "the path", &args->path, account, &path);
	if (err)
		return err;
	err = kjvm_take_string(call, "the name", &args->name, account, &name);
	if (!err) {
		err = check_and_grant(call, path, name);
		kjvm_free(name.bytes);
	}
	kjvm_free(path.bytes);
	return err;
}
