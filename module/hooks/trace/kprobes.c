// SPDX-License-Identifier: GPL-2.0
/*
 * Probes at the entry and the return of kernel functions. A probe covers every function that has
 * its name or matches its pattern, and follows modules as they come and go. Unregistering a kprobe
 * waits for its running handlers.
 */
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "hooks/trace/calls.h"

/* How many calls of one function a return probe can follow at once. Many may be asleep in it. */
#define MAX_CALLS	min(512 + 8 * nr_cpu_ids, 4096U)

/*
 * The kernel may place a probe this many bytes into a function, after the instruction that marks a
 * target of indirect calls.
 */
#define MAX_OFFSET	4

/* Sites are unregistered in batches of this size, and each batch waits for one grace period. */
#define BATCH		32

/**
 * struct function_probe - a kprobe or a return probe
 * @probe: the common part; its name is the function's name
 * @at_return: true for a return probe
 * @more_args: how many arguments it records after the first six
 * @search: adds a site for each function that is found
 * @notifier: called when a module is loaded or unloaded
 * @lock: guards changes to @sites, which may also be read under RCU
 * @sites: one for each function of that name
 */
struct function_probe {
	struct kjvm_probe probe;
	bool at_return;
	u32 more_args;
	struct kjvm_function_search search;
	struct notifier_block notifier;
	struct mutex lock;
	struct list_head sites;
};

struct site {
	struct kjvm_probe *probe;
	struct list_head node;
	struct kretprobe returns;	/* an entry probe uses only its kprobe */
};

static struct function_probe *function_of(const struct kjvm_probe *probe)
{
	return container_of(probe, struct function_probe, probe);
}

/* On arm64, the kernel's function gives only the eight arguments that are in registers. */
static u64 later_argument(struct pt_regs *regs, u32 index)
{
	u64 word;

	if (!IS_ENABLED(CONFIG_ARM64) || index < 8)
		return regs_get_kernel_argument(regs, index);
	return kjvm_peek_kernel(&word, (u64 *)kernel_stack_pointer(regs) + index - 8) ? word : 0;
}

static void get_arguments(struct pt_regs *regs, u32 more_args, u64 *data)
{
	for (u32 i = 0; i < KJVM_PROBE_ARGS; i++)
		data[i] = regs_get_kernel_argument(regs, i);
	for (u32 i = 0; i < more_args; i++)
		data[KJVM_PROBE_MORE_ARGS + i] = later_argument(regs, KJVM_PROBE_ARGS + i);
}

static int on_entry(struct kprobe *kprobe, struct pt_regs *regs)
{
	struct kjvm_probe *probe = container_of(kprobe, struct site, returns.kp)->probe;

	if (kjvm_wants_call(probe) && !kjvm_probe_just_count(probe)) {
		u32 more_args = function_of(probe)->more_args;
		struct kjvm_call call = {};

		get_arguments(regs, more_args, call.data);
		kjvm_fire_at_entry(probe, &call, more_args, (unsigned long)kprobe->addr);
	}
	return 0;
}
NOKPROBE_SYMBOL(on_entry);

/* Returns 0 to have the return reported. */
static int on_call(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kretprobe *returns = get_kretprobe(instance);
	struct kjvm_call *call = (struct kjvm_call *)instance->data;
	struct kjvm_probe *probe;

	if (!returns)
		return 1;
	probe = container_of(returns, struct site, returns)->probe;
	if (!kjvm_wants_call(probe))
		return 1;
	get_arguments(regs, function_of(probe)->more_args, call->data);
	kjvm_begin_call(call, function_of(probe)->more_args, (unsigned long)returns->kp.addr);
	return 0;
}
NOKPROBE_SYMBOL(on_call);

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kretprobe *returns = get_kretprobe(instance);
	struct kjvm_probe *probe;

	if (!returns)
		return 0;
	probe = container_of(returns, struct site, returns)->probe;
	kjvm_fire_at_return(probe, (struct kjvm_call *)instance->data,
			    function_of(probe)->more_args, regs_return_value(regs));
	return 0;
}
NOKPROBE_SYMBOL(on_return);

static int explain(struct kjvm_thread *thread, struct kjvm_probe *probe, int err)
{
	if (err == -ENOENT)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "the kernel has no function '%s'; 'kjvm probes' lists them",
				  probe->name);
	if (err == -EOPNOTSUPP)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "this kernel was built without kprobes");
	return kjvm_probe_refused(thread, probe, err);
}

