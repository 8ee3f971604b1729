// SPDX-License-Identifier: GPL-2.0
/*
 * Knowing the tool. It is known by its file system and its path within that. So it is still known
 * after an upgrade has put a new file there, and neither a copy nor a mount can pass for it.
 */
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "hooks/policy/exempt.h"
#include "hooks/policy/request.h"
#include "uapi/kjvm_bridge.h"

#if KJVM_HAS_BRIDGE

struct exemption {
	struct hlist_node node;
	const struct kjvm_sandbox *owner;
	struct rcu_head rcu;
	dev_t device;
	u32 length;
	char path[];
};

enum { TOOLS, LINKERS, NR_LISTS };

/* The lock guards changes to the lists. They are read under RCU. */
static DEFINE_MUTEX(lock);
static struct hlist_head lists[NR_LISTS];

static int add(struct exemption *new, struct hlist_head *list)
{
	struct exemption *exemption;
	u32 count = 0;

	mutex_lock(&lock);
	hlist_for_each_entry(exemption, list, node)
		count += exemption->owner == new->owner;
	if (count < KJVM_MAX_EXEMPTIONS)
		hlist_add_head_rcu(&new->node, list);
	mutex_unlock(&lock);
	if (count < KJVM_MAX_EXEMPTIONS)
		return 0;
	kfree(new);
	return -EMFILE;
}

static struct exemption *new_exemption(struct kjvm_sandbox *sandbox, struct dentry *dentry)
{
	char *buffer = kmalloc(PATH_MAX, GFP_KERNEL_ACCOUNT);
	const char *path = buffer ? dentry_path_raw(dentry, buffer, PATH_MAX) : ERR_PTR(-ENOMEM);
	struct exemption *new = ERR_CAST(path);

	if (!IS_ERR(path))
		new = kmalloc(struct_size(new, path, strlen(path)), GFP_KERNEL_ACCOUNT) ?:
		      ERR_PTR(-ENOMEM);
	if (!IS_ERR(new)) {
		new->owner = sandbox;
		new->device = dentry->d_sb->s_dev;
		new->length = strlen(path);
		memcpy(new->path, path, new->length);
	}
	kfree(buffer);
	return new;
}

int kjvm_add_exemption(struct kjvm_sandbox *sandbox, int descriptor, bool is_linker)
{
	struct file *file = fget_raw(descriptor);
	struct exemption *new;

	if (!file)
		return -EBADF;
	new = d_is_reg(file->f_path.dentry) ? new_exemption(sandbox, file->f_path.dentry) :
					      ERR_PTR(-EINVAL);
	fput(file);
	return IS_ERR(new) ? PTR_ERR(new) : add(new, &lists[is_linker ? LINKERS : TOOLS]);
}

void kjvm_drop_exemptions(struct kjvm_sandbox *sandbox)
{
	struct exemption *exemption;
	struct hlist_node *next;

	mutex_lock(&lock);
	for (u32 i = 0; i < NR_LISTS; i++) {
		hlist_for_each_entry_safe(exemption, next, &lists[i], node) {
			if (exemption->owner != sandbox)
				continue;
			hlist_del_rcu(&exemption->node);
			kfree_rcu(exemption, rcu);
		}
	}
	mutex_unlock(&lock);
}

/*
 * Compares the path from its end. During a rename, a name may not be as long as its length says,
 * but it always ends with a NUL, at which strncmp() stops.
 */
static __always_inline bool is_at(const struct exemption *exemption, const struct dentry *dentry)
{
	u32 rest = exemption->length;

	if (dentry->d_sb->s_dev != exemption->device)
		return false;
	for (; !IS_ROOT(dentry); dentry = READ_ONCE(dentry->d_parent)) {
		u32 length = READ_ONCE(dentry->d_name.len);

		if (length >= rest)
			return false;
		rest -= length + 1;
		if (exemption->path[rest] != '/' ||
		    strncmp(exemption->path + rest + 1, READ_ONCE(dentry->d_name.name), length))
			return false;
	}
	return !rest;
}

/* Needs RCU. */
static __always_inline bool is_listed(const struct hlist_head *list, const struct dentry *dentry)
{
	const struct exemption *exemption;

	hlist_for_each_entry_rcu(exemption, list, node)
		if (is_at(exemption, dentry))
			return true;
	return false;
}

static bool is_root(void)
{
	const struct cred *cred = kjvm_asker();

	return !(current->flags & PF_KTHREAD) && uid_eq(cred->uid, GLOBAL_ROOT_UID) &&
	       uid_eq(cred->euid, GLOBAL_ROOT_UID) && cred->user_ns == &init_user_ns &&
	       cap_raised(cred->cap_effective, CAP_SYS_ADMIN);
}

/*
 * Another thread can replace the process's program with prctl(), and the kernel may reuse the old
 * struct file at once. So its dentry counts only if it is still the program afterwards.
 */
bool kjvm_runs_the_tool(void)
{
	const struct mm_struct *mm = current->mm;
	const struct dentry *dentry;
	const struct file *program;
	bool is_tool;

	if (!mm || !is_root())
		return false;
	rcu_read_lock();
	program = rcu_dereference(mm->exe_file);
	dentry = program ? READ_ONCE(program->f_path.dentry) : NULL;
	/* The dentry must be read before the program is read again. */
	smp_rmb();
	is_tool = dentry && program == rcu_access_pointer(mm->exe_file) &&
		  is_listed(&lists[TOOLS], dentry);
	rcu_read_unlock();
	return is_tool;
}

bool kjvm_starts_the_tool(struct file *program, bool or_linker)
{
	const struct dentry *dentry = file_user_path(program)->dentry;
	bool is_tool;

	rcu_read_lock();
	is_tool = is_listed(&lists[TOOLS], dentry) ||
		  (or_linker && is_listed(&lists[LINKERS], dentry));
	rcu_read_unlock();
	return is_tool && is_root();
}

#endif
