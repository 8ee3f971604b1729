/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A rule is one handler of a policy. The rules of all VMs for one kind of request are in one list.
 * A request that has had to wait can therefore find the rules that have replaced those it met
 * first.
 */
#ifndef KJVM_HOOKS_POLICY_RULES_H
#define KJVM_HOOKS_POLICY_RULES_H

#include "hooks/policy/request.h"

/* As in kjvm.security.Policy. */
enum kjvm_action { KJVM_OPEN, KJVM_EXEC, KJVM_CHANGE, KJVM_CONNECT, KJVM_BIND, KJVM_NR_ACTIONS };

/**
 * struct kjvm_rule - one attached handler
 * @handler: runs it
 * @action: what it decides on
 * @place: It decides only on the files there, and has references. NULL pointers mean everywhere.
 * @pids: the starter's pid namespace
 * @order: higher for a newer rule
 * @node: in its action's list, which has the newest rule first
 * @absent_since: when a request first found the VM paused or crashed, in jiffies; else 0
 * @missed_at: when a request last found it so
 */
struct kjvm_rule {
	struct kjvm_handler handler;
	enum kjvm_action action;
	struct path place;
	struct pid_namespace *pids;
	u64 order;
	struct hlist_node node;
	unsigned long absent_since, missed_at;
};

/* Both may sleep. After a removal, a request may use the rule until an RCU grace period ends. */
void kjvm_add_rule(struct kjvm_rule *rule);
void kjvm_remove_rule(struct kjvm_rule *rule);

/* How many rules judge all files. */
extern u32 kjvm_nr_without_place[KJVM_NR_ACTIONS];

/* Whether any rule would be asked about @file, which is NULL for a socket. */
bool kjvm_has_rule_for(enum kjvm_action action, const struct dentry *file);

/* The same, but quicker, and it may also be true for a file that no rule will be asked about. */
static inline bool kjvm_is_judged(enum kjvm_action action, const struct dentry *file)
{
	return READ_ONCE(kjvm_nr_without_place[action]) || kjvm_has_rule_for(action, file);
}

/* If a rule's place contains @file, returns that place's mount, with a reference. Else NULL. */
struct vfsmount *kjvm_mount_of_place(enum kjvm_action action, const struct dentry *file);

/* Asks the rules about what the current task is about to do. Returns 0 or -EPERM. May sleep. */
long kjvm_judge(enum kjvm_action action, struct kjvm_access *request);

#endif
