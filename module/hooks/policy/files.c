// SPDX-License-Identifier: GPL-2.0
/*
 * Turning the security hooks for files into requests. A request is about one name, so a link or a
 * move makes several.
 */
#include <linux/binfmts.h>
#include <linux/mount.h>
#include <linux/slab.h>

#include "hooks/policy/exempt.h"
#include "hooks/policy/gates.h"
#include "hooks/policy/paths.h"
#include "lib/compat.h"

#define READS	((__force u32)FMODE_READ)
#define WRITES	((__force u32)FMODE_WRITE)

static bool is_deleted(const struct dentry *dentry)
{
	const struct inode *inode = d_inode(dentry);

	return inode && (d_unlinked(dentry) || !inode->i_nlink);
}

static noinline long ask(enum kjvm_action action, const struct path *file,
			 enum kjvm_operation operation, u32 mode, enum kjvm_audience audience)
{
	struct kjvm_path_buffer buffer __uninitialized;
	struct kjvm_access request __uninitialized;
	long err;

	/*
	 * Clearing the whole request would take a string instruction, which is slow to start. What
	 * concerns the asker is filled in when it is needed.
	 */
	request.file = *file;
	request.audience = audience;
	request.answer = NULL;
	for (u32 fact = KJVM_FACT_FAMILY; fact < KJVM_NR_FACTS; fact++)
		WRITE_ONCE(request.facts[fact], 0);
	request.facts[KJVM_FACT_OPERATION] = operation;
	request.facts[KJVM_FACT_MODE] = mode;
	request.facts[KJVM_FACT_IS_DELETED] = is_deleted(file->dentry);
	kjvm_describe_path(&request, file, &buffer);
	err = kjvm_judge(action, &request);
	if (unlikely(buffer.large))
		kfree(buffer.large);
	return err;
}

/*
 * Some hooks name no mount that a process could see, so the file has no path. Only a rule that has
 * a place can be asked then, and the path leads through the mount of that place.
 */
static noinline long ask_within_places(enum kjvm_action action, struct dentry *dentry,
				       enum kjvm_operation operation, u32 mode)
{
	struct path file = { .mnt = kjvm_mount_of_place(action, dentry), .dentry = dentry };
	long err = file.mnt ? ask(action, &file, operation, mode, KJVM_RULES_WITH_PLACE) : 0;

	mntput(file.mnt);
	return err;
}

static __always_inline long judge_open(struct file *file)
{
	u32 mode;

	if (!kjvm_is_judged(KJVM_OPEN, file->f_path.dentry) || kjvm_runs_the_tool() ||
	    (file->f_flags & __FMODE_EXEC && kjvm_starts_the_tool(file, true)))
		return 0;
	/* O_TRUNC empties a file even if it is opened only for reading. */
	mode = ((__force u32)file->f_mode & (READS | WRITES)) |
	       (file->f_flags & O_TRUNC ? WRITES : 0);
	/*
	 * An overlay opens the file beneath it too. The rules without a place have judged the
	 * overlay's own file already, but the others have not seen that it comes from their place.
	 */
	if (unlikely(file->f_mode & FMODE_BACKING))
		return ask_within_places(KJVM_OPEN, file->f_path.dentry, KJVM_OP_OPEN, mode);
	return ask(KJVM_OPEN, &file->f_path, KJVM_OP_OPEN, mode, KJVM_ALL_RULES);
}

/*
 * The rules that have a place are asked about a new file before it is made. The others can be asked
 * only now that it has a path, so the empty file stays if they deny it.
 */
static noinline long judge_change_by_open(struct file *file)
{
	struct dentry *dentry = file->f_path.dentry;

	if (!d_is_reg(dentry) || file->f_mode & FMODE_BACKING ||
	    !kjvm_is_judged(KJVM_CHANGE, dentry) || kjvm_runs_the_tool())
		return 0;
	if (file->f_mode & FMODE_CREATED)
		return ask(KJVM_CHANGE, &file->f_path, KJVM_OP_CREATE, WRITES,
			   KJVM_RULES_WITHOUT_PLACE);
	return ask(KJVM_CHANGE, &file->f_path, KJVM_OP_TRUNCATE, WRITES, KJVM_ALL_RULES);
}

long kjvm_on_file_open(struct kjvm_bridge *bridge, void *args)
{
	struct file *file = *(struct file **)args;
	long err;

	if (unlikely(!READ_ONCE(kjvm_gates_work)))
		WRITE_ONCE(kjvm_gates_work, true);
	err = judge_open(file);
	if (unlikely(file->f_flags & O_TRUNC || file->f_mode & FMODE_CREATED) && !err)
		err = judge_change_by_open(file);
	return err;
}

long kjvm_on_bprm_check_security(struct kjvm_bridge *bridge, void *args)
{
	struct file *file = (*(struct linux_binprm **)args)->file;

	if (!kjvm_is_judged(KJVM_EXEC, file->f_path.dentry) || kjvm_starts_the_tool(file, false))
		return 0;
	return ask(KJVM_EXEC, &file->f_path, KJVM_OP_EXEC, READS, KJVM_ALL_RULES);
}

/*
 * The kernel calls these hooks with the folder locked, and before its own check of permissions. So
 * without this, any user could keep any folder locked for as long as a slow handler takes. @near is
 * the folder whose entries change, or the file whose mode or owner does.
 */
