// SPDX-License-Identifier: GPL-2.0
/* The natives of MethodHandleNatives that fill a MemberName in, or tell what it stands for. */
#include "natives/invoke/member_names.h"
#include "natives/natives.h"
#include "natives/reflect/members.h"
#include "natives/unsafe/unsafe.h"
#include "runtime/invoke/dynamic.h"
#include "runtime/objects/box.h"

static void fill(struct kjvm_thread *thread, jref name, const struct kjvm_class *holder, u32 index,
		 u32 flags)
{
	kjvm_set(thread, u32, name, MemberName_flags, flags);
	kjvm_set(thread, u32, name, MemberName_vmindex, index);
	kjvm_set_ref(thread, name, MemberName_vmholder, holder->mirror);
}

static bool can_be_overridden(const struct kjvm_method *method)
{
	return method->index != KJVM_NO_INDEX &&
	       !((method->info->access | method->class->access) & ACC_FINAL);
}

int kjvm_name_method(struct kjvm_thread *thread, const jref *name, const struct kjvm_class *named,
		     struct kjvm_method *method, bool selects)
{
	u32 flags = method->info->access & KJVM_METHOD_MODIFIERS;
	enum kjvm_reference_kind kind = REF_invokeSpecial;
	const struct kjvm_class *owner = method->class;
	int err = kjvm_prepare_target(thread, method);

	if (err)
		return err;
	if (kjvm_method_is_static(method)) {
		kind = REF_invokeStatic;
	} else if (selects && can_be_overridden(method)) {
		owner = kjvm_apparent_owner(named, method);
		kind = kjvm_is_interface(owner) ? REF_invokeInterface : REF_invokeVirtual;
	}
	flags |= kjvm_is_constructor(method) ? MN_IS_CONSTRUCTOR : MN_IS_METHOD;
	if (method->class->flags & KJVM_CLASS_TRUSTED &&
	    method->info->hints & KJVM_HINT_CALLER_SENSITIVE)
		flags |= MN_CALLER_SENSITIVE;

	fill(thread, *name, method->class, method - method->class->methods,
	     flags | kind << MN_REFERENCE_KIND_SHIFT);
	kjvm_set_ref(thread, *name, MemberName_clazz, owner->mirror);
	return 0;
}

void kjvm_name_field(struct kjvm_thread *thread, const jref *name, const struct kjvm_field *field,
		     bool writes)
{
	enum kjvm_reference_kind kind = kjvm_field_is_static(field) ? REF_getStatic : REF_getField;
	u32 flags = (field->info->access & KJVM_FIELD_MODIFIERS) | MN_IS_FIELD;

	if (writes)
		kind += REF_putField - REF_getField;
	if (kjvm_is_trusted_final(field))
		flags |= MN_TRUSTED_FINAL;
	fill(thread, *name, field->class, field - field->class->fields,
	     flags | kind << MN_REFERENCE_KIND_SHIFT);
	kjvm_set_ref(thread, *name, MemberName_clazz, field->class->mirror);
}

/* From a Field, a Method or a Constructor. The library handles polymorphic methods itself. */
static int init(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_method *method;
	struct kjvm_field *field;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	if (kjvm_is_instance(thread, args[1].ref, KJVM_Field)) {
		field = kjvm_reflected_field(thread, args[1].ref);
		if (!IS_ERR(field))
			kjvm_name_field(thread, &args[0].ref, field, false);
		return PTR_ERR_OR_ZERO(field);
	}
	method = kjvm_reflected_method(thread, args[1].ref);
	if (IS_ERR(method) || method->flags & KJVM_METHOD_POLYMORPHIC)
		return PTR_ERR_OR_ZERO(method);
	kjvm_handle(thread, method->class->mirror);
	return kjvm_name_method(thread, &args[0].ref, method->class, method, true);
}

static int throw_unresolved(struct kjvm_thread *thread)
{
	return kjvm_throw(thread, KJVM_InternalError,
			  "the MemberName is not resolved to such a member");
}

