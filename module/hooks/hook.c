// SPDX-License-Identifier: GPL-2.0
/*
 * The registry of a VM's hooks. If several threads close a hook at once, the one that removes it
 * from the list detaches it.
 */
#include <linux/cred.h>
#include <linux/mm.h>
#include <linux/pid.h>
#include <linux/rcupdate.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "hooks/hook.h"
#include "hooks/lineage.h"
#include "runtime/stack/exception.h"
#include "runtime/thread/threads.h"

#define COUNTERS_SIZE (nr_cpu_ids * sizeof(struct kjvm_hook_counters))

/**
 * struct kjvm_hooks - the registry
 * @starter: who created the VM; constant
 * @loader: for hooks/bridge, or NULL; set once
 * @lineage: if the VM replaces another, the ID of the first in that chain; otherwise 0
 * @lock: guards the rest. Nobody waits for anything under it.
 * @list: the attached hooks, oldest first
 * @count: the attached hooks, plus those that are being plugged in
 * @last_id: the highest ID so far
 * @off_duty: new hooks start off duty
 */
struct kjvm_hooks {
	struct kjvm_starter starter;
	struct kjvm_bpf_loader *loader;
	u32 lineage;
	struct mutex lock;
	struct list_head list;
	u32 count;
	u32 last_id;
	bool off_duty;
};

u32 kjvm_lineage_of(const struct kjvm_sandbox *sandbox)
{
	return READ_ONCE(sandbox->hooks->lineage) ?: sandbox->id;
}

void kjvm_join_lineage(struct kjvm_sandbox *new, const struct kjvm_sandbox *old)
{
	WRITE_ONCE(new->hooks->lineage, kjvm_lineage_of(old));
}

u64 kjvm_hook_sum(const struct kjvm_hook *hook, enum kjvm_hook_counter counter)
{
	u64 sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu_ptr(hook->counters, cpu)->values[counter]);
	if (counter == KJVM_HOOK_LOST && hook->type->missed)
		sum += hook->type->missed(hook);
	return sum;
}

static void free_hook(struct kref *refs)
{
	struct kjvm_hook *hook = container_of(refs, struct kjvm_hook, refs);

	if (hook->counters) {
		free_percpu(hook->counters);
		kjvm_uncharge(&hook->sandbox->account, KJVM_USE_INTERNAL, COUNTERS_SIZE);
	}
	hook->type->free(hook);
}

void kjvm_hook_put(struct kjvm_hook *hook)
{
	might_sleep();
	if (hook)
		kref_put(&hook->refs, free_hook);
}

static int make_counters(struct kjvm_hook *hook)
{
	struct kjvm_account *account = &hook->sandbox->account;

	if (kjvm_charge(account, KJVM_USE_INTERNAL, COUNTERS_SIZE))
		return -ENOMEM;
	hook->counters = alloc_percpu_gfp(struct kjvm_hook_counters,
					  GFP_KERNEL_ACCOUNT | __GFP_NORETRY | __GFP_NOWARN);
	if (hook->counters)
		return 0;
	kjvm_uncharge(account, KJVM_USE_INTERNAL, COUNTERS_SIZE);
	return -ENOMEM;
}

static int reserve_id(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	struct kjvm_hooks *hooks = hook->sandbox->hooks;

	mutex_lock(&hooks->lock);
	if (hooks->count < KJVM_MAX_HOOKS && hooks->last_id < INT_MAX) {
		hooks->count++;
		hook->id = ++hooks->last_id;
	}
	mutex_unlock(&hooks->lock);
	if (hook->id)
		return 0;
	return kjvm_throw(thread, KJVM_IllegalStateException,
			  "too many hooks: a VM may have %d at once", KJVM_MAX_HOOKS);
}

static int plug(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	struct kjvm_hooks *hooks = hook->sandbox->hooks;
	int status = hook->type->plug ? hook->type->plug(thread, hook) : 0;
	int id = hook->id;

	mutex_lock(&hooks->lock);
	if (status)
		hooks->count--;
	else
		list_add_tail(&hook->node, &hooks->list);
	WRITE_ONCE(hook->on_duty, !hooks->off_duty);
	if (!status && !hook->type->is_support) {
		atomic_inc(&hook->sandbox->script.nr_hooks);
		kjvm_add_keepers(thread->vm, 1);
	}
	mutex_unlock(&hooks->lock);
	return status ?: id;
}

int kjvm_hook_attach(struct kjvm_thread *thread, struct kjvm_hook *hook,
		     const struct kjvm_hook_type *type, const char *format, ...)
{
	va_list arguments;
	int result;

	hook->type = type;
	hook->sandbox = thread->vm->sandbox;
	hook->daemon = type->is_support;
	kref_init(&hook->refs);
	INIT_LIST_HEAD(&hook->node);
	va_start(arguments, format);
	vsnprintf(hook->name, sizeof(hook->name), format, arguments);
	va_end(arguments);
	kjvm_make_printable(hook->name);

	result = make_counters(hook) ?: reserve_id(thread, hook) ?: plug(thread, hook);
	if (result < 0)
		kjvm_hook_put(hook);
	return result;
}

