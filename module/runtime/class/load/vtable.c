// SPDX-License-Identifier: GPL-2.0
/*
 * A new class's methods and dispatch tables. Overriding (JVMS 5.4.5) and selection (5.4.6) are
 * worked out here, in advance, for every method that a call may resolve to.
 */

#include <linux/log2.h>

#include "runtime/class/link/linkage.h"
#include "runtime/class/load/draft.h"

static bool is_package_private(const struct kjvm_method_info *info)
{
	return !(info->access & (ACC_PUBLIC | ACC_PROTECTED));
}

/*
 * May the new class override the method in @slot? Overriding is transitive, so it is enough that it
 * may override what any of its superclasses has in that slot.
 */
static bool can_override(const struct kjvm_draft *draft, u32 slot)
{
	const struct kjvm_class *super;

	for (super = draft->super; super && slot < super->links->nr_virtuals;
	     super = super->super) {
		const struct kjvm_method *method = super->vtable[slot];

		if (!is_package_private(method->info) || method->class->package == draft->package)
			return true;
	}
	return false;
}

/* The draft's own method that takes over the superclass's @slot, or NULL. */
static struct kjvm_method *overrider(const struct kjvm_draft *draft, u32 slot)
{
	struct kjvm_member_key key = kjvm_method_key(draft->super->vtable[slot]->info);
	int i = kjvm_classfile_find_method(draft->file, &key);

	if (i < 0 || !kjvm_is_virtual(&draft->file->methods[i]) || !can_override(draft, slot))
		return NULL;
	return &draft->methods[i];
}

static long overrider_work(const struct kjvm_draft *draft, u32 slot)
{
	const struct kjvm_class *super = draft->super;

	return kjvm_lookup_work(kjvm_method_key(super->vtable[slot]->info)) + super->depth;
}

/*
 * May calls of @method use the inherited @slot, or does it need a slot of its own? Sharing is right
 * only if every later method that takes over the slot also overrides @method. That can fail when
 * @method is package-private and the slot's earlier methods are more widely visible.
 */
static bool can_share(const struct kjvm_draft *draft, const struct kjvm_method *method, u32 slot)
{
	const struct kjvm_method *old = draft->super->vtable[slot];

	return !is_package_private(method->info) ||
	       (is_package_private(old->info) && old->class->package == draft->package &&
		old->index == slot);
}

static bool needs_index(const struct kjvm_draft *draft, const struct kjvm_method *method)
{
	return method->index == KJVM_NO_INDEX && kjvm_is_virtual(method->info) &&
	       !((method->info->access | draft->file->access) & ACC_FINAL);
}

static bool is_polymorphic(const struct kjvm_draft *draft, const struct kjvm_method_info *info)
{
	return (draft->known == KJVM_MethodHandle || draft->known == KJVM_VarHandle) &&
	       (info->access & ACC_NATIVE) && (info->access & ACC_VARARGS) &&
	       kjvm_name_starts(info->descriptor, "([Ljava/lang/Object;)");
}

static void init_method(const struct kjvm_vm *vm, const struct kjvm_draft *draft, u32 i)
{
	const struct kjvm_method_info *info = &draft->file->methods[i];
	struct kjvm_method *method = &draft->methods[i];

	method->entry = vm->client.interpreter.unprepared;
	method->info = info;
	method->index = KJVM_NO_INDEX;
	method->arg_slots = info->arg_slots;
	if (is_polymorphic(draft, info))
		method->flags |= KJVM_METHOD_POLYMORPHIC;
	if ((draft->flags & KJVM_CLASS_HIDDEN) ||
	    ((draft->flags & KJVM_CLASS_TRUSTED) && (info->hints & KJVM_HINT_HIDDEN)))
		method->flags |= KJVM_METHOD_HIDDEN;
}

