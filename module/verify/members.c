// SPDX-License-Identifier: GPL-2.0
/* The rules for fields, calls and constructors, and the check of protected access. */
#include "verify/verifier.h"

/* The member that the current instruction names. */
struct member {
	struct kjvm_name name;
	struct kjvm_name descriptor;
	enum kjvm_constant_tag tag;
	kjvm_vtype_t class;	/* VT_TOP for invokedynamic */
};

static int read_member(struct kjvm_verifier *v, struct member *member)
{
	u32 index = kjvm_bytecode_constant(v->method.code, v->method.bci);
	struct kjvm_member_ref ref = kjvm_constant_member(v->file, index);

	*member = (struct member){ ref.name, ref.descriptor, kjvm_constant_tag(v->file, index) };
	if (member->tag == CONSTANT_InvokeDynamic)
		return 0;
	return kjvm_verify_spend(v, ref.name.length) ?:
	       kjvm_vtype_of_constant(v, ref.class_index, &member->class);
}

/* The member's access flags, or -1 if @file does not declare it. */
static int declared_access(const struct kjvm_classfile *file, const struct member *member,
			   const struct kjvm_member_key *key)
{
	int i;

	if (member->tag == CONSTANT_Fieldref) {
		i = kjvm_classfile_find_field(file, key);
		return i < 0 ? -1 : file->fields[i].access;
	}
	i = kjvm_classfile_find_method(file, key);
	return i < 0 ? -1 : file->methods[i].access;
}

/* Sets @found to the proper superclass that @type stands for, or to NULL. */
static int find_superclass(struct kjvm_verifier *v, kjvm_vtype_t type, const void **found)
{
	const void *class = v->request->class;

	while ((class = v->ops->super(class))) {
		struct kjvm_name name = v->ops->classfile(class)->name;
		int err = kjvm_verify_spend(v, 1 + name.length / 8);

		if (!err && kjvm_vtype_is_named(v, type, name)) {
			err = kjvm_vtype_load(v, type, found);
			if (!err && *found == class)
				return 0;
		}
		if (err)
			return err;
	}
	*found = NULL;
	return 0;
}

/* Whether it is a protected member of a superclass in another run-time package. */
static int is_foreign_protected(struct kjvm_verifier *v, const struct member *member)
{
	struct kjvm_member_key key;
	const void *class;
	int err = find_superclass(v, member->class, &class);

	if (err || !class)
		return err;
	key = kjvm_member_key(member->name, member->descriptor);
	for (; class && !err; class = v->ops->super(class)) {
		int access = declared_access(v->ops->classfile(class), member, &key);

		if (access >= 0)
			return (access & ACC_PROTECTED) &&
			       !v->ops->same_package(class, v->request->class);
		err = kjvm_verify_spend(v, KJVM_STEPS_PER_INSTRUCTION);
	}
	return err;
}

/*
 * A protected member of a superclass in another package may be used only on objects of this
 * class or its subclasses (JVMS 4.10.1.8).
 */
static int check_protected(struct kjvm_verifier *v, const struct member *member,
			   kjvm_vtype_t object)
{
	int restricted, fits;

	if (object == v->this_type || object == VT_NULL)
		return 0;
	restricted = is_foreign_protected(v, member);
	if (restricted <= 0)
		return restricted;
	/* Arrays make clone() public. */
	if (vt_dimensions(object) && member->class == VT_OBJECT &&
	    kjvm_name_is(member->name, "clone"))
		return 0;

	/*
	 * Any object is assignable to an interface. So if this class is an interface, a
	 * plain Object would pass the test, and has to be refused first.
	 */
	fits = object == VT_OBJECT ? 0 : kjvm_vtype_is_assignable(v, object, v->this_type);
	if (fits)
		return fits < 0 ? fits : 0;
	return kjvm_verify_fail(v, "%.*s is protected, and %s is not this class or a subclass",
				KJVM_NAME_ARG(member->name),
				kjvm_vtype_text(v, object, v->found_text));
}

static bool is_own_field(struct kjvm_verifier *v, const struct member *field)
{
	struct kjvm_member_key key = kjvm_member_key(field->name, field->descriptor);

	return field->class == v->this_type && kjvm_classfile_find_field(v->file, &key) >= 0;
}

static int pop_object(struct kjvm_verifier *v, enum kjvm_bytecode opcode,
		      const struct member *member)
{
	kjvm_vtype_t object;
	int err = kjvm_vframe_pop_any(v, &object);

	if (err)
		return err;
	/* A constructor may set the fields of its own class before it calls super(). */
	if (opcode == BC_putfield && object == VT_UNINITIALIZED_THIS && is_own_field(v, member))
		return 0;
	return kjvm_vframe_expect(v, object, member->class) ?: check_protected(v, member, object);
}

