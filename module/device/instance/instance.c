// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a VM. Its reaper thread frees the heap as soon as the VM has ended. The sandbox, with
 * the output and the counters, stays until the last reference is dropped. When the last holder is
 * released, the reaper is joined, so no thread remains. The open file keeps the module loaded;
 * resident.c does that for a VM that outlives its file.
 */

#include <linux/err.h>
#include <linux/kthread.h>
#include <linux/moduleparam.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "device/instance/instance.h"
#include "hooks/bridge/bridge.h"
#include "exec/bpf/program.h"
#include "hooks/hook.h"
#include "hooks/policy/exempt.h"
#include "sandbox/host/host.h"
#include "sandbox/io/questions.h"
#include "sandbox/memory/quota.h"
#include "sandbox/resident/control.h"
#include "sandbox/resident/handover.h"
#include "sandbox/sockets/sockets.h"
#include "sandbox/threads/stack_depth.h"
#include "vm/assemble.h"
#include "vm/shutdown.h"

/* Native code gives a hostile user more to try. For that reason the kernel restricts eBPF too. */
static bool unprivileged_compiler;
module_param(unprivileged_compiler, bool, 0644);
MODULE_PARM_DESC(unprivileged_compiler, "Compile methods in the VMs of other users than root");

enum kjvm_state kjvm_instance_state(const struct kjvm_instance *instance)
{
	if (kjvm_instance_ended(instance))
		return instance->sandbox.exit.by_itself ? KJVM_STATE_EXITED : KJVM_STATE_KILLED;
	return kjvm_instance_started(instance) ? KJVM_STATE_RUNNING : KJVM_STATE_CREATED;
}

struct kjvm_vm *kjvm_instance_try_get_vm(struct kjvm_instance *instance)
{
	if (kjvm_killed(&instance->sandbox) || !refcount_inc_not_zero(&instance->vm_refs))
		return NULL;
	/*
	 * make_and_start_vm() stores the pointer, and then sets the count to 1 after a write
	 * barrier. Without this barrier, we could take a reference and still read a stale pointer.
	 */
	smp_rmb();
	return instance->vm;
}

struct kjvm_vm *kjvm_instance_get_vm(struct kjvm_call *call)
{
	struct kjvm_instance *instance = call->instance;
	struct kjvm_vm *vm = kjvm_instance_try_get_vm(instance);
	const char *state = "has not started yet";

	if (vm)
		return vm;
	if (kjvm_crashes_of(instance).is_down)
		state = "is down; 'kjvm status' says why";
	else if (kjvm_killed(&instance->sandbox))
		state = "has ended";
	return ERR_PTR(kjvm_refuse(call, -ESRCH, "VM %u %s", instance->sandbox.id, state));
}

void kjvm_instance_put_vm(struct kjvm_instance *instance)
{
	might_sleep();
	if (!refcount_dec_and_test(&instance->vm_refs))
		return;
	kjvm_vm_destroy(instance->vm);
	/*
	 * restart() reads this with an acquire, and then starts the next VM in the same sandbox.
	 * The release ensures that the old VM has been destroyed completely by then.
	 */
	smp_store_release(&instance->vm, NULL);
	wake_up(&instance->sandbox.reaper);
}

bool kjvm_instance_end_run(struct kjvm_instance *instance)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	bool has_guards;

	kjvm_handover_unlink(sandbox);
	kjvm_questions_end_run(sandbox);
	has_guards = kjvm_hooks_end_run(sandbox);

	mutex_lock(&instance->run_lock);
	kjvm_stats_refresh(&sandbox->stats);
	kjvm_stats_set_refresh(&sandbox->stats, NULL, NULL);
	if (instance->vm)
		kjvm_instance_put_vm(instance);
	mutex_unlock(&instance->run_lock);
	kjvm_sockets_end_run(sandbox);
	kjvm_host_end_run(sandbox);
	return has_guards;
}

void kjvm_instance_announce_end(struct kjvm_instance *instance)
{
	/*
	 * kjvm_instance_ended() reads this with an acquire. The release ensures that a launcher
	 * which sees the end also sees the exit status and all output.
	 */
	smp_store_release(&instance->ended, true);
	wake_up_all(&instance->sandbox.events);
}

static int reap(void *data)
{
	struct kjvm_instance *instance = data;

	kjvm_supervise(instance);
	kjvm_sockets_destroy(&instance->sandbox);
	kjvm_host_destroy(&instance->sandbox);
	kjvm_note_stack_depth();
	kjvm_resident_retire(instance);
	kjvm_instance_announce_end(instance);
	complete(&instance->reaped);
	return 0;
}

static int fail_killed(struct kjvm_error *error)
{
	return kjvm_fail(error, -ESRCH, "the VM has been killed");
}

