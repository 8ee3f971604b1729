// SPDX-License-Identifier: GPL-2.0
/* All VMs by their IDs, and the requests that reach one from another file. */

#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "device/instance/instance.h"
#include "hooks/lineage.h"
#include "sandbox/host/host.h"

/* Guards the rest. Nobody touches user memory or waits for a VM under it. */
static DEFINE_MUTEX(registry_lock);
static LIST_HEAD(instances);
static u32 nr_instances;
static u32 last_id;

static struct kjvm_instance *find_locked(u32 id)
{
	struct kjvm_instance *instance;

	lockdep_assert_held(&registry_lock);
	list_for_each_entry(instance, &instances, node)
		if (instance->sandbox.id == id)
			return instance;
	return NULL;
}

void kjvm_registry_add(struct kjvm_instance *instance)
{
	mutex_lock(&registry_lock);
	/*
	 * Reuse an ID as late as possible. IDs stay within an int, because the JDK's tools treat
	 * them as pids.
	 */
	do {
		last_id = last_id % INT_MAX + 1;
	} while (find_locked(last_id));
	instance->sandbox.id = last_id;
	list_add_tail(&instance->node, &instances);
	nr_instances++;
	mutex_unlock(&registry_lock);
}

void kjvm_registry_remove(struct kjvm_instance *instance)
{
	mutex_lock(&registry_lock);
	list_del(&instance->node);
	nr_instances--;
	mutex_unlock(&registry_lock);
}

bool kjvm_lineage_is_alive(u32 lineage)
{
	struct kjvm_instance *instance;
	bool is_alive = false;

	mutex_lock(&registry_lock);
	list_for_each_entry(instance, &instances, node)
		is_alive |= kjvm_lineage_of(&instance->sandbox) == lineage &&
			    !READ_ONCE(instance->retired);
	mutex_unlock(&registry_lock);
	return is_alive;
}

static bool is_callers(const struct kjvm_instance *instance)
{
	return uid_eq(instance->owner, current_euid());
}

/*
 * Whoever can send a VM input, dump its heap or stop it can misuse its grants. So even the VM's
 * owner must have the rights that those grants need.
 */
int kjvm_check_control(struct kjvm_call *call, const struct kjvm_instance *instance)
{
	const char *missing = kjvm_host_missing_right(&instance->sandbox);

	if (missing)
		return kjvm_refuse(call, -EPERM, "VM %u reaches files with %s that you do not have",
				   instance->sandbox.id, missing);
	return kjvm_check_grants(call, instance->sandbox.options.grants);
}

static bool has_name(const struct kjvm_instance *instance, const char *name)
{
	lockdep_assert_held(&registry_lock);
	return instance->named && !strcmp(instance->sandbox.options.name, name);
}

static struct kjvm_instance *find_named(kuid_t owner, const char *name)
{
	struct kjvm_instance *instance;

	list_for_each_entry(instance, &instances, node)
		if (uid_eq(instance->owner, owner) && has_name(instance, name))
			return instance;
	return NULL;
}

/* A VM that has crashed may have left guards, and keeps its name until they have gone. */
static bool is_in_service(const struct kjvm_instance *instance)
{
	return !kjvm_killed(&instance->sandbox) ||
	       (kjvm_has_crashed(&instance->sandbox) && !READ_ONCE(instance->retired));
}

int kjvm_registry_claim_name(struct kjvm_call *call, struct kjvm_instance *instance, bool swap)
{
	u32 replaces = instance->sandbox.script.replaces;
	const char *name = instance->sandbox.options.name;
	struct kjvm_instance *holder;
	int err = 0;

	if (!name)
		return 0;
	mutex_lock(&registry_lock);
	holder = find_named(instance->owner, name);
	if (holder && is_in_service(holder) && holder->sandbox.id != replaces) {
		err = kjvm_refuse(call, -EEXIST,
				  "VM %u has the name %s; stop it, or use 'kjvm start --replace'",
				  holder->sandbox.id, name);
	} else if (swap || !replaces) {
		if (holder)
			holder->named = false;
		instance->named = true;
	}
	mutex_unlock(&registry_lock);
	return err;
}

static int find_anybodys(struct kjvm_call *call, const char *name, struct kjvm_instance **found)
{
	struct kjvm_instance *instance;

	list_for_each_entry(instance, &instances, node) {
		if (!has_name(instance, name))
			continue;
		if (*found)
			return kjvm_refuse(call, -ENOTUNIQ,
					   "VMs %u and %u, of two users, have the name %s; give an ID",
					   (*found)->sandbox.id, instance->sandbox.id, name);
		*found = instance;
	}
	return 0;
}

