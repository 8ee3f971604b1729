// SPDX-License-Identifier: GPL-2.0
/* The lists of rules, and asking each rule of a list about a request. One denial is enough. */
#include <linux/mount.h>
#include <linux/rculist.h>
#include <linux/sched/signal.h>

#include "hooks/policy/places.h"
#include "hooks/policy/rules.h"
#include "hooks/trace/process.h"

/*
 * Requests wait for a VM that is paused or has crashed, until it has been away for this long. After
 * that they get the failure decision at once.
 */
#define LONGEST_ABSENCE		(3 * HZ)
#define LONGEST_MEMORY		(30 * HZ)
#define ABSENCE_POLL		msecs_to_jiffies(10)

/* A held request waits this much longer than its handler may run, to allow for collections. */
#define EXTRA_WAIT		(10 * HZ)

/* What ask() returns for a VM that is away, beside the results of kjvm_handler_call(). */
#define ASK_AGAIN		(-100)

/* The lock guards @last_order, and changes to the lists and counts. Lists are read under RCU. */
static DEFINE_MUTEX(lock);
static u64 last_order;
static struct hlist_head rules[KJVM_NR_ACTIONS];
u32 kjvm_nr_without_place[KJVM_NR_ACTIONS];

static void count_rule(const struct kjvm_rule *rule, int change)
{
	u32 *count = &kjvm_nr_without_place[rule->action];

	if (!rule->place.dentry)
		WRITE_ONCE(*count, *count + change);
}

void kjvm_add_rule(struct kjvm_rule *rule)
{
	mutex_lock(&lock);
	rule->order = ++last_order;
	hlist_add_head_rcu(&rule->node, &rules[rule->action]);
	count_rule(rule, 1);
	mutex_unlock(&lock);
}

void kjvm_remove_rule(struct kjvm_rule *rule)
{
	mutex_lock(&lock);
	hlist_del_rcu(&rule->node);
	count_rule(rule, -1);
	mutex_unlock(&lock);
}

static bool is_on_duty(const struct kjvm_rule *rule)
{
	/* kjvm_handler_plug() sets @open with a release, so after this the hook is complete. */
	return smp_load_acquire(&rule->handler.open) && READ_ONCE(rule->handler.hook.on_duty);
}

static __always_inline bool judges(const struct kjvm_rule *rule, const struct dentry *file,
				   enum kjvm_audience audience)
{
	if (audience == (rule->place.dentry ? KJVM_RULES_WITHOUT_PLACE : KJVM_RULES_WITH_PLACE))
		return false;
	if (rule->place.dentry && !kjvm_lies_within(file, rule->place.dentry))
		return false;
	return is_on_duty(rule) && !kjvm_is_own_thread(rule->handler.hook.sandbox);
}

/* Returns the newest rule that is older than @before and judges @file. Needs RCU. */
static __always_inline struct kjvm_rule *next_rule(enum kjvm_action action, u64 before,
						   const struct dentry *file,
						   enum kjvm_audience audience)
{
	struct kjvm_rule *rule;

	hlist_for_each_entry_rcu(rule, &rules[action], node)
		if (rule->order < before && judges(rule, file, audience))
			return rule;
	return NULL;
}

bool kjvm_has_rule_for(enum kjvm_action action, const struct dentry *file)
{
	bool is_judged;

	rcu_read_lock();
	is_judged = next_rule(action, U64_MAX, file, KJVM_ALL_RULES);
	rcu_read_unlock();
	return is_judged;
}

struct vfsmount *kjvm_mount_of_place(enum kjvm_action action, const struct dentry *file)
{
	struct vfsmount *mount;
	struct kjvm_rule *rule;

	rcu_read_lock();
	rule = next_rule(action, U64_MAX, file, KJVM_RULES_WITH_PLACE);
	mount = rule ? mntget(rule->place.mnt) : NULL;
	rcu_read_unlock();
	return mount;
}

/* Changes whenever a rule comes on duty or goes off. Needs RCU. */
static u64 roster_of(enum kjvm_action action)
{
	const struct kjvm_rule *rule;
	u64 sum = 0;

	hlist_for_each_entry_rcu(rule, &rules[action], node)
		if (is_on_duty(rule))
			sum += rule->order * rule->order;
	return sum;
}