int kjvm_verify_field_access(struct kjvm_verifier *v, enum kjvm_bytecode opcode)
{
	struct member field;
	kjvm_vtype_t type;
	int err = read_member(v, &field) ?: kjvm_vtype_of_descriptor(v, field.descriptor, &type);

	if (err)
		return err;
	if (opcode == BC_getstatic)
		return kjvm_vframe_push(v, type);
	if (opcode == BC_putstatic)
		return kjvm_vframe_pop(v, type);
	/* In older class files, this is left for resolution to find. */
	if (vt_dimensions(field.class) && !v->inferring)
		return kjvm_verify_fail(v, "an array has no fields");
	if (opcode == BC_getfield)
		return pop_object(v, opcode, &field) ?: kjvm_vframe_push(v, type);
	return kjvm_vframe_pop(v, type) ?: pop_object(v, opcode, &field);
}

/*
 * Marks @object as initialised by a call of its constructor. If that call throws, it may
 * have done any part of its work. So the handlers must accept the locals both as they were
 * before the call and as they are after it. As a result they cannot use the object, and
 * after a failed super() they cannot return normally.
 */
static int initialize(struct kjvm_verifier *v, kjvm_vtype_t object, kjvm_vtype_t class)
{
	int err = kjvm_vframe_replace(v, object, class) ?: kjvm_verify_handlers(v);

	if (object == VT_UNINITIALIZED_THIS) {
		v->method.frame.this_uninitialized = false;
		v->method.epoch++;
	}
	return err;
}

static int call_constructor(struct kjvm_verifier *v, const struct member *callee)
{
	kjvm_vtype_t object, created;
	int err = kjvm_vframe_pop_any(v, &object);

	if (err)
		return err;
	if (object == VT_UNINITIALIZED_THIS) {
		if (callee->class != v->this_type &&
		    !kjvm_vtype_is_named(v, callee->class, v->file->super_name))
			return kjvm_verify_fail(v, "expected a call of super() or this()");
		return initialize(v, object, v->this_type);
	}
	if (vt_kind(object) != VT_UNINITIALIZED)
		return kjvm_vframe_mismatch(v, "an uninitialized object", object);

	err = kjvm_vtype_of_constant(v, kjvm_bytecode_constant(v->method.code, vt_number(object)),
				     &created);
	if (err)
		return err;
	if (created != callee->class)
		return kjvm_verify_fail(v, "a constructor of %s is called on a new %s",
					kjvm_vtype_text(v, callee->class, v->expected_text),
					kjvm_vtype_text(v, created, v->found_text));
	return check_protected(v, callee, created) ?: initialize(v, object, created);
}

static int is_self_or_direct_supertype(struct kjvm_verifier *v, kjvm_vtype_t type)
{
	if (type == v->this_type || kjvm_vtype_is_named(v, type, v->file->super_name))
		return true;
	for (u32 i = 0; i < v->file->nr_interfaces; i++) {
		struct kjvm_name name = kjvm_classfile_interface(v->file, i);
		int err = kjvm_verify_spend(v, 1 + name.length / 8);

		if (err || kjvm_vtype_is_named(v, type, name))
			return err ?: true;
	}
	return false;
}

/* invokespecial reaches this class, its superclasses and its direct superinterfaces. */
static int call_special(struct kjvm_verifier *v, const struct member *callee)
{
	int reachable = is_self_or_direct_supertype(v, callee->class);
	const void *class;

	if (!reachable && callee->tag == CONSTANT_Methodref) {
		if (v->inferring)
			reachable = find_superclass(v, callee->class, &class) ?: !!class;
		else
			reachable = kjvm_vtype_is_assignable(v, v->this_type, callee->class);
	}
	if (reachable)
		return reachable < 0 ? reachable : kjvm_vframe_pop(v, v->this_type);
	return kjvm_verify_fail(v, "invokespecial: %s is no superclass or direct interface",
				kjvm_vtype_text(v, callee->class, v->found_text));
}

static int pop_arguments(struct kjvm_verifier *v, struct kjvm_name descriptor, kjvm_vtype_t *result)
{
	struct kjvm_name part;
	u32 count = 0;
	int err;

	/* The parser refuses a descriptor with more parameters than fit. */
	kjvm_for_each_parameter(part, descriptor) {
		err = kjvm_vtype_of_descriptor(v, part, &v->parameters[count++]);
		if (err)
			return err;
	}
	err = kjvm_vtype_of_descriptor(v, part, result);
	while (count && !err)
		err = kjvm_vframe_pop(v, v->parameters[--count]);
	return err;
}

static int pop_receiver(struct kjvm_verifier *v, enum kjvm_bytecode opcode,
			const struct member *callee)
{
	switch (opcode) {
	case BC_invokevirtual:
		return pop_object(v, opcode, callee);
	case BC_invokeinterface:
		return kjvm_vframe_pop(v, callee->class);
	case BC_invokespecial:
		return kjvm_name_is(callee->name, "<init>") ? call_constructor(v, callee) :
							      call_special(v, callee);
	default:
		return 0;
	}
}

int kjvm_verify_invoke(struct kjvm_verifier *v, enum kjvm_bytecode opcode)
{
	kjvm_vtype_t result = VT_TOP;
	struct member callee;
	int err = read_member(v, &callee) ?:
		  pop_arguments(v, callee.descriptor, &result) ?:
		  pop_receiver(v, opcode, &callee);

	return err || result == VT_TOP ? err : kjvm_vframe_push(v, result);
}