static int make_and_start_vm(struct kjvm_instance *instance, struct kjvm_error *error)
{
	struct kjvm_vm *vm = kjvm_vm_create(&instance->sandbox, error);
	int err;

	if (IS_ERR(vm)) {
		kjvm_stats_set_refresh(&instance->sandbox.stats, NULL, NULL);
		return PTR_ERR(vm);
	}
	instance->vm = vm;
	/*
	 * kjvm_instance_try_get_vm() reads the pointer once it has got a reference. So the pointer
	 * must be visible before the count becomes 1.
	 */
	smp_wmb();
	refcount_set(&instance->vm_refs, 1);
	/*
	 * kjvm_instance_started() reads this with an acquire. The release lets its callers read the
	 * sandbox's launch without a lock.
	 */
	smp_store_release(&instance->started, true);

	err = kjvm_vm_start(vm);
	if (!err || err == -EINTR)
		return err;
	return kjvm_fail(error, err, "cannot start the main thread: %s",
			 kjvm_why_no_thread(&instance->sandbox, err));
}

int kjvm_instance_launch(struct kjvm_instance *instance, struct kjvm_error *error)
{
	int err = make_and_start_vm(instance, error);

	lockdep_assert_held(&instance->run_lock);
	if (err == -EINTR)
		err = fail_killed(error);
	if (err)
		kjvm_sandbox_kill_for(&instance->sandbox, error->text);
	return err;
}

static int start_locked(struct kjvm_call *call, struct kjvm_launch *launch)
{
	struct kjvm_instance *instance = call->instance;
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	int err;

	if (instance->started)
		return kjvm_refuse(call, -EALREADY, "the VM has already been started");
	if (kjvm_killed(sandbox))
		return fail_killed(&call->error);
	err = kjvm_check_lockdown(call, sandbox->options.grants) ?:
	      kjvm_registry_claim_name(call, instance, false) ?:
	      kjvm_sockets_adopt(sandbox, &call->error) ?:
	      kjvm_host_adopt(sandbox, &call->error) ?: kjvm_sandbox_adopt(sandbox, &call->error);
	if (err)
		return err;

	swap(sandbox->launch, *launch);
	sandbox->script.net = kjvm_callers_network();
	return kjvm_instance_launch(instance, &call->error);
}

int kjvm_instance_start(struct kjvm_call *call, struct kjvm_launch *launch)
{
	int err;

	if (mutex_lock_killable(&call->instance->run_lock))
		return -EINTR;
	err = start_locked(call, launch);
	mutex_unlock(&call->instance->run_lock);
	return err;
}

void kjvm_instance_stop(struct kjvm_instance *instance, u32 grace_ms, int status)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	struct kjvm_vm *vm = NULL;

	if (!kjvm_begin_stop(sandbox, grace_ms, status))
		return;
	/* A VM that is still booting has no shutdown hooks. */
	if (grace_ms && READ_ONCE(sandbox->script.phase) != KJVM_PHASE_BOOTING)
		vm = kjvm_instance_try_get_vm(instance);
	if (!vm) {
		kjvm_sandbox_exit(sandbox, status);
		return;
	}
	kjvm_vm_shut_down(vm);
	kjvm_instance_put_vm(instance);
}

/* The memory that the device itself uses for a VM: the instance, and the reaper's thread. */
#define INSTANCE_SIZE (sizeof(struct kjvm_instance) + KJVM_KTHREAD_SIZE)

static void free_sandbox(struct kjvm_instance *instance)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;

	kjvm_bridge_drop_loader(sandbox);
	kjvm_drop_exemptions(sandbox);
	kjvm_hooks_destroy(sandbox);
	kjvm_host_forget_rights(sandbox);
	kjvm_launch_free(&sandbox->launch);
	kjvm_uncharge(&sandbox->account, KJVM_USE_INTERNAL,
		      INSTANCE_SIZE + sandbox->options.list.size);
	kjvm_sandbox_destroy(sandbox);
	kjvm_quota_leave(sandbox->account.quota);
}

static int fill_sandbox(struct kjvm_call *call, struct kjvm_sandbox *sandbox,
			const struct kjvm_options *options, struct kjvm_quota *quota)
{
	struct kjvm_library *library = kjvm_current_library(call);
	int err;

	if (!library)
		return -ENOPKG;
	err = kjvm_check_modules(call, options, library) ?:
	      kjvm_sandbox_init(sandbox, options, library, quota);
	kjvm_library_put(library);
	if (err)
		return err;
	err = kjvm_charge(&sandbox->account, KJVM_USE_INTERNAL, INSTANCE_SIZE + options->list.size);
	if (err)
		kjvm_sandbox_destroy(sandbox);
	return err;
}

static int make_sandbox(struct kjvm_call *call, struct kjvm_instance *instance,
			struct kjvm_options *options)
{
	struct kjvm_quota *quota;
	int err;

