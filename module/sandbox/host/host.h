/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The host's files that a VM has been granted. This header is all that the rest of the module knows
 * of them. The hosted build leaves out this folder, and refuses every grant.
 *
 * A Java thread makes its own calls into the file system, because handing each call to another
 * thread would cost more than most calls do. But a file system can keep its caller for ever, even
 * one that has been killed. So a call uses no memory of the VM or of its sandbox, and the reaper
 * abandons a thread that is still in a call soon after a kill. The VM is then freed or restarted
 * without that thread, which exits if the file system ever lets it go.
 */
#ifndef KJVM_SANDBOX_HOST_HOST_H
#define KJVM_SANDBOX_HOST_HOST_H

#include <linux/bits.h>
#include <linux/sizes.h>

#include "lib/error.h"
#include "lib/name.h"
#include "uapi/kjvm.h"

struct file;
struct kjvm_sandbox;

/* The descriptors of the host's files start here. Lower ones are those of natives/io/files.h. */
#define KJVM_FIRST_HOST_FD	(1 << 20)

/* They end here, where those of sandbox/sockets/ start. */
#define KJVM_FIRST_SOCKET_FD	(1 << 30)

/* How many of both kinds a VM can have open, whatever the starter's limit. */
#define KJVM_MAX_OPEN_FILES	65536

/* The most bytes that one call reads or writes. */
#define KJVM_HOST_DATA_SIZE	SZ_64K

/* As an offset: use the descriptor's position, and advance it. */
#define KJVM_AT_POSITION	(-1LL)

/* An absolute path, shorter than its array. It is too large for the stack. */
struct kjvm_path {
	u32 length;
	char bytes[KJVM_PATH_MAX];
};

static inline struct kjvm_name kjvm_path_name(const struct kjvm_path *path)
{
	return (struct kjvm_name){ path->bytes, path->length };
}

/* The length of what comes before the last slash of @path. */
static inline u32 kjvm_parent_length(struct kjvm_name path)
{
	while (path.length && path.bytes[--path.length] != '/')
		;
	return path.length;
}

/* Each comment names the fields of the request that count, and any result other than 0. */
enum kjvm_file_op {
	/* On a path */
	KJVM_FILE_OPEN,		/* @open_flags, @mode; a descriptor */
	KJVM_FILE_STAT,		/* fills in @status */
	KJVM_FILE_ACCESS,	/* @mode is a mask of 4, 2 and 1, as for access() */
	KJVM_FILE_SPACE,	/* @mode is an enum kjvm_disk_space; bytes */
	KJVM_FILE_READ_LINK,	/* a text */
	KJVM_FILE_REAL_PATH,	/* a text */
	KJVM_FILE_CHANGE,	/* sets the parts of @status that the flags name */
	KJVM_FILE_MAKE_FOLDER,	/* @mode */
	KJVM_FILE_MAKE_SYMLINK,	/* the other path is its text, and may be relative */
	KJVM_FILE_LINK,		/* the other path is the new name */
	KJVM_FILE_RENAME,	/* likewise */
	KJVM_FILE_REMOVE,	/* @mode is S_IFDIR for a folder, S_IFREG for others, 0 for any */
	KJVM_FILE_BIND,		/* binds the call's socket */
	KJVM_FILE_CONNECT,	/* connects it, and never waits for the listener */
	KJVM_FILE_WATCH,	/* @fd is a queue, @mode has inotify's bits; the watch's number */

	/* On the descriptor @fd */
	KJVM_FD_CLOSE,
	KJVM_FD_READ,		/* @offset, @length; a count */
	KJVM_FD_WRITE,		/* likewise */
	KJVM_FD_SEEK,		/* @offset; the new position */
	KJVM_FD_STAT,
	KJVM_FD_CHANGE,
	KJVM_FD_TRUNCATE,	/* @length */
	KJVM_FD_SYNC,
	KJVM_FD_LOCK,		/* @mode is as in struct flock, @offset, @length; never waits */
	KJVM_FD_NEXT_NAME,	/* a text, or 0 at the folder's end */

	/* On queues, from which events are read as from inotify. A write makes one readable. */
	KJVM_QUEUE_CREATE,	/* a descriptor */
	KJVM_QUEUE_UNWATCH,	/* @offset is the watch's number */
	KJVM_QUEUE_WAIT,	/* for @fd or @other_fd; how many of them are readable */
};

enum kjvm_disk_space { KJVM_SPACE_TOTAL, KJVM_SPACE_FREE, KJVM_SPACE_USABLE };

