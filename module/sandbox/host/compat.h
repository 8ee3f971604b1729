/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between the kernels' interfaces to file systems. */
#ifndef KJVM_SANDBOX_HOST_COMPAT_H
#define KJVM_SANDBOX_HOST_COMPAT_H

#include <linux/fs.h>
#include <linux/namei.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 3, 0)
/* How a mount maps user IDs, as the functions of the VFS want to be told. */
#define mnt_idmap mnt_user_ns
#define old_mnt_idmap old_mnt_userns
#define new_mnt_idmap new_mnt_userns
#else
#include <linux/filelock.h>
#endif

/* Older kernels export this too, but declare it only for themselves. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
int vfs_path_lookup(struct dentry *dentry, struct vfsmount *mnt, const char *name,
		    unsigned int flags, struct path *path);
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 9, 0)
#define LOCK_FIELD(lock, name) ((lock)->fl_##name)
#else
#define LOCK_FIELD(lock, name) ((lock)->c.flc_##name)
#endif

#endif
