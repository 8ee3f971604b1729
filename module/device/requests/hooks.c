// SPDX-License-Identifier: GPL-2.0
/* The request that lists a VM's hooks. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "device/instance/instance.h"
#include "hooks/hook.h"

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
