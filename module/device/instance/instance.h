/* SPDX-License-Identifier: GPL-2.0 */
/* A VM as the device holds it: who owns it, how it is found, and how it ends. */
#ifndef KJVM_DEVICE_INSTANCE_INSTANCE_H
#define KJVM_DEVICE_INSTANCE_INSTANCE_H

#include <linux/completion.h>
#include <linux/cred.h>
#include <linux/kref.h>
#include <linux/pid.h>

#include "device/call/call.h"
#include "sandbox/sandbox.h"

struct kjvm_report;
struct kjvm_vm;

/**
 * struct kjvm_crashes - the crashes of a resident VM, under its sandbox's lock
 * @is_down: guards stand in for its filters
 * @restarts: how often it has been restarted
 * @cause: of the last crash, or empty
 */
struct kjvm_crashes {
	bool is_down;
	u32 restarts;
	char cause[KJVM_CAUSE_OF_DEATH_SIZE];
};

/**
 * struct kjvm_instance - one VM, through all of its restarts
 * @refs: one for its holders together, and one for each request and each file that follows it
 * @holders: its open file, and its residency; the last to go takes the VM and its ID along
 * @node: in the registry, under the registry's lock
 * @owner: who created it
 * @creator: in which process
 * @options_account: pays for the options, which are needed before the sandbox is
 * @reaper: the kernel thread that joins the VM's threads, destroys it and restarts it
 * @reaped: that thread has done so
 * @run_lock: orders starting against ending
 * @vm: from a start until it is destroyed; use kjvm_instance_get_vm()
 * @vm_refs: one from the VM's start until its end, and one for each who works on @vm
 * @named: its name leads to it; under the registry's lock
 * @committed: KJVM_IOC_COMMIT has succeeded, or is under way
 * @resident: residency is one of @holders
 * @retired: the reaper has told device/instance/resident.c of its end
 * @ended_node: in that file's list, while it is both
 * @started: @sandbox.launch is constant, and the VM was made; set once
 * @ended: it has no threads left, and never will have; set once
 * @crashes: its record
 * @successor: the ID of the VM that has replaced it, or 0; set once
 * @nr_reports: open files that have a report on it
 * @baseline: of native memory tracking; under a lock of inspect.c
 * @sandbox: lasts as long as this structure, so an ended VM can still be read
 */
struct kjvm_instance {
	struct kref refs;
	refcount_t holders;
	struct list_head node;
	kuid_t owner;
	struct pid *creator;
	struct kjvm_account options_account;
	struct task_struct *reaper;
	struct completion reaped;
	struct mutex run_lock;
	struct kjvm_vm *vm;
	refcount_t vm_refs;
	bool named;
	atomic_t committed;
	bool resident, retired;
	struct list_head ended_node;
	bool started, ended;
	struct kjvm_crashes crashes;
	u32 successor;
	atomic_t nr_reports;
	struct kjvm_native_memory baseline;
	struct kjvm_sandbox sandbox;
};

/**
 * struct kjvm_client - an open file of the device
 * @own: the VM that it has created, with a reference; set once
 * @followed: the VM whose log it reads, likewise
 * @inspected: the VM of @report, with a reference; taken by exchange before that starts
 * @report: set once
 */
struct kjvm_client {
	struct kjvm_instance *own, *followed;
	struct kjvm_instance *inspected;
	struct kjvm_report *report;
};

void kjvm_client_close_report(struct kjvm_client *client);

static inline struct kjvm_client *kjvm_client_of(struct file *file)
{
	return file->private_data;
}

/* The file's own VM, or NULL. It lasts as long as the file. */
static inline struct kjvm_instance *kjvm_instance_of(struct file *file)
{
	/* Pairs with the exchange in kjvm_ioctl_create(). */
	return smp_load_acquire(&kjvm_client_of(file)->own);
}

static inline bool kjvm_instance_started(const struct kjvm_instance *instance)
{
	/* Pairs with kjvm_instance_start(). */
	return smp_load_acquire(&instance->started);
}

static inline bool kjvm_instance_ended(const struct kjvm_instance *instance)
{
	/* Pairs with the reaper: the exit status and all output come before the end. */
	return smp_load_acquire(&instance->ended);
}

