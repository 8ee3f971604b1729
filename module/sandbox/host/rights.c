// SPDX-License-Identifier: GPL-2.0
/*
 * The rights with which a VM reaches files and sockets, and who else may therefore control it. They
 * are noted at the first grant of a path or at the start, and last until the VM is freed.
 */

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "sandbox/host/internal.h"
#include "sandbox/sandbox.h"

/**
 * struct kjvm_file_rights - what decides a task's access to files; it never changes
 * @cred: has the user and the groups, and keeps the label alive
 * @capabilities: a bit for each of file_capabilities[] that it has
 * @label: as the security modules know it
 */
struct kjvm_file_rights {
	const struct cred *cred;
	u64 capabilities;
	KJVM_SECURITY_LABEL label;
};

static const u8 file_capabilities[] = {
	CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH, CAP_FOWNER, CAP_MAC_OVERRIDE,
	CAP_NET_BIND_SERVICE, CAP_SYS_RESOURCE,
};

/* A capability that holds only in a user namespace does not count: its owner has it anyway. */
static bool caller_can(int capability)
{
	return ns_capable_noaudit(&init_user_ns, capability);
}

static u64 callers_capabilities(void)
{
	u64 held = 0;

	for (u32 i = 0; i < ARRAY_SIZE(file_capabilities); i++)
		if (caller_can(file_capabilities[i]))
			held |= BIT_ULL(file_capabilities[i]);
	return held;
}

static bool caller_has_label(const struct kjvm_file_rights *rights)
{
	KJVM_SECURITY_LABEL label;

	memset(&label, 0, sizeof(label));
	security_current_getlsmprop_subj(&label);
	return !memcmp(&label, &rights->label, sizeof(label));
}

static bool caller_has_groups(const struct cred *cred)
{
	for (int i = 0; i < cred->group_info->ngroups; i++)
		if (!in_group_p(cred->group_info->gid[i]))
			return false;
	return in_group_p(cred->fsgid);
}

const char *kjvm_host_missing_right(const struct kjvm_sandbox *sandbox)
{
	/* note_rights() stores this with a release, so what it points to is complete. */
	const struct kjvm_file_rights *rights = smp_load_acquire(&sandbox->file_rights);

	if (!rights)
		return NULL;
	if (!uid_eq(rights->cred->fsuid, current_fsuid()) && !caller_can(CAP_SETUID))
		return "a user ID";
	if (!caller_has_groups(rights->cred) && !caller_can(CAP_SETGID))
		return "a group";
	if (rights->capabilities & ~callers_capabilities())
		return "a capability";
	return caller_has_label(rights) ? NULL : "a security label";
}

static int note_rights(struct kjvm_sandbox *sandbox)
{
	struct kjvm_file_rights *rights = kzalloc(sizeof(*rights), GFP_KERNEL_ACCOUNT);

	if (!rights)
		return -ENOMEM;
	rights->cred = get_current_cred();
	rights->capabilities = callers_capabilities();
	security_current_getlsmprop_subj(&rights->label);
	/* Other requests read the pointer without a lock, and must then see all of the above. */
	smp_store_release(&sandbox->file_rights, rights);
	return 0;
}

int kjvm_bind_to_caller(struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	const struct kjvm_file_rights *rights = sandbox->file_rights;

	if (!rights)
		return note_rights(sandbox);
	if (!cred_fscmp(rights->cred, current_cred()) &&
	    rights->capabilities == callers_capabilities() && caller_has_label(rights))
		return 0;
	return kjvm_fail(error, -EPERM,
			 "the VM was granted paths with other credentials; grant them and start it with the same");
}

void kjvm_host_forget_rights(struct kjvm_sandbox *sandbox)
{
	if (sandbox->file_rights)
		put_cred(sandbox->file_rights->cred);
	kfree(sandbox->file_rights);
}
