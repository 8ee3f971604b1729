/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The registry of what a VM has attached to the kernel. A hook of any kind is
 * detached in three steps, when Java closes it or its VM ends: make it
 * unreachable, wait for those who had reached it, free it.
 *
 * A deciding hook is one that gives verdicts on events, such as a packet filter. Such a hook
 * outlives a crash of its VM. It then stays attached as a guard, and gives every event its failure
 * verdict, until the program has been restarted, replaced or stopped.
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
struct kjvm_bpf_loader;
struct kjvm_thread;
struct pid;

/**
 * struct kjvm_hook_type - one kind of hook
 * @kind: its name for the tools
 * @is_support: hooks of this kind only serve other hooks. They are not listed, and do not keep the
 *	VM alive.
 * @plug: Makes the hook reachable, with its counters ready. Returns a status
 *	(runtime/thread.h); after a failure only @free is called. No GC point.
 * @unplug: makes the hook unreachable for new events
 * @wait: Waits for the events that reached the hook before @unplug. It must never wait for Java
 *	code, because a handler may close its own hook. Whatever is still in progress afterwards
 *	must have a reference to the hook.
 * @missed: returns how many events the kernel lost before they reached the hook
 * @is_busy: returns whether the hook has held events
 * @leave_vm: Only deciding hooks have this. It is called when the hook has become a guard, and no
 *	new event can reach the VM. It must release the held events and drop its pointers to the VM,
 *	which is about to be freed.
 * @is_plugged: for a deciding hook, returns whether the thing that it was attached to still exists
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
 * @on_duty: While this is false, a deciding hook lets every event pass, because a guard or another
 *	VM's hook is doing its work. It changes under the registry's lock.
 * @is_guard: its VM has crashed, and it gives its failure verdict; under the same lock
 * @position: a deciding hook's place on an event's path, the lowest first. Of two hooks with the
 *	same position, an event meets the newer one first.
 * @type: its kind
 * @sandbox: the sandbox of the VM that attached it
 * @refs: one while it is attached, and one for each other user
 * @id: the number by which Java refers to it
 * @node: in the registry, under the registry's lock
 * @daemon: it does not keep the VM alive; under the same lock
 * @name: for the tools; printable ASCII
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
 * @hook: the caller gives up ownership; the hook is freed if this fails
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

/* Accepts NULL. May sleep. */
void kjvm_hook_put(struct kjvm_hook *hook);

/*
 * Neither function affects a hook that is already detached. kjvm_hook_detach() is a GC point, and
 * returns 0 or -EINTR.
 */
int kjvm_hook_detach(struct kjvm_thread *thread, struct kjvm_hook *hook);
void kjvm_hook_set_daemon(struct kjvm_thread *thread, struct kjvm_hook *hook, bool daemon);

/* The process that created the VM, which may have ended since, and whether it ran as root. */
struct kjvm_starter {
	struct pid *process;
	bool is_root;
};

const struct kjvm_starter *kjvm_starter_of(const struct kjvm_sandbox *sandbox);

/* Where hooks/bridge keeps the VM's loader. */
struct kjvm_bpf_loader **kjvm_bpf_loader_slot(struct kjvm_sandbox *sandbox);

/*
 * The rest is for device/, and may sleep. The task that calls kjvm_hooks_init() is recorded as the
 * starter.
 */

int kjvm_hooks_init(struct kjvm_sandbox *sandbox);
void kjvm_hooks_destroy(struct kjvm_sandbox *sandbox);

/* Whether any attached hook is busy. Never waits for the VM. */
bool kjvm_hooks_are_busy(struct kjvm_sandbox *sandbox);

/* Whether the VM has a deciding hook. A guard counts too. */
bool kjvm_hooks_decide(struct kjvm_sandbox *sandbox);

/*
 * These put the VM's deciding hooks on or off duty, including hooks that it attaches later. Going
 * on duty leaves guards unchanged. When either returns, no event in flight still sees the old
 * state.
 */
void kjvm_hooks_go_on_duty(struct kjvm_sandbox *sandbox);
void kjvm_hooks_go_off_duty(struct kjvm_sandbox *sandbox);

/*
 * Detaches the hooks of a VM that has no thread left. After a crash, the deciding hooks stay and
 * become guards. Returns whether there are guards, from this run or an earlier one. The hooks of
 * the next run will start off duty.
 */
bool kjvm_hooks_end_run(struct kjvm_sandbox *sandbox);

void kjvm_hooks_drop_guards(struct kjvm_sandbox *sandbox);

/* Frees a VM's carriers, once it has no thread and no hook but guards left. */
void kjvm_carriers_destroy(struct kjvm_carriers *pool);

/*
 * Returns an array that the caller frees with kvfree(), or NULL if memory is short. Never waits for
 * the VM.
 */
struct kjvm_hook_info *kjvm_hooks_list(struct kjvm_sandbox *sandbox, u32 *count);

#endif
