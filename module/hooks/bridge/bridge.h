/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bridge to the places where only BPF programs can attach. For each attachment, the module
 * writes a BPF program of a few instructions, which calls a function of the module (a "kfunc") and
 * returns its result. The kernel verifies and links that program like any other. The module then
 * holds the only reference to the link, so closing the bridge detaches the program.
 */
#ifndef KJVM_HOOKS_BRIDGE_BRIDGE_H
#define KJVM_HOOKS_BRIDGE_BRIDGE_H

#include <linux/errno.h>
#include <linux/types.h>

#include "lib/compat.h"

#if KJVM_BPF_CAN_CALL_MODULES && defined(CONFIG_DEBUG_INFO_BTF_MODULES)
#define KJVM_HAS_BRIDGE 1
#else
#define KJVM_HAS_BRIDGE 0
#endif

/* For all VMs together. */
#define KJVM_MAX_BRIDGES 4096

struct kjvm_sandbox;
struct kjvm_thread;
struct net;

/**
 * enum kjvm_bridge_kind - where a bridge is attached, and what its callback gets and returns
 * @KJVM_BRIDGE_XDP: in the driver. Gets a struct xdp_buff, and returns an XDP action.
 * @KJVM_BRIDGE_GENERIC_XDP: the same, for an interface whose driver has no XDP
 * @KJVM_BRIDGE_TC_INGRESS: before all other programs and filters of tc. Gets a struct sk_buff, and
 *	returns a tc action.
 * @KJVM_BRIDGE_TC_EGRESS: likewise
 * @KJVM_BRIDGE_FENTRY: gets an array of u64, with the function's arguments. The result is ignored.
 * @KJVM_BRIDGE_FEXIT: likewise, and the function's result follows its arguments
 * @KJVM_BRIDGE_SECURITY: Gets the hook's arguments in the same way, and returns 0 or a negative
 *	errno. The function is "bpf_lsm_" and the hook's name.
 */
enum kjvm_bridge_kind {
	KJVM_BRIDGE_XDP,
	KJVM_BRIDGE_GENERIC_XDP,
	KJVM_BRIDGE_TC_INGRESS,
	KJVM_BRIDGE_TC_EGRESS,
	KJVM_BRIDGE_FENTRY,
	KJVM_BRIDGE_FEXIT,
	KJVM_BRIDGE_SECURITY,
};

/**
 * struct kjvm_bridge - one attached program; part of a larger, zeroed structure
 * @call: The callback. It runs under rcu_read_lock(), or with @sleeps under rcu_read_lock_trace().
 * @kind: where it is attached
 * @sleeps: @call may sleep. The kernel allows that at some security hooks.
 * @id: the number by which the program names this bridge; private
 * @link: the BPF link's file, while the bridge is open; private
 */
struct kjvm_bridge {
	long (*call)(struct kjvm_bridge *bridge, void *context);
	enum kjvm_bridge_kind kind;
	bool sleeps;
	u32 id;
	struct file *link;
};

/**
 * struct kjvm_bridge_target - what a bridge is attached to
 * @function: for fentry, fexit and security hooks
 * @net: for XDP and tc; the caller has a reference to it
 * @ifindex: the interface in @net
 */
struct kjvm_bridge_target {
	const char *function;
	struct net *net;
	int ifindex;
};

/*
 * Throws the exception for an error of kjvm_bridge_open(), and returns a status. @what is the
 * subject of the message, such as "XDP on eth0".
 */
int kjvm_bridge_explain(struct kjvm_thread *thread, int err, const char *what);

#if KJVM_HAS_BRIDGE

/**
 * kjvm_bridge_open() - load and attach a program that calls @bridge->call
 * @bridge: with @call, @kind and @sleeps filled in. It does not depend on the VM afterwards.
 * @sandbox: the VM whose loader does the work. The caller has checked its grant.
 * @target: where to attach
 *
 * Context: A kernel thread, in a safe region. Sleeps for long, and may take the RTNL.
 * Return: 0; -ENOENT if the kernel has no such function; or another error to explain.
 */
int kjvm_bridge_open(struct kjvm_bridge *bridge, struct kjvm_sandbox *sandbox,
		     const struct kjvm_bridge_target *target);

/*
 * Detaches the program of an open bridge. Calls may still be running until kjvm_bridge_wait()
 * returns, so whoever closes a bridge that sleeps must first wake those. Both sleep for long, and
 * closing may take the RTNL.
 */
void kjvm_bridge_close(struct kjvm_bridge *bridge);
void kjvm_bridge_wait(const struct kjvm_bridge *bridge);

/* For device/. Setting the loader returns 0 or an errno. */
int kjvm_bridge_init(void);
int kjvm_bridge_set_loader(struct kjvm_sandbox *sandbox, int descriptor);
void kjvm_bridge_drop_loader(struct kjvm_sandbox *sandbox);

#else

static inline int kjvm_bridge_open(struct kjvm_bridge *bridge, struct kjvm_sandbox *sandbox,
				   const struct kjvm_bridge_target *target)
{
	return -ENOPKG;
}

static inline void kjvm_bridge_close(struct kjvm_bridge *bridge) {}
static inline void kjvm_bridge_wait(const struct kjvm_bridge *bridge) {}
static inline int kjvm_bridge_init(void) { return 0; }
static inline int kjvm_bridge_set_loader(struct kjvm_sandbox *sandbox, int descriptor) { return 0; }
static inline void kjvm_bridge_drop_loader(struct kjvm_sandbox *sandbox) {}

#endif
#endif
