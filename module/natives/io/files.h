/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A VM's file descriptors: for files, the standard streams, and the streams of java.util.zip. The
 * file behind a node is never changed or freed while the VM runs. So a thread works on its own copy
 * of the node, and is not harmed if another thread closes the descriptor.
 */
#ifndef KJVM_NATIVES_IO_FILES_H
#define KJVM_NATIVES_IO_FILES_H

#include "runtime/vm.h"

/* A VM has no user or group, and its files have no owner. */
#define KJVM_NOBODY 65534

enum kjvm_node_kind {
	KJVM_NODE_NONE,
	KJVM_NODE_STDIN,
	KJVM_NODE_STDOUT,
	KJVM_NODE_STDERR,
	KJVM_NODE_NULL,
	KJVM_NODE_RANDOM,
	KJVM_NODE_FILE,
	KJVM_NODE_FOLDER,
	KJVM_NODE_WAY,		/* a folder that is only known to lie above a granted path */
	KJVM_NODE_INFLATER,
	KJVM_NODE_DEFLATER,
	KJVM_NR_NODE_KINDS
};

struct kjvm_node {
	enum kjvm_node_kind kind;
	struct kjvm_file *file;		/* of a file or a folder, else NULL */
};

int kjvm_open_files_init(struct kjvm_vm *vm);

/* Closes all that is open. May be called if kjvm_open_files_init() has failed or never ran. */
void kjvm_open_files_destroy(struct kjvm_vm *vm);

/* The launcher's user.dir. */
struct kjvm_name kjvm_working_folder(const struct kjvm_vm *vm);

/*
 * None of the following is a GC point; all may sleep, briefly. Those that take
 * a descriptor give -EBADF for one that is not open.
 */

/*
 * Returns the descriptor, or -ENOMEM. The contents of a file or a folder must be present already.
 */
int kjvm_fd_open(struct kjvm_vm *vm, const struct kjvm_node *node);

/* Descriptors 0 to 2 become /dev/null, so that no file opened later gets their numbers. */
int kjvm_fd_close(struct kjvm_vm *vm, int fd);

/* Whether @fd is 0, 1 or 2 and has not been closed. Any context. */
bool kjvm_fd_is_standard(struct kjvm_vm *vm, int fd);

/* How many descriptors are in use, and how many may be. */
u32 kjvm_fd_count(struct kjvm_vm *vm);
u32 kjvm_fd_limit(void);

int kjvm_fd_node(struct kjvm_vm *vm, int fd, struct kjvm_node *node);

/* Moves to @offset, or by it. Returns the new position, -ESPIPE or -EINVAL. */
s64 kjvm_fd_seek(struct kjvm_vm *vm, int fd, s64 offset, bool relative);

/* Moves on by @count, but not past @end. Returns the position that it started from. */
s64 kjvm_fd_advance(struct kjvm_vm *vm, int fd, u32 count, u32 end);

/* A folder's next entry, NULL after the last, or an ERR_PTR(). */
struct kjvm_file *kjvm_fd_next_child(struct kjvm_vm *vm, int fd);

/* Takes over @state, which is from kjvm_alloc(), even if it fails. */
int kjvm_fd_open_state(struct kjvm_vm *vm, enum kjvm_node_kind kind, void *state);

/*
 * Gives the caller exclusive use of a stream's state, until kjvm_fd_return_state(). Meanwhile it
 * cannot be borrowed again or closed. Returns NULL if @fd is not of @kind, or is in use.
 */
void *kjvm_fd_borrow_state(struct kjvm_vm *vm, s64 fd, enum kjvm_node_kind kind);
void kjvm_fd_return_state(struct kjvm_vm *vm, int fd);

#endif
