// SPDX-License-Identifier: GPL-2.0
/*
 * Resolving a call when it first runs. A virtual or interface call starts with an inline
 * cache for the class of its first receiver.
 *
 * Two threads may resolve one call at once, with receivers of different classes. If both
 * wrote the operands, the cache could end up with one thread's class and the other's
 * method. So the operands are written under the VM's code lock, and only by the first
 * thread.
 */
#include "classfile/constants.h"
#include "classfile/opcodes.h"
#include "exec/interp/slow.h"
#include "exec/translate/frameless.h"
#include "runtime/class/classes.h"
#include "runtime/class/resolve.h"
#include "runtime/invoke/dynamic.h"
#include "runtime/objects/access.h"
#include "runtime/stack/exception.h"

/* An operation, with the operands that it needs. */
struct binding {
	enum kjvm_op op;
	bool only_now;		/* run the operation, but leave the site unresolved */
	struct kjvm_insn first, second;
};

static int bind(struct kjvm_thread *thread, struct kjvm_insn *insn, const struct binding *binding)
{
	enum kjvm_op op;

	mutex_lock(&thread->vm->code_lock);
	op = insn->op & ~KJVM_ACC;
	if (op == OP_CALL_SITE) {
		op = binding->op;
		WRITE_ONCE(insn[0].constant, binding->first.constant);
		insn[1].table_index = binding->second.table_index;
		insn[1].constant = binding->second.constant;
		if (!binding->only_now)
			kjvm_publish(thread, insn, op);
	}
	mutex_unlock(&thread->vm->code_lock);
	return op;
}

/* A call that knows its target: @op is OP_CALL_STATIC, OP_CALL_EXACT or OP_CALL_CACHED. */
static struct binding direct_call(struct kjvm_thread *thread, struct kjvm_method *method,
				  enum kjvm_op op)
{
	struct kjvm_accessor accessor = kjvm_accessor_of(method, thread->mutator.heap);
	struct binding binding = { .op = accessor.op, .first.offset = accessor.offset };

	if (!accessor.op)
		binding.op = kjvm_frameless_op(method);
	if (op == OP_CALL_CACHED)
		binding.op = kjvm_op_info(binding.op)->cached;
	if (accessor.op && binding.op)
		return binding;

	binding.first.method = method;
	if ((binding.op == OP_APPEND_CHAR || binding.op == OP_APPEND_STRING) &&
	    !kjvm_find_builder_fields(method->class, binding.second.more_args))
		binding.op = OP_NONE;
	if (!binding.op && kjvm_bind_native(thread, method))
		binding.op = kjvm_op_info(op)->native;
	binding.op = binding.op ?: op;
	return binding;
}

static int bind_static(struct kjvm_thread *thread, struct kjvm_insn *insn,
		       struct kjvm_method *method)
{
	struct binding binding = direct_call(thread, method, OP_CALL_STATIC);
	int status = kjvm_initialize(thread, method->class);

	if (status)
		return status;
	/*
	 * If this thread is initialising the class, it may make the call. The site must
	 * stay unresolved, so that other threads come here and wait for the class.
	 */
	binding.only_now = !kjvm_is_initialized(method->class);
	/* bind_stringifier() may need this again. */
	binding.second.table_index = insn[1].table_index;
	return bind(thread, insn, &binding);
}

static int bind_exact(struct kjvm_thread *thread, struct kjvm_insn *insn,
		      struct kjvm_method *method)
{
	struct binding binding = direct_call(thread, method, OP_CALL_EXACT);

	return bind(thread, insn, &binding);
}

/*
 * The verifier accepts any object where an interface is expected. An itable lookup would
 * catch a wrong one, but this call knows its target and has none. So it checks the
 * receiver.
 */
static int bind_checked(struct kjvm_thread *thread, struct kjvm_insn *insn,
			struct kjvm_method *method, const struct kjvm_class *interface)
{
	struct binding binding = { .op = OP_CALL_CHECKED, .first.method = method };

	binding.second.interface_id = interface->id;
	return bind(thread, insn, &binding);
}

