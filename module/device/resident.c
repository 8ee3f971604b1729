// SPDX-License-Identifier: GPL-2.0
/*
 * VMs that outlive their file. Residency is one more holder of an instance, until
 * a stop dismisses it. A resident VM pins the module while it lives; once it has
 * ended it is kept for its log, until newer ones crowd it out or the module goes.
 */

#include <linux/err.h>
#include <linux/jiffies.h>
#include <linux/module.h>
#include <linux/rcupdate.h>
#include <linux/sched/signal.h>

#include "base/control.h"
#include "base/handover.h"
#include "base/journal.h"
#include "device/instance.h"
#include "hooks/hook.h"

#define MAX_ENDED_PER_USER	16
#define LONGEST_DRAIN		(5 * HZ)

/* Guards the instances' @resident, @retired and @ended_node, and the list. A leaf. */
static DEFINE_MUTEX(residents_lock);
static LIST_HEAD(ended_residents);	/* in the order of their ends */

/* Adds to the ended ones. Returns one that this crowds out, for the caller to release. */
static struct kjvm_instance *lay_to_rest(struct kjvm_instance *instance)
{
	struct kjvm_instance *other, *oldest = NULL;
	u32 count = 0;

	lockdep_assert_held(&residents_lock);
	list_add_tail(&instance->ended_node, &ended_residents);
	list_for_each_entry(other, &ended_residents, ended_node)
		if (uid_eq(other->owner, instance->owner) && !count++)
			oldest = other;
	if (count <= MAX_ENDED_PER_USER)
		return NULL;
	list_del(&oldest->ended_node);
	WRITE_ONCE(oldest->resident, false);
	return oldest;
}

void kjvm_resident_retire(struct kjvm_instance *instance)
{
	struct kjvm_instance *crowded_out = NULL;
	bool resident;

	mutex_lock(&residents_lock);
	instance->retired = true;
	resident = instance->resident;
	if (resident)
		crowded_out = lay_to_rest(instance);
	mutex_unlock(&residents_lock);

	if (crowded_out)
		kjvm_instance_release(crowded_out);
	/* The module's exit joins this thread. */
	if (resident)
		module_put(THIS_MODULE);
}

static void settle_in(struct kjvm_instance *instance)
{
	struct kjvm_instance *crowded_out = NULL;

	refcount_inc(&instance->holders);
	mutex_lock(&residents_lock);
	WRITE_ONCE(instance->resident, true);
	if (instance->retired)
		crowded_out = lay_to_rest(instance);
	else
		__module_get(THIS_MODULE);
	mutex_unlock(&residents_lock);
	if (crowded_out)
		kjvm_instance_release(crowded_out);
}

void kjvm_resident_dismiss(struct kjvm_instance *instance)
{
	bool resident;

	mutex_lock(&residents_lock);
	resident = instance->resident;
	WRITE_ONCE(instance->resident, false);
	if (resident)
		list_del(&instance->ended_node);
	mutex_unlock(&residents_lock);
	if (resident)
		kjvm_instance_release(instance);
}

void kjvm_residents_exit(void)
{
	while (!list_empty(&ended_residents))
		kjvm_resident_dismiss(list_first_entry(&ended_residents, struct kjvm_instance,
						       ended_node));
}

static int link_to(struct kjvm_call *call, struct kjvm_instance *old)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;
	u32 id = old->sandbox.id;
	int err;

	if (!uid_eq(old->owner, call->instance->owner))
		return kjvm_refuse(call, -EPERM, "only its owner can replace VM %u", id);
	mutex_lock(&residents_lock);
	err = old->resident ? 0 : -ENODATA;
	mutex_unlock(&residents_lock);
	if (err)
		return kjvm_refuse(call, err, "VM %u is not resident, and cannot be replaced", id);
	if (kjvm_is_stopping(&old->sandbox) && !kjvm_killed(&old->sandbox))
		return kjvm_refuse(call, -EBUSY, "VM %u is being stopped", id);

	err = kjvm_handover_link(sandbox, &old->sandbox);
	if (err == -EBUSY)
		return kjvm_refuse(call, err, "another VM is already replacing VM %u", id);
	return err;
}