/* The part of a struct kjvm_call that a return probe keeps for each call. */
static size_t call_size(const struct function_probe *function)
{
	return (KJVM_PROBE_MORE_ARGS + function->more_args + 1) * sizeof(u64);
}

/* What the kernel allocates for one site. */
static size_t kernel_share(const struct function_probe *function)
{
	size_t size = kmalloc_size_roundup(sizeof(struct kretprobe_instance) + call_size(function));
	/* Since Linux 6.7, each CPU also has a ring with room for pointers to all instances. */
	size_t ring = PAGE_ALIGN(roundup_pow_of_two(MAX_CALLS) * sizeof(void *) + 1);

	return function->at_return ? MAX_CALLS * size + nr_cpu_ids * ring : 0;
}

static void free_site(struct function_probe *function, struct site *site)
{
	kjvm_uncharge(&function->probe.hook.sandbox->account, KJVM_USE_INTERNAL,
		      kernel_share(function));
	kjvm_free(site);
}

static int register_site(const struct function_probe *function, struct kretprobe *returns)
{
	if (!function->at_return) {
		returns->kp.pre_handler = on_entry;
		return register_kprobe(&returns->kp);
	}
	returns->entry_handler = on_call;
	returns->handler = on_return;
	returns->data_size = call_size(function);
	returns->maxactive = MAX_CALLS;
	return register_kretprobe(returns);
}

/*
 * A pattern can match any label in the kernel's code, and a probe on some of those is not safe. So
 * where kprobes use ftrace, a pattern arms only the functions that ftrace knows.
 */
static void enable_match(struct kprobe *kprobe)
{
	if (kprobe_ftrace(kprobe) || !IS_ENABLED(CONFIG_KPROBES_ON_FTRACE))
		enable_kprobe(kprobe);
}

/* With an @address of 0, the kernel looks the name up. */
static int add_site(struct kjvm_function_search *search, unsigned long address)
{
	struct function_probe *function = container_of(search, struct function_probe, search);
	struct kjvm_account *account = &function->probe.hook.sandbox->account;
	bool is_pattern = kjvm_is_pattern(search->name);
	struct site *site;
	int err;

	lockdep_assert_held(&function->lock);
	if (kjvm_killed(function->probe.hook.sandbox))
		return -EINTR;
	list_for_each_entry(site, &function->sites, node)
		if ((unsigned long)site->returns.kp.addr - address <= MAX_OFFSET)
			return 0;
	if (kjvm_charge(account, KJVM_USE_INTERNAL, kernel_share(function)))
		return -ENOMEM;
	site = kjvm_alloc(account, KJVM_USE_INTERNAL, sizeof(*site));
	if (!site) {
		free_site(function, NULL);
		return -ENOMEM;
	}
	site->probe = &function->probe;
	site->returns.kp.addr = (kprobe_opcode_t *)address;
	site->returns.kp.symbol_name = address ? NULL : search->name;
	site->returns.kp.flags = is_pattern ? KPROBE_FLAG_DISABLED : 0;
	err = register_site(function, &site->returns);
	if (err) {
		free_site(function, site);
		return is_pattern && err != -ENOMEM ? 0 : err;
	}
	list_add_tail_rcu(&site->node, &function->sites);
	if (is_pattern)
		enable_match(&site->returns.kp);
	return 0;
}

/* Counts hits inside another probe's handler, and calls beyond MAX_CALLS. */
static u64 missed_at(const struct site *site)
{
	return READ_ONCE(site->returns.kp.nmissed) + READ_ONCE(site->returns.nmissed);
}

/*
 * Removes up to BATCH of the sites in @module, or of all sites if @module is NULL. Returns whether
 * there may be more.
 */
