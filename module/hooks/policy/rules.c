// SPDX-License-Identifier: GPL-2.0
/* The lists of rules, and asking each rule of a list about a request. One denial is enough. */
#include <linux/file.h>
#include <linux/rculist.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "hooks/bridge/bridge.h"
#include "hooks/policy/describe.h"
#include "hooks/policy/files.h"
#include "hooks/trace/catalog.h"
#include "hooks/trace/process.h"

/*
 * Requests wait for a VM that is paused or has crashed, until it has been away for this long. After
 * that they get the failure decision at once.
 */
#define LONGEST_ABSENCE		(3 * HZ)
#define ABSENCE_POLL		msecs_to_jiffies(10)

/* A held request waits this much longer than its handler may run, to allow for collections. */
#define EXTRA_WAIT		(10 * HZ)

/* What ask() returns for a VM that is away, beside the results of kjvm_handler_call(). */
#define ASK_AGAIN		(-100)

/**
 * struct gate - the rules for one action
 * @bridge: open while @users is not 0. It is never freed, so nobody has to wait for its calls.
 * @function: the security hook
 * @users: the rules, and a check of the kernel that is in progress
 * @rules: may also be read under RCU
 */
struct gate {
	struct kjvm_bridge bridge;
	const char *function;
	u32 users;
	struct list_head rules;
};

static long on_request(struct kjvm_bridge *bridge, void *context);

#define GATE(action, hook) {								\
	{ on_request, KJVM_BRIDGE_SECURITY, true }, "bpf_lsm_" hook, 0,			\
	LIST_HEAD_INIT(gates[action].rules)						\
}

/* The lock guards changes to the gates, and @last_order. */
static DEFINE_MUTEX(lock);
static u64 last_order;
static struct gate gates[KJVM_NR_ACTIONS] = {
	[KJVM_OPEN] = GATE(KJVM_OPEN, "file_open"),
	[KJVM_EXEC] = GATE(KJVM_EXEC, "bprm_check_security"),
	[KJVM_CONNECT] = GATE(KJVM_CONNECT, "socket_connect"),
	[KJVM_BIND] = GATE(KJVM_BIND, "socket_bind"),
};

/* The kernel has called one of the bridges, so BPF's security module is in use. */
static bool has_been_called;

static bool is_on_duty(const struct kjvm_rule *rule)
{
	return READ_ONCE(rule->handler.hook.on_duty) && READ_ONCE(rule->handler.open);
}

/* Returns the newest rule that is older than @before and judges this request. Needs RCU. */
static struct kjvm_rule *next_rule(struct gate *gate, u64 before, const struct file *file)
{
	struct kjvm_rule *rule;

	list_for_each_entry_rcu(rule, &gate->rules, node) {
		if (rule->order >= before || !is_on_duty(rule))
			continue;
		/* Pairs with the release in kjvm_handler_plug(), so that the hook is complete. */
		smp_rmb();
		if (!kjvm_is_own_thread(rule->handler.hook.sandbox) &&
		    (!rule->scope.device ||
		     (file && kjvm_place_contains(&rule->scope, file->f_path.dentry))))
			return rule;
	}
	return NULL;
}

/* Changes whenever a rule comes on duty or goes off. Needs RCU. */
static u64 roster_of(struct gate *gate)
{
	const struct kjvm_rule *rule;
	u64 sum = 0;

	list_for_each_entry_rcu(rule, &gate->rules, node)
		if (is_on_duty(rule))
			sum += rule->order * rule->order;
	return sum;
}

static int fail(struct kjvm_rule *rule, enum kjvm_hook_counter counter)
{
	kjvm_hook_count(&rule->handler.hook, counter, 1);
	return rule->handler.fallback;
}

static noinline int wait_or_fail(struct kjvm_rule *rule)
{
	unsigned long since = READ_ONCE(rule->absent_since);

	if (!since) {
		since = jiffies ?: 1;
		WRITE_ONCE(rule->absent_since, since);
	}
	return time_before(jiffies, since + LONGEST_ABSENCE) ? ASK_AGAIN :
							       fail(rule, KJVM_HOOK_LOST);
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
	if (!request)
		return fail(rule, KJVM_HOOK_FAILURES);
	request->facts[KJVM_FACT_PID] = kjvm_pid_of(current, rule->pids);
	request->facts[KJVM_FACT_TID] = kjvm_current_tid(rule->pids);
	request->facts[KJVM_FACT_PPID] = kjvm_current_ppid(rule->pids);
	return kjvm_handler_call(&rule->handler, request);
}

static void count_denial(struct gate *gate, u64 order)
{
	struct kjvm_rule *rule;

	list_for_each_entry_rcu(rule, &gate->rules, node)
		if (rule->order == order)
			kjvm_hook_count(&rule->handler.hook, KJVM_HOOK_DROPS, 1);
}