/* Supplies whichever of class, name and type is missing. Java parses the descriptor. */
static int expand(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_method *method = kjvm_member_method(thread, args[0].ref);
	const struct kjvm_field *field = kjvm_member_field(thread, args[0].ref);
	struct kjvm_name name, descriptor;
	jref *self = &args[0].ref, *holder;
	int err = 0;

	if (!method && !field)
		return throw_unresolved(thread);
	holder = kjvm_handle(thread, method ? method->class->mirror : field->class->mirror);
	name = method ? method->info->name : field->info->name;
	descriptor = method ? method->info->descriptor : field->info->descriptor;

	if (!kjvm_get_ref(thread, *self, MemberName_clazz))
		kjvm_set_ref(thread, *self, MemberName_clazz, *holder);
	if (!kjvm_get_ref(thread, *self, MemberName_name))
		err = kjvm_set_new(thread, self, MemberName_name, kjvm_intern_name(thread, name));
	if (!err && !kjvm_get_ref(thread, *self, MemberName_type))
		err = kjvm_set_new(thread, self, MemberName_type,
				   kjvm_new_string(thread, descriptor));
	return err;
}

static int return_offset(struct kjvm_thread *thread, jref name, bool is_static)
{
	const struct kjvm_field *field = kjvm_member_field(thread, name);

	if (!field || kjvm_field_is_static(field) != is_static)
		return throw_unresolved(thread);
	return kjvm_return_long(thread, kjvm_unsafe_offset(field));
}

static int object_field_offset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_offset(thread, args[0].ref, false);
}

static int static_field_offset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_offset(thread, args[0].ref, true);
}

static int static_field_base(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_field *field = kjvm_member_field(thread, args[0].ref);

	if (!field || !kjvm_field_is_static(field))
		return throw_unresolved(thread);
	return kjvm_return_ref(thread, field->class->mirror);
}

/*
 * Used by the library's assertions. Returns { offset, declaring class } for a field, and { vtable
 * index, the MemberName } for a method.
 */
static int get_member_vm_info(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_method *method = kjvm_member_method(thread, args[0].ref);
	const struct kjvm_field *field = kjvm_member_field(thread, args[0].ref);
	union kjvm_slot index = { .j = KJVM_NO_INDEX };
	enum kjvm_reference_kind kind;
	jref *target, *info;

	if (!method && !field)
		return throw_unresolved(thread);
	kind = kjvm_member_kind(kjvm_get(thread, u32, args[0].ref, MemberName_flags));
	if (field)
		index.j = kjvm_unsafe_offset(field);
	else if (kind == REF_invokeVirtual || kind == REF_invokeInterface)
		index.j = method->index;

	target = kjvm_handle(thread, field ? field->class->mirror : args[0].ref);
	info = kjvm_handle(thread, kjvm_new_known_array(thread, KJVM_Object, 2));
	if (!*info)
		return -KJVM_THROWN;
	kjvm_set_element(thread, *info, 1, *target);
	return kjvm_set_new_element(thread, info, 0, kjvm_box(thread, KJVM_T_LONG, index)) ?:
	       kjvm_return_ref(thread, *info);
}

static const struct kjvm_native methods[] = {
	{ "expand", "(" J_MEMBER_NAME ")V", expand },
	{ "getMemberVMInfo", "(" J_MEMBER_NAME ")" J_OBJECT, get_member_vm_info },
	/* Lists the VM's constants for the library to check; kjvm lists none. */
	{ "getNamedCon", "(I[" J_OBJECT ")I", kjvm_native_zero, KJVM_NATIVE_LEAF },
	{ "init", "(" J_MEMBER_NAME J_OBJECT ")V", init },
	{ "objectFieldOffset", "(" J_MEMBER_NAME ")J", object_field_offset, KJVM_NATIVE_LEAF },
	{ "staticFieldBase", "(" J_MEMBER_NAME ")" J_OBJECT, static_field_base, KJVM_NATIVE_LEAF },
	{ "staticFieldOffset", "(" J_MEMBER_NAME ")J", static_field_offset, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(MemberNames, KJVM_HANDLE_NATIVES, methods);