struct kjvm_hook *kjvm_hook_find(struct kjvm_sandbox *sandbox, u32 id,
				 const struct kjvm_hook_type *type)
{
	struct kjvm_hook *hook, *found = NULL;

	mutex_lock(&sandbox->hooks->lock);
	list_for_each_entry(hook, &sandbox->hooks->list, node) {
		if (hook->id == id && (!type || hook->type == type)) {
			kjvm_hook_get(hook);
			found = hook;
			break;
		}
	}
	mutex_unlock(&sandbox->hooks->lock);
	return found;
}

void kjvm_hook_set_daemon(struct kjvm_thread *thread, struct kjvm_hook *hook, bool daemon)
{
	struct kjvm_hooks *hooks = hook->sandbox->hooks;

	mutex_lock(&hooks->lock);
	if (!list_empty(&hook->node) && hook->daemon != daemon) {
		hook->daemon = daemon;
		kjvm_add_keepers(thread->vm, daemon ? -1 : 1);
	}
	mutex_unlock(&hooks->lock);
}

static bool take_out(struct kjvm_hook *hook)
{
	struct kjvm_hooks *hooks = hook->sandbox->hooks;
	bool attached;

	mutex_lock(&hooks->lock);
	attached = !list_empty(&hook->node);
	list_del_init(&hook->node);
	hooks->count -= attached;
	atomic_sub(attached && !hook->type->is_support, &hook->sandbox->script.nr_hooks);
	mutex_unlock(&hooks->lock);
	return attached;
}

int kjvm_hook_detach(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	int status;

	if (!take_out(hook))
		return 0;
	kjvm_enter_safe_region(&thread->mutator);
	if (hook->type->unplug)
		hook->type->unplug(hook);
	if (hook->type->wait)
		hook->type->wait(hook);
	status = kjvm_leave_safe_region(&thread->mutator);
	if (!hook->daemon)
		kjvm_add_keepers(thread->vm, -1);
	kjvm_hook_put(hook);
	return status;
}

bool kjvm_hooks_are_busy(struct kjvm_sandbox *sandbox)
{
	struct kjvm_hook *hook;
	bool busy = false;

	mutex_lock(&sandbox->hooks->lock);
	list_for_each_entry(hook, &sandbox->hooks->list, node)
		busy |= hook->type->is_busy && hook->type->is_busy(hook);
	mutex_unlock(&sandbox->hooks->lock);
	return busy;
}

static bool decides(const struct kjvm_hook *hook)
{
	return hook->type->leave_vm;
}

bool kjvm_hooks_decide(struct kjvm_sandbox *sandbox)
{
	struct kjvm_hook *hook;
	bool any = false;

	mutex_lock(&sandbox->hooks->lock);
	list_for_each_entry(hook, &sandbox->hooks->list, node)
		any |= decides(hook);
	mutex_unlock(&sandbox->hooks->lock);
	return any;
}

/*
 * Of the deciding hooks that are off duty, puts on duty the one that an event meets first. Returns
 * false if there is none.
 */
static bool put_next_on_duty(struct kjvm_hooks *hooks)
{
	struct kjvm_hook *hook, *first = NULL;

	mutex_lock(&hooks->lock);
	list_for_each_entry(hook, &hooks->list, node)
		if (decides(hook) && !hook->on_duty && !hook->is_guard &&
		    (!first || hook->position <= first->position))
			first = hook;
	if (first)
		WRITE_ONCE(first->on_duty, true);
	else
		hooks->off_duty = false;
	mutex_unlock(&hooks->lock);
	return first;
}

/*
 * The hooks come on duty one at a time, in the order in which a packet meets them. After each, a
 * grace period lets the packets that passed it while it was off duty finish their way through the
 * later hooks.
 *
 * Suppose that all came on duty at once. A packet could pass the first hook just before that, and
 * then be held by the second. When it was released, the replaced VM's hooks would be off duty, so
 * neither VM would have applied the first hook's rules to it.
 */
void kjvm_hooks_go_on_duty(struct kjvm_sandbox *sandbox)
{
	while (put_next_on_duty(sandbox->hooks))
		synchronize_rcu_expedited();
}

void kjvm_hooks_go_off_duty(struct kjvm_sandbox *sandbox)
{
	struct kjvm_hooks *hooks = sandbox->hooks;
	struct kjvm_hook *hook;
	bool any = false;

	mutex_lock(&hooks->lock);
	hooks->off_duty = true;
	list_for_each_entry(hook, &hooks->list, node) {
		WRITE_ONCE(hook->on_duty, false);
		any |= decides(hook);
	}
	mutex_unlock(&hooks->lock);
	if (any)
		synchronize_rcu_expedited();
}