static int share_slots(struct kjvm_thread *thread, struct kjvm_draft *draft)
{
	int err = 0;

	draft->nr_virtuals = draft->super->links->nr_virtuals;
	for (u32 slot = 0; !err && slot < draft->nr_virtuals; slot++) {
		struct kjvm_method *method = overrider(draft, slot);

		if (method && needs_index(draft, method) && can_share(draft, method, slot))
			method->index = slot;
		err = kjvm_work(thread, overrider_work(draft, slot));
	}
	return err;
}

/* On entry, @draft->vtable_length is the total length of the interfaces' parts. */
int kjvm_plan_methods(struct kjvm_thread *thread, struct kjvm_draft *draft)
{
	u32 count = draft->file->nr_methods;

	draft->methods = kjvm_space_alloc(thread->vm, draft->space, count, sizeof(*draft->methods));
	if (!draft->methods)
		return -ENOMEM;
	for (u32 i = 0; i < count; i++)
		init_method(thread->vm, draft, i);

	if (draft->super && !kjvm_draft_is_interface(draft)) {
		int err = share_slots(thread, draft);

		if (err)
			return err;
	}
	for (u32 i = 0; i < count; i++)
		if (needs_index(draft, &draft->methods[i]))
			draft->methods[i].index = draft->nr_virtuals++;

	/* An interface needs no vtable, since it is never the class of an object. */
	if (kjvm_draft_is_interface(draft))
		draft->vtable_length = 0;
	else
		draft->vtable_length += draft->nr_virtuals;
	if (draft->vtable_length > KJVM_MAX_VTABLE_LENGTH)
		return kjvm_throw_over_limit(thread, draft, KJVM_MAX_VTABLE_LENGTH,
					     "virtual and interface methods");
	return 0;
}

static int fill_virtuals(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			 struct kjvm_class *class)
{
	const struct kjvm_class *super = class->super;
	int err = 0;

	for (u32 slot = 0; !err && super && slot < super->links->nr_virtuals; slot++) {
		class->vtable[slot] = overrider(draft, slot) ?: super->vtable[slot];
		err = kjvm_work(thread, overrider_work(draft, slot));
	}
	for (u32 i = 0; i < class->nr_methods; i++)
		if (class->methods[i].index != KJVM_NO_INDEX)
			class->vtable[class->methods[i].index] = &class->methods[i];
	return err;
}

/* Makes a vtable entry that throws when it is called. The message names @culprit. */
static struct kjvm_method *error_entry(struct kjvm_vm *vm, struct kjvm_class *class,
				       const struct kjvm_method *culprit, u16 reason)
{
	struct kjvm_method *method = kjvm_class_alloc(vm, class, sizeof(*method));

	if (!method)
		return ERR_PTR(-ENOMEM);
	method->entry = vm->client.interpreter.unprepared;
	method->class = culprit->class;
	method->info = culprit->info;
	method->index = KJVM_NO_INDEX;
	method->arg_slots = culprit->arg_slots;
	method->flags = reason;
	return method;
}

/*
 * Selects the implementation of the interface method @method for @class. @inherited is the one that
 * was selected for the superclass, or NULL.
 */
static struct kjvm_method *select_for(struct kjvm_thread *thread, struct kjvm_class *class,
				      const struct kjvm_method *method,
				      struct kjvm_method *inherited)
{
	struct kjvm_member_key key = kjvm_method_key(method->info);
	struct kjvm_method *found = kjvm_own_virtual(class, &key);
	const struct kjvm_class *super = class->super;
	struct kjvm_inherited defaults;
	int err;

	/*
	 * Keep the inherited choice if it is a class's method, which always wins over defaults, or
	 * if @class adds no interface that could bring a more specific default.
	 */
	if (!found && inherited && (!kjvm_is_interface(inherited->class) ||
				    class->links->all_interfaces == super->links->all_interfaces))
		return inherited;
	for (; !found && !inherited && super; super = super->super)
		found = kjvm_own_virtual(super, &key);
	if (found && !(found->info->access & ACC_PUBLIC))
		return error_entry(thread->vm, class, found, KJVM_METHOD_NOT_PUBLIC);
	if (found)
		return found;