static int bind_selected(struct kjvm_thread *thread, const struct kjvm_site *site,
			 struct kjvm_method *method)
{
	jref receiver = thread->fp[site->insn->b].ref;
	struct binding binding = { .op = OP_CALL_VIRTUAL, .second.table_index = method->index };
	struct kjvm_method *target;
	struct kjvm_class *class;
	struct binding cached;

	if (!receiver)
		return kjvm_throw_null(thread);
	if (method->index > U16_MAX)
		return kjvm_throw(thread, KJVM_LinkageError,
				  "a class may have at most %u virtual methods", U16_MAX);
	if (kjvm_is_interface(method->class)) {
		binding.op = OP_CALL_INTERFACE;
		binding.second.interface_id = method->class->id;
	}

	/*
	 * The cache holds the id of a class, and ids are reused after unloading. So a class
	 * that could be unloaded before the calling class is not cached.
	 */
	class = kjvm_class(thread, receiver);
	target = kjvm_select_method(class, method);
	if (!target || (class->flags & KJVM_CLASS_UNLOADABLE && class != site->from &&
			(class->flags & KJVM_CLASS_HIDDEN || class->loader != site->from->loader ||
			 kjvm_is_array(class))))
		return bind(thread, site->insn, &binding);

	cached = direct_call(thread, target, OP_CALL_CACHED);
	binding.op = cached.op;
	binding.first = cached.first;
	binding.second.cached_class = class->id;
	return bind(thread, site->insn, &binding);
}

enum kjvm_op kjvm_make_megamorphic(struct kjvm_thread *thread)
{
	struct kjvm_insn *insn = thread->pc;

	return kjvm_publish(thread, insn,
			    insn[1].interface_id ? OP_CALL_INTERFACE : OP_CALL_VIRTUAL);
}

/* Fills in the class of the cast after a call of a method handle, before the call can run. */
static int bind_result_check(struct kjvm_thread *thread, struct kjvm_class *from,
			     struct kjvm_insn *call, struct kjvm_name descriptor)
{
	struct kjvm_insn *check = call + KJVM_CALL_UNITS;
	struct kjvm_class *class;

	if (!kjvm_has_typed_result(descriptor))
		return 0;
	class = kjvm_load_type(thread, from->loader, kjvm_return_descriptor(descriptor));
	if (IS_ERR(class))
		return PTR_ERR(class);
	while (check->op == OP_ARGUMENTS)
		check++;
	/* As in the verifier, any object is accepted for an interface, so the cast goes. */
	if (kjvm_is_interface(class))
		kjvm_publish(thread, check, OP_MOVE);
	else
		WRITE_ONCE(check->class, class);
	return 0;
}

static int bind_linker(struct kjvm_thread *thread, const struct kjvm_site *site,
		       const struct kjvm_method *linker, struct kjvm_name descriptor)
{
	struct binding binding = { .op = OP_CALL_LINKER };
	struct kjvm_linker_site *linker_site;
	int status;

	if (!kjvm_is_linker(linker))
		return kjvm_throw(thread, KJVM_LinkageError,
				  "%.*s must be called through the class that declares it",
				  KJVM_NAME_ARG(linker->info->name));
	status = bind_result_check(thread, site->from, site->insn, descriptor);
	if (status)
		return status;
	linker_site = kjvm_class_alloc(thread->vm, site->from, sizeof(*linker_site));
	if (!linker_site)
		return -ENOMEM;
	linker_site->linker = linker;
	linker_site->descriptor = descriptor;
	binding.first.address = linker_site;
	return bind(thread, site->insn, &binding);
}

static int bind_instance_call(struct kjvm_thread *thread, const struct kjvm_site *site,
			      struct kjvm_class *class, struct kjvm_method *method)
{
	u8 bytecode = site->code[site->bci];

