// SPDX-License-Identifier: GPL-2.0
/*
 * Who may submit the class library. Its classes run unverified and can reach any memory, so
 * submitting it needs the same rights and the same signature as loading a kernel module.
 */

#include <linux/capability.h>
#include <linux/module.h>
#include <linux/security.h>
#include <linux/verification.h>

#include "device/call/call.h"

#define SIGN_CURE "as root, run 'kjvm library sign'"

#ifdef CONFIG_PROC_SYSCTL

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/mount.h>

static int read_first_byte(struct vfsmount *mount, const char *path)
{
	struct file *file = file_open_root_mnt(mount, path, O_RDONLY, 0);
	loff_t position = 0;
	ssize_t length;
	u8 byte = 0;

	if (IS_ERR(file))
		return PTR_ERR(file);
	length = kernel_read(file, &byte, 1, &position);
	fput(file);
	return length < 0 ? length : byte;
}

/*
 * Returns 1, 0 or an error. The kernel does not export the setting, so this reads the sysctl's
 * file. It uses a new mount of procfs, because the caller could have mounted anything at /proc.
 */
static int modules_are_disabled(void)
{
	struct vfsmount *proc = vfs_kern_mount(get_fs_type("proc"), SB_KERNMOUNT, "proc", NULL);
	int digit;

	if (IS_ERR(proc))
		return PTR_ERR(proc);
	digit = read_first_byte(proc, "sys/kernel/modules_disabled");
	mntput(proc);
	return digit < 0 ? digit : digit != '0';
}

#else

static int modules_are_disabled(void)
{
	return 0;
}

#endif

static int refuse(struct kjvm_call *call, const char *cause, const char *cure)
{
	return kjvm_refuse(call, -EPERM,
			   "%s, and the class library is as powerful as a module; %s", cause, cure);
}

/*
 * The check that would refuse even root comes first, so that nobody is told to become root when
 * that would not help.
 */
int kjvm_check_library_rights(struct kjvm_call *call)
{
	int disabled = modules_are_disabled();

	if (disabled < 0)
		return kjvm_refuse(call, disabled, "cannot read kernel.modules_disabled");
	if (disabled)
		return refuse(call, "kernel.modules_disabled is set",
			      "at the next boot, run 'kjvm library load' before it is set");
	if (!kjvm_caller_is_root(call))
		return kjvm_refuse(call, -EPERM, "only root may submit the class library");
	if (!file_ns_capable(call->file, &init_user_ns, CAP_SYS_MODULE) || !capable(CAP_SYS_MODULE))
		return refuse(call, "the caller lacks CAP_SYS_MODULE",
			      "run 'kjvm library load' with that capability");
	return 0;
}

/* Returns 0, -ENOKEY if the signer is unknown, or another error if the signature is wrong. */
static int verify(struct kjvm_name library, struct kjvm_name signature)
{
#ifdef CONFIG_MODULE_SIG
	return verify_pkcs7_signature(library.bytes, library.length, signature.bytes,
				      signature.length, VERIFY_USE_SECONDARY_KEYRING,
				      VERIFYING_MODULE_SIGNATURE, NULL, NULL);
#else
	return -ENOKEY;
#endif
}

/* Returns why this kernel would refuse an unsigned module, or NULL. */
static const char *why_signed(void)
{
	if (security_locked_down(LOCKDOWN_MODULE_SIGNATURE))
		return "the kernel is locked down";
	return is_module_sig_enforced() ? "the kernel enforces module signatures" : NULL;
}

int kjvm_check_library_signature(struct kjvm_call *call, struct kjvm_name library,
				 struct kjvm_name signature)
{
	int err = signature.length ? verify(library, signature) : -ENOKEY;
	const char *why;

	if (!err || err == -ENOMEM)
		return err;
	if (err != -ENOKEY)
		return kjvm_refuse(call, -EKEYREJECTED,
				   "the class library's signature is rejected (error %d): the library has changed since, or the key is revoked; " SIGN_CURE,
				   -err);
	why = why_signed();
	if (!why)
		return 0;
	if (!signature.length)
		return kjvm_refuse(call, err, "%s, and the class library is not signed; " SIGN_CURE,
				   why);
	return kjvm_refuse(call, err,
			   "%s, and does not trust the key that signed the class library; enrol the key with 'mokutil --import' and reboot, or sign with the module's key",
			   why);
}
