// SPDX-License-Identifier: GPL-2.0
/* The requests that control any VM by its ID: status, health, stop and pause. */

#include <linux/err.h>
#include <linux/jiffies.h>
#include <linux/rcupdate.h>

#include "device/instance/instance.h"
#include "runtime/vm.h"
#include "sandbox/resident/control.h"
#include "sandbox/resident/handover.h"

#define HIGHEST_STATUS 255

int kjvm_give_cause(struct kjvm_call *call, struct kjvm_answer *to,
		    struct kjvm_instance *instance, enum kjvm_state state)
{
	struct kjvm_crashes crashes = kjvm_crashes_of(instance);
	const char *cause = crashes.cause;

	/*
	 * If the VM has ended and is not down, an earlier crash is not the cause. Give the reason
	 * for a kill, or nothing if the VM exited by itself.
	 */
	if (state != KJVM_STATE_RUNNING && !crashes.is_down)
		cause = state == KJVM_STATE_KILLED ? instance->sandbox.exit.cause : "";
	return kjvm_give(call, "the cause", to, cause, strlen(cause));
}

int kjvm_ioctl_status(struct kjvm_call *call)
{
	struct kjvm_ioc_status *args = &call->args.status;
	struct kjvm_instance *instance = call->instance;
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	const char *name = sandbox->options.name ?: "";
	struct kjvm_crashes crashes;

	if (args->phase > KJVM_PHASE_FAILED)
		return kjvm_refuse(call, -EINVAL, "there is no phase %u", args->phase);
	if (wait_event_interruptible_timeout(sandbox->events, kjvm_instance_ended(instance) ||
					     READ_ONCE(sandbox->script.phase) >= args->phase,
					     msecs_to_jiffies(args->wait_ms)) < 0)
		return -EINTR;

	args->state = kjvm_instance_state(instance);
	args->status = args->state == KJVM_STATE_EXITED ? sandbox->exit.status : 0;
	args->phase = READ_ONCE(sandbox->script.phase);
	crashes = kjvm_crashes_of(instance);
	args->restarts = crashes.restarts;
	args->flags = (READ_ONCE(instance->resident) ? KJVM_VM_RESIDENT : 0) |
		      (crashes.is_down ? KJVM_VM_DOWN : 0);
	if (args->state == KJVM_STATE_RUNNING)
		args->flags |= (kjvm_is_suspended(sandbox) ? KJVM_VM_PAUSED : 0) |
			       (kjvm_is_stopping(sandbox) ? KJVM_VM_STOPPING : 0);
	else if (kjvm_has_crashed(sandbox))
		args->flags |= KJVM_VM_CRASHED;
	args->hooks = atomic_read(&sandbox->script.nr_hooks);
	args->cpu_ns = kjvm_sandbox_cpu_ns(sandbox);
	return kjvm_give(call, "the name", &args->name, name, strlen(name)) ?:
	       kjvm_give_cause(call, &args->cause, instance, args->state);
}

int kjvm_ioctl_health(struct kjvm_call *call)
{
	struct kjvm_ioc_health *args = &call->args.health;
	struct kjvm_instance *instance = call->instance;
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	bool may_filter = kjvm_instance_started(instance) && kjvm_granted(sandbox, KJVM_GRANT_NET);
	struct kjvm_error problem;

	if (!args->check_ms || kjvm_is_suspended(sandbox))
		kjvm_handover_problem(sandbox, &problem);
	else if (kjvm_handover_run_task(sandbox, KJVM_TASK_CHECK, msecs_to_jiffies(args->check_ms),
					&problem) == -EINTR)
		return -EINTR;
	args->successor = READ_ONCE(instance->successor);
	args->net_namespace = may_filter ? sandbox->script.net.inode : 0;
	args->flags = may_filter && sandbox->script.net.is_initial ? KJVM_HEALTH_HOST_NETWORK : 0;
	return kjvm_give(call, "the problem", &args->state_problem, problem.text,
			 strlen(problem.text));
}

int kjvm_ioctl_stop(struct kjvm_call *call)
{
	struct kjvm_ioc_stop *args = &call->args.stop;
	struct kjvm_instance *instance = call->instance;
	bool was_killed = kjvm_killed(&instance->sandbox);

	if (args->status > HIGHEST_STATUS)
		return kjvm_refuse(call, -EINVAL, "%u is not an exit status", args->status);
	kjvm_instance_stop(instance, args->grace_ms, args->status);
	args->overdue = 0;
	if (args->request.flags & KJVM_STOP_NONBLOCK)
		return 0;
	/*
	 * A VM that stays down counts as ended while its guards are still attached. So also wait
	 * for the reaper to remove them and retire the VM.
	 */
	if (wait_event_interruptible(instance->sandbox.events,
				     kjvm_instance_ended(instance) && READ_ONCE(instance->retired)))
		return -EINTR;
	args->overdue = !was_killed && instance->sandbox.exit.cause[0];
	kjvm_resident_dismiss(instance);
	return 0;
}

static int suspend_and_wait(struct kjvm_call *call, struct kjvm_vm *vm)
{
	struct kjvm_sandbox *sandbox = vm->sandbox;

	kjvm_set_suspended(sandbox, true);
	/* Wait for the handlers that are running inline, which they do under RCU. */
	synchronize_rcu();
	/*
	 * Poll, because a thread wakes nobody when it stops. That spares every thread a check for
	 * waiters.
	 */
	while (kjvm_is_suspended(sandbox) && !kjvm_killed(sandbox) &&
	       !kjvm_safepoint_all_suspended(&vm->heap.safepoint))
		if (wait_event_interruptible_timeout(sandbox->events, kjvm_killed(sandbox), 1) < 0)
			return -EINTR;
	if (kjvm_killed(sandbox) || kjvm_is_stopping(sandbox))
		return kjvm_refuse(call, -ESRCH, "VM %u is ending", sandbox->id);
	return 0;
}

int kjvm_ioctl_pause(struct kjvm_call *call)
{
	struct kjvm_vm *vm;
	int err = 0;

	if (kjvm_check_reserved(call, call->args.pause.reserved))
		return -EINVAL;
	vm = kjvm_instance_get_vm(call);
	if (IS_ERR(vm))
		return PTR_ERR(vm);
	if (call->args.request.flags & KJVM_PAUSE_RESUME)
		kjvm_set_suspended(vm->sandbox, false);
	else
		err = suspend_and_wait(call, vm);
	kjvm_instance_put_vm(call->instance);
	return err;
}