static bool remove_some_sites(struct function_probe *function, const struct module *module)
{
	struct kretprobe *returns[BATCH];
	struct kprobe *entries[BATCH];
	struct site *site, *next;
	u32 count = 0;

	lockdep_assert_held(&function->lock);
	list_for_each_entry_safe(site, next, &function->sites, node) {
		if (module && !within_module((unsigned long)site->returns.kp.addr, module))
			continue;
		list_del_rcu(&site->node);
		returns[count] = &site->returns;
		entries[count] = &site->returns.kp;
		if (++count == BATCH)
			break;
	}
	/* Both wait for an RCU grace period, and so for the readers of the list too. */
	if (function->at_return)
		unregister_kretprobes(returns, count);
	else
		unregister_kprobes(entries, count);
	for (u32 i = 0; i < count; i++) {
		site = container_of(returns[i], struct site, returns);
		kjvm_hook_count(&function->probe.hook, KJVM_HOOK_LOST, missed_at(site));
		free_site(function, site);
	}
	return count == BATCH;
}

static void remove_sites(struct function_probe *function, const struct module *module)
{
	while (remove_some_sites(function, module))
		cond_resched();
}

/*
 * A module is searched before its code first runs, and again when it has finished loading. The
 * second search is for a module that was still loading when the probe was attached, because arm()
 * skips such modules.
 */
static int on_module(struct notifier_block *notifier, unsigned long state, void *module)
{
	struct function_probe *function = container_of(notifier, struct function_probe, notifier);
	int err = 0;

	mutex_lock(&function->lock);
	if (state == MODULE_STATE_GOING)
		remove_sites(function, module);
	else
		err = kjvm_find_functions_of(module, &function->search);
	mutex_unlock(&function->lock);
	if (err && err != -EINTR && state == MODULE_STATE_LIVE)
		kjvm_probe_report_gap(&function->probe, "a module that was loaded", err);
	return NOTIFY_DONE;
}

static void disarm(struct kjvm_probe *probe)
{
	struct function_probe *function = function_of(probe);

	/*
	 * A module may be unloaded after this without our knowing. That is safe, because the kernel
	 * disarms the probes on its code.
	 */
	unregister_module_notifier(&function->notifier);
	mutex_lock(&function->lock);
	remove_sites(function, NULL);
	mutex_unlock(&function->lock);
}

static int arm(struct kjvm_probe *probe)
{
	struct function_probe *function = function_of(probe);
	int err;

	register_module_notifier(&function->notifier);
	mutex_lock(&function->lock);
	err = kjvm_find_functions(function->probe.tracer->functions, &function->search);
	/*
	 * The index has only one name for each address. This name may be an alias, such as
	 * "memcpy", so let the kernel look it up.
	 */
	if (!err && list_empty(&function->sites))
		err = kjvm_is_pattern(probe->name) ? -ENOENT : add_site(&function->search, 0);
	mutex_unlock(&function->lock);
	if (err)
		disarm(probe);
	return err;
}

static u64 missed(const struct kjvm_hook *hook)
{
	const struct function_probe *function = container_of(hook, struct function_probe,
							     probe.hook);
	const struct site *site;
	u64 sum = 0;

	rcu_read_lock();
	list_for_each_entry_rcu(site, &function->sites, node)
		sum += missed_at(site);
	rcu_read_unlock();
	return sum;
}

#define FUNCTION_TYPE(name) KJVM_PROBE_TYPE(name, missed, arm, explain, disarm, NULL)

static const struct kjvm_probe_type entry_type = FUNCTION_TYPE("kprobe");
static const struct kjvm_probe_type return_type = FUNCTION_TYPE("kretprobe");

/* The last two arguments say whether to watch returns, and how many words the arguments take. */
static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct function_probe *function = kjvm_probe_new(thread, args, sizeof(*function));
	int status;

	if (IS_ERR(function))
		return PTR_ERR(function);
	function->at_return = args[2].i;
	function->more_args = kjvm_more_args(args[3].u);
	function->search.name = function->probe.name;
	function->search.found = add_site;
	function->notifier.notifier_call = on_module;
	/*
	 * Run after the notifier of kprobes, which records the functions of a new module that may
	 * not be probed.
	 */
	function->notifier.priority = -1;
	mutex_init(&function->lock);
	INIT_LIST_HEAD(&function->sites);
	status = kjvm_tracer_index_functions(thread, function->probe.tracer);
	if (status) {
		kjvm_probe_discard(&function->probe);
		return status;
	}
	return kjvm_probe_attach(thread, &function->probe,
				 function->at_return ? &return_type : &entry_type);
}

static const struct kjvm_native methods[] = {
	{ "attach", "([JLjava/lang/String;ZI)I", attach },
};

KJVM_NATIVES(FunctionSource, "kjvm/trace/FunctionSource", methods);
