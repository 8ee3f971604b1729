// SPDX-License-Identifier: GPL-2.0
/* A path is built from its last name to its first, at the end of the buffer, and then moved. */
#include <linux/fcntl.h>
#include <linux/fdtable.h>
#include <linux/fs.h>
#include <linux/fs_struct.h>
#include <linux/mount.h>
#include <linux/sched.h>

#include "hooks/trace/paths.h"

/* Wild pointers can form a loop. */
#define MAX_STEPS (PATH_MAX / 2)

bool kjvm_peek_fd(int fd, struct path *path)
{
	struct fdtable *table;
	struct file **files, *file;
	unsigned int count;

	if (fd == AT_FDCWD)
		return current->fs && kjvm_peek_kernel(path, &current->fs->pwd);
	return current->files && kjvm_peek_kernel(&table, &current->files->fdt) &&
	       kjvm_peek_kernel(&count, &table->max_fds) && fd >= 0 && fd < count &&
	       kjvm_peek_kernel(&files, &table->fd) && kjvm_peek_kernel(&file, files + fd) &&
	       file && kjvm_peek_kernel(path, &file->f_path);
}

/* A pipe or a socket is in no folder. It is named as in /proc/PID/fd, such as "pipe:[4242]". */
static int name_loose_file(char *to, u32 room, const struct dentry *dentry)
{
	struct inode *inode;
	struct qstr name;
	umode_t mode;
	typeof(inode->i_ino) number;

	if (!kjvm_peek_kernel(&inode, &dentry->d_inode) ||
	    !kjvm_peek_kernel(&mode, &inode->i_mode) || !kjvm_peek_kernel(&number, &inode->i_ino) ||
	    !kjvm_peek_kernel(&name, &dentry->d_name))
		return -1;
	if (S_ISFIFO(mode) || S_ISSOCK(mode))
		return scnprintf(to, room, "%s:[%llu]", S_ISFIFO(mode) ? "pipe" : "socket",
				 (u64)number);
	return kjvm_peek_string(to, (unsigned long)name.name, room, KJVM_MEMORY_OF_KERNEL);
}

/* Steps from a mount's root to where it is mounted. Returns 1 at the top, and -1 on failure. */
static int leave_mount(struct path *path, const struct kjvm_mount_layout *mounts)
{
	void *mount = (void *)path->mnt - mounts->vfsmount, *parent;

	if (!kjvm_peek_kernel(&parent, mount + mounts->parent) ||
	    !kjvm_peek_kernel(&path->dentry, mount + mounts->mountpoint))
		return -1;
	path->mnt = parent + mounts->vfsmount;
	return parent == mount;
}

static bool prepend_name(char *buffer, u32 *start, const struct dentry *dentry)
{
	struct qstr name;

	if (!kjvm_peek_kernel(&name, &dentry->d_name) || name.len >= *start)
		return false;
	*start -= name.len + 1;
	buffer[*start] = '/';
	return kjvm_peek_bytes(buffer + *start + 1, (unsigned long)name.name, name.len,
			       KJVM_MEMORY_OF_KERNEL) == name.len;
}

int kjvm_peek_path(char *to, u32 room, struct path path, const struct kjvm_mount_layout *mounts)
{
	struct path root = current->fs ? current->fs->root : (struct path){};
	u32 start = room;

	for (u32 steps = 0; !path_equal(&path, &root); steps++) {
		struct dentry *top, *parent;

		if (steps == MAX_STEPS || !kjvm_peek_kernel(&top, &path.mnt->mnt_root) ||
		    !kjvm_peek_kernel(&parent, &path.dentry->d_parent))
			return -1;
		if (path.dentry == top) {
			int result = leave_mount(&path, mounts);

			if (result < 0)
				return -1;
			if (result)
				break;
		} else if (path.dentry == parent) {
			if (!steps)
				return name_loose_file(to, room, parent);
			break;
		} else if (prepend_name(to, &start, path.dentry)) {
			path.dentry = parent;
		} else {
			return -1;
		}
	}
	if (!path.dentry || !room)
		return -1;
	if (start == room)
		to[--start] = '/';
	memmove(to, to + start, room - start);
	return room - start;
}