static bool is_guard(struct kjvm_hook *hook)
{
	return hook->is_guard;
}

static bool guards_nothing(struct kjvm_hook *hook)
{
	return !hook->is_guard || !hook->on_duty || !hook->type->is_plugged(hook);
}

static void detach_each(struct kjvm_hooks *hooks, bool (*is_chosen)(struct kjvm_hook *hook))
{
	struct kjvm_hook *hook, *next;
	LIST_HEAD(chosen);

	mutex_lock(&hooks->lock);
	list_for_each_entry_safe(hook, next, &hooks->list, node) {
		if (is_chosen(hook)) {
			list_move_tail(&hook->node, &chosen);
			hooks->count--;
		}
	}
	mutex_unlock(&hooks->lock);

	list_for_each_entry(hook, &chosen, node) {
		if (hook->type->unplug)
			hook->type->unplug(hook);
		cond_resched();
	}
	list_for_each_entry(hook, &chosen, node) {
		if (hook->type->wait)
			hook->type->wait(hook);
		cond_resched();
	}
	list_for_each_entry_safe(hook, next, &chosen, node)
		kjvm_hook_put(hook);
}

bool kjvm_hooks_end_run(struct kjvm_sandbox *sandbox)
{
	struct kjvm_hooks *hooks = sandbox->hooks;
	bool crashed = kjvm_has_crashed(sandbox);
	struct kjvm_hook *hook;

	mutex_lock(&hooks->lock);
	hooks->off_duty = true;
	atomic_set(&sandbox->script.nr_hooks, 0);
	list_for_each_entry(hook, &hooks->list, node)
		if (crashed && decides(hook))
			WRITE_ONCE(hook->is_guard, true);
	mutex_unlock(&hooks->lock);
	detach_each(hooks, guards_nothing);

	/*
	 * The VM has no thread left, so nobody else changes the list, and it can be read without
	 * the lock.
	 */
	if (!list_empty(&hooks->list))
		synchronize_rcu();
	list_for_each_entry(hook, &hooks->list, node)
		hook->type->leave_vm(hook);
	return !list_empty(&hooks->list);
}

void kjvm_hooks_drop_guards(struct kjvm_sandbox *sandbox)
{
	detach_each(sandbox->hooks, is_guard);
}

static void describe(const struct kjvm_hook *hook, struct kjvm_hook_info *info)
{
	*info = (struct kjvm_hook_info){
		.id = hook->id,
		.flags = (hook->daemon ? KJVM_HOOK_DAEMON : 0) |
			 (hook->is_guard ? KJVM_HOOK_GUARD : 0),
	};
	strscpy(info->kind, hook->type->kind, sizeof(info->kind));
	strscpy(info->name, hook->name, sizeof(info->name));
	for (enum kjvm_hook_counter counter = 0; counter < KJVM_NR_HOOK_COUNTERS; counter++)
		info->counters[counter] = kjvm_hook_sum(hook, counter);
}

struct kjvm_hook_info *kjvm_hooks_list(struct kjvm_sandbox *sandbox, u32 *count)
{
	struct kjvm_hooks *hooks = sandbox->hooks;
	struct kjvm_hook_info *infos;
	struct kjvm_hook *hook;

	*count = 0;
	mutex_lock(&hooks->lock);
	infos = kvmalloc(array_size(hooks->count, sizeof(*infos)), GFP_KERNEL_ACCOUNT);
	list_for_each_entry(hook, &hooks->list, node) {
		if (infos && !hook->type->is_support)
			describe(hook, &infos[(*count)++]);
		cond_resched();
	}
	mutex_unlock(&hooks->lock);
	return infos;
}

const struct kjvm_starter *kjvm_starter_of(const struct kjvm_sandbox *sandbox)
{
	return &sandbox->hooks->starter;
}

struct kjvm_bpf_loader **kjvm_bpf_loader_slot(struct kjvm_sandbox *sandbox)
{
	return &sandbox->hooks->loader;
}

int kjvm_hooks_init(struct kjvm_sandbox *sandbox)
{
	sandbox->hooks = kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL, sizeof(*sandbox->hooks));
	if (!sandbox->hooks)
		return -ENOMEM;
	sandbox->hooks->starter = (struct kjvm_starter){
		.process = get_pid(task_tgid(current)),
		.is_root = uid_eq(current_euid(), GLOBAL_ROOT_UID),
	};
	mutex_init(&sandbox->hooks->lock);
	INIT_LIST_HEAD(&sandbox->hooks->list);
	return 0;
}

void kjvm_hooks_destroy(struct kjvm_sandbox *sandbox)
{
	if (sandbox->hooks)
		put_pid(sandbox->hooks->starter.process);
	kjvm_free(sandbox->hooks);
}
