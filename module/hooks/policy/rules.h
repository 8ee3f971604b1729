/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A rule is one handler of a policy. The rules of all VMs for one kind of request are in one list,
 * and share one bridge. A request that has had to wait can therefore find the rules that have
 * replaced those it met first.
 */
#ifndef KJVM_HOOKS_POLICY_RULES_H
#define KJVM_HOOKS_POLICY_RULES_H

#include "hooks/policy/request.h"

/* As in kjvm.security.Policy. */
enum kjvm_action { KJVM_OPEN, KJVM_EXEC, KJVM_CONNECT, KJVM_BIND, KJVM_NR_ACTIONS };

/**
 * struct kjvm_rule - one attached handler
 * @handler: runs it
 * @action: what it decides on
 * @scope: it decides only on the files in this place, unless that names nothing
 * @pids: the starter's pid namespace
 * @order: higher for a newer rule
 * @node: in its action's list, which has the newest rule first
 * @absent_since: when a request first found the VM paused or crashed, in jiffies; else 0
 */
struct kjvm_rule {
	struct kjvm_handler handler;
	enum kjvm_action action;
	struct kjvm_place scope;
	struct pid_namespace *pids;
	u64 order;
	struct list_head node;
	unsigned long absent_since;
};

/*
 * Both sleep for long, and need a safe region. Adding returns 0, -ENOTCONN if the kernel does not
 * call BPF's security module, or an error of kjvm_bridge_open(). After a removal, a request may use
 * the rule until an RCU grace period ends.
 */
int kjvm_add_rule(struct kjvm_rule *rule, struct kjvm_sandbox *sandbox);
void kjvm_remove_rule(struct kjvm_rule *rule);

#endif