	if (!kjvm_caller_is_root(call) && !READ_ONCE(unprivileged_compiler))
		options->use_compiler = false;
	err = options->use_compiler ? kjvm_check_bpf_jit() : 0;
	if (err == -ENOMEM)
		return kjvm_refuse(call, err, "out of memory for a new VM");
	if (err)
		options->use_compiler = false;
	quota = kjvm_quota_join(current_euid(), kjvm_caller_is_root(call), &call->error);
	if (IS_ERR(quota))
		return PTR_ERR(quota);
	err = fill_sandbox(call, &instance->sandbox, options, quota);
	if (err)
		kjvm_quota_leave(quota);
	if (err == -ENOMEM)
		return kjvm_refuse(call, err, "out of memory for a new VM: %s",
				   kjvm_why_no_memory(&instance->sandbox.account));
	return err;
}

static int start_reaper(struct kjvm_call *call, struct kjvm_instance *instance)
{
	struct task_struct *task = kthread_create(reap, instance, "kjvm-reaper");

	if (IS_ERR(task))
		return kjvm_refuse(call, PTR_ERR(task), "the kernel has no thread to give");
	instance->reaper = get_task_struct(task);
	wake_up_process(task);
	return 0;
}

static struct kjvm_instance *new_instance(struct kjvm_call *call)
{
	struct kjvm_instance *instance = kzalloc(sizeof(*instance), GFP_KERNEL_ACCOUNT);
	struct kjvm_strings list = {};
	struct kjvm_options options;
	int err;

	if (!instance)
		return ERR_PTR(-ENOMEM);
	kref_init(&instance->refs);
	refcount_set(&instance->holders, 1);
	mutex_init(&instance->run_lock);
	init_completion(&instance->reaped);
	kjvm_account_init(&instance->options_account, S64_MAX);

	err = kjvm_take_strings(call, "the options", &call->args.create.options,
				&instance->options_account, &list) ?:
	      kjvm_options_parse(&options, &list, &call->error) ?:
	      kjvm_check_grants(call, options.grants) ?:
	      kjvm_check_lockdown(call, options.grants) ?:
	      kjvm_choose_cage(call, &options) ?:
	      make_sandbox(call, instance, &options);
	if (err)
		goto free_options;
	err = kjvm_hooks_init(&instance->sandbox) ?: start_reaper(call, instance);
	if (err)
		goto destroy_sandbox;
	instance->owner = current_euid();
	instance->creator = get_pid(task_tgid(current));
	return instance;

destroy_sandbox:
	free_sandbox(instance);
free_options:
	kjvm_free(list.bytes);
	kjvm_account_destroy(&instance->options_account);
	kfree(instance);
	return ERR_PTR(err);
}

static void free_instance(struct kref *refs)
{
	struct kjvm_instance *instance = container_of(refs, struct kjvm_instance, refs);

	put_pid(instance->creator);
	free_sandbox(instance);
	kjvm_free(instance->sandbox.options.list.bytes);
	kjvm_account_destroy(&instance->options_account);
	kfree(instance);
}

void kjvm_instance_put(struct kjvm_instance *instance)
{
	kref_put(&instance->refs, free_instance);
}

void kjvm_instance_release(struct kjvm_instance *instance)
{
	if (!refcount_dec_and_test(&instance->holders))
		return;
	kjvm_registry_remove(instance);

	kjvm_sandbox_kill(&instance->sandbox);
	/* Mark the VM as stopping, so that the reaper does not restart it if it is down. */
	kjvm_begin_stop(&instance->sandbox, 0, 0);
	/*
	 * Wait for the reaper first. If it has not run yet, kthread_stop() would make it exit
	 * without cleaning up.
	 */
	wait_for_completion(&instance->reaped);
	kthread_stop(instance->reaper);
	put_task_struct(instance->reaper);

	kjvm_instance_put(instance);
}

static int refuse_second_vm(struct kjvm_call *call)
{
	return kjvm_refuse(call, -EALREADY,
			   "this file has a VM; open the device again for another");
}

int kjvm_ioctl_create(struct kjvm_call *call)
{
	struct kjvm_ioc_create *args = &call->args.create;
	struct kjvm_instance *instance;

	if (kjvm_check_reserved(call, args->reserved))
		return -EINVAL;
	if (kjvm_instance_of(call->file))
		return refuse_second_vm(call);
	instance = new_instance(call);
	if (IS_ERR(instance))
		return PTR_ERR(instance);
	kjvm_options_report(&instance->sandbox);
	kjvm_registry_add(instance);
	if (cmpxchg(&kjvm_client_of(call->file)->own, NULL, instance)) {
		kjvm_instance_release(instance);
		return refuse_second_vm(call);
	}
	args->id = instance->sandbox.id;
	return 0;
}
