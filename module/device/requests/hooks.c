// SPDX-License-Identifier: GPL-2.0
/* The requests about a VM's hooks: listing them, and giving the VM its loader. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "device/instance/instance.h"
#include "hooks/bridge/bridge.h"
#include "hooks/hook.h"

int kjvm_ioctl_bridge(struct kjvm_call *call)
{
	struct kjvm_ioc_bridge *args = &call->args.bridge;
	int err = kjvm_check_reserved(call, args->reserved);

	if (err)
		return err;
	err = kjvm_bridge_set_loader(&call->instance->sandbox, args->loader);
	if (err == -EINVAL)
		return kjvm_refuse(call, err,
				   "a loader is a BPF_PROG_TYPE_SYSCALL whose context is struct kjvm_loader_call");
	return err;
}

int kjvm_ioctl_hooks(struct kjvm_call *call)
{
	struct kjvm_ioc_hooks *args = &call->args.hooks;
	struct kjvm_hook_info *infos;
	u32 count;
	int err;

	infos = kjvm_hooks_list(&call->instance->sandbox, &count);
	if (!infos)
		return -ENOMEM;
	args->info_size = sizeof(*infos);
	err = kjvm_give(call, "the hooks", &args->hooks, infos, count * sizeof(*infos));
	kvfree(infos);
	return err;
}
