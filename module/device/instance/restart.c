// SPDX-License-Identifier: GPL-2.0
/*
 * What the reaper does when a resident VM crashes. The VM's filters stay as guards, so no packet
 * passes unfiltered. The sandbox still has the options and the whole class path, so a new VM is
 * started in it. The guards are removed only when the new VM is ready and its own filters are on
 * duty.
 */

#include <linux/jiffies.h>
#include <linux/kernel.h>
#include <linux/printk.h>

#include "device/instance/instance.h"
#include "hooks/hook.h"
#include "sandbox/resident/control.h"
#include "sandbox/sockets/sockets.h"

/* The delay before a restart doubles with each crash, until a VM has lived for a while. */
#define FIRST_DELAY_MS		100
#define LONGEST_DELAY_MS	(30 * MSEC_PER_SEC)
#define STEADY_NS		(60 * NSEC_PER_SEC)

#define NO_PHASE		U32_MAX

struct kjvm_crashes kjvm_crashes_of(struct kjvm_instance *instance)
{
	struct kjvm_crashes crashes;

	spin_lock(&instance->sandbox.lock);
	crashes = instance->crashes;
	spin_unlock(&instance->sandbox.lock);
	return crashes;
}

/*
 * Reports a crash or a restart. For a VM with the grant "net", the line goes to the script's log
 * and to the kernel's. For any other VM it goes only to the kernel's log, with a rate limit,
 * because any user can make such VMs crash.
 */
static void tell(struct kjvm_instance *instance, const char *what, const char *cause,
		 const char *sequel)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	const char *name = sandbox->options.name ?: "no name";

	if (kjvm_granted(sandbox, KJVM_GRANT_NET)) {
		pr_warn("kjvm: VM %u (%s) %s%s%s\n", sandbox->id, name, what, cause, sequel);
		kjvm_log(sandbox, KJVM_STREAM_STDERR, "kjvm: VM %u %s%s%s\n", sandbox->id, what,
			 cause, sequel);
	} else {
		pr_warn_ratelimited("kjvm: VM %u (%s) %s%s%s\n", sandbox->id, name, what, cause,
				    sequel);
	}
}

static void record_crash(struct kjvm_instance *instance, bool is_down)
{
	struct kjvm_crashes *crashes = &instance->crashes;
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	const char *cause = sandbox->exit.cause;

	spin_lock(&sandbox->lock);
	crashes->is_down = is_down;
	if (sandbox->exit.by_itself)
		snprintf(crashes->cause, sizeof(crashes->cause),
			 "the program exited with status %d", sandbox->exit.status);
	else
		strscpy(crashes->cause, *cause ? cause : "the VM was killed",
			sizeof(crashes->cause));
	spin_unlock(&sandbox->lock);
}

static void drop_guards(struct kjvm_instance *instance)
{
	kjvm_hooks_drop_guards(&instance->sandbox);
	kjvm_sockets_drop_kept(&instance->sandbox);
	spin_lock(&instance->sandbox.lock);
	instance->crashes.is_down = false;
	spin_unlock(&instance->sandbox.lock);
}

/* Returns when the VM has been killed and has no thread left. */
static void follow_restarted_vm(struct kjvm_instance *instance)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;

	if (kjvm_sandbox_join(sandbox, KJVM_PHASE_READY))
		return;
	if (READ_ONCE(sandbox->script.phase) == KJVM_PHASE_READY) {
		kjvm_hooks_go_on_duty(sandbox);
		drop_guards(instance);
		tell(instance, "has been restarted, and is ready", "", "");
	} else {
		kjvm_sandbox_kill_for(sandbox, "main() threw an exception after a restart");
	}
	kjvm_sandbox_join(sandbox, NO_PHASE);
}

static bool has_no_vm(const struct kjvm_instance *instance)
{
	/* kjvm_instance_put_vm() clears the pointer last, so this also sees all of the teardown. */
	return !smp_load_acquire(&instance->vm);
}

/* Returns false if a stop comes first. */
static bool restart(struct kjvm_instance *instance, u32 delay_ms, bool has_guards)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	struct kjvm_error error = {};
	char sequel[96];
	bool revived;

	snprintf(sequel, sizeof(sequel), "; %s until it restarts, in %u.%u s",
		 has_guards ? "its filters give their failure verdict" : "its clients wait",
		 delay_ms / 1000, delay_ms % 1000 / 100);
	tell(instance, "is down: ", instance->crashes.cause, sequel);
	wait_event_idle_timeout(sandbox->reaper, kjvm_is_stopping(sandbox),
				msecs_to_jiffies(delay_ms));
	/* A tool may still be reading the old VM, and the sandbox must stay killed until then. */
	wait_event_idle(sandbox->reaper, has_no_vm(instance) || kjvm_is_stopping(sandbox));

	mutex_lock(&instance->run_lock);
	revived = kjvm_sandbox_revive(sandbox);
	if (revived) {
		spin_lock(&sandbox->lock);
		instance->crashes.restarts++;
		spin_unlock(&sandbox->lock);
		kjvm_instance_launch(instance, &error);
	}
	mutex_unlock(&instance->run_lock);
	return revived;
}

static void stay_down(struct kjvm_instance *instance)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;

	tell(instance, "is down: ", instance->crashes.cause,
	     "; its filters give their failure verdict until it is replaced or stopped");
	kjvm_instance_announce_end(instance);
	wait_event_idle(sandbox->reaper, kjvm_is_stopping(sandbox));
}

/*
 * Cleans up after a VM that has no thread left, and restarts it if it should. Returns whether a new
 * VM was started.
 */
static bool recover(struct kjvm_instance *instance, u32 *delay_ms)
{
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	bool has_guards = kjvm_instance_end_run(instance);
	bool may_restart = !sandbox->options.no_restart && !kjvm_is_out_of_cpu_time(sandbox);
	bool goes_on;

	if (!kjvm_has_crashed(sandbox))
		return false;
	/* A server is restarted too. If it will not be, its clients are better refused at once. */
	if (!may_restart)
		kjvm_sockets_drop_kept(sandbox);
	goes_on = has_guards || kjvm_sockets_are_kept(sandbox);
	record_crash(instance, goes_on);
	if (!goes_on) {
		tell(instance, "has failed: ", instance->crashes.cause, "");
		return false;
	}
	if (!may_restart) {
		stay_down(instance);
		return false;
	}
	if (kjvm_uptime_ns(sandbox) >= STEADY_NS)
		*delay_ms = 0;
	*delay_ms = clamp_t(u32, 2 * *delay_ms, FIRST_DELAY_MS, LONGEST_DELAY_MS);
	return restart(instance, *delay_ms, has_guards);
}

void kjvm_supervise(struct kjvm_instance *instance)
{
	u32 delay_ms = 0;

	kjvm_sandbox_join(&instance->sandbox, NO_PHASE);
	while (recover(instance, &delay_ms))
		follow_restarted_vm(instance);
	drop_guards(instance);
}
