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

/* The folder is locked. The name may have changed since the walk, so it is looked up again. */
static struct dentry *find_entry(const struct kjvm_place *place)
{
	return lookup_one(mnt_idmap(place->folder.mnt), place->name, place->folder.dentry,
			  strlen(place->name));
}

static void unlock_folder(const struct kjvm_place *place)
{
	inode_unlock(folder_of(place));
	mnt_drop_write(place->folder.mnt);
}

static void unlock_entry(const struct kjvm_place *place, struct dentry *entry)
{
	unlock_folder(place);
	dput(entry);
}

static struct dentry *lock_entry(const struct kjvm_place *place, bool must_exist)
{
	int err = mnt_want_write(place->folder.mnt);
	struct dentry *entry;

	if (err)
		return ERR_PTR(err);
	inode_lock_nested(folder_of(place), I_MUTEX_PARENT);
	entry = find_entry(place);
	if (IS_ERR(entry)) {
		unlock_folder(place);
	} else if (d_is_positive(entry) != must_exist) {
		unlock_entry(place, entry);
		entry = ERR_PTR(must_exist ? -ENOENT : -EEXIST);
	}
	return entry;
}

int kjvm_make_entry(const struct kjvm_place *place, umode_t mode, const char *link_text)
{
	struct dentry *entry = lock_entry(place, false);
	const struct path *folder = &place->folder;
	int err;

	if (IS_ERR(entry))
		return PTR_ERR(entry);
	if (S_ISDIR(mode))
		err = security_path_mkdir(folder, entry, mode & S_IALLUGO) ?:
		      vfs_mkdir(mnt_idmap(folder->mnt), folder_of(place), entry, mode & S_IALLUGO);
	else
		err = security_path_mknod(folder, entry, mode, 0) ?:
		      vfs_symlink(mnt_idmap(folder->mnt), folder_of(place), entry, link_text);
	unlock_entry(place, entry);
	return err;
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
		err = vfs_rmdir(mnt_idmap(folder->mnt), folder_of(place), entry);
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

/* If one folder lies beneath the other, @between is the upper one's entry on the way. */
static int rename_locked(const struct kjvm_place *from, const struct kjvm_place *to,
			 const struct dentry *between)
{
	struct renamedata names = {
		.old_mnt_idmap = mnt_idmap(from->folder.mnt),
		.old_dir = folder_of(from),
		.old_dentry = find_entry(from),
		.new_mnt_idmap = mnt_idmap(to->folder.mnt),
		.new_dir = folder_of(to),
	};
	int err;

	if (IS_ERR(names.old_dentry))
		return PTR_ERR(names.old_dentry);
	names.new_dentry = find_entry(to);
	if (IS_ERR(names.new_dentry)) {
		dput(names.old_dentry);
		return PTR_ERR(names.new_dentry);
	}
	if (d_is_negative(names.old_dentry))
		err = -ENOENT;
	else if (is_mounted_on(names.old_dentry) || is_mounted_on(names.new_dentry))
		err = -EBUSY;
	else if ((from->is_lone_file || to->is_lone_file) && d_is_dir(names.old_dentry))
		err = -EISDIR;
	else if (to->is_lone_file && !d_is_reg(names.old_dentry))
		err = -EPERM;
	else if (names.old_dentry == between)
		err = -EINVAL;
	else if (names.new_dentry == between)
		err = -ENOTEMPTY;
	else
		err = security_path_rename(&from->folder, names.old_dentry, &to->folder,
					   names.new_dentry, 0) ?: vfs_rename(&names);
	dput(names.new_dentry);
	dput(names.old_dentry);
	return err;
}

int kjvm_rename_entry(const struct kjvm_place *from, const struct kjvm_place *to)
{
	int err = mnt_want_write(from->folder.mnt);
	struct dentry *between;

	if (err)
		return err;
	between = lock_rename(to->folder.dentry, from->folder.dentry);
	err = PTR_ERR_OR_ZERO(between);
	if (!err) {
		err = rename_locked(from, to, between);
		unlock_rename(to->folder.dentry, from->folder.dentry);
	}
	mnt_drop_write(from->folder.mnt);
	return err;
}
