// SPDX-License-Identifier: GPL-2.0
/* kjvm.security.Rule and kjvm.security.Signal: attaching a policy's handler, and signalling. */
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

#include "hooks/bridge/bridge.h"
#include "hooks/carrier/carrier.h"
#include "hooks/grant.h"
#include "hooks/policy/gates.h"
#include "hooks/policy/paths.h"
#include "hooks/policy/places.h"
#include "natives/natives.h"

/* Each held request is a task that sleeps. */
#define QUEUE_LIMIT 4096

/* The arguments of Rule.attach(). */
enum { NAME, SLOT, ACTION, FALLBACK, TIME_LIMIT_MS, PLACE };

static struct kjvm_rule *rule_of(struct kjvm_hook *hook)
{
	return container_of(hook, struct kjvm_rule, handler.hook);
}

static struct pid_namespace *starters_pids(const struct kjvm_sandbox *sandbox)
{
	return ns_of_pid(kjvm_starter_of(sandbox)->process);
}

static int explain(struct kjvm_thread *thread, int err)
{
	if (err == -ENOENT || err == -ENOTCONN)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "a policy needs BPF's security module: CONFIG_BPF_LSM, and 'bpf' in /sys/kernel/security/lsm, which the boot option lsm= sets");
	return kjvm_bridge_explain(thread, err, "a policy");
}

static void unplug(struct kjvm_hook *hook)
{
	kjvm_handler_unplug(hook);
	kjvm_remove_rule(rule_of(hook));
	kjvm_close_gates(rule_of(hook)->action);
}

/* Loading the bridges' programs is slow, so it runs in a safe region. */
static int plug(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	struct kjvm_rule *rule = rule_of(hook);
	int err, status;

	kjvm_enter_safe_region(&thread->mutator);
	kjvm_note_machine_root();
	err = kjvm_open_gates(rule->action, hook->sandbox);
	status = kjvm_leave_safe_region(&thread->mutator);
	if (err)
		return status ?: explain(thread, err);
	if (status) {
		kjvm_close_gates(rule->action);
		return status;
	}
	kjvm_add_rule(rule);
	return kjvm_handler_plug(thread, hook);
}

static void leave_vm(struct kjvm_hook *hook)
{
	struct kjvm_handler *handler = &rule_of(hook)->handler;

	if (handler->pool)
		kjvm_handler_dismiss(handler, NULL, NULL, KJVM_NO_VERDICT);
	kjvm_handler_destroy(handler);
}

static void free_rule(struct kjvm_hook *hook)
{
	kjvm_handler_destroy(&rule_of(hook)->handler);
	path_put(&rule_of(hook)->place);
	kjvm_free(rule_of(hook));
}

static const struct kjvm_hook_type rule_type = {
	.kind = "policy",
	.plug = plug,
	.unplug = unplug,
	.wait = kjvm_handler_wait,
	.is_busy = kjvm_handler_is_busy,
	.leave_vm = leave_vm,
	.is_plugged = kjvm_handler_is_plugged,
	.free = free_rule,
};

static int prepare(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_require_grant(thread, KJVM_GRANT_POLICY, "a policy") ?:
	       kjvm_carriers_init(thread->vm);
}

static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char name[KJVM_HOOK_NAME_SIZE];
	int result = prepare(thread, args);
	struct kjvm_rule *rule;

	if (result)
		return result;
	if (!args[NAME].ref)
		return kjvm_throw_null(thread);
	kjvm_encode_string(thread, args[NAME].ref, name, sizeof(name));
	rule = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*rule));
	if (!rule)
		return -ENOMEM;
	rule->handler.slot = args[SLOT].u;
	rule->handler.fallback = args[FALLBACK].i ? KJVM_DENIED : KJVM_ALLOWED;
	rule->handler.queue_limit = QUEUE_LIMIT;
	rule->handler.time_limit_ms = args[TIME_LIMIT_MS].u;
	rule->handler.type = &kjvm_request_events;
	rule->action = args[ACTION].u;
	rule->pids = starters_pids(thread->vm->sandbox);
	if (args[ACTION].u >= KJVM_NR_ACTIONS ||
	    (args[PLACE].u && !kjvm_get_place(thread->vm->sandbox, args[PLACE].u, &rule->place)) ||
	    !kjvm_handler_init(&rule->handler, thread->vm)) {
		path_put(&rule->place);
		kjvm_free(rule);
		return kjvm_throw(thread, KJVM_InternalError,
				  "the script API does not match the module");
	}
	result = kjvm_hook_attach(thread, &rule->handler.hook, &rule_type, "%s", name);
	return result < 0 ? result : kjvm_return_int(thread, result);
}

static int take_notices(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_hook *hook = kjvm_hook_find(thread->vm->sandbox, args[0].u, &rule_type);
	unsigned long notices = hook ? xchg(&rule_of(hook)->handler.notices, 0) : 0;

	kjvm_hook_put(hook);
	return kjvm_return_int(thread, notices);
}

static const struct kjvm_native rule_methods[] = {
	{ "attach", "(Ljava/lang/String;IIZII)I", attach },
	{ "prepare", "()V", prepare },
	{ "takeNotices", "(I)I", take_notices },
};

KJVM_NATIVES(PolicyRule, "kjvm/security/Rule", rule_methods);

/*
 * The arguments are a process and a signal. Returns whether there is such a process. A kernel
 * thread and the machine's first process are refused.
 */
static int send_signal(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int err = kjvm_require_grant(thread, KJVM_GRANT_POLICY, "sending a signal");
	struct task_struct *task;
	struct pid *pid;

	if (err)
		return err;
	rcu_read_lock();
	pid = args[0].i > 0 ? find_pid_ns(args[0].i, starters_pids(thread->vm->sandbox)) : NULL;
	task = pid_task(pid, PIDTYPE_PID);
	if (!task)
		err = -ESRCH;
	else if (task->flags & PF_KTHREAD || is_global_init(task))
		err = -EPERM;
	else
		err = kill_pid(pid, args[1].i, true);
	rcu_read_unlock();
	if (!err || err == -ESRCH)
		return kjvm_return_int(thread, !err);
	return kjvm_throw(thread, KJVM_IllegalArgumentException,
			  "cannot send the signal %d to the process %d (%pe)", args[1].i, args[0].i,
			  ERR_PTR(err));
}

static const struct kjvm_native signal_methods[] = {
	{ "send", "(II)Z", send_signal },
};

KJVM_NATIVES(PolicySignal, "kjvm/security/Signal", signal_methods);
