// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel has no function for a module to make a cgroup or to set a limit, so this uses the
 * files, as a process would. It goes through a mount of its own, because where and whether the
 * hierarchy can be seen differs from one mount namespace to the next.
 */

#ifdef CONFIG_CGROUPS

#include <linux/cgroup.h>
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/fs_context.h>
#include <linux/mount.h>
#include <linux/namei.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "lib/compat.h"
#include "sandbox/threads/cgroup_files.h"

/* The mount is made at its first use, under the lock, and stays until the module is unloaded. */
static DEFINE_MUTEX(mount_lock);
static struct vfsmount *hierarchy;

static void mount_again(struct super_block *super, void *data)
{
	struct fs_context *context = data;
	struct vfsmount *mount;

	context->root = super->s_root;
	mount = vfs_create_mount(context);
	context->root = NULL;
	if (!IS_ERR(mount))
		hierarchy = mount;
}

/*
 * Mounting in the usual way would reset the options of the whole hierarchy, such as nsdelegate.
 * So this makes a second mount of the one superblock that exists already.
 */
static int mount_hierarchy(void)
{
	struct file_system_type *type = get_fs_type("cgroup2");
	struct fs_context *context;

	if (!type)
		return -ENODEV;
	context = fs_context_for_mount(type, SB_KERNMOUNT);
	if (IS_ERR(context))
		return PTR_ERR(context);
	iterate_supers_type(type, mount_again, context);
	put_fs_context(context);
	return hierarchy ? 0 : -ENODEV;
}

static struct file *open_in(const char *cgroup, const char *name, int flags)
{
	struct file *file;
	char *path;
	int err;

	mutex_lock(&mount_lock);
	err = hierarchy ? 0 : mount_hierarchy();
	mutex_unlock(&mount_lock);
	if (err)
		return ERR_PTR(err);
	path = kasprintf(GFP_KERNEL, ".%s/%s", cgroup, name);
	if (!path)
		return ERR_PTR(-ENOMEM);
	file = file_open_root_mnt(hierarchy, path, flags, 0);
	kfree(path);
	return file;
}

int kjvm_cgroup_read(const char *cgroup, const char *name, char *text, size_t size)
{
	struct file *file = open_in(cgroup, name, O_RDONLY);
	loff_t position = 0;
	ssize_t length;

	if (IS_ERR(file))
		return PTR_ERR(file);
	length = kernel_read(file, text, size - 1, &position);
	fput(file);
	if (length < 0)
		return length;
	text[length] = '\0';
	return 0;
}

int kjvm_cgroup_write(const char *cgroup, const char *name, const char *text)
{
	struct file *file = open_in(cgroup, name, O_WRONLY);
	loff_t position = 0;
	ssize_t length;

	if (IS_ERR(file))
		return PTR_ERR(file);
	length = kernel_write(file, text, strlen(text), &position);
	fput(file);
	return length < 0 ? length : 0;
}

int kjvm_cgroup_reclaim(struct cgroup *cgroup, u64 bytes)
{
	char *path = kmalloc(PATH_MAX, GFP_KERNEL);
	struct mem_cgroup *payer;
	const struct cred *own;
	char amount[24];
	int err;

	if (!path)
		return -ENOMEM;
	cgroup_path(cgroup, path, PATH_MAX);
	snprintf(amount, sizeof(amount), "%llu", bytes);
	/* The file belongs to root, and a full cgroup must not be charged for opening it. */
	own = override_creds(rcu_dereference_raw(init_task.cred));
	payer = set_active_memcg(NULL);
	err = kjvm_cgroup_write(path, "memory.reclaim", amount);
	set_active_memcg(payer);
	revert_creds(own);
	kfree(path);
	return err;
}

static int change_entry(const struct path *parent, const char *name, bool exists)
{
	struct dentry *child = kjvm_start_entry(parent, name, !exists);
	int err = 0;

	if (IS_ERR(child))
		return PTR_ERR(child);
	if (exists && d_is_negative(child))
		child = kjvm_vfs_mkdir(parent, child, 0755);
	else if (!exists && d_is_positive(child))
		err = kjvm_vfs_rmdir(parent, child);
	kjvm_end_entry(parent, child);
	return PTR_ERR_OR_ZERO(child) ?: err;
}

static int set_existence(const char *cgroup, const char *name, bool exists)
{
	struct file *parent = open_in(cgroup, ".", O_RDONLY | O_DIRECTORY);
	int err;

	if (IS_ERR(parent))
		return PTR_ERR(parent);
	err = mnt_want_write_file(parent);
	if (!err) {
		err = change_entry(&parent->f_path, name, exists);
		mnt_drop_write_file(parent);
	}
	fput(parent);
	return err;
}

int kjvm_cgroup_make(const char *parent, const char *name)
{
	return set_existence(parent, name, true);
}

int kjvm_cgroup_remove(const char *parent, const char *name)
{
	int err = set_existence(parent, name, false);

	return err == -ENOENT ? 0 : err;
}

void kjvm_cgroup_files_exit(void)
{
	mntput(hierarchy);
}

#endif
