/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The registry of what a VM has attached to the kernel. A hook of any kind is
 * detached in three steps, when Java closes it or its VM ends: make it
 * unreachable, wait for those who had reached it, free it.
 *
 * A hook that decides on events, such as a packet filter, belongs to the script rather than to
 * one run of its program. After a crash it stays as a guard, and gives its failure verdict,
 * until the program has been restarted, replaced or stopped.
 *
 * The subfolders of hooks/ need a real kernel, and the hosted build leaves them
 * out: see KJVM_KERNEL_NATIVE_CLASSES.
 */
#ifndef KJVM_HOOKS_HOOK_H
#define KJVM_HOOKS_HOOK_H

#include <linux/kref.h>
#include <linux/list.h>
#include <linux/percpu.h>

#include "sandbox/sandbox.h"
#include "uapi/kjvm_hooks.h"

#define KJVM_MAX_HOOKS 4096

struct kjvm_carriers;
struct kjvm_hook;
struct kjvm_thread;
struct pid;

/**
 * struct kjvm_hook_type - one kind of hook
 * @kind: its name for the tools
 * @is_support: it only serves other hooks: it is not listed and keeps no VM alive
 * @plug: Makes the hook reachable, with its counters ready. Returns a status
 *	(runtime/thread.h); after a failure only @free is called. No GC point.
 * @unplug: makes it unreachable
 * @wait: Waits for those who had reached it, but never for Java: a handler may
 *	close its own hook. What is still under way holds a reference.
 * @missed: events that were lost before the hook could count them
 * @is_busy: whether it holds events that are yet to get their verdict
 * @leave_vm: Only a hook that decides has this. It has become a guard, and no new event reaches
 *	its VM: it gives a verdict to what it holds, and forgets the VM, which is about to go.
 * @is_plugged: for such a hook, whether what it was attached to is still there
 * @free: frees the structure that the hook is part of, after the last reference
 *
 * Only @free is required. All but @missed may sleep. @unplug and @wait run in
 * a safe region, or when the VM has no thread left but still has its heap.
 */
struct kjvm_hook_type {
	const char *kind;
	bool is_support;
	int (*plug)(struct kjvm_thread *thread, struct kjvm_hook *hook);
	void (*unplug)(struct kjvm_hook *hook);
	void (*wait)(struct kjvm_hook *hook);
	u64 (*missed)(const struct kjvm_hook *hook);
	bool (*is_busy)(struct kjvm_hook *hook);
	void (*leave_vm)(struct kjvm_hook *hook);
	bool (*is_plugged)(struct kjvm_hook *hook);
	void (*free)(struct kjvm_hook *hook);
};

struct kjvm_hook_counters {
	u64 values[KJVM_NR_HOOK_COUNTERS];
};

/**
 * struct kjvm_hook - what all hooks have; part of a larger, zeroed structure
 * @counters: each CPU's share
 * @on_duty: if it is not, a hook that decides lets every event pass, because another hook
 *	still or already does its work; changes under the registry's lock
 * @is_guard: its VM has crashed, and it gives its failure verdict; under the same lock
 * @position: where such a hook stands on an event's way, the lowest first. Among equals, an
 *	event meets the one that was attached last first.
 * @type: its kind
 * @sandbox: whose it is
 * @refs: one while it is attached, and one for each other user
 * @id: its name for Java
 * @node: in the registry, under the registry's lock
 * @daemon: it does not keep the VM alive; under the same lock
 * @name: printable
 */
struct kjvm_hook {
	struct kjvm_hook_counters __percpu *counters;
	bool on_duty, is_guard;
	u64 position;
	const struct kjvm_hook_type *type;
	struct kjvm_sandbox *sandbox;
	struct kref refs;
	u32 id;
	struct list_head node;
	bool daemon;
	char name[KJVM_HOOK_NAME_SIZE];
};

/* Context: Any, NMI included. */
static __always_inline void kjvm_hook_count(struct kjvm_hook *hook, enum kjvm_hook_counter counter,
					    u64 amount)
{
	this_cpu_add(hook->counters->values[counter], amount);
}

u64 kjvm_hook_sum(const struct kjvm_hook *hook, enum kjvm_hook_counter counter);

/**
 * kjvm_hook_attach() - plug a hook in, and have it keep its VM alive
 * @thread: the caller
 * @hook: taken over: it is freed if this fails
 * @type: its kind
 * @format: its name
 * @...: for @format
 *
 * Context: May sleep. No GC point.
 * Return: Its ID, above 0, or a status (runtime/thread.h).
 */
__printf(4, 5) int kjvm_hook_attach(struct kjvm_thread *thread, struct kjvm_hook *hook,
				    const struct kjvm_hook_type *type, const char *format, ...);

/* An attached hook, with a reference; or NULL. A NULL @type matches all. May sleep. */
struct kjvm_hook *kjvm_hook_find(struct kjvm_sandbox *sandbox, u32 id,
				 const struct kjvm_hook_type *type);

/* Any context. No reference may outlast the VM. */
static inline void kjvm_hook_get(struct kjvm_hook *hook)
{
	kref_get(&hook->refs);
}

/* Takes NULL. May sleep. */
void kjvm_hook_put(struct kjvm_hook *hook);

/* Both do nothing to a hook that is detached already. A GC point; returns 0 or -EINTR. */
int kjvm_hook_detach(struct kjvm_thread *thread, struct kjvm_hook *hook);
void kjvm_hook_set_daemon(struct kjvm_thread *thread, struct kjvm_hook *hook, bool daemon);

/* Who created the VM: the process, which may have ended since, and whether its user is root. */
struct kjvm_starter {
	struct pid *process;
	bool is_root;
};

const struct kjvm_starter *kjvm_starter_of(const struct kjvm_sandbox *sandbox);

/* The device's side; all of it may sleep. The task that initialises is the starter. */

int kjvm_hooks_init(struct kjvm_sandbox *sandbox);
void kjvm_hooks_destroy(struct kjvm_sandbox *sandbox);

/* Whether any attached hook is busy. Never waits for the VM. */
bool kjvm_hooks_are_busy(struct kjvm_sandbox *sandbox);

/* Whether it has a hook that decides, be that only a guard. */
bool kjvm_hooks_decide(struct kjvm_sandbox *sandbox);

/*
 * Both change the hooks that decide, and those that will be attached. The first leaves guards
 * as they are. When either returns, every event in flight sees the change.
 */
void kjvm_hooks_go_on_duty(struct kjvm_sandbox *sandbox);
void kjvm_hooks_go_off_duty(struct kjvm_sandbox *sandbox);

/*
 * Detaches all hooks of a VM that has no thread left, except that after a crash those which
 * decide become guards. Returns whether there are any guards, from this run or an earlier one.
 * The hooks of the next run will start off duty.
 */
bool kjvm_hooks_end_run(struct kjvm_sandbox *sandbox);

void kjvm_hooks_drop_guards(struct kjvm_sandbox *sandbox);

/* Frees a VM's carriers, once it has no thread and no hook but guards left. */
void kjvm_carriers_destroy(struct kjvm_carriers *pool);

/* An array for kvfree(), or NULL for lack of memory. Never waits for the VM. */
struct kjvm_hook_info *kjvm_hooks_list(struct kjvm_sandbox *sandbox, u32 *count);

#endif
