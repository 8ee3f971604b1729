/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this folder share. */
#ifndef KJVM_SANDBOX_HOST_INTERNAL_H
#define KJVM_SANDBOX_HOST_INTERNAL_H

#include <linux/completion.h>
#include <linux/fs.h>
#include <linux/kref.h>
#include <linux/mount.h>
#include <linux/path.h>
#include <linux/xarray.h>

#include "lib/compat.h"
#include "sandbox/host/host.h"
#include "sandbox/memory/quota.h"
#include "uapi/kjvm_paths.h"

/* The bits of a mode that a program can never give to a file. */
#define KJVM_PRIVILEGE_BITS (S_ISUID | S_ISGID)

/**
 * struct kjvm_path_grant - one KJVM_IOC_GRANT_PATH
 * @node: in the host's grants
 * @flags: KJVM_PATH_*
 * @folder: with a reference; zeroed if the path is frozen
 * @name: of the one file in @folder that is granted, or empty
 * @path: where the program finds it. The root is the empty name.
 * @text: the bytes of @path and @name
 */
struct kjvm_path_grant {
	struct list_head node;
	u32 flags;
	struct path folder;
	const char *name;
	struct kjvm_name path;
	char text[];
};

/**
 * struct kjvm_host - the grants and the open files of one VM, through all of its restarts
 * @refs: one for the sandbox, and one for each abandoned call
 * @grants: the paths
 * @nr_grants: how many there are
 * @grants_cost: what the account is charged for them
 * @cred: the starter's credentials
 * @memcg: the starter's memory cgroup, which pays for the page cache
 * @umask: the starter's
 * @largest_file: the starter's RLIMIT_FSIZE
 * @max_files: how many descriptors may be open
 * @files: each struct kjvm_host_file by its descriptor, under the array's own lock
 * @next_fd: where the search for a free descriptor starts, under that lock
 * @nr_files: descriptors that are open or reserved
 * @run_cost: what the account is charged for calls and files
 * @lock: guards the two lists and @nr_idle
 * @busy: the calls that threads hold
 * @idle: calls that are kept for the next use
 * @nr_idle: how many of those there are
 *
 * The fields from @grants to @max_files are constant once the VM has been started.
 */
struct kjvm_host {
	struct kref refs;
	struct list_head grants;
	u32 nr_grants;
	size_t grants_cost;
	const struct cred *cred;
	struct mem_cgroup *memcg;
	int umask;
	unsigned long largest_file;
	u32 max_files;
	struct xarray files;
	u32 next_fd;
	atomic_t nr_files;
	atomic_long_t run_cost;
	spinlock_t lock;
	struct list_head busy, idle;
	u32 nr_idle;
};

/**
 * struct kjvm_host_file - what a descriptor stands for: a file, a folder or a queue
 * @refs: one for the table, and one for each call that uses it
 * @node: in the list of files that are closed at the end of a run
 * @file: NULL for a queue. Its f_pos_lock guards its position and @listing.
 * @writable: it was reached through a grant that lets the program change it
 * @listing: the names that have been read from a folder and not yet been asked for, or NULL
 * @queue: NULL for a file
 * @cost: what the account is charged for it
 */
struct kjvm_host_file {
	struct kref refs;
	struct list_head node;
	struct file *file;
	bool writable;
	struct kjvm_listing *listing;
	struct kjvm_queue *queue;
	atomic_long_t cost;
};

/* About how much memory the kernel holds for each of these. */
#define KJVM_FILE_COST		SZ_2K
#define KJVM_QUEUE_COST		SZ_64K
#define KJVM_WATCH_COST		SZ_1K

enum kjvm_call_state { KJVM_CALL_OUTSIDE, KJVM_CALL_INSIDE, KJVM_CALL_ABANDONED };

/**
 * struct kjvm_host_work - a call, with the parts that its caller does not see
 * @node: in one of the host's lists
 * @host: whose it is
 * @state: an enum kjvm_call_state. The thread and the reaper race to change it from "inside".
 * @task: the thread
 * @abandon: as given to kjvm_host_perform()
 * @arg: likewise
 * @abandoned: the reaper has finished with the call and with its thread
 * @quota: what the thread counts against once it has been abandoned
 * @file: what the request's @fd stands for, with a reference, or NULL
 * @other_file: the same for @other_fd
 * @created: an empty file, for the operations that make a descriptor
 * @is_new_watch: the queue has more watches than it ever had
 * @call: the caller's part
 */
