// SPDX-License-Identifier: GPL-2.0
/*
 * Replacing a VM by its successor. The successor's filters come on duty first, but only hold the
 * packets that they get. The old VM's filters stay on duty behind them, and get no new packets. So
 * the old VM's state stops changing and can be merged. Until the last step, a failure leaves the
 * old VM as it was.
 */

#include <linux/err.h>
#include <linux/jiffies.h>
#include <linux/nsproxy.h>
#include <linux/sched/signal.h>
#include <net/net_namespace.h>

#include "device/instance/instance.h"
#include "hooks/hook.h"
#include "sandbox/io/questions.h"
#include "sandbox/resident/control.h"
#include "sandbox/resident/handover.h"
#include "sandbox/sockets/sockets.h"

/*
 * How long the old VM gets to finish its held packets. All traffic waits during the first of these
 * periods, so that one is short.
 */
#define DRAIN_BEFORE_UPDATE	HZ
#define DRAIN_BEFORE_STOP	(5 * HZ)

/* How long its running commands get. No traffic waits meanwhile. */
#define DRAIN_OF_COMMANDS	(5 * HZ)

/*
 * This is longer than the old VM may take to answer. If the old VM does not answer, the error then
 * says so, instead of reporting this timeout.
 */
#define LONGEST_UPDATE		(2 * KJVM_HANDOVER_SECONDS * HZ)

struct kjvm_namespace kjvm_callers_network(void)
{
	const struct net *net = current->nsproxy->net_ns;

	return (struct kjvm_namespace){ net->net_cookie, net->ns.inum, net == &init_net };
}

int kjvm_check_same_network(struct kjvm_call *call, struct kjvm_instance *old,
			    struct kjvm_namespace net)
{
	if (!kjvm_hooks_decide(&old->sandbox) || old->sandbox.script.net.cookie == net.cookie)
		return 0;
	return kjvm_refuse(call, -EXDEV,
			   "VM %u filters another network namespace, net:[%u], which would be left open; replace it from there, as with 'ip netns exec'",
			   old->sandbox.id, old->sandbox.script.net.inode);
}

static bool has_work_in_hand(struct kjvm_sandbox *sandbox)
{
	return kjvm_hooks_are_busy(sandbox) || kjvm_input_is_pending(sandbox) ||
	       kjvm_sockets_are_busy(sandbox);
}

/*
 * Resumes a VM if it is suspended, and waits until @is_busy is false, for at most @longest jiffies.
 */
static void drain(struct kjvm_sandbox *sandbox, bool (*is_busy)(struct kjvm_sandbox *sandbox),
		  unsigned long longest)
{
	unsigned long deadline = jiffies + longest;

	kjvm_set_suspended(sandbox, false);
	while (is_busy(sandbox) && time_before(jiffies, deadline) && !fatal_signal_pending(current))
		schedule_timeout_idle(1);
}

static int update_state(struct kjvm_call *call, struct kjvm_instance *old)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;
	struct kjvm_error problem;
	int err;

	if (!old || !kjvm_handover_is_behind(sandbox))
		return 0;
	drain(&old->sandbox, kjvm_hooks_are_busy, DRAIN_BEFORE_UPDATE);
	err = kjvm_handover_run_task(sandbox, KJVM_TASK_UPDATE, LONGEST_UPDATE, &problem);
	if (err == -EINTR || (!err && !problem.text[0]))
		return err;
	return kjvm_refuse(call, -EIO, "the new VM cannot take over the state, so VM %u stays: %.400s",
			   old->sandbox.id, err ? "it took too long" : problem.text);
}

/* Probes and devices would do their work twice if both VMs had them on duty. */
static void hand_duty(struct kjvm_instance *from, struct kjvm_instance *to)
{
	if (to)
		WRITE_ONCE(to->sandbox.script.off_duty, false);
	if (from)
		WRITE_ONCE(from->sandbox.script.off_duty, true);
}

static int refuse_ended(struct kjvm_call *call)
{
	return kjvm_refuse(call, -ESRCH, "the new VM has ended, so VM %u stays",
			   call->instance->sandbox.script.replaces);
}

/* Once this has succeeded there is no way back, and a crash of the new VM leaves guards. */
static int take_over(struct kjvm_call *call, struct kjvm_instance *old)
{
	struct kjvm_instance *new = call->instance;
	int err;

	WRITE_ONCE(new->sandbox.script.is_taking_over, true);
	hand_duty(old, new);
	kjvm_hooks_go_on_duty(&new->sandbox);
	err = update_state(call, old);
	if (!err && !kjvm_fail_closed(&new->sandbox))
		err = refuse_ended(call);
	err = err ?: kjvm_registry_claim_name(call, new, true);
	if (err) {
		/* Stopping the new VM passes its held packets on to the old VM's filters. */
		kjvm_instance_stop(new, 0, 0);
		hand_duty(new, old);
		if (old)
			kjvm_sockets_go_on_duty(&old->sandbox);
	}
	return err;
}

static int swap_with(struct kjvm_call *call, struct kjvm_instance *old)
{
	struct kjvm_instance *new = call->instance;
	int err = old ? kjvm_check_same_network(call, old, new->sandbox.script.net) : 0;

	err = err ?: kjvm_registry_claim_name(call, new, false) ?: take_over(call, old);
	if (err)
		return err;
	if (old) {
		WRITE_ONCE(old->successor, new->sandbox.id);
		kjvm_hooks_go_off_duty(&old->sandbox);
	}
	WRITE_ONCE(new->sandbox.script.is_taking_over, false);
	kjvm_sockets_go_on_duty(&new->sandbox);
	if (old) {
		drain(&old->sandbox, has_work_in_hand, DRAIN_BEFORE_STOP);
		kjvm_instance_stop(old, call->args.commit.grace_ms, 0);
	}
	return 0;
}

int kjvm_swap(struct kjvm_call *call)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;
	struct kjvm_instance *old;
	int err;

	if (kjvm_killed(sandbox) || kjvm_is_stopping(sandbox))
		return refuse_ended(call);
	old = kjvm_registry_get(call, sandbox->script.replaces);
	if (old == ERR_PTR(-ESRCH))
		old = NULL;
	if (IS_ERR(old))
		return PTR_ERR(old);
	if (!old)
		return swap_with(call, NULL);
	/* What the old VM's commands have done must be in the state that the new VM merges. */
	kjvm_questions_admit(&old->sandbox, KJVM_ADMIT_LATER);
	kjvm_questions_drain(&old->sandbox, DRAIN_OF_COMMANDS);
	err = swap_with(call, old);
	kjvm_questions_admit(&old->sandbox, err ? KJVM_ADMIT : KJVM_ADMIT_NEVER);
	kjvm_instance_put(old);
	return err;
}
