// SPDX-License-Identifier: GPL-2.0
/* The paths of requests. */
#include <linux/fs_struct.h>
#include <linux/mount.h>
#include <linux/namei.h>
#include <linux/slab.h>

#include "hooks/policy/paths.h"
#include "hooks/trace/programs.h"

/* It has no references, and is only compared with. If it is out of date, paths cost more. */
static struct path machine_root;

void kjvm_note_machine_root(void)
{
	struct path root = kjvm_get_machine_root();

	WRITE_ONCE(machine_root.mnt, root.mnt);
	WRITE_ONCE(machine_root.dentry, root.dentry);
	path_put(&root);
}

static char *prepend_name(const char *buffer, char *start, struct dentry *dentry)
{
	struct name_snapshot snapshot;

	take_dentry_name_snapshot(&snapshot, dentry);
	if (snapshot.name.len < start - buffer) {
		start -= snapshot.name.len + 1;
		*start = '/';
		memcpy(start + 1, snapshot.name.name, snapshot.name.len);
	} else {
		start = ERR_PTR(-ENAMETOOLONG);
	}
	release_dentry_name_snapshot(&snapshot);
	return start;
}

/* Climbs through all mounts, up to the machine's root or to the top of the mount namespace. */
static noinline char *climb(struct path at, char *buffer, int size)
{
	char *end = buffer + size - 1, *start = end;

	*end = '\0';
	path_get(&at);
	while (!IS_ERR(start) && at.dentry != READ_ONCE(machine_root.dentry)) {
		struct dentry *child = at.dentry;

		if (child == at.mnt->mnt_root) {
			if (!follow_up(&at))
				break;
			continue;
		}
		if (IS_ROOT(child))
			break;
		start = prepend_name(buffer, start, child);
		at.dentry = dget_parent(child);
		dput(child);
	}
	path_put(&at);
	if (start == end)
		*--start = '/';
	return start;
}

/* A thread that is exiting may have no root any more. */
static bool has_machine_root(void)
{
	const struct fs_struct *fs = current->fs;

	return fs && READ_ONCE(fs->root.mnt) == READ_ONCE(machine_root.mnt) &&
	       READ_ONCE(fs->root.dentry) == READ_ONCE(machine_root.dentry);
}

/*
 * Writes the names from the root of @file's mount down to @file, so that they end at @start.
 * Returns their start; or NULL if they do not fit, a rename interferes, or the file has left the
 * mount.
 *
 * A name and its length belong together if no rename has happened since before both were read. RCU
 * then keeps the name's memory, and the check at the end notices if its bytes have changed.
 */
static __always_inline char *prepend_names(const struct path *file, const char *buffer, char *start)
{
	const struct dentry *dentry = file->dentry, *top = file->mnt->mnt_root;
	unsigned int renames = read_seqbegin(&rename_lock);

	for (; dentry != top; dentry = READ_ONCE(dentry->d_parent)) {
		const char *name = READ_ONCE(dentry->d_name.name);
		u32 length = READ_ONCE(dentry->d_name.len);

		if (unlikely(IS_ROOT(dentry) || length >= start - buffer ||
			     read_seqretry(&rename_lock, renames)))
			return NULL;
		start -= length;
		memcpy(start, name, length);
		*--start = '/';
	}
	return read_seqretry(&rename_lock, renames) ? NULL : start;
}

/*
 * Does what climb() does, much faster, for a task whose root is the machine's. Returns NULL if it
 * cannot. Only d_path() can cross mounts without a lock, but it is slow to copy names and marks
 * those that are deleted. So it is asked only where the file's mount is.
 */
static __always_inline char *resolve_quickly(const struct path *file, char *buffer, int size)
{
	struct path top = { .mnt = file->mnt, .dentry = file->mnt->mnt_root };
	char *end = buffer + size - 1, *names, *start, first;

	*end = '\0';
	rcu_read_lock();
	names = prepend_names(file, buffer, end);
	rcu_read_unlock();
	if (!names || (names != end && top.mnt == READ_ONCE(machine_root.mnt) &&
		       top.dentry == READ_ONCE(machine_root.dentry)))
		return names;
	first = *names;
	start = d_path(&top, buffer, names + 1 - buffer);
	*names = first;
	if (IS_ERR(start) || d_unlinked(top.dentry))
		return NULL;
	return start + 1 == names && names != end ? names : start;
}

/* Returns the start of a text that ends with @buffer, or an error. */
static __always_inline char *resolve(const struct path *file, char *buffer, int size)
{
	struct dentry *dentry = file->dentry;

	/* A file that names itself, such as a pipe or a memfd, is in no folder. */
	if (unlikely(dentry->d_op && dentry->d_op->d_dname) && dentry != file->mnt->mnt_root)
		return dentry->d_op->d_dname(dentry, buffer, size);
	return (has_machine_root() ? resolve_quickly(file, buffer, size) : NULL) ?:
	       climb(*file, buffer, size);
}

static noinline void describe_long_path(struct kjvm_access *request, const struct path *file,
					struct kjvm_path_buffer *buffer)
{
	char *start;

	buffer->large = kmalloc(PATH_MAX, GFP_KERNEL | __GFP_NOWARN);
	start = buffer->large ? resolve(file, buffer->large, PATH_MAX) : ERR_PTR(-ENOMEM);
	request->path = IS_ERR(start) ? NULL : start;
	request->path_length = IS_ERR(start) ? 0 : strlen(start);
}

void kjvm_describe_path(struct kjvm_access *request, const struct path *file,
			struct kjvm_path_buffer *buffer)
{
	char *start = resolve(file, buffer->small, sizeof(buffer->small));

	if (IS_ERR(start)) {
		describe_long_path(request, file, buffer);
		return;
	}
	buffer->large = NULL;
	request->path = start;
	request->path_length = buffer->small + sizeof(buffer->small) - 1 - start;
}