enum kjvm_state kjvm_instance_state(const struct kjvm_instance *instance);

/**
 * kjvm_instance_get_vm() - keep the VM of @call->instance from being destroyed
 * @call: the request
 *
 * The VM may still be killed and lose its threads. The last to let go of it
 * destroys it, so kjvm_instance_put_vm() may sleep, and needs the instance.
 *
 * Return: The VM; or ERR_PTR(-ESRCH), with a text, if it has not started or has ended.
 */
struct kjvm_vm *kjvm_instance_get_vm(struct kjvm_call *call);
void kjvm_instance_put_vm(struct kjvm_instance *instance);

/* The same for any task, with no text: NULL if there is no VM that lives. */
struct kjvm_vm *kjvm_instance_try_get_vm(struct kjvm_instance *instance);

/* Makes the VM and starts it. Unless that is refused outright, @launch is taken and zeroed. */
int kjvm_instance_start(struct kjvm_call *call, struct kjvm_launch *launch);

/* Makes a VM and starts its main thread. A failure kills the sandbox. Context: Under @run_lock. */
int kjvm_instance_launch(struct kjvm_instance *instance, struct kjvm_error *error);

/* For the reaper, once the VM has no thread left. Returns whether it has left guards. */
bool kjvm_instance_end_run(struct kjvm_instance *instance);

/* Tells those who wait that the VM will not run again. */
void kjvm_instance_announce_end(struct kjvm_instance *instance);

/* The reaper's work: it returns when the VM has ended for good, and has no hook left. */
void kjvm_supervise(struct kjvm_instance *instance);

struct kjvm_crashes kjvm_crashes_of(struct kjvm_instance *instance);

/* Refuses to let a VM in the network namespace @net replace @old, if that would open another. */
int kjvm_check_same_network(struct kjvm_call *call, struct kjvm_instance *old,
			    struct kjvm_namespace net);
struct kjvm_namespace kjvm_callers_network(void);

/* Puts @call->instance in the place of the VM that it replaces, as KJVM_IOC_COMMIT describes. */
int kjvm_swap(struct kjvm_call *call);

/* Begins a stop, as KJVM_IOC_STOP describes it. */
void kjvm_instance_stop(struct kjvm_instance *instance, u32 grace_ms, int status);

/* Drops a holder. The last makes the VM unreachable, kills it and waits for it. */
void kjvm_instance_release(struct kjvm_instance *instance);
void kjvm_instance_put(struct kjvm_instance *instance);

/* Gives the VM its ID, which it can then be found by. */
void kjvm_registry_add(struct kjvm_instance *instance);
void kjvm_registry_remove(struct kjvm_instance *instance);

/*
 * Makes the VM's name lead to it, unless another VM of its owner that lives has it. The VM that
 * it replaces may, and keeps it until @swap.
 */
int kjvm_registry_claim_name(struct kjvm_call *call, struct kjvm_instance *instance, bool swap);

/* Refuses a caller who may not see and steer @instance. */
int kjvm_check_reach(struct kjvm_call *call, const struct kjvm_instance *instance);

/* That VM, with a reference, if the caller may reach it; or an ERR_PTR(). */
struct kjvm_instance *kjvm_registry_get(struct kjvm_call *call, u32 id);

/* The reaper's last step. */
void kjvm_resident_retire(struct kjvm_instance *instance);

/* Ends the residency, if any, of a VM that has been retired. */
void kjvm_resident_dismiss(struct kjvm_instance *instance);

/* Frees the resident VMs that have ended. Context: No file is open, and no VM lives. */
void kjvm_residents_exit(void);

/* Fills an answer with the @cause of struct kjvm_ioc_status, for a VM in @state. */
int kjvm_give_cause(struct kjvm_call *call, struct kjvm_answer *to,
		    struct kjvm_instance *instance, enum kjvm_state state);

/* The current library, with a reference; or NULL, with a refusal's text for -ENOPKG. */
struct kjvm_library *kjvm_current_library(struct kjvm_call *call);
void kjvm_drop_current_library(void);

/* Checks that the library has all modules that @options ask for. */
int kjvm_check_modules(struct kjvm_call *call, const struct kjvm_options *options,
		       const struct kjvm_library *library);
void kjvm_launch_free(struct kjvm_launch *launch);

#endif
