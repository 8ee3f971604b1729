/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that differs between the kernels from 6.1 on. No other file asks for the kernel's version.
 *
 * Where an interface was only renamed, the module uses the newest name, and this file defines it
 * for older kernels. Where the arguments differ, this file has a function or macro named kjvm_*().
 * Keep it out of widely used headers, since it brings in much of the kernel.
 */
#ifndef KJVM_LIB_COMPAT_H
#define KJVM_LIB_COMPAT_H

#include <linux/gfp.h>
#include <linux/version.h>
#include <linux/workqueue.h>

#define KJVM_LINUX_BEFORE(major, minor)	(LINUX_VERSION_CODE < KERNEL_VERSION(major, minor, 0))

#if KJVM_LINUX_BEFORE(6, 12)
#include <asm/unaligned.h>
#else
#include <linux/unaligned.h>
#endif

#if KJVM_LINUX_BEFORE(6, 17)
#define system_dfl_wq system_unbound_wq
#endif

/*
 * Makes an allocation fail rather than wake the OOM killer. Some releases of 6.19 refuse the usual
 * flag in __vmalloc().
 */
#if KJVM_LINUX_BEFORE(6, 19) || !KJVM_LINUX_BEFORE(7, 0)
#define KJVM_GFP_MAY_FAIL __GFP_RETRY_MAYFAIL
#else
#define KJVM_GFP_MAY_FAIL __GFP_NORETRY
#endif

/* Newer kernels enforce a cgroup's cpu.max only on tasks that return to user space. */
#define KJVM_KTHREADS_ARE_THROTTLED KJVM_LINUX_BEFORE(6, 18)

/* Whether each kind of BPF program that hooks/bridge/ writes can call a function of a module. */
#define KJVM_BPF_CAN_CALL_MODULES (!KJVM_LINUX_BEFORE(6, 12))

/* The hosted build needs nothing of the rest. */
#ifdef __KERNEL__

#include <linux/fs.h>
#include <linux/fs_struct.h>
#include <linux/mount.h>
#include <linux/namei.h>

/* Processors */

/* The header that lists the entry points of the system calls. */
#if defined(CONFIG_X86_64)
#define KJVM_SYSCALL_TABLE <asm/syscalls_64.h>
#elif KJVM_LINUX_BEFORE(6, 11)
#define KJVM_SYSCALL_TABLE <uapi/asm/unistd.h>
#else
#define KJVM_SYSCALL_TABLE <asm/syscall_table_64.h>
#endif

/* On arm64, older kernels save the registers of an interrupted task in a place of their own. */
#if KJVM_LINUX_BEFORE(6, 19)
#define kjvm_neon_begin(saved)	((void)(saved), kernel_neon_begin())
#define kjvm_neon_end(saved)	((void)(saved), kernel_neon_end())
#else
#define kjvm_neon_begin(saved)	kernel_neon_begin(saved)
#define kjvm_neon_end(saved)	kernel_neon_end(saved)
#endif

/* Devices */

/* The first parameter of a device class's devnode(). */
#if KJVM_LINUX_BEFORE(6, 2)
#define KJVM_DEVNODE_DEVICE struct device
#else
#define KJVM_DEVNODE_DEVICE const struct device
#endif

#if KJVM_LINUX_BEFORE(6, 4)
#define kjvm_class_create(name)	class_create(THIS_MODULE, name)
#else
#define kjvm_class_create(name)	class_create(name)
#endif

/* Networking */

/*
 * The mark that a "dup" or TEE rule sets while its copy is on its way. It has moved within stable
 * series, so no version tells where it is. Kbuild looks for it in the headers.
 */
#ifdef TASKS_MARK_DUPLICATES
#define kjvm_is_duplicating()		((bool)current->in_nf_duplicate)
#define kjvm_set_duplicating(value)	(current->in_nf_duplicate = (value))
#else
#define kjvm_is_duplicating()		this_cpu_read(nf_skb_duplicated)
#define kjvm_set_duplicating(value)	this_cpu_write(nf_skb_duplicated, value)
#endif

/* Older kernels export no function for this that also asks the security modules. */
#if KJVM_LINUX_BEFORE(6, 7)
#define kjvm_setsockopt(sock, level, name, value, size) \
	((level) == SOL_SOCKET ? sock_setsockopt : (sock)->ops->setsockopt)(sock, level, name, \
									    value, size)
#else
#define kjvm_setsockopt(sock, level, name, value, size) \
	do_sock_setsockopt(sock, false, level, name, value, size)
