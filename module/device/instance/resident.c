// SPDX-License-Identifier: GPL-2.0
/*
 * VMs that outlive their file. Being resident counts as one more holder of the instance, which a
 * stop drops. A resident VM keeps the module loaded while it runs or is down. After it has ended,
 * it is kept so that its log can be read, until its user has too many ended VMs or the module is
 * unloaded.
 */

#include <linux/err.h>
#include <linux/module.h>

#include "device/instance/instance.h"
#include "hooks/hook.h"
#include "hooks/lineage.h"
#include "sandbox/io/journal.h"
#include "sandbox/resident/control.h"
#include "sandbox/resident/handover.h"

#define MAX_ENDED_PER_USER	16

/*
 * Guards each instance's @resident, @retired and @ended_node, and the list. No other lock is taken
 * under it.
 */
static DEFINE_MUTEX(residents_lock);
static LIST_HEAD(ended_residents);	/* in the order of their ends */

/*
 * Adds @instance to the list of ended VMs. If its owner now has too many, returns the oldest, which
 * the caller must release.
 */
static struct kjvm_instance *add_to_ended(struct kjvm_instance *instance)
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
	WRITE_ONCE(instance->retired, true);
	resident = instance->resident;
	if (resident)
		crowded_out = add_to_ended(instance);
	mutex_unlock(&residents_lock);

	if (crowded_out)
		kjvm_instance_release(crowded_out);
	/*
	 * This thread still runs the module's code after dropping the reference. That is safe,
	 * because the module's exit waits for this thread.
	 */
	if (resident)
		module_put(THIS_MODULE);
}

static void make_resident(struct kjvm_instance *instance)
{
	struct kjvm_instance *crowded_out = NULL;

	refcount_inc(&instance->holders);
	mutex_lock(&residents_lock);
	WRITE_ONCE(instance->resident, true);
	if (instance->retired)
		crowded_out = add_to_ended(instance);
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

	err = kjvm_check_same_network(call, old, kjvm_callers_network()) ?:
	      kjvm_handover_link(sandbox, &old->sandbox);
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
		kjvm_handover_unlink(sandbox);
		return kjvm_refuse(call, -ENOMEM, "out of memory for a log of -XX:LogSize: %s",
				   kjvm_why_no_memory(&sandbox->account));
	}
	sandbox->script.replaces = old ? old->sandbox.id : 0;
	if (old)
		kjvm_join_lineage(sandbox, &old->sandbox);
	sandbox->script.off_duty = old;
	if (old)
		kjvm_hooks_go_off_duty(sandbox);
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

/*
 * A replacement, or a script that may filter, must be ready before it becomes resident. Until then
 * it may have attached only some of its filters, or be about to throw.
 */
static int check_ready(struct kjvm_call *call)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;

	if (READ_ONCE(sandbox->script.phase) == KJVM_PHASE_READY || kjvm_killed(sandbox) ||
	    (!sandbox->script.replaces && !kjvm_granted(sandbox, KJVM_GRANT_NET)))
		return 0;
	return kjvm_refuse(call, -EAGAIN,
			   "the program is not ready: main() has neither returned nor called Script.ready()");
}

/*
 * Commits a VM that replaces no other. A VM that has already ended may still become resident, so
 * that its log can be read. But a failed script with the grant "net" is refused, because the caller
 * would believe that its filters are in place.
 */
static int begin_alone(struct kjvm_call *call)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;

	if (kjvm_fail_closed(sandbox) || !kjvm_granted(sandbox, KJVM_GRANT_NET) ||
	    (sandbox->exit.by_itself && !sandbox->exit.status))
		return 0;
	return kjvm_refuse(call, -ESRCH, "the program has failed, and filters nothing");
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

	err = check_ready(call) ?:
	      instance->sandbox.script.replaces ? kjvm_swap(call) : begin_alone(call);
	if (err)
		atomic_set(&instance->committed, false);
	else
		make_resident(instance);
	return err;
}