	if (bytecode == BC_invokespecial) {
		method = kjvm_select_special(thread, site->from, class, method);
		if (IS_ERR(method))
			return PTR_ERR(method);
		if (kjvm_is_interface(site->from) && !kjvm_name_is(method->info->name, "<init>"))
			return bind_checked(thread, site->insn, method, site->from);
		return bind_exact(thread, site->insn, method);
	}
	if (bytecode == BC_invokeinterface) {
		jref receiver = thread->fp[site->insn->b].ref;
		const struct kjvm_class *actual = receiver ? kjvm_class(thread, receiver) : NULL;

		if (method->index == KJVM_NO_INDEX && kjvm_is_interface(method->class))
			return bind_checked(thread, site->insn, method, class);
		if (actual && !kjvm_is_subtype(actual, class))
			return kjvm_throw_not_implemented(thread, actual, class);
	}
	if (method->index == KJVM_NO_INDEX || method->info->access & ACC_FINAL ||
	    method->class->access & ACC_FINAL)
		return bind_exact(thread, site->insn, method);
	return bind_selected(thread, site, method);
}

/* Binds a call that emit_stringifier() made, by the type that it left in table_index. */
static int bind_stringifier(struct kjvm_thread *thread, struct kjvm_insn *insn)
{
	enum kjvm_type type = insn[1].table_index;
	struct kjvm_method *method;

	if (type == KJVM_T_REF)
		method = kjvm_known_method(thread, KJVM_StringConcatHelper, "stringOf",
					   "(Ljava/lang/Object;)Ljava/lang/String;");
	else
		method = kjvm_known_method(thread, KJVM_String, "valueOf",
					   type == KJVM_T_FLOAT ? "(F)Ljava/lang/String;" :
								  "(D)Ljava/lang/String;");
	return IS_ERR(method) ? PTR_ERR(method) : bind_static(thread, insn, method);
}

int kjvm_resolve_call(struct kjvm_thread *thread)
{
	struct kjvm_site site = kjvm_current_site(thread);
	u32 index = kjvm_bytecode_constant(site.code, site.bci);
	u8 bytecode = site.code[site.bci];
	struct kjvm_method *method;
	struct kjvm_member_ref ref;
	struct kjvm_class *class;
	int status;

	if (bytecode == BC_invokedynamic)
		return bind_stringifier(thread, site.insn);

	method = kjvm_resolve_method(thread, site.from, index);
	if (IS_ERR(method))
		return PTR_ERR(method);
	status = kjvm_check_staticness(thread, method, bytecode == BC_invokestatic);
	if (status)
		return status;
	ref = kjvm_constant_member(site.from->file, index);
	if (method->flags & KJVM_METHOD_POLYMORPHIC)
		return bind_linker(thread, &site, method, ref.descriptor);
	if (bytecode == BC_invokestatic)
		return bind_static(thread, site.insn, method);

	class = kjvm_resolve_class(thread, site.from, ref.class_index);
	return IS_ERR(class) ? PTR_ERR(class) : bind_instance_call(thread, &site, class, method);
}

/*
 * Links a call site through java.lang.invoke. The instruction at pc loads the appendix, and
 * the call follows it. The call is bound first, because other threads can reach it as soon
 * as this instruction is published. The struct kjvm_call_site is in the second unit of the
 * call.
 */
int kjvm_resolve_appendix(struct kjvm_thread *thread)
{
	static jref no_appendix;
	struct kjvm_site site = kjvm_current_site(thread);
	u32 index = kjvm_bytecode_constant(site.code, site.bci);
	struct kjvm_insn *call = site.insn + 1;
	struct kjvm_call_site *call_site;
	struct kjvm_method *method;
	int status;

	if (site.code[site.bci] == BC_invokevirtual) {
		method = kjvm_resolve_method(thread, site.from, index);
		if (IS_ERR(method))
			return PTR_ERR(method);
		if (!(method->flags & KJVM_METHOD_POLYMORPHIC) || kjvm_is_linker(method)) {
			site.insn->address = &no_appendix;
			return kjvm_publish(thread, site.insn, OP_GET_STATIC_32);
		}
	}

	call_site = call[1].address;
	status = kjvm_link_call_site(thread, site.from, index, call_site) ?:
		 bind_result_check(thread, site.from, call,
				   kjvm_constant_member(site.from->file, index).descriptor);
	if (status)
		return status;
	call->method = call_site->target;
	kjvm_publish(thread, call, kjvm_frameless_op(call->method) ?: OP_CALL_STATIC);
	site.insn->address = call_site->appendix ?: &no_appendix;
	return kjvm_publish(thread, site.insn, OP_GET_STATIC_32);
}
