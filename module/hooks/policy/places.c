// SPDX-License-Identifier: GPL-2.0
/*
 * kjvm.security.Place. A place keeps its inode in memory until the VM ends, and is known by that
 * inode. Its number would not do, because overlays and other file systems give a folder a new
 * number each time that it is read in.
 */
#include <linux/slab.h>
#include <linux/xarray.h>

#include "hooks/grant.h"
#include "hooks/hook.h"
#include "hooks/policy/places.h"
#include "hooks/trace/programs.h"
#include "natives/natives.h"

struct place {
	struct kjvm_hook hook;
	struct path path;
	u32 id;
};

/* The places of all VMs. The lock guards changes; they may also be read under RCU. */
static DEFINE_MUTEX(lock);
static DEFINE_XARRAY_ALLOC1(places);

bool kjvm_is_in_place(const struct dentry *file, u32 id)
{
	const struct place *place;
	bool is_within;

	rcu_read_lock();
	place = xa_load(&places, id);
	is_within = place && kjvm_lies_within(file, place->path.dentry);
	rcu_read_unlock();
	return is_within;
}

bool kjvm_get_place(const struct kjvm_sandbox *sandbox, u32 id, struct path *path)
{
	const struct place *place;

	mutex_lock(&lock);
	place = xa_load(&places, id);
	if (place && place->hook.sandbox == sandbox) {
		*path = place->path;
		path_get(path);
	}
	mutex_unlock(&lock);
	return path->dentry;
}

static int plug(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	struct place *place = container_of(hook, struct place, hook);
	int err;

	mutex_lock(&lock);
	err = xa_alloc(&places, &place->id, place, xa_limit_31b, GFP_KERNEL | __GFP_NOWARN);
	mutex_unlock(&lock);
	return err ? -ENOMEM : 0;
}

static void unplug(struct kjvm_hook *hook)
{
	mutex_lock(&lock);
	xa_erase(&places, container_of(hook, struct place, hook)->id);
	mutex_unlock(&lock);
}

static void wait_for_readers(struct kjvm_hook *hook)
{
	synchronize_rcu_expedited();
}

static void free_place(struct kjvm_hook *hook)
{
	struct place *place = container_of(hook, struct place, hook);

	path_put(&place->path);
	kjvm_free(place);
}

static const struct kjvm_hook_type place_type = {
	.kind = "place",
	.is_support = true,
	.plug = plug,
	.unplug = unplug,
	.wait = wait_for_readers,
	.free = free_place,
};

/* Returns the number of the VM's place for @inode, or 0. */
static u32 id_of(const struct kjvm_sandbox *sandbox, const struct inode *inode)
{
	const struct place *place;
	unsigned long id;

	mutex_lock(&lock);
	xa_for_each(&places, id, place)
		if (place->hook.sandbox == sandbox && d_inode(place->path.dentry) == inode)
			break;
	mutex_unlock(&lock);
	return place ? id : 0;
}

static int return_place(struct kjvm_thread *thread, const struct path *path)
{
	u32 id = id_of(thread->vm->sandbox, d_inode(path->dentry));
	struct place *place;
	int result;

	if (id)
		return kjvm_return_int(thread, id);
	place = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*place));
	if (!place)
		return -ENOMEM;
	place->path = *path;
	path_get(path);
	result = kjvm_hook_attach(thread, &place->hook, &place_type, "place");
	if (result < 0)
		return result;
	return kjvm_return_int(thread, id_of(thread->vm->sandbox, d_inode(path->dentry)));
}

int kjvm_find_file(struct kjvm_thread *thread, const union kjvm_slot *name, struct path *found,
		   bool must_exist)
{
	int err, status = kjvm_require_grant(thread, KJVM_GRANT_POLICY, "finding a place");
	u32 length;
	char *text;

	if (status)
		return status;
	if (!name->ref)
		return kjvm_throw_null(thread);
	length = min_t(u32, kjvm_length(thread, name->ref), PATH_MAX);
	text = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, length + 1);
	if (!text)
		return -ENOMEM;
	memcpy(text, kjvm_elements(thread, name->ref), length);
	kjvm_enter_safe_region(&thread->mutator);
	err = kjvm_look_up_path(text, found);
	status = kjvm_leave_safe_region(&thread->mutator);
	if (!status && err == -ENOMEM)
		status = err;
	else if (!status && err && must_exist)
		status = kjvm_throw(thread, KJVM_IllegalArgumentException,
				    "cannot find '%.200s' (%pe)", text, ERR_PTR(err));
	kjvm_free(text);
	return status;
}

/* The argument is a path in UTF-8. Returns the place's number. */
static int find(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct path found = {};
	int status = kjvm_find_file(thread, args, &found, true) ?: return_place(thread, &found);

	path_put(&found);
	return status;
}

static const struct kjvm_native methods[] = {
	{ "find", "([B)I", find },
};

KJVM_NATIVES(PolicyPlace, "kjvm/security/Place", methods);
