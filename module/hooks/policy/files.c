// SPDX-License-Identifier: GPL-2.0
/* The paths of requests, and kjvm.security.Place, which names a file by its inode. */
#include <linux/fs_struct.h>
#include <linux/namei.h>
#include <linux/mount.h>

#include "hooks/grant.h"
#include "hooks/policy/files.h"
#include "hooks/policy/request.h"
#include "hooks/trace/programs.h"
#include "natives/natives.h"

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

char *kjvm_resolve_path(const struct path *path, char *buffer, int size)
{
	const struct dentry_operations *operations = path->dentry->d_op;
	const struct path *root = &current->fs->root;

	/* A file that names itself, such as a pipe or a memfd, is in no folder. */
	if ((READ_ONCE(root->mnt) == READ_ONCE(machine_root.mnt) &&
	     READ_ONCE(root->dentry) == READ_ONCE(machine_root.dentry)) ||
	    (operations && operations->d_dname))
		return d_path(path, buffer, size);
	return climb(*path, buffer, size);
}

static int look_up(const char *name, struct kjvm_place *place)
{
	struct path found;
	int err = kjvm_look_up_path(name, &found);

	if (err)
		return err;
	*place = (struct kjvm_place){ found.dentry->d_sb->s_dev, d_inode(found.dentry)->i_ino,
				      d_inode(found.dentry)->i_generation };
	path_put(&found);
	return 0;
}

static int return_place(struct kjvm_thread *thread, const struct kjvm_place *place)
{
	jref array = kjvm_new_array(thread, thread->vm->arrays[KJVM_T_LONG],
				    sizeof(*place) / sizeof(u64));

	if (array)
		memcpy(kjvm_elements(thread, array), place, sizeof(*place));
	return kjvm_return_new(thread, array);
}

/* The argument is a path in UTF-8. */
static int find_place(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int err, status = kjvm_require_grant(thread, KJVM_GRANT_POLICY, "finding a place");
	struct kjvm_place place;
	char *name;
	u32 length;

	if (status)
		return status;
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	length = min_t(u32, kjvm_length(thread, args[0].ref), PATH_MAX);
	name = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, length + 1);
	if (!name)
		return -ENOMEM;
	memcpy(name, kjvm_elements(thread, args[0].ref), length);
	kjvm_enter_safe_region(&thread->mutator);
	err = look_up(name, &place);
	status = kjvm_leave_safe_region(&thread->mutator);
	if (!status && err)
		status = kjvm_throw(thread, KJVM_IllegalArgumentException,
				    "cannot find '%.200s' (%pe)", name, ERR_PTR(err));
	kjvm_free(name);
	return status ?: return_place(thread, &place);
}

static const struct kjvm_native methods[] = {
	{ "find", "([B)[J", find_place },
};

KJVM_NATIVES(PolicyPlace, "kjvm/security/Place", methods);