/*
 * A rule may be freed while the task sleeps, so the walk remembers only the order of the last one.
 * A VM may also be restarted or replaced meanwhile. Its new rules are then before that point, and
 * its old ones are off duty, so the walk starts again if the rules on duty have changed.
 *
 * @request is NULL if it could not be described, and then gets each rule's failure decision.
 */
static bool is_denied(struct gate *gate, const struct file *file, struct kjvm_access *request)
{
	int decision = KJVM_ALLOWED;
	struct kjvm_rule *rule;
	u64 before = U64_MAX;

	rcu_read_lock();
	while (decision != KJVM_DENIED && (rule = next_rule(gate, before, file))) {
		before = rule->order;
		decision = ask(rule, request);
		if (unlikely(decision == KJVM_EVENT_HELD || decision == ASK_AGAIN)) {
			long timeout = msecs_to_jiffies(rule->handler.time_limit_ms) + EXTRA_WAIT;
			int fallback = rule->handler.fallback;
			u64 roster = roster_of(gate);

			rcu_read_unlock();
			if (decision == ASK_AGAIN)
				schedule_timeout_killable(ABSENCE_POLL);
			else
				decision = kjvm_await_decision(request, timeout, fallback);
			rcu_read_lock();
			if (fatal_signal_pending(current))
				decision = KJVM_DENIED;
			else if (decision == KJVM_DENIED)
				break;
			else if (decision == ASK_AGAIN || roster != roster_of(gate))
				before = U64_MAX;
		}
	}
	if (decision == KJVM_DENIED)
		count_denial(gate, before);
	rcu_read_unlock();
	return decision == KJVM_DENIED;
}

static noinline long judge(struct gate *gate, const struct file *file, const u64 *args)
{
	struct kjvm_path_buffer buffer;
	struct kjvm_access request = {};
	bool described, denied;

	buffer.large = NULL;
	described = kjvm_describe_request(&request, gate - gates, args, &buffer);
	denied = is_denied(gate, file, described ? &request : NULL);
	if (unlikely(buffer.large))
		kfree(buffer.large);
	return denied ? -EPERM : 0;
}

static long on_request(struct kjvm_bridge *bridge, void *context)
{
	struct gate *gate = container_of(bridge, struct gate, bridge);
	const struct file *file = kjvm_file_of_hook(gate - gates, context);
	bool is_judged;

	if (unlikely(!READ_ONCE(has_been_called)))
		WRITE_ONCE(has_been_called, true);
	rcu_read_lock();
	is_judged = next_rule(gate, U64_MAX, file);
	rcu_read_unlock();
	return is_judged && !kjvm_is_exempt(gate - gates, file) ? judge(gate, file, context) : 0;
}

static int get_gate(struct gate *gate, struct kjvm_sandbox *sandbox)
{
	struct kjvm_bridge_target target = { gate->function };
	int err = gate->users ? 0 : kjvm_bridge_open(&gate->bridge, sandbox, &target);

	lockdep_assert_held(&lock);
	gate->users += !err;
	return err;
}

static void put_gate(struct gate *gate)
{
	lockdep_assert_held(&lock);
	if (!--gate->users)
		kjvm_bridge_close(&gate->bridge);
}

/*
 * The kernel attaches a program to a security hook even if it was booted without BPF's security
 * module, and then never runs it. A policy must not seem to work there, so this tries an open.
 */
static int check_that_hooks_run(struct kjvm_sandbox *sandbox)
{
	struct file *file;
	int err;

	if (READ_ONCE(has_been_called))
		return 0;
	err = get_gate(&gates[KJVM_OPEN], sandbox);
	if (err)
		return err;
	file = kjvm_open_kernel_file("sysfs", "kernel");
	put_gate(&gates[KJVM_OPEN]);
	if (IS_ERR(file))
		return PTR_ERR(file);
	fput(file);
	return READ_ONCE(has_been_called) ? 0 : -ENOTCONN;
}

int kjvm_add_rule(struct kjvm_rule *rule, struct kjvm_sandbox *sandbox)
{
	struct gate *gate = &gates[rule->action];
	int err;

	mutex_lock(&lock);
	kjvm_note_machine_root();
	err = get_gate(gate, sandbox);
	if (!err) {
		err = check_that_hooks_run(sandbox);
		if (err)
			put_gate(gate);
	}
	if (!err) {
		rule->order = ++last_order;
		list_add_rcu(&rule->node, &gate->rules);
	}
	mutex_unlock(&lock);
	return err;
}

void kjvm_remove_rule(struct kjvm_rule *rule)
{
	mutex_lock(&lock);
	list_del_rcu(&rule->node);
	put_gate(&gates[rule->action]);
	mutex_unlock(&lock);
}