static int fail(struct kjvm_rule *rule, enum kjvm_hook_counter counter)
{
	kjvm_hook_count(&rule->handler.hook, counter, 1);
	return rule->handler.fallback;
}

/*
 * Only requests notice that a VM is away, and it may have come back and gone again between two of
 * them. So if no request has missed it for LONGEST_MEMORY, this counts as a new absence.
 */
static noinline int wait_or_fail(struct kjvm_rule *rule)
{
	unsigned long now = jiffies | 1, since = READ_ONCE(rule->absent_since);

	if (!since || time_after(now, READ_ONCE(rule->missed_at) + LONGEST_MEMORY)) {
		since = now;
		WRITE_ONCE(rule->absent_since, since);
	}
	WRITE_ONCE(rule->missed_at, now);
	return time_before(now, since + LONGEST_ABSENCE) ? ASK_AGAIN : fail(rule, KJVM_HOOK_LOST);
}

/* Needs RCU. */
static int ask(struct kjvm_rule *rule, struct kjvm_access *request)
{
	const struct kjvm_sandbox *sandbox = rule->handler.hook.sandbox;

	if (unlikely(READ_ONCE(rule->handler.hook.is_guard) || kjvm_has_crashed(sandbox) ||
		     kjvm_is_suspended(sandbox)))
		return wait_or_fail(rule);
	if (unlikely(READ_ONCE(rule->absent_since)))
		WRITE_ONCE(rule->absent_since, 0);
	if (unlikely(!request->path))
		return fail(rule, KJVM_HOOK_FAILURES);
	request->pids = rule->pids;
	request->knows_asker = false;
	return kjvm_handler_call(&rule->handler, request);
}

static noinline void count_denial(enum kjvm_action action, u64 order)
{
	struct kjvm_rule *rule;

	hlist_for_each_entry_rcu(rule, &rules[action], node)
		if (rule->order == order)
			kjvm_hook_count(&rule->handler.hook, KJVM_HOOK_DROPS, 1);
}

/* Leaves RCU to wait for a rule that has not decided at once, so @rule may be freed meanwhile. */
static noinline int wait_for(struct kjvm_rule *rule, struct kjvm_access *request, int decision)
	__must_hold(RCU)
{
	long timeout = msecs_to_jiffies(rule->handler.time_limit_ms) + EXTRA_WAIT;
	int fallback = rule->handler.fallback;

	rcu_read_unlock();
	if (decision == ASK_AGAIN)
		schedule_timeout_killable(ABSENCE_POLL);
	else
		decision = kjvm_await_decision(request, timeout, fallback);
	rcu_read_lock();
	return fatal_signal_pending(current) ? KJVM_DENIED : decision;
}

/*
 * A rule may be freed while the task sleeps, so the walk remembers only the order of the last one.
 * A VM may also be restarted or replaced meanwhile. Its new rules are then before that point, and
 * its old ones are off duty, so the walk starts again if the rules on duty have changed. The rule
 * for which it has just waited is not asked twice.
 */
long kjvm_judge(enum kjvm_action action, struct kjvm_access *request)
{
	struct kjvm_rule *rule;
	u64 before = U64_MAX, has_allowed = 0;
	long err = 0;

	rcu_read_lock();
	while (!err &&
	       (rule = next_rule(action, before, request->file.dentry, request->audience))) {
		bool starts_again = false;
		int decision;
		u64 roster;

		before = rule->order;
		decision = before == has_allowed ? KJVM_ALLOWED : ask(rule, request);
		if (likely(decision == KJVM_ALLOWED))
			continue;
		if (decision == KJVM_EVENT_HELD || decision == ASK_AGAIN) {
			roster = roster_of(action);
			decision = wait_for(rule, request, decision);
			has_allowed = decision == KJVM_ALLOWED ? before : has_allowed;
			starts_again = decision == ASK_AGAIN || roster != roster_of(action);
		}
		if (decision == KJVM_DENIED) {
			count_denial(action, before);
			err = -EPERM;
		} else if (starts_again) {
			before = U64_MAX;
		}
	}
	rcu_read_unlock();
	return err;
}