#define KJVM_NO_FOLLOW		BIT(0)	/* a link at the end of the path is itself the subject */
#define KJVM_NO_FOLDER		BIT(1)	/* opening a folder gives -EISDIR */
#define KJVM_MAY_BE_MISSING	BIT(2)	/* a real path need not exist */
#define KJVM_RELATIVE		BIT(3)	/* seek from the position */
#define KJVM_DATA_ONLY		BIT(4)	/* sync as fdatasync() does */
#define KJVM_SET_MODE		BIT(5)
#define KJVM_SET_OWNER		BIT(6)	/* an ID of -1 stays as it is */
#define KJVM_SET_ACCESSED	BIT(7)
#define KJVM_SET_MODIFIED	BIT(8)
#define KJVM_AS_STRING		BIT(9)	/* Java wants the text as a String, not as a byte[] */

struct kjvm_file_time {
	s64 seconds, nanoseconds;
};

struct kjvm_file_status {
	u32 mode, links, uid, gid;
	u64 device, number, special_device;
	s64 size;
	struct kjvm_file_time accessed, modified, changed;
};

struct kjvm_file_request {
	enum kjvm_file_op op;
	u32 flags;
	int fd, other_fd;
	u32 open_flags, mode;
	s64 offset, length;
	struct kjvm_file_status status;
};

/* Why a call has failed without asking the file system. */
enum kjvm_refusal {
	KJVM_NOT_REFUSED,
	KJVM_REFUSED_OUTSIDE,		/* no grant covers the path */
	KJVM_REFUSED_ON_THE_WAY,	/* likewise, but a granted path lies beneath it */
	KJVM_REFUSED_WRITE,		/* no grant lets the program change it */
};

/**
 * struct kjvm_host_call - the memory for one thread's calls
 * @request: what to do
 * @refusal: the result is -EACCES if this is set, and @path is then the path that was refused
 * @socket: a reference to a Unix socket, for the operations on one. They drop it and clear this.
 * @path: comes back with the links that were met resolved
 * @other: the second path, for the operations that have one
 * @data: the bytes that are read or written. A text comes back here, and its length is the result.
 */
struct kjvm_host_call {
	struct kjvm_file_request request;
	enum kjvm_refusal refusal;
	struct file *socket;
	struct kjvm_path path, other;
	u8 data[KJVM_HOST_DATA_SIZE] __aligned(64);
};

/* For a thread of a VM whose sandbox has a host. Returns NULL if memory is short. May sleep. */
struct kjvm_host_call *kjvm_host_get_call(struct kjvm_sandbox *sandbox);
void kjvm_host_put_call(struct kjvm_sandbox *sandbox, struct kjvm_host_call *call);

/**
 * kjvm_host_perform() - carry out @call->request
 * @sandbox: whose grants and credentials apply
 * @call: from kjvm_host_get_call()
 * @abandon: If the thread is abandoned, this function never returns, and the reaper calls
 *	@abandon(@arg) to tidy up in its place. Nothing else is freed for the thread, so it
 *	must hold no lock and no memory but @call.
 * @arg: for @abandon
 *
 * Context: A thread of kjvm_spawn(), in a safe region.
 * Return: The result or a negative errno. -ENOMEM means that the account is exhausted and that
 * nothing was done; where a file system has run out of memory, the errno is -ENOBUFS.
 */
s64 kjvm_host_perform(struct kjvm_sandbox *sandbox, struct kjvm_host_call *call,
		      void (*abandon)(void *arg), void *arg);

/* How many of the host's files a VM has open. Any of its threads may ask. */
u32 kjvm_host_count_files(const struct kjvm_sandbox *sandbox);

/* The rest is for the device and the reaper. All of it may sleep. */

/* The arguments are those of KJVM_IOC_GRANT_PATH. Context: Before the VM is started. */
int kjvm_host_grant(struct kjvm_sandbox *sandbox, struct kjvm_name path, int folder,
		    struct kjvm_name name, u32 flags, struct kjvm_error *error);

/*
 * A VM's file calls have its starter's rights, and whoever controls the VM can direct them. Returns
 * one that the calling task lacks, such as "a group", or NULL.
 */
const char *kjvm_host_missing_right(const struct kjvm_sandbox *sandbox);

/* Context: Nobody can reach the sandbox any more. */
void kjvm_host_forget_rights(struct kjvm_sandbox *sandbox);

/* Waits until the kernel no longer needs the module's code. Context: The module's exit. */
void kjvm_host_exit(void);

/* These four do nothing for a VM without grants. */

/*
 * Makes the calling task the starter, with whose rights all calls are made. Returns 0, -ENOMEM, or
 * -EPERM if the paths were granted with other rights.
 */
int kjvm_host_adopt(struct kjvm_sandbox *sandbox, struct kjvm_error *error);

/* Abandons the threads of a killed VM that are in a call. */
void kjvm_host_abandon_calls(struct kjvm_sandbox *sandbox);

/* Closes the files of a VM that has no thread left. The grants stay, for a restart. */
void kjvm_host_end_run(struct kjvm_sandbox *sandbox);

/* Drops the grants, after the last run has ended. */
void kjvm_host_destroy(struct kjvm_sandbox *sandbox);

#endif