#endif

/* Security modules */

#if KJVM_LINUX_BEFORE(6, 13)
#define KJVM_SECURITY_LABEL u32
#define security_current_getlsmprop_subj security_current_getsecid_subj
#else
#define KJVM_SECURITY_LABEL struct lsm_prop
#endif

/* Tracing */

/* Declares a uprobe's handler, which gets one more parameter in newer kernels. */
#if KJVM_LINUX_BEFORE(6, 13)
#define KJVM_UPROBE_HANDLER(name, ...) int name(__VA_ARGS__)
#else
#define KJVM_UPROBE_HANDLER(name, ...) int name(__VA_ARGS__, __u64 *cookie)
#endif

/* Registering gives a handle or an ERR_PTR(). Call uprobe_unregister_sync() after unregistering. */
#if KJVM_LINUX_BEFORE(6, 12)
#define kjvm_uprobe_register(...)	ERR_PTR(uprobe_register_refctr(__VA_ARGS__))
#define kjvm_uprobe_unregister(uprobe, inode, offset, consumer) \
	uprobe_unregister(inode, offset, consumer)
#define uprobe_unregister_sync()	((void)0)
#else
#define kjvm_uprobe_register		uprobe_register
#define kjvm_uprobe_unregister(uprobe, inode, offset, consumer) \
	uprobe_unregister_nosync(uprobe, consumer)
#endif

/* File systems */

#if KJVM_LINUX_BEFORE(6, 17)
#define kjvm_lock_fs(fs)	spin_lock(&(fs)->lock)
#define kjvm_unlock_fs(fs)	spin_unlock(&(fs)->lock)
#else
#define kjvm_lock_fs(fs)	write_seqlock(&(fs)->seq)
#define kjvm_unlock_fs(fs)	write_sequnlock(&(fs)->seq)
#endif

#ifndef FMODE_BACKING
#define FMODE_BACKING 0
#endif

/*
 * Runs the next statement with init's root and working folder. In older kernels a kernel thread
 * always has those; in newer ones it starts in an empty file system.
 */
#ifndef scoped_with_init_fs
#define scoped_with_init_fs()
#endif

/* How a mount maps user IDs, as the functions of the VFS want to be told. */
#if KJVM_LINUX_BEFORE(6, 3)
#define mnt_idmap mnt_user_ns
#define old_mnt_idmap old_mnt_userns
#define new_mnt_idmap new_mnt_userns
#else
#include <linux/filelock.h>
#endif

/* Older kernels export this too, but declare it only for themselves. */
#if KJVM_LINUX_BEFORE(6, 4)
int vfs_path_lookup(struct dentry *dentry, struct vfsmount *mnt, const char *name,
		    unsigned int flags, struct path *path);
#endif

#if KJVM_LINUX_BEFORE(6, 9)
#define LOCK_FIELD(lock, name) ((lock)->fl_##name)
#else
#define LOCK_FIELD(lock, name) ((lock)->c.flc_##name)
#endif

/*
 * Changing a folder's entries.
 *
 * kjvm_start_entry() locks the folder and finds the name. Whether or not @must_exist, the caller
 * must check that the entry exists or is missing. kjvm_end_entry() undoes it, and ignores an error
 * pointer. kjvm_vfs_mkdir() returns what must be passed to kjvm_end_entry() in place of @entry.
 *
 * kjvm_start_renaming() locks both folders and fills in @names. It fails if the old name is
 * missing, or if one entry lies beneath the other. kjvm_end_renaming() undoes a success.
 */
#if KJVM_LINUX_BEFORE(6, 19)

static inline struct dentry *kjvm_lookup_locked(const struct path *folder, const char *name)
{
#if KJVM_LINUX_BEFORE(6, 16)
	return lookup_one(mnt_idmap(folder->mnt), name, folder->dentry, strlen(name));
#else
	return lookup_one(mnt_idmap(folder->mnt), &QSTR(name), folder->dentry);
#endif
}

static inline struct dentry *kjvm_start_entry(const struct path *folder, const char *name,
					      bool must_exist)
{
	struct dentry *entry;

	inode_lock_nested(d_inode(folder->dentry), I_MUTEX_PARENT);
	entry = kjvm_lookup_locked(folder, name);
	if (IS_ERR(entry))
		inode_unlock(d_inode(folder->dentry));
	return entry;
}

static inline void kjvm_end_entry(const struct path *folder, struct dentry *entry)
{
	if (IS_ERR(entry))
		return;
	inode_unlock(d_inode(folder->dentry));
	dput(entry);
}