int kjvm_ioctl_find(struct kjvm_call *call)
{
	struct kjvm_ioc_find *args = &call->args.find;
	char name[KJVM_VM_NAME_SIZE] = "";
	struct kjvm_instance *found;
	int err;

	if (args->name.size >= sizeof(name))
		return kjvm_refuse(call, -ESRCH, "no VM has so long a name");
	err = kjvm_check_reserved(call, args->reserved) ?:
	      kjvm_copy_in(call, "the name", name, args->name.address, args->name.size);
	if (err)
		return err;
	if (strlen(name) != args->name.size)
		return kjvm_refuse(call, -EINVAL, "there is a NUL in the name");

	mutex_lock(&registry_lock);
	found = find_named(current_euid(), name);
	if (!found && !(args->request.flags & KJVM_FIND_OWN) && kjvm_caller_is_root(call))
		err = find_anybodys(call, name, &found);
	args->id = found ? found->sandbox.id : 0;
	mutex_unlock(&registry_lock);
	return args->id ? err : kjvm_refuse(call, -ESRCH, "no VM has the name %s", name);
}

int kjvm_check_reach(struct kjvm_call *call, const struct kjvm_instance *instance)
{
	if (kjvm_caller_is_root(call))
		return 0;
	if (is_callers(instance))
		return kjvm_check_control(call, instance);
	return kjvm_refuse(call, -EPERM, "VM %u belongs to another user", instance->sandbox.id);
}

struct kjvm_instance *kjvm_registry_get(struct kjvm_call *call, u32 id)
{
	struct kjvm_instance *instance;
	int err;

	mutex_lock(&registry_lock);
	instance = find_locked(id);
	err = instance ? kjvm_check_reach(call, instance) :
			 kjvm_refuse(call, -ESRCH, "there is no VM %u", id);
	if (!err)
		kref_get(&instance->refs);
	mutex_unlock(&registry_lock);
	return err ? ERR_PTR(err) : instance;
}

int kjvm_ioctl_list(struct kjvm_call *call)
{
	struct kjvm_instance *instance;
	size_t count = 0;
	u32 *ids;
	int err;

	mutex_lock(&registry_lock);
	ids = kvmalloc(array_size(nr_instances, sizeof(*ids)), GFP_KERNEL);
	list_for_each_entry(instance, &instances, node)
		if (ids && !kjvm_check_reach(call, instance))
			ids[count++] = instance->sandbox.id;
	mutex_unlock(&registry_lock);
	call->error.text[0] = '\0';
	if (!ids)
		return -ENOMEM;
	err = kjvm_give(call, "the IDs", &call->args.list.ids, ids, count * sizeof(*ids));
	kvfree(ids);
	return err;
}

int kjvm_ioctl_kill(struct kjvm_call *call)
{
	if (kjvm_check_reserved(call, call->args.kill.reserved))
		return -EINVAL;
	kjvm_sandbox_kill(&call->instance->sandbox);
	return 0;
}

static int give_strings(struct kjvm_call *call, const char *what, struct kjvm_answer *to,
			const struct kjvm_strings *strings)
{
	return kjvm_give(call, what, to, strings->bytes, strings->size);
}

int kjvm_ioctl_describe(struct kjvm_call *call)
{
	static const struct kjvm_launch not_yet = { .main_class = "" };
	struct kjvm_ioc_describe *args = &call->args.describe;
	struct kjvm_instance *instance = call->instance;
	const struct kjvm_launch *launch;

	args->state = kjvm_instance_state(instance);
	args->uid = from_kuid_munged(current_user_ns(), instance->owner);
	args->pid = READ_ONCE(instance->resident) ? 0 : pid_vnr(instance->creator);
	launch = kjvm_instance_started(instance) ? &instance->sandbox.launch : &not_yet;
	return give_strings(call, "the options", &args->options, &instance->sandbox.options.list) ?:
	       kjvm_give(call, "the main class", &args->main_class, launch->main_class,
			 strlen(launch->main_class)) ?:
	       give_strings(call, "the arguments", &args->arguments, &launch->arguments) ?:
	       give_strings(call, "the properties", &args->properties, &launch->properties);
}

int kjvm_ioctl_stats(struct kjvm_call *call)
{
	struct kjvm_sandbox *sandbox = &call->instance->sandbox;
	struct kjvm_ioc_stats *args = &call->args.stats;
	u64 *values = kmalloc(KJVM_NR_STATS * sizeof(*values), GFP_KERNEL);
	int err;

	if (!values)
		return -ENOMEM;
	args->state = kjvm_instance_state(call->instance);
	/*
	 * While the VM is being created, its refresh callback is not safe to call: if creation
	 * fails, the data that it reads is freed.
	 */
	if (kjvm_instance_started(call->instance))
		kjvm_sandbox_update_stats(sandbox);
	else
		kjvm_sandbox_update_own_stats(sandbox);
	for (enum kjvm_stat stat = 0; stat < KJVM_NR_STATS; stat++)
		values[stat] = kjvm_stat_get(&sandbox->stats, stat);
	err = kjvm_give(call, "the counters", &args->values, values,
			KJVM_NR_STATS * sizeof(*values));
	kfree(values);
	return err;
}
