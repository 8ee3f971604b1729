// SPDX-License-Identifier: GPL-2.0
/*
 * Who may have which grant. Only capabilities in the initial user namespace count.
 * Anybody can make a user namespace, and a packet handler runs in softirq context
 * on everybody's CPUs, so owning a network namespace is not enough.
 */

#include <linux/capability.h>
#include <linux/cpu.h>
#include <linux/kernel.h>
#include <linux/security.h>

#include "device/call/call.h"
#include "options/options.h"

struct need {
	enum kjvm_grant grant;
	int capability;
	const char *name;
};

#define NEEDS(grant, capability) { KJVM_GRANT_##grant, capability, #capability }

/*
 * Tracing reveals kernel addresses, and a device or a policy affects the whole machine, so all
 * three need CAP_SYS_ADMIN.
 */
static const struct need needs[] = {
	NEEDS(NET, CAP_NET_ADMIN),
	NEEDS(TRACE, CAP_SYS_ADMIN),
	NEEDS(DEVICE, CAP_SYS_ADMIN),
	NEEDS(DEVICE, CAP_MKNOD),
	NEEDS(POLICY, CAP_SYS_ADMIN),
	NEEDS(POLICY, CAP_MAC_ADMIN),
	NEEDS(POLICY, CAP_KILL),
};

/*
 * Both the caller and the process that opened the file must have each capability. So passing the
 * descriptor to another process passes on no privilege, and a privileged process cannot be tricked
 * into using an unprivileged one's descriptor.
 */
static bool both_are_capable(const struct kjvm_call *call, int capability)
{
	return file_ns_capable(call->file, &init_user_ns, capability) && capable(capability);
}

static const struct need *first_unmet(const struct kjvm_call *call, u32 grants)
{
	for (const struct need *need = needs; need < needs + ARRAY_SIZE(needs); need++)
		if (grants & BIT(need->grant) && !both_are_capable(call, need->capability))
			return need;
	return NULL;
}

int kjvm_check_grants(struct kjvm_call *call, u32 grants)
{
	const struct need *need = first_unmet(call, grants);

	if (need)
		return kjvm_refuse(call, -EPERM,
				   "%s needs %s, outside any user namespace; run this as root",
				   kjvm_grant_option(need->grant), need->name);
	return 0;
}

int kjvm_check_capture_rights(struct kjvm_call *call)
{
	if (both_are_capable(call, CAP_NET_RAW))
		return 0;
	return kjvm_refuse(call, -EPERM,
			   "capturing packets needs CAP_NET_RAW, outside any user namespace; run this as root");
}

int kjvm_check_lockdown(struct kjvm_call *call, u32 grants)
{
	if (grants & BIT(KJVM_GRANT_TRACE) &&
	    (security_locked_down(LOCKDOWN_KPROBES) || security_locked_down(LOCKDOWN_TRACEFS)))
		return kjvm_refuse(call, -EPERM, "%s is refused: the kernel is locked down",
				   kjvm_grant_option(KJVM_GRANT_TRACE));
	return 0;
}

int kjvm_choose_cage(struct kjvm_call *call, struct kjvm_options *options)
{
	bool is_optional = cpu_mitigations_off() && !kjvm_option_given(options, UseCage);

	/* Confidentiality lockdown keeps the kernel's memory even from root. */
	if ((is_optional || !options->use_cage) && security_locked_down(LOCKDOWN_BPF_READ_KERNEL))
		return options->use_cage ? 0 :
		       kjvm_refuse(call, -EPERM, "-XX:-UseCage is refused: the kernel is locked down");
	if (cpu_mitigations_off()) {
		options->use_cage &= !is_optional;
		return 0;
	}
	if (!options->use_cage && !kjvm_caller_is_root(call))
		return kjvm_refuse(call, -EPERM,
				   "-XX:-UseCage lets a program read the kernel's memory, so only root may give it");
	return 0;
}
