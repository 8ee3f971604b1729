// SPDX-License-Identifier: GPL-2.0
/*
 * Resolving the instructions that name a field, a class or a constant, when they first run.
 * There is no lock: two threads that resolve one site both write the same operands.
 */
#include "classfile/constants.h"
#include "classfile/flow.h"
#include "exec/interp/slow.h"
#include "exec/translate/frameless.h"
#include "exec/translate/translate.h"
#include "runtime/class/classes.h"
#include "runtime/class/resolve.h"
#include "runtime/invoke/dynamic.h"
#include "runtime/objects/box.h"
#include "runtime/stack/exception.h"

/*
 * If this thread is still initialising @class, it runs @op but leaves the site unresolved,
 * so that other threads come here and wait for the class.
 */
static int publish_if_ready(struct kjvm_thread *thread, const struct kjvm_class *class,
			    enum kjvm_op op)
{
	return kjvm_is_initialized(class) ? kjvm_publish(thread, thread->pc, op) : op;
}

static int say_field(struct kjvm_thread *thread, const struct kjvm_field *field)
{
	kjvm_say_name(thread, field->class->name);
	return kjvm_say(thread, ".%.*s", KJVM_NAME_ARG(field->info->name));
}

static int check_final_write(struct kjvm_thread *thread, const struct kjvm_site *site,
			     const struct kjvm_field *field)
{
	bool is_static = kjvm_field_is_static(field);
	struct kjvm_name initializer = is_static ? KJVM_NAME("<clinit>") : KJVM_NAME("<init>");

	if (field->class == site->from && (site->from->file->major < KJVM_STRICT_FINALS_VERSION ||
					   kjvm_name_equal(site->method->info->name, initializer)))
		return 0;

	kjvm_throw(thread, KJVM_IllegalAccessError, "Update to %s final field ",
		   is_static ? "static" : "non-static");
	say_field(thread, field);
	if (field->class == site->from)
		return kjvm_say(thread,
				" attempted from a different method (%.*s) than the initializer method %.*s ",
				KJVM_NAME_ARG(site->method->info->name),
				KJVM_NAME_ARG(initializer));
	kjvm_say(thread, " attempted from a different class (");
	kjvm_say_name(thread, site->from->name);
	return kjvm_say(thread, ") than the field's declaring class");
}

static enum kjvm_op instance_field_op(const struct kjvm_heap *heap, const struct kjvm_field *field,
				      bool writes)
{
	const struct kjvm_access_ops *ops = &kjvm_access_ops[field->type];

	if (!writes)
		return kjvm_needs_acquire(field) ? OP_GET_VOLATILE : ops->get;
	if (field->info->access & ACC_VOLATILE)
		return OP_PUT_VOLATILE;
	return kjvm_with_barrier(ops->put, heap);
}

static enum kjvm_op static_field_op(const struct kjvm_heap *heap, const struct kjvm_field *field,
				    bool writes)
{
	const struct kjvm_access_ops *ops = &kjvm_access_ops[field->type];

	if (!writes)
		return kjvm_needs_acquire(field) ? OP_GET_STATIC_VOLATILE : ops->get_static;
	if (field->info->access & ACC_VOLATILE)
		return OP_PUT_STATIC_VOLATILE;
	return kjvm_with_barrier(ops->put_static, heap);
}

static int resolve_field(struct kjvm_thread *thread, const struct kjvm_site *site, u32 index)
{
	u8 bytecode = site->code[site->bci];
	bool is_static = bytecode == BC_getstatic || bytecode == BC_putstatic;
	bool writes = bytecode == BC_putfield || bytecode == BC_putstatic;
	struct kjvm_field *field = kjvm_resolve_field(thread, site->from, index);
	const struct kjvm_heap *heap = thread->mutator.heap;
	int status;

	if (IS_ERR(field))
		return PTR_ERR(field);
	if (kjvm_field_is_static(field) != is_static) {
		kjvm_throw(thread, KJVM_IncompatibleClassChangeError, "Expected %s field ",
			   is_static ? "static" : "non-static");
		return say_field(thread, field);
	}
	if (writes && field->info->access & ACC_FINAL) {
		status = check_final_write(thread, site, field);
		if (status)
			return status;
	}

	site->insn->c = field->type;
	if (!is_static) {
		site->insn->offset = field->offset;
		return kjvm_publish(thread, site->insn, instance_field_op(heap, field, writes));
	}
	status = kjvm_initialize(thread, field->class);
	if (status)
		return status;
	site->insn->address = field->class->statics + field->offset;
	return publish_if_ready(thread, field->class, static_field_op(heap, field, writes));
}

