/* SPDX-License-Identifier: GPL-2.0 */
/* An instance is a VM as the device sees it: who owns it, how it is found, and how it ends. */
#ifndef KJVM_DEVICE_INSTANCE_INSTANCE_H
#define KJVM_DEVICE_INSTANCE_INSTANCE_H

#include <linux/completion.h>
#include <linux/cred.h>
#include <linux/kref.h>
#include <linux/pid.h>

#include "device/call/call.h"
#include "sandbox/sandbox.h"

struct kjvm_capture;
struct kjvm_asking;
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
 * @holders: One for its open file, and one while it is resident. Releasing the last kills the VM
 *	and frees its ID.
 * @node: in the registry, under the registry's lock
 * @owner: who created it
 * @creator: the process that created it
 * @options_account: pays for the options, which are parsed before the sandbox and its account exist
 * @reaper: the kernel thread that joins the VM's threads, destroys it and restarts it
 * @reaped: completed when the reaper has finished
 * @run_lock: keeps the VM from being started and ended at the same time
 * @vm: from a start until it is destroyed; use kjvm_instance_get_vm()
 * @vm_refs: one from the VM's start until its end, and one for each other user of @vm
 * @named: looking up its name finds this VM; under the registry's lock
 * @committed: KJVM_IOC_COMMIT has succeeded, or is under way
 * @resident: the VM is resident, which counts as one of @holders
 * @retired: the reaper has called kjvm_resident_retire()
 * @ended_node: in resident.c's list of ended VMs, while it is both @resident and @retired
 * @started: @sandbox.launch is constant, and the VM was made; set once
 * @ended: it has no threads left, and never will have; set once
 * @crashes: the record of its crashes and restarts
 * @successor: the ID of the VM that has replaced it, or 0; set once
 * @nr_reports: how many open files have a report on it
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
 * @inspected: the VM of @report, with a reference. It is set with cmpxchg() before the report
 *	starts, so that a file gets only one report.
 * @report: the file's report; set once
 * @capture: the file's capture; set once
 * @lock: guards @asking
 * @asking: the file's question, with a reference; or NULL
 */
struct kjvm_client {
	struct kjvm_instance *own, *followed;
	struct kjvm_instance *inspected;
	struct kjvm_report *report;
	struct kjvm_capture *capture;
	spinlock_t lock;
	struct kjvm_asking *asking;
};

void kjvm_client_close_report(struct kjvm_client *client);
void kjvm_client_abandon_question(struct kjvm_client *client);

static inline struct kjvm_client *kjvm_client_of(struct file *file)
{
	return file->private_data;
}

/* The file's own VM, or NULL. It lasts as long as the file. */
static inline struct kjvm_instance *kjvm_instance_of(struct file *file)
{
	/*
	 * kjvm_ioctl_create() publishes the instance with cmpxchg(). This acquire ensures that
	 * another thread using the same file sees it fully initialised.
	 */
	return smp_load_acquire(&kjvm_client_of(file)->own);
}

static inline bool kjvm_instance_started(const struct kjvm_instance *instance)
{
	/*
	 * make_and_start_vm() sets this with a release, so a caller that gets true also sees the
	 * sandbox's launch.
	 */
	return smp_load_acquire(&instance->started);
}

static inline bool kjvm_instance_ended(const struct kjvm_instance *instance)
{
	/*
	 * kjvm_instance_announce_end() sets this with a release, so a caller that gets true also
	 * sees the exit status and all output.
	 */
	return smp_load_acquire(&instance->ended);
}

enum kjvm_state kjvm_instance_state(const struct kjvm_instance *instance);

/**
 * kjvm_instance_get_vm() - keep the VM of @call->instance from being destroyed
 * @call: the request
 *
 * The VM may still be killed and lose its threads. Dropping the last reference destroys the VM, so
 * kjvm_instance_put_vm() may sleep. The caller must still have its reference to the instance then.
 *
 * Return: The VM; or ERR_PTR(-ESRCH), with a text, if it has not started or has ended.
 */
struct kjvm_vm *kjvm_instance_get_vm(struct kjvm_call *call);
void kjvm_instance_put_vm(struct kjvm_instance *instance);

