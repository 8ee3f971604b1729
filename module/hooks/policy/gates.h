/* SPDX-License-Identifier: GPL-2.0 */
/* A gate is a bridge at one security hook. It is open while any rule needs that hook. */
#ifndef KJVM_HOOKS_POLICY_GATES_H
#define KJVM_HOOKS_POLICY_GATES_H

#include "hooks/bridge/bridge.h"
#include "hooks/policy/rules.h"

/* X(the security hook, the actions that need it). files.c and sockets.c have the callbacks. */
#define KJVM_GATES(X)								\
	X(file_open,		BIT(KJVM_OPEN) | BIT(KJVM_CHANGE))		\
	X(bprm_check_security,	BIT(KJVM_EXEC))					\
	X(path_link,		BIT(KJVM_OPEN) | BIT(KJVM_CHANGE))		\
	X(path_rename,		BIT(KJVM_OPEN) | BIT(KJVM_CHANGE))		\
	X(path_truncate,	BIT(KJVM_OPEN) | BIT(KJVM_CHANGE))		\
	X(path_unlink,		BIT(KJVM_CHANGE))				\
	X(path_rmdir,		BIT(KJVM_CHANGE))				\
	X(path_mkdir,		BIT(KJVM_CHANGE))				\
	X(path_symlink,		BIT(KJVM_CHANGE))				\
	X(path_chmod,		BIT(KJVM_CHANGE))				\
	X(path_chown,		BIT(KJVM_CHANGE))				\
	X(inode_create,		BIT(KJVM_CHANGE))				\
	X(inode_mknod,		BIT(KJVM_CHANGE))				\
	X(socket_connect,	BIT(KJVM_CONNECT))				\
	X(socket_sendmsg,	BIT(KJVM_CONNECT))				\
	X(socket_bind,		BIT(KJVM_BIND))					\
	X(socket_listen,	BIT(KJVM_BIND))

#define KJVM_GATE_CALLBACK(hook, ...) long kjvm_on_##hook(struct kjvm_bridge *bridge, void *args);
KJVM_GATES(KJVM_GATE_CALLBACK)
#undef KJVM_GATE_CALLBACK

/* Set once the kernel has called kjvm_on_file_open(), so that BPF's security module is in use. */
extern bool kjvm_gates_work;

/*
 * Both sleep for long, and opening needs a safe region. It returns 0, -ENOTCONN if the kernel does
 * not call BPF's security module, or an error of kjvm_bridge_open().
 */
int kjvm_open_gates(enum kjvm_action action, struct kjvm_sandbox *sandbox);
void kjvm_close_gates(enum kjvm_action action);

#endif