struct kjvm_host_work {
	struct list_head node;
	struct kjvm_host *host;
	atomic_t state;
	struct task_struct *task;
	void (*abandon)(void *arg);
	void *arg;
	struct completion abandoned;
	struct kjvm_quota *quota;
	struct kjvm_host_file *file, *other_file, *created;
	bool is_new_watch;
	struct kjvm_host_call call;
};

/**
 * struct kjvm_place - where a path has led
 * @path: with a reference; zeroed if the last name does not exist
 * @folder: the folder that has the last name, with a reference; zeroed for a granted folder itself
 * @name: that name
 * @writable: a grant lets the program change it
 * @is_lone_file: it is granted by its name, and the rest of @folder is not
 */
struct kjvm_place {
	struct path path, folder;
	const char *name;
	bool writable, is_lone_file;
};

/* grants.c */
void kjvm_host_put(struct kjvm_host *host);

/* Whether a file system keeps its users' files, as opposed to showing the kernel's own state. */
bool kjvm_is_ordinary(const struct super_block *sb);

/* Whether a program may reach @dentry at all. */
bool kjvm_is_reachable(struct dentry *dentry);

/*
 * rights.c. The first call notes the calling task's rights, and a later one fails with -EPERM
 * unless they are the same. So nobody's grant is ever used with somebody else's rights.
 */
int kjvm_bind_to_caller(struct kjvm_sandbox *sandbox, struct kjvm_error *error);

/* janitor.c. Runs @fn, but waits for it only briefly, since it may get stuck in a file system. */
void kjvm_tidy_up(struct kjvm_quota *quota, void (*fn)(void *arg), void *arg);

/* All that follows runs inside a call, with the starter's credentials. */

/*
 * walk.c. Finds where @path leads, and rewrites it with links resolved. It succeeds even if the
 * last name is missing. The caller releases @place in any case, and @place->name lasts as long as
 * @path. This uses the call's data as scratch memory.
 */
int kjvm_walk(struct kjvm_host_work *work, struct kjvm_path *path, bool follow,
	      struct kjvm_place *place);
void kjvm_release_place(struct kjvm_place *place);

/* Whether the place is in a folder like /tmp, and belongs to neither us nor the folder's owner. */
bool kjvm_is_planted(const struct kjvm_place *place);

/* names.c */
s64 kjvm_host_on_path(struct kjvm_host_work *work);

/* entries.c. Each changes an entry of a folder, which the caller has found to be writable. */
int kjvm_make_entry(const struct kjvm_place *place, umode_t mode, const char *link_text);
int kjvm_remove_entry(const struct kjvm_place *place, bool is_folder);
int kjvm_link_entry(const struct kjvm_place *from, const struct kjvm_place *to);
int kjvm_rename_entry(const struct kjvm_place *from, const struct kjvm_place *to);

/* unix_sockets.c. The caller has found the place to be writable. */
int kjvm_bind_at(const struct kjvm_place *place, struct file *socket);
int kjvm_connect_at(const struct kjvm_place *place, struct file *socket);

/* status.c */
int kjvm_read_status(const struct path *path, struct kjvm_file_status *status);
int kjvm_change_status(const struct path *path, u32 flags, const struct kjvm_file_status *status);
s64 kjvm_read_space(const struct path *path, enum kjvm_disk_space which);

/* open_files.c. The last reference closes the file, and then gives any error of writing it back. */
s64 kjvm_host_on_file(struct kjvm_host_work *work);
int kjvm_host_put_file(struct kjvm_host_file *file);

/* watches.c */
int kjvm_queue_create(struct kjvm_host_file *file);
void kjvm_queue_destroy(struct kjvm_queue *queue);
s64 kjvm_host_on_queue(struct kjvm_host_work *work);

/* With a NULL @folder, watches only the single files that are granted in the call's path. */
int kjvm_watch(struct kjvm_host_work *work, const struct path *folder);

#endif