/* Like kjvm_instance_get_vm(), but needs no request. Returns NULL if the VM is not running. */
struct kjvm_vm *kjvm_instance_try_get_vm(struct kjvm_instance *instance);

/*
 * Creates the VM and starts it. Unless the request is refused beforehand, the sandbox takes over
 * the contents of @launch, which is left zeroed.
 */
int kjvm_instance_start(struct kjvm_call *call, struct kjvm_launch *launch);

/* Makes a VM and starts its main thread. A failure kills the sandbox. Context: Under @run_lock. */
int kjvm_instance_launch(struct kjvm_instance *instance, struct kjvm_error *error);

/* For the reaper, once the VM has no thread left. Returns whether it has left guards. */
bool kjvm_instance_end_run(struct kjvm_instance *instance);

/* Marks the VM as ended for good, and wakes those who wait for that. */
void kjvm_instance_announce_end(struct kjvm_instance *instance);

/* The reaper's work: it returns when the VM has ended for good, and has no hook left. */
void kjvm_supervise(struct kjvm_instance *instance);

struct kjvm_crashes kjvm_crashes_of(struct kjvm_instance *instance);

/*
 * Refuses to replace @old from the network namespace @net if @old filters another namespace, which
 * would be left unfiltered.
 */
int kjvm_check_same_network(struct kjvm_call *call, struct kjvm_instance *old,
			    struct kjvm_namespace net);
struct kjvm_namespace kjvm_callers_network(void);

/* Puts @call->instance in the place of the VM that it replaces, as KJVM_IOC_COMMIT describes. */
int kjvm_swap(struct kjvm_call *call);

/* Begins a stop, as KJVM_IOC_STOP describes it. */
void kjvm_instance_stop(struct kjvm_instance *instance, u32 grace_ms, int status);

/*
 * Drops a holder. Dropping the last one removes the VM from the registry, kills it and waits for
 * its end.
 */
void kjvm_instance_release(struct kjvm_instance *instance);
void kjvm_instance_put(struct kjvm_instance *instance);

/* Gives the VM an ID, and makes it findable by that ID. */
void kjvm_registry_add(struct kjvm_instance *instance);
void kjvm_registry_remove(struct kjvm_instance *instance);

/* Whether a VM of this kjvm_lineage_of() has filters or guards, or may yet have some. */
bool kjvm_lineage_is_alive(u32 lineage);

/*
 * Registers the VM under its name. This fails if a live VM of the same owner has that name, unless
 * it is the VM that this one replaces. A replacement takes the name only when @swap is true; until
 * then the call only checks.
 */
int kjvm_registry_claim_name(struct kjvm_call *call, struct kjvm_instance *instance, bool swap);

/* Refuses a caller who lacks a right that the grants of @instance rest on. */
int kjvm_check_control(struct kjvm_call *call, const struct kjvm_instance *instance);

/* Refuses a caller who may not see and control @instance. */
int kjvm_check_reach(struct kjvm_call *call, const struct kjvm_instance *instance);

/*
 * Returns the VM with this @id, with a reference; or an ERR_PTR() if there is none or the caller
 * may not control it.
 */
struct kjvm_instance *kjvm_registry_get(struct kjvm_call *call, u32 id);

/* The reaper's last step. */
void kjvm_resident_retire(struct kjvm_instance *instance);

/* If a retired VM is resident, drops the holder that keeps it so. */
void kjvm_resident_dismiss(struct kjvm_instance *instance);

/* Frees the resident VMs that have ended. Context: No file is open, and no VM is running. */
void kjvm_residents_exit(void);

/* Fills an answer with the @cause of struct kjvm_ioc_status, for a VM in @state. */
int kjvm_give_cause(struct kjvm_call *call, struct kjvm_answer *to,
		    struct kjvm_instance *instance, enum kjvm_state state);

/*
 * Returns the current library with a reference. If there is none, returns NULL and sets the text
 * for a refusal with -ENOPKG.
 */
struct kjvm_library *kjvm_current_library(struct kjvm_call *call);
void kjvm_drop_current_library(void);

/* Checks that the library has all modules that @options ask for. */
int kjvm_check_modules(struct kjvm_call *call, const struct kjvm_options *options,
		       const struct kjvm_library *library);
void kjvm_launch_free(struct kjvm_launch *launch);

#endif
