// SPDX-License-Identifier: GPL-2.0
/* What a VM has been granted, by whom, and which file systems it may use at all. */

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs_struct.h>
#include <linux/magic.h>
#include <linux/memcontrol.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "sandbox/host/internal.h"
#include "sandbox/sandbox.h"

/* Besides those that are on a block device. Their names are those of /proc/filesystems. */
static const char * const ordinary_types[] = {
	"9p", "afs", "bcachefs", "ceph", "cifs", "devtmpfs", "ecryptfs", "erofs", "fuse", "jffs2",
	"nfs", "nfs4", "overlay", "ramfs", "rootfs", "smb3", "tmpfs", "ubifs", "vboxsf", "virtiofs",
	"zfs",
};

bool kjvm_is_ordinary(const struct super_block *sb)
{
	const struct file_system_type *type = sb->s_type;

	/* The first two tests spare the common cases the search. */
	return type->fs_flags & FS_REQUIRES_DEV || sb->s_magic == TMPFS_MAGIC ||
	       match_string(ordinary_types, ARRAY_SIZE(ordinary_types), type->name) >= 0;
}

/*
 * Many files of the kernel's own file systems act on the task that uses them, or trust it. Here
 * that would be a kernel thread in the initial namespaces, not the starter. So only two kinds can
 * be reached: those of sysfs, and the public ones at the top of procfs, such as meminfo. That
 * leaves out all of procfs's links.
 */
bool kjvm_is_reachable(struct dentry *dentry)
{
	const struct super_block *sb = dentry->d_sb;

	if (sb->s_magic == PROC_SUPER_MAGIC)
		return dentry == sb->s_root ||
		       (READ_ONCE(dentry->d_parent) == sb->s_root && d_is_reg(dentry) &&
			d_inode(dentry)->i_mode & 0004);
	return sb->s_magic == SYSFS_MAGIC || kjvm_is_ordinary(sb);
}

static void free_host(struct kref *refs)
{
	struct kjvm_host *host = container_of(refs, struct kjvm_host, refs);
	struct kjvm_path_grant *grant, *next;

	list_for_each_entry_safe(grant, next, &host->grants, node) {
		path_put(&grant->folder);
		kfree(grant);
	}
	put_cred(host->cred);
	mem_cgroup_put(host->memcg);
	kfree(host);
}

void kjvm_host_put(struct kjvm_host *host)
{
	kref_put(&host->refs, free_host);
}

/* An abandoned call can outlive the account, so the memory is only charged to it, not from it. */
static int add_grant(struct kjvm_sandbox *sandbox, struct kjvm_name path, const struct path *folder,
		     struct kjvm_name name, u32 flags)
{
	struct kjvm_host *host = sandbox->host;
	struct kjvm_path_grant *grant;
	size_t size = struct_size(grant, text, path.length + name.length + 1);

	grant = kzalloc(size, GFP_KERNEL_ACCOUNT);
	if (!grant || kjvm_charge(&sandbox->account, KJVM_USE_INTERNAL, size)) {
		kfree(grant);
		return -ENOMEM;
	}
	host->grants_cost += size;
	memcpy(grant->text, path.bytes, path.length);
	memcpy(grant->text + path.length, name.bytes, name.length);
	grant->path = (struct kjvm_name){ grant->text, path.length > 1 ? path.length : 0 };
	grant->name = grant->text + path.length;
	grant->flags = flags;
	if (folder) {
		grant->folder = *folder;
		path_get(folder);
	}
	list_add_tail(&grant->node, &host->grants);
	return 0;
}

static int make_host(struct kjvm_sandbox *sandbox)
{
	struct kjvm_host *host = kzalloc(sizeof(*host), GFP_KERNEL_ACCOUNT);

	if (!host)
		return -ENOMEM;
	kref_init(&host->refs);
	INIT_LIST_HEAD(&host->grants);
	INIT_LIST_HEAD(&host->busy);
	INIT_LIST_HEAD(&host->idle);
	spin_lock_init(&host->lock);
	xa_init_flags(&host->files, XA_FLAGS_ALLOC | XA_FLAGS_ACCOUNT);
	sandbox->host = host;

	/* The VM trusts what it finds under java.home, so no grant may replace that. */
	if (add_grant(sandbox, sandbox->library->java_home, NULL, KJVM_NAME(""),
		      KJVM_PATH_FROZEN)) {
		sandbox->host = NULL;
		kjvm_host_put(host);
		return -ENOMEM;
	}
	return 0;
}