static inline struct dentry *kjvm_vfs_mkdir(const struct path *folder, struct dentry *entry,
					    umode_t mode)
{
#if KJVM_LINUX_BEFORE(6, 15)
	int err = vfs_mkdir(mnt_idmap(folder->mnt), d_inode(folder->dentry), entry, mode);

	if (err) {
		dput(entry);
		entry = ERR_PTR(err);
	}
#else
	entry = vfs_mkdir(mnt_idmap(folder->mnt), d_inode(folder->dentry), entry, mode);
#endif
	if (IS_ERR(entry))
		inode_unlock(d_inode(folder->dentry));
	return entry;
}

#define kjvm_vfs_rmdir(folder, entry) \
	vfs_rmdir(mnt_idmap((folder)->mnt), d_inode((folder)->dentry), entry)
#define kjvm_vfs_symlink(folder, entry, text) \
	vfs_symlink(mnt_idmap((folder)->mnt), d_inode((folder)->dentry), entry, text)

static inline void kjvm_end_renaming(struct renamedata *names, const struct path *from,
				     const struct path *to)
{
	if (!IS_ERR(names->old_dentry))
		dput(names->old_dentry);
	if (!IS_ERR(names->new_dentry))
		dput(names->new_dentry);
	unlock_rename(to->dentry, from->dentry);
}

static inline int kjvm_start_renaming(struct renamedata *names,
				      const struct path *from, const char *old_name,
				      const struct path *to, const char *new_name)
{
	/* If one folder lies beneath the other, this is the upper one's entry on the way. */
	struct dentry *between = lock_rename(to->dentry, from->dentry);
	int err;

	if (IS_ERR(between))
		return PTR_ERR(between);
	*names = (struct renamedata){
#if KJVM_LINUX_BEFORE(6, 18)
		.old_mnt_idmap = mnt_idmap(from->mnt), .new_mnt_idmap = mnt_idmap(to->mnt),
#else
		.mnt_idmap = mnt_idmap(from->mnt),
#endif
#if KJVM_LINUX_BEFORE(6, 17)
		.old_dir = d_inode(from->dentry), .new_dir = d_inode(to->dentry),
#else
		.old_parent = from->dentry, .new_parent = to->dentry,
#endif
	};
	names->old_dentry = kjvm_lookup_locked(from, old_name);
	names->new_dentry = kjvm_lookup_locked(to, new_name);
	if (IS_ERR(names->old_dentry) || IS_ERR(names->new_dentry))
		err = PTR_ERR_OR_ZERO(names->old_dentry) ?: PTR_ERR(names->new_dentry);
	else if (d_is_negative(names->old_dentry))
		err = -ENOENT;
	else if (names->old_dentry == between)
		err = -EINVAL;
	else if (names->new_dentry == between)
		err = -ENOTEMPTY;
	else
		return 0;
	kjvm_end_renaming(names, from, to);
	return err;
}

#else

static inline struct dentry *kjvm_start_entry(const struct path *folder, const char *name,
					      bool must_exist)
{
	if (must_exist)
		return start_removing(mnt_idmap(folder->mnt), folder->dentry, &QSTR(name));
	return start_creating(mnt_idmap(folder->mnt), folder->dentry, &QSTR(name));
}

#define kjvm_end_entry(folder, entry) end_dirop(entry)
#define kjvm_vfs_mkdir(folder, entry, mode) \
	vfs_mkdir(mnt_idmap((folder)->mnt), d_inode((folder)->dentry), entry, mode, NULL)
#define kjvm_vfs_rmdir(folder, entry) \
	vfs_rmdir(mnt_idmap((folder)->mnt), d_inode((folder)->dentry), entry, NULL)
#define kjvm_vfs_symlink(folder, entry, text) \
	vfs_symlink(mnt_idmap((folder)->mnt), d_inode((folder)->dentry), entry, text, NULL)
#define kjvm_end_renaming(names, from, to) end_renaming(names)

static inline int kjvm_start_renaming(struct renamedata *names,
				      const struct path *from, const char *old_name,
				      const struct path *to, const char *new_name)
{
	*names = (struct renamedata){
		.mnt_idmap = mnt_idmap(from->mnt),
		.old_parent = from->dentry,
		.new_parent = to->dentry,
	};
	return start_renaming(names, 0, &QSTR(old_name), &QSTR(new_name));
}

#endif

#endif /* __KERNEL__ */

#endif