static int check_permission(enum kjvm_operation operation, const struct path *near)
{
	struct inode *inode = d_inode(near->dentry);

	if (operation == KJVM_OP_TRUNCATE)
		return 0;
	if (operation != KJVM_OP_CHMOD && operation != KJVM_OP_CHOWN)
		return path_permission(near, MAY_WRITE | MAY_EXEC);
	if (!S_ISDIR(inode->i_mode) || inode_owner_or_capable(mnt_idmap(near->mnt), inode))
		return 0;
	return operation == KJVM_OP_CHOWN && capable_wrt_inode_uidgid(mnt_idmap(near->mnt), inode,
								       CAP_CHOWN) ? 0 : -EPERM;
}

/*
 * Under a new name, a file can be read and written where no rule looks for it. So the rules on
 * opens decide on links and moves too. They also decide on truncate(), which needs no open.
 */
static long judge_change(enum kjvm_operation operation, const struct path *near,
			 struct dentry *dentry)
{
	bool gives_name = operation == KJVM_OP_LINK || operation == KJVM_OP_MOVE;
	u32 mode = gives_name ? READS | WRITES : WRITES;
	struct path file = { .mnt = near->mnt, .dentry = dentry };
	bool as_change = kjvm_is_judged(KJVM_CHANGE, dentry);
	bool as_open = (gives_name || operation == KJVM_OP_TRUNCATE) &&
		       kjvm_is_judged(KJVM_OPEN, dentry);
	long err;

	if ((!as_change && !as_open) || kjvm_runs_the_tool())
		return 0;
	err = check_permission(operation, near);
	if (!err && as_change)
		err = ask(KJVM_CHANGE, &file, operation, mode, KJVM_ALL_RULES);
	if (!err && as_open)
		err = ask(KJVM_OPEN, &file, operation, mode, KJVM_ALL_RULES);
	return err;
}

/* The kernel has checked that both names are on one mount. */
long kjvm_on_path_link(struct kjvm_bridge *bridge, void *args)
{
	const struct { struct dentry *from; struct path *folder; struct dentry *to; } *call = args;

	return judge_change(KJVM_OP_LINK, call->folder, call->from) ?:
	       judge_change(KJVM_OP_CREATE, call->folder, call->to);
}

long kjvm_on_path_rename(struct kjvm_bridge *bridge, void *args)
{
	const struct {
		struct path *from_folder;
		struct dentry *from;
		struct path *to_folder;
		struct dentry *to;
		unsigned int flags;
	} *call = args;
	long err = judge_change(KJVM_OP_MOVE, call->from_folder, call->from);

	if (!err && call->flags & RENAME_EXCHANGE)
		err = judge_change(KJVM_OP_MOVE, call->to_folder, call->to) ?:
		      judge_change(KJVM_OP_CREATE, call->from_folder, call->from);
	else if (!err && d_really_is_positive(call->to))
		err = judge_change(KJVM_OP_DELETE, call->to_folder, call->to);
	return err ?: judge_change(KJVM_OP_CREATE, call->to_folder, call->to);
}

/* For the hooks whose first argument is the file. */
static long judge_file(enum kjvm_operation operation, void *args)
{
	const struct path *file = *(struct path **)args;

	return judge_change(operation, file, file->dentry);
}

/* For the hooks whose first arguments are a folder and one of its entries. */
static long judge_entry(enum kjvm_operation operation, void *args)
{
	const struct { struct path *folder; struct dentry *entry; } *call = args;

	return judge_change(operation, call->folder, call->entry);
}

long kjvm_on_path_truncate(struct kjvm_bridge *bridge, void *args)
{
	return judge_file(KJVM_OP_TRUNCATE, args);
}

long kjvm_on_path_chmod(struct kjvm_bridge *bridge, void *args)
{
	return judge_file(KJVM_OP_CHMOD, args);
}

long kjvm_on_path_chown(struct kjvm_bridge *bridge, void *args)
{
	return judge_file(KJVM_OP_CHOWN, args);
}

long kjvm_on_path_unlink(struct kjvm_bridge *bridge, void *args)
{
	return judge_entry(KJVM_OP_DELETE, args);
}

long kjvm_on_path_rmdir(struct kjvm_bridge *bridge, void *args)
{
	return judge_entry(KJVM_OP_DELETE, args);
}

long kjvm_on_path_mkdir(struct kjvm_bridge *bridge, void *args)
{
	return judge_entry(KJVM_OP_CREATE, args);
}

long kjvm_on_path_symlink(struct kjvm_bridge *bridge, void *args)
{
	return judge_entry(KJVM_OP_CREATE, args);
}

/* The hook that would name the mount is path_mknod, and a BPF program may not sleep there. */
long kjvm_on_inode_create(struct kjvm_bridge *bridge, void *args)
{
	const struct { struct inode *folder; struct dentry *entry; } *call = args;

	if (kjvm_runs_the_tool())
		return 0;
	return ask_within_places(KJVM_CHANGE, call->entry, KJVM_OP_CREATE, WRITES);
}

long kjvm_on_inode_mknod(struct kjvm_bridge *bridge, void *args)
{
	return kjvm_on_inode_create(bridge, args);
}