static int resolve_new(struct kjvm_thread *thread, struct kjvm_insn *insn, struct kjvm_class *class)
{
	int status;

	/* A java.lang.Class points to a struct kjvm_class, so only the VM may make one. */
	if (class == thread->vm->known[KJVM_Class])
		return kjvm_throw(thread, KJVM_IllegalAccessError, "java.lang.Class");
	if (class->access & (ACC_ABSTRACT | ACC_INTERFACE) || kjvm_is_array(class)) {
		kjvm_throw_bare(thread, KJVM_InstantiationError);
		return kjvm_say_name(thread, class->name);
	}
	status = kjvm_initialize(thread, class);
	if (status)
		return status;
	insn->class = class;
	return publish_if_ready(thread, class, OP_NEW);
}

static int resolve_class_use(struct kjvm_thread *thread, const struct kjvm_site *site, u32 index)
{
	u8 bytecode = site->code[site->bci];
	struct kjvm_insn *insn = site->insn;
	struct kjvm_class *class;

	/*
	 * Testing null does not resolve the class (JVMS 6.5). The result is 0 for both
	 * bytecodes: null for checkcast, and false for instanceof.
	 */
	if ((bytecode == BC_checkcast || bytecode == BC_instanceof) && !thread->fp[insn->b].ref) {
		thread->fp[insn->a].bits = 0;
		thread->pc++;
		return 0;
	}

	class = kjvm_resolve_class(thread, site->from, index);
	if (!IS_ERR(class) && bytecode == BC_anewarray)
		class = kjvm_array_class(thread, class);
	if (IS_ERR(class))
		return PTR_ERR(class);
	if (bytecode == BC_new)
		return resolve_new(thread, insn, class);
	insn->class = class;
	if (bytecode == BC_anewarray)
		return kjvm_publish(thread, insn, OP_NEW_ARRAY);
	return kjvm_publish(thread, insn, bytecode == BC_checkcast ? OP_CAST : OP_INSTANCE_OF);
}

static int resolve_constant(struct kjvm_thread *thread, const struct kjvm_site *site, u32 index)
{
	const struct kjvm_classfile *file = site->from->file;
	enum kjvm_constant_tag tag = kjvm_constant_tag(file, index);
	struct kjvm_class *class;
	union kjvm_slot value;
	jref *cell;

	if (tag == CONSTANT_Class) {
		class = kjvm_resolve_class(thread, site->from, index);
		cell = IS_ERR(class) ? ERR_CAST(class) : &class->mirror;
	} else if (tag == CONSTANT_String) {
		cell = kjvm_resolve_string(thread, site->from, index);
	} else {
		cell = kjvm_resolve_dynamic(thread, site->from, index);
	}
	if (IS_ERR(cell))
		return PTR_ERR(cell);

	if (kjvm_constant_type(file, index) == KJVM_T_REF) {
		site->insn->address = cell;
		return kjvm_publish(thread, site->insn, OP_GET_STATIC_32);
	}
	kjvm_unbox(thread, *cell, &value);
	site->insn->constant = value.j;
	return kjvm_publish(thread, site->insn, OP_CONST);
}

int kjvm_resolve_site(struct kjvm_thread *thread)
{
	struct kjvm_site site = kjvm_current_site(thread);
	u32 index = kjvm_bytecode_constant(site.code, site.bci);

	switch (site.code[site.bci]) {
	case BC_getstatic ... BC_putfield:
		return resolve_field(thread, &site, index);
	case BC_ldc ... BC_ldc2_w:
		return resolve_constant(thread, &site, index);
	case BC_invokevirtual:
	case BC_invokedynamic:
		return kjvm_resolve_appendix(thread);
	default:
		return resolve_class_use(thread, &site, index);
	}
}