static int prepare_locked(struct kjvm_call *call, struct kjvm_instance *old)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;
	int err;

	if (call->instance->started || kjvm_is_unattended(sandbox))
		return kjvm_refuse(call, -EALREADY, "the VM has already been %s",
				   call->instance->started ? "started" : "prepared");
	err = old ? link_to(call, old) : kjvm_handover_link(sandbox, NULL);
	if (err)
		return err;
	if (kjvm_journal_open(sandbox)) {
		kjvm_handover_finish(sandbox);
		return kjvm_refuse(call, -ENOMEM, "out of memory for a log of -XX:LogSize: %s",
				   kjvm_why_no_memory(&sandbox->account));
	}
	sandbox->script.replaces = old ? old->sandbox.id : 0;
	sandbox->script.off_duty = old;
	return 0;
}

int kjvm_ioctl_prepare(struct kjvm_call *call)
{
	struct kjvm_ioc_prepare *args = &call->args.prepare;
	struct kjvm_instance *old = NULL;
	int err = -EINTR;

	if (kjvm_check_reserved(call, args->reserved))
		return -EINVAL;
	if (args->replaces)
		old = kjvm_registry_get(call, args->replaces);
	if (IS_ERR(old))
		return PTR_ERR(old);
	if (!mutex_lock_killable(&call->instance->run_lock)) {
		err = prepare_locked(call, old);
		mutex_unlock(&call->instance->run_lock);
	}
	if (old)
		kjvm_instance_put(old);
	return err;
}

/* What a VM has parked has passed its successor unseen, and so needs this one's verdict. */
static void drain(struct kjvm_sandbox *sandbox)
{
	unsigned long deadline = jiffies + LONGEST_DRAIN;

	kjvm_set_held(sandbox, false);
	while (kjvm_hooks_are_busy(sandbox) && time_before(jiffies, deadline) &&
	       !fatal_signal_pending(current))
		schedule_timeout_idle(1);
}

/* A packet is in one RCU section, so it meets the new VM's hooks, or the old one's, or both. */
static void relieve(struct kjvm_instance *new, struct kjvm_instance *old, u32 grace_ms)
{
	WRITE_ONCE(new->sandbox.script.off_duty, false);
	if (old) {
		synchronize_rcu();
		WRITE_ONCE(old->sandbox.script.off_duty, true);
		synchronize_rcu();
		drain(&old->sandbox);
		kjvm_instance_stop(old, grace_ms, 0);
	}
	kjvm_handover_finish(&new->sandbox);
}

static int replace(struct kjvm_call *call)
{
	struct kjvm_instance *new = call->instance, *old;
	int err;

	if (kjvm_killed(&new->sandbox) || kjvm_is_stopping(&new->sandbox))
		return kjvm_refuse(call, -ESRCH, "the new VM has ended, so VM %u stays",
				   new->sandbox.script.replaces);
	old = kjvm_registry_get(call, new->sandbox.script.replaces);
	if (old == ERR_PTR(-ESRCH))
		old = NULL;
	if (IS_ERR(old))
		return PTR_ERR(old);
	err = kjvm_registry_claim_name(call, new, true);
	if (!err)
		relieve(new, old, call->args.commit.grace_ms);
	if (old)
		kjvm_instance_put(old);
	return err;
}

int kjvm_ioctl_commit(struct kjvm_call *call)
{
	struct kjvm_instance *instance = call->instance;
	int err;

	if (kjvm_check_reserved(call, call->args.commit.reserved))
		return -EINVAL;
	if (!kjvm_instance_started(instance) || !kjvm_is_unattended(&instance->sandbox))
		return kjvm_refuse(call, -EINVAL, "KJVM_IOC_PREPARE and KJVM_IOC_RUN come first");
	if (atomic_xchg(&instance->committed, true))
		return kjvm_refuse(call, -EALREADY, "the VM has already been made resident");

	err = instance->sandbox.script.replaces ? replace(call) : 0;
	if (err)
		atomic_set(&instance->committed, false);
	else
		settle_in(instance);
	return err;
}