	err = kjvm_search_interfaces(thread, class, &key, &defaults);
	if (err)
		return ERR_PTR(err);
	if (defaults.rival)
		return error_entry(thread->vm, class, defaults.method, KJVM_METHOD_CONFLICT);
	return defaults.method;
}

static int fill_part(struct kjvm_thread *thread, struct kjvm_class *class,
		     const struct kjvm_class *interface, u32 start)
{
	const struct kjvm_class *super = class->super;
	const struct kjvm_itable_entry *old = kjvm_find_interface(super, interface->id);

	for (u32 i = 0; i < interface->nr_methods; i++) {
		const struct kjvm_method *method = &interface->methods[i];
		long work = kjvm_lookup_work(kjvm_method_key(method->info));
		int err = kjvm_work(thread, work * class->depth);
		struct kjvm_method *selected;

		if (err)
			return err;
		if (method->index == KJVM_NO_INDEX)
			continue;
		selected = select_for(thread, class, method,
				      old ? super->vtable[old->start + method->index] : NULL);
		if (IS_ERR(selected))
			return PTR_ERR(selected);
		class->vtable[start + method->index] = selected;
	}
	return 0;
}

int kjvm_make_itable(struct kjvm_vm *vm, struct kjvm_class *class, u32 count)
{
	u32 size = count ? roundup_pow_of_two(2 * count) : 1;

	class->itable = kjvm_class_alloc(vm, class, size * sizeof(*class->itable));
	class->itable_mask = size - 1;
	return class->itable ? 0 : -ENOMEM;
}

void kjvm_add_to_itable(struct kjvm_class *class, u32 interface_id, u32 start)
{
	/* The table is const for its readers. The class is not published yet, so we may write. */
	struct kjvm_itable_entry *table = (struct kjvm_itable_entry *)class->itable;
	u16 *first = &class->first_interfaces[interface_id % KJVM_FIRST_INTERFACES];
	u32 at = interface_id;

	*first = *first ?: min_t(u32, interface_id, U16_MAX);
	while (table[at & class->itable_mask].interface_id)
		at++;
	table[at & class->itable_mask] = (struct kjvm_itable_entry){ interface_id, start };
}

/* The interface's entry for itself is added later, by install(), once it has an id. */
static void fill_interface(struct kjvm_class *class)
{
	struct kjvm_class_links *links = class->links;

	for (u32 i = 0; i + 1 < links->nr_all_interfaces; i++)
		kjvm_add_to_itable(class, links->all_interfaces[i]->id, 0);
	for (u32 i = 0; i < class->nr_methods; i++)
		if (!(class->methods[i].info->access & (ACC_ABSTRACT | ACC_STATIC)))
			links->has_defaults = true;
}

int kjvm_fill_tables(struct kjvm_thread *thread, const struct kjvm_draft *draft,
		     struct kjvm_class *class)
{
	struct kjvm_class_links *links = class->links;
	u32 start = draft->nr_virtuals;
	int err;

	class->methods = draft->methods;
	class->nr_methods = draft->file->nr_methods;
	class->vtable_length = draft->vtable_length;
	links->nr_virtuals = draft->nr_virtuals;
	for (u32 i = 0; i < class->nr_methods; i++)
		class->methods[i].class = class;

	err = kjvm_make_itable(thread->vm, class, links->nr_all_interfaces);
	if (err)
		return err;
	if (kjvm_is_interface(class)) {
		fill_interface(class);
		return 0;
	}

	err = fill_virtuals(thread, draft, class);
	for (u32 i = 0; !err && i < links->nr_all_interfaces; i++) {
		const struct kjvm_class *interface = links->all_interfaces[i];

		kjvm_add_to_itable(class, interface->id, start);
		err = fill_part(thread, class, interface, start);
		start += interface->links->nr_virtuals;
	}
	return err;
}
