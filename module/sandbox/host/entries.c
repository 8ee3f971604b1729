// SPDX-License-Identifier: GPL-2.0
/*
 * Making, removing and renaming the entries of folders.
 *
 * The VFS asks the security modules that judge by inode, such as SELinux. It is up to us to ask
 * those that judge by path, such as AppArmor and Landlock. Their hooks for rmdir, symlink and link
 * are not exported, so we ask about the nearest operation whose hook is.
 */

#include <linux/namei.h>
#include <linux/security.h>

#include "sandbox/host/internal.h"

static struct inode *folder_of(const struct kjvm_place *place)
{
	return d_inode(place->folder.dentry);
}

static void unlock_entry(const struct kjvm_place *place, struct dentry *entry)
{
	kjvm_end_entry(&place->folder, entry);
	mnt_drop_write(place->folder.mnt);
}

/* The name may have changed since the walk, so it is looked up again. */
static struct dentry *lock_entry(const struct kjvm_place *place, bool must_exist)
{
	int err = mnt_want_write(place->folder.mnt);
	struct dentry *entry;

	if (err)
		return ERR_PTR(err);
	entry = kjvm_start_entry(&place->folder, place->name, must_exist);
	if (!IS_ERR(entry) && d_is_positive(entry) == must_exist)
		return entry;
	unlock_entry(place, entry);
	return ERR_PTR(PTR_ERR_OR_ZERO(entry) ?: must_exist ? -ENOENT : -EEXIST);
}

int kjvm_make_entry(const struct kjvm_place *place, umode_t mode, const char *link_text)
{
	struct dentry *entry = lock_entry(place, false);
	const struct path *folder = &place->folder;
	int err;

	if (IS_ERR(entry))
		return PTR_ERR(entry);
	if (S_ISDIR(mode)) {
		err = security_path_mkdir(folder, entry, mode & S_IALLUGO);
		if (!err)
			entry = kjvm_vfs_mkdir(folder, entry, mode & S_IALLUGO);
	} else {
		err = security_path_mknod(folder, entry, mode, 0) ?:
		      kjvm_vfs_symlink(folder, entry, link_text);
	}
	unlock_entry(place, entry);
	return PTR_ERR_OR_ZERO(entry) ?: err;
}

/*
 * The VFS protects only the mount points of the caller's mount namespace, and detaches the mounts
 * of all others. A kernel thread need not be in the starter's, so we protect those of every one.
 */
static bool is_mounted_on(const struct dentry *entry)
{
	return d_mountpoint(entry);
}

int kjvm_remove_entry(const struct kjvm_place *place, bool is_folder)
{
	struct dentry *entry = lock_entry(place, true);
	const struct path *folder = &place->folder;
	int err;

	if (IS_ERR(entry))
		return PTR_ERR(entry);
	err = is_mounted_on(entry) ? -EBUSY : security_path_unlink(folder, entry);
	if (!err && is_folder)
		err = kjvm_vfs_rmdir(folder, entry);
	else if (!err)
		err = vfs_unlink(mnt_idmap(folder->mnt), folder_of(place), entry, NULL);
	unlock_entry(place, entry);
	return err;
}

/* As with the sysctl fs.protected_hardlinks, whose check is not exported. */
static bool may_link_to(const struct path *file)
{
	const struct inode *inode = d_inode(file->dentry);

	return inode_owner_or_capable(mnt_idmap(file->mnt), inode) ||
	       (S_ISREG(inode->i_mode) && !(inode->i_mode & KJVM_PRIVILEGE_BITS) &&
		!path_permission(file, MAY_READ | MAY_WRITE));
}

int kjvm_link_entry(const struct kjvm_place *from, const struct kjvm_place *to)
{
	struct dentry *entry;
	int err;

	if (from->path.mnt != to->folder.mnt)
		return -EXDEV;
	if (!may_link_to(&from->path))
		return -EPERM;
	entry = lock_entry(to, false);
	if (IS_ERR(entry))
		return PTR_ERR(entry);
	err = security_path_rename(&from->folder, from->path.dentry, &to->folder, entry, 0) ?:
	      vfs_link(from->path.dentry, mnt_idmap(to->folder.mnt), folder_of(to), entry, NULL);
	unlock_entry(to, entry);
	return err;
}

static int rename_locked(const struct kjvm_place *from, const struct kjvm_place *to,
			 struct renamedata *names)
{
	if (is_mounted_on(names->old_dentry) || is_mounted_on(names->new_dentry))
		return -EBUSY;
	if ((from->is_lone_file || to->is_lone_file) && d_is_dir(names->old_dentry))
		return -EISDIR;
	if (to->is_lone_file && !d_is_reg(names->old_dentry))
		return -EPERM;
	return security_path_rename(&from->folder, names->old_dentry, &to->folder,
				    names->new_dentry, 0) ?: vfs_rename(names);
}

int kjvm_rename_entry(const struct kjvm_place *from, const struct kjvm_place *to)
{
	int err = mnt_want_write(from->folder.mnt);
	struct renamedata names;

	if (err)
		return err;
	err = kjvm_start_renaming(&names, &from->folder, from->name, &to->folder, to->name);
	if (!err) {
		err = rename_locked(from, to, &names);
		kjvm_end_renaming(&names, &from->folder, &to->folder);
	}
	mnt_drop_write(from->folder.mnt);
	return err;
}