static int check_folder(struct dentry *folder, struct kjvm_name path, u32 flags,
			struct kjvm_error *error)
{
	if (!d_can_lookup(folder))
		return kjvm_fail(error, -ENOTDIR, "cannot grant %.*s: the descriptor is no folder",
				 KJVM_NAME_BRIEF(path));
	if (flags & KJVM_PATH_WRITABLE ? kjvm_is_ordinary(folder->d_sb) : kjvm_is_reachable(folder))
		return 0;
	return kjvm_fail(error, -EPERM,
			 "cannot grant %.*s: it is in the kernel's own file system '%s'; of those, only /sys and the files at the top of /proc can be granted, with --allow-read",
			 KJVM_NAME_BRIEF(path), folder->d_sb->s_type->name);
}

int kjvm_host_grant(struct kjvm_sandbox *sandbox, struct kjvm_name path, int folder,
		    struct kjvm_name name, u32 flags, struct kjvm_error *error)
{
	struct file *file = NULL;
	int err = 0;

	if (sandbox->host && sandbox->host->nr_grants == KJVM_MAX_GRANTED_PATHS)
		return kjvm_fail(error, -E2BIG,
				 "a VM can be granted %d paths; grant a folder in place of its files",
				 KJVM_MAX_GRANTED_PATHS);
	if (!(flags & KJVM_PATH_FROZEN)) {
		file = fget_raw(folder);
		if (!file)
			return kjvm_fail(error, -EBADF,
					 "cannot grant %.*s: descriptor %d is not open",
					 KJVM_NAME_BRIEF(path), folder);
		err = check_folder(file->f_path.dentry, path, flags, error);
	}
	err = err ?: kjvm_bind_to_caller(sandbox, error);
	if (!err && !sandbox->host)
		err = make_host(sandbox);
	err = err ?: add_grant(sandbox, path, file ? &file->f_path : NULL, name, flags);
	if (!err)
		sandbox->host->nr_grants++;
	if (file)
		fput(file);
	return err;
}

int kjvm_host_adopt(struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	struct kjvm_host *host = sandbox->host;
	struct cred *cred;
	int err = 0;

	if (host || kjvm_granted(sandbox, KJVM_GRANT_SOCKET))
		err = kjvm_bind_to_caller(sandbox, error);
	if (err || !host)
		return err;
	cred = prepare_creds();
	if (!cred)
		return -ENOMEM;
	/* Without this capability, writing to a set-user-ID program clears that bit. */
	cap_lower(cred->cap_effective, CAP_FSETID);

	/* An earlier attempt to start the VM may have come this far. */
	put_cred(host->cred);
	mem_cgroup_put(host->memcg);
	host->cred = cred;
	host->memcg = get_mem_cgroup_from_mm(current->mm);
	host->umask = current_umask();
	host->largest_file = rlimit(RLIMIT_FSIZE);
	/* java raises its own limit to the hard one too. */
	host->max_files = min_t(unsigned long, rlimit_max(RLIMIT_NOFILE), KJVM_MAX_OPEN_FILES);
	return 0;
}

static void put_host(void *host)
{
	kjvm_host_put(host);
}

/*
 * Whether dropping a reference to @folder stays out of its file system. The kernel keeps such a
 * dentry in its cache. It leaves the last reference to a mount to a worker in any case.
 */
static bool is_quick_to_drop(const struct dentry *folder)
{
	return !folder || IS_ROOT(folder) || folder->d_sb->s_magic == TMPFS_MAGIC ||
	       (!d_unhashed(folder) &&
		!(READ_ONCE(folder->d_flags) & (DCACHE_OP_DELETE | DCACHE_DONTCACHE)));
}

static bool needs_janitor(const struct kjvm_host *host)
{
	const struct kjvm_path_grant *grant;

	list_for_each_entry(grant, &host->grants, node)
		if (!is_quick_to_drop(grant->folder.dentry))
			return true;
	return false;
}

void kjvm_host_destroy(struct kjvm_sandbox *sandbox)
{
	struct kjvm_host *host = sandbox->host;

	if (!host)
		return;
	sandbox->host = NULL;
	kjvm_uncharge(&sandbox->account, KJVM_USE_INTERNAL, host->grants_cost);
	if (needs_janitor(host))
		kjvm_tidy_up(sandbox->account.quota, put_host, host);
	else
		kjvm_host_put(host);
}
