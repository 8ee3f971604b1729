/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a VM has open, by number: files, the standard streams, and the streams of
 * java.util.zip. A node never changes or goes away, so a thread works on its own
 * copy of an entry, and a close by another thread can do it no harm.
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
	KJVM_NODE_INFLATER,
	KJVM_NODE_DEFLATER,
	KJVM_NR_NODE_KINDS
};

struct kjvm_node {
	enum kjvm_node_kind kind;
	struct kjvm_file *file;		/* of a file or a folder, else NULL */
};

int kjvm_open_files_init(struct kjvm_vm *vm);

/* Closes whatever is left. Also after a failed or skipped kjvm_open_files_init(). */
void kjvm_open_files_destroy(struct kjvm_vm *vm);

/* The launcher's user.dir. */
struct kjvm_name kjvm_working_folder(const struct kjvm_vm *vm);

/*
 * None of the following is a GC point; all may sleep, briefly. Those that take
 * a descriptor give -EBADF for one that is not open.
 */

/* Returns the descriptor, or -ENOMEM. A file or a folder has been fetched. */
int kjvm_fd_open(struct kjvm_vm *vm, const struct kjvm_node *node);

/* Descriptors 0 to 2 turn into /dev/null, so that no later file is taken for them. */
int kjvm_fd_close(struct kjvm_vm *vm, int fd);

/* Whether @fd is 0, 1 or 2 and has not been closed. Any context. */
bool kjvm_fd_is_standard(struct kjvm_vm *vm, int fd);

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
 * Lends the state to the caller, which gives it back. Until then it cannot be
 * borrowed again or closed. NULL if there is no such state to lend.
 */
void *kjvm_fd_borrow_state(struct kjvm_vm *vm, s64 fd, enum kjvm_node_kind kind);
void kjvm_fd_return_state(struct kjvm_vm *vm, int fd);

#endif
