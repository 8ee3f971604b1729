// SPDX-License-Identifier: GPL-2.0
/* The requests about a VM's hooks: listing them, and what the launcher prepares for them. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "device/instance/instance.h"
#include "hooks/bridge/bridge.h"
#include "hooks/hook.h"
#include "hooks/policy/exempt.h"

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

int kjvm_ioctl_exempt(struct kjvm_call *call)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;
	struct kjvm_ioc_exempt *args = &call->args.exempt;
	int err = kjvm_check_reserved(call, args->reserved) ?:
		  kjvm_check_grants(call, BIT(KJVM_GRANT_POLICY));

	if (err)
		return err;
	if (!kjvm_granted(sandbox, KJVM_GRANT_POLICY))
		return kjvm_refuse(call, -EPERM, "an exemption needs the option %s",
				   kjvm_grant_option(KJVM_GRANT_POLICY));
	err = kjvm_add_exemption(sandbox, args->program, args->request.flags & KJVM_EXEMPT_LINKER);
	if (err == -EINVAL)
		return kjvm_refuse(call, err, "only a regular file can be exempt");
	if (err == -EMFILE)
		return kjvm_refuse(call, err, "a VM may exempt %d programs and as many linkers",
				   KJVM_MAX_EXEMPTIONS);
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
