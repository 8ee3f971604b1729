// SPDX-License-Identifier: GPL-2.0
/*
 * kjvm.memory.ObjectView: an object's header and layout. It reveals no address, and no index of a
 * thread or a monitor.
 */
#include "natives/natives.h"
#include "runtime/sync/bias.h"
#include "runtime/sync/monitor.h"

/* As in ObjectView, LockState and Space. */
enum { AGE_SHIFT = 32, LOCK_STATE_SHIFT = 40, SPACE_SHIFT = 48 };
enum lock_state { UNLOCKED, BIASABLE, BIASED, LIGHTWEIGHT, INFLATED };
enum space { IN_EDEN, IN_SURVIVOR, IN_OLD };

/* A bias from an earlier epoch does not count: the next thread to lock the object replaces it. */
static enum lock_state lock_state_of(const struct kjvm_class *class, u64 mark)
{
	if (kjvm_mark_is_biased(mark)) {
		if (kjvm_bias_in_force(class, mark))
			return BIASED;
		return kjvm_mark_is_biased(class->prototype_mark) ? BIASABLE : UNLOCKED;
	}
	switch (mark & KJVM_MARK_LOCK_MASK) {
	case KJVM_MARK_LIGHTWEIGHT:
		return LIGHTWEIGHT;
	case KJVM_MARK_INFLATED:
		return INFLATED;
	default:
		return UNLOCKED;
	}
}

static enum space space_of(struct kjvm_thread *thread, jref object)
{
	const char *name = kjvm_heap_space_name(&thread->vm->heap, object);

	if (!strcmp(name, "eden"))
		return IN_EDEN;
	return !strcmp(name, "survivor") ? IN_SURVIVOR : IN_OLD;
}

static int header_of(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref object = args[0].ref;
	u64 mark, header;

	if (!object)
		return kjvm_throw_null(thread);
	mark = READ_ONCE(*kjvm_mark_of(thread, object));
	header = kjvm_mark_hash(mark) | (u64)kjvm_mark_age(mark) << AGE_SHIFT |
		 (u64)lock_state_of(kjvm_class(thread, object), mark) << LOCK_STATE_SHIFT |
		 (u64)space_of(thread, object) << SPACE_SHIFT;
	return kjvm_return_long(thread, header);
}

static int size_of(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref object = args[0].ref;

	if (!object)
		return kjvm_throw_null(thread);
	return kjvm_return_long(thread,
				kjvm_object_size(kjvm_class(thread, object),
						 kjvm_object(kjvm_objects(thread), object)));
}

/* Injected fields come after the declared ones, and are not counted. */
static u32 nr_declared_fields(const struct kjvm_class *class)
{
	return class->file ? class->file->nr_fields : 0;
}

static int field_count(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	return kjvm_return_int(thread, nr_declared_fields(kjvm_mirrored(thread, args[0].ref)));
}

/* The arguments are a class and an index. */
static const struct kjvm_field *field_of(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	const struct kjvm_class *class = args[0].ref ? kjvm_mirrored(thread, args[0].ref) : NULL;

	if (!class || (u32)args[1].i >= nr_declared_fields(class))
		return ERR_PTR(kjvm_throw(thread, KJVM_IllegalArgumentException, "no such field"));
	return kjvm_entry_at(class->fields, args[1].u, nr_declared_fields(class));
}

static int field_offset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_field *field = field_of(thread, args);

	return PTR_ERR_OR_ZERO(field) ?:
	       kjvm_return_int(thread, kjvm_field_is_static(field) ? 0 : field->offset);
}

static int field_name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_field *field = field_of(thread, args);

	return PTR_ERR_OR_ZERO(field) ?:
	       kjvm_return_new(thread, kjvm_new_string(thread, field->info->name));
}

static int field_descriptor(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_field *field = field_of(thread, args);

	return PTR_ERR_OR_ZERO(field) ?:
	       kjvm_return_new(thread, kjvm_new_string(thread, field->info->descriptor));
}

static const struct kjvm_native methods[] = {
	{ "fieldCount", "(Ljava/lang/Class;)I", field_count, KJVM_NATIVE_LEAF },
	{ "fieldDescriptor", "(Ljava/lang/Class;I)Ljava/lang/String;", field_descriptor },
	{ "fieldName", "(Ljava/lang/Class;I)Ljava/lang/String;", field_name },
	{ "fieldOffset", "(Ljava/lang/Class;I)I", field_offset, KJVM_NATIVE_LEAF },
	{ "headerOf", "(Ljava/lang/Object;)J", header_of, KJVM_NATIVE_LEAF },
	{ "sizeOf", "(Ljava/lang/Object;)J", size_of, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(ObjectView, "kjvm/memory/ObjectView", methods);
