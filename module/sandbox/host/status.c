// SPDX-License-Identifier: GPL-2.0
/* Reading and changing a file's attributes. User and group IDs are those that the starter sees. */

#include <linux/cred.h>
#include <linux/kdev_t.h>
#include <linux/security.h>
#include <linux/statfs.h>

#include "sandbox/host/internal.h"

static struct kjvm_file_time from_timespec(struct timespec64 time)
{
	return (struct kjvm_file_time){ time.tv_sec, time.tv_nsec };
}

static struct timespec64 to_timespec(struct kjvm_file_time time)
{
	return (struct timespec64){ time.seconds, time.nanoseconds };
}

int kjvm_read_status(const struct path *path, struct kjvm_file_status *status)
{
	struct kstat stat;
	int err = vfs_getattr(path, &stat, STATX_BASIC_STATS, 0);

	if (err)
		return err;
	*status = (struct kjvm_file_status){
		.mode = stat.mode,
		.links = stat.nlink,
		.uid = from_kuid_munged(current_user_ns(), stat.uid),
		.gid = from_kgid_munged(current_user_ns(), stat.gid),
		.device = new_encode_dev(stat.dev),
		.number = stat.ino,
		.special_device = new_encode_dev(stat.rdev),
		.size = stat.size,
		.accessed = from_timespec(stat.atime),
		.modified = from_timespec(stat.mtime),
		.changed = from_timespec(stat.ctime),
	};
	return 0;
}

static int describe_owner(struct iattr *change, const struct kjvm_file_status *status)
{
	kuid_t uid = make_kuid(current_user_ns(), status->uid);
	kgid_t gid = make_kgid(current_user_ns(), status->gid);

	change->ia_vfsuid = VFSUIDT_INIT(uid);
	change->ia_vfsgid = VFSGIDT_INIT(gid);
	if (status->uid != U32_MAX)
		change->ia_valid |= ATTR_UID;
	if (status->gid != U32_MAX)
		change->ia_valid |= ATTR_GID;
	if ((status->uid != U32_MAX && !uid_valid(uid)) ||
	    (status->gid != U32_MAX && !gid_valid(gid)))
		return -EINVAL;
	return 0;
}

static int describe_change(struct iattr *change, umode_t old_mode, u32 flags,
			   const struct kjvm_file_status *status)
{
	if (flags & KJVM_SET_OWNER) {
		if (!S_ISDIR(old_mode))
			change->ia_valid |= ATTR_KILL_SUID | ATTR_KILL_SGID | ATTR_KILL_PRIV;
		return describe_owner(change, status);
	}
	if (flags & KJVM_SET_MODE) {
		change->ia_valid |= ATTR_MODE;
		change->ia_mode = (old_mode & S_IFMT) | (status->mode & S_IALLUGO);
		if (!S_ISDIR(old_mode))
			change->ia_mode &= ~KJVM_PRIVILEGE_BITS;
	}
	if (flags & KJVM_SET_ACCESSED)
		change->ia_valid |= ATTR_ATIME | ATTR_ATIME_SET | ATTR_TIMES_SET;
	if (flags & KJVM_SET_MODIFIED)
		change->ia_valid |= ATTR_MTIME | ATTR_MTIME_SET | ATTR_TIMES_SET;
	change->ia_atime = to_timespec(status->accessed);
	change->ia_mtime = to_timespec(status->modified);
	return 0;
}

int kjvm_change_status(const struct path *path, u32 flags, const struct kjvm_file_status *status)
{
	struct inode *inode = d_inode(path->dentry);
	struct iattr change = { .ia_valid = ATTR_CTIME };
	bool is_rights = flags & (KJVM_SET_MODE | KJVM_SET_OWNER);
	int err;

	/* The mode of a device or a socket says who may use what lies behind it. */
	if (is_rights && special_file(inode->i_mode))
		return -ENXIO;
	err = describe_change(&change, inode->i_mode, flags, status) ?: mnt_want_write(path->mnt);
	if (err)
		return err;
	inode_lock(inode);
	/*
	 * The hooks by path for chmod and chown are not exported. So we ask the security modules
	 * whether the starter may create a file at this path.
	 */
	if (is_rights)
		err = security_path_mknod(path, path->dentry, S_IFREG | 0600, 0);
	err = err ?: notify_change(mnt_idmap(path->mnt), path->dentry, &change, NULL);
	inode_unlock(inode);
	mnt_drop_write(path->mnt);
	return err;
}

s64 kjvm_read_space(const struct path *path, enum kjvm_disk_space which)
{
	struct kstatfs stat;
	int err = vfs_statfs(path, &stat);
	u64 blocks;

	if (err)
		return err;
	blocks = which == KJVM_SPACE_TOTAL ? stat.f_blocks :
		 which == KJVM_SPACE_FREE ? stat.f_bfree : stat.f_bavail;
	return min_t(u64, size_mul(blocks, stat.f_frsize), S64_MAX);
}
