// SPDX-License-Identifier: GPL-2.0
/*
 * The message of a NullPointerException that an instruction threw (JEP 358):
 * what could not be done, and which expression was null.
 */
#include "classfile/constants.h"
#include "classfile/flow.h"
#include "classfile/opcodes.h"
#include "natives/lang/operand_sources.h"
#include "natives/natives.h"
#include "runtime/stack/backtrace.h"

#define MAX_MESSAGE	4096
#define MAX_DETAIL	5	/* steps in a chain such as a.b[0].c */
#define MAX_NESTING	12	/* bounds the recursion, indexes within indexes included */

struct message {
	const struct kjvm_method *method;
	const struct kjvm_classfile *file;
	const u8 *code;
	struct kjvm_operand_sources sources;
	u32 length;
	char text[MAX_MESSAGE];
};

static __printf(2, 3) void add(struct message *message, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	message->length += vscnprintf(message->text + message->length,
				      MAX_MESSAGE - message->length, format, args);
	va_end(args);
}

static void add_class(struct message *message, struct kjvm_name name, bool shorten)
{
	u32 start = message->length;

	if (shorten)
		name = kjvm_name_slice(name, strlen("java/lang/"), name.length);
	add(message, "%.*s", KJVM_NAME_ARG(name));
	strreplace(message->text + start, '/', '.');
}

static void add_parameter(struct message *message, struct kjvm_name descriptor)
{
	u32 dimensions = kjvm_descriptor_dimensions(descriptor);
	struct kjvm_name element = kjvm_name_slice(descriptor, dimensions, descriptor.length);
	struct kjvm_name name = kjvm_descriptor_class_name(element);

	/* HotSpot compares only the start of the name here, so it shortens StringBuilder too. */
	if (kjvm_descriptor_type(element) == KJVM_T_REF)
		add_class(message, name, kjvm_name_starts(name, "java/lang/Object") ||
					 kjvm_name_starts(name, "java/lang/String"));
	else
		add(message, "%s", kjvm_type_name(kjvm_descriptor_type(element)));
	while (dimensions--)
		add(message, "[]");
}

static struct kjvm_member_ref member_at(const struct message *message, u32 bci)
{
	return kjvm_constant_member(message->file, kjvm_bytecode_constant(message->code, bci));
}

static void add_member(struct message *message, struct kjvm_member_ref member)
{
	struct kjvm_name class = kjvm_constant_class_name(message->file, member.class_index);

	add_class(message, class, kjvm_name_is(class, "java/lang/Object") ||
				  kjvm_name_is(class, "java/lang/String"));
	add(message, ".%.*s", KJVM_NAME_ARG(member.name));
}

static void add_method(struct message *message, struct kjvm_member_ref method)
{
	const char *separator = "";
	struct kjvm_name parameter;

	add_member(message, method);
	add(message, "(");
	kjvm_for_each_parameter(parameter, method.descriptor) {
		add(message, "%s", separator);
		add_parameter(message, parameter);
		separator = ", ";
	}
	add(message, ")");
}

/* Returns the number of the parameter in @local, counting from 1, or 0 if there is none. */
static u32 parameter_in(const struct kjvm_method *method, u32 local)
{
	u32 slot = !kjvm_method_is_static(method), number = 0;
	struct kjvm_name parameter;

	kjvm_for_each_parameter(parameter, method->info->descriptor) {
		number++;
		if (slot == local)
			return number;
		slot += kjvm_type_slots(kjvm_descriptor_type(parameter));
	}
	return 0;
}

/* Adds the name of the local that the instruction at @source loaded for the one at @user. */
static void add_local(struct message *message, u32 source, u32 user)
{
	const struct kjvm_method *method = message->method;
	u32 local = kjvm_bytecode_local(message->code, source);
	struct kjvm_name name = kjvm_method_local_name(message->file, method->info, local, source);
	u64 written = message->sources.before[user]->written;
	bool as_passed = local < BITS_PER_TYPE(written) && !(written & BIT_ULL(local));

	if (name.bytes)
		add(message, "%.*s", KJVM_NAME_ARG(name));
	else if (as_passed && !local && !kjvm_method_is_static(method))
		add(message, "this");
	else if (as_passed && parameter_in(method, local))
		add(message, "<parameter%u>", parameter_in(method, local));
	else
		add(message, "<local%u>", local);
}

static bool is_named_call(enum kjvm_bytecode opcode)
{
	return (kjvm_bytecodes[opcode].flags & BC_INVOKES) && opcode != BC_invokedynamic;
}

/* An expression that has no operand of its own to describe. */
static bool add_term(struct message *message, u32 source, u32 user)
{
	enum kjvm_bytecode opcode = kjvm_bytecode_at(message->code, source);
	const struct kjvm_bytecode_info *info = &kjvm_bytecodes[opcode];

	if ((info->flags & BC_LOADS) && (info->gives[0] == 'A' || info->gives[0] == 'I'))
		add_local(message, source, user);
	else if (opcode == BC_aconst_null)
		add(message, "null");
	else if (opcode >= BC_iconst_m1 && opcode <= BC_iconst_5)
		add(message, "%d", (int)opcode - BC_iconst_0);
	else if (opcode == BC_bipush)
		add(message, "%d", (s8)message->code[source + 1]);
	else if (opcode == BC_sipush)
		add(message, "%d", kjvm_s16_at(message->code + source + 1));
	else if (opcode == BC_getstatic)
		add_member(message, member_at(message, source));
	else if (is_named_call(opcode))
		add_method(message, member_at(message, source));
	else
		return false;
	return true;
}

/* Describes the operand @below slots under the top at @user. Adds nothing if it returns false. */
static bool add_operand(struct message *message, u32 user, u32 below, u32 detail, u32 nesting)
{
	u32 source = kjvm_operand_source(&message->sources, user, below);

	if (source == KJVM_NO_SOURCE || !detail || nesting == MAX_NESTING ||
	    message->length == MAX_MESSAGE - 1)
		return false;
	switch (kjvm_bytecode_at(message->code, source)) {
	case BC_iaload:
	case BC_aaload:
		if (!add_operand(message, source, 1, detail - 1, nesting + 1))
			add(message, "<array>");
		add(message, "[");
		if (!add_operand(message, source, 0, detail, nesting + 1))
			add(message, "...");
		add(message, "]");
		return true;
	case BC_getfield:
		if (add_operand(message, source, 0, detail - 1, nesting + 1))
			add(message, ".");
		add(message, "%.*s", KJVM_NAME_ARG(member_at(message, source).name));
		return true;
	default:
		return add_term(message, source, user);
	}
}

/* In every instruction that can throw for null, the null is the deepest of the operands. */
static void add_cause(struct message *message, u32 bci)
{
	const struct kjvm_method *method = message->method;
	u32 below = kjvm_stack_effect(method->class->file, method->info->code, bci).pops - 1;
	u32 source = kjvm_operand_source(&message->sources, bci, below);
	u32 length = message->length;

	if (source == KJVM_NO_SOURCE)
		return;
	add(message, " because %s\"",
	    is_named_call(kjvm_bytecode_at(message->code, source)) ? "the return value of " : "");
	if (add_operand(message, bci, below, MAX_DETAIL, 0))
		add(message, "\" is null");
	else
		message->length = length;
}

/* Returns false if the instruction cannot have thrown, as when the program used "new". */
static bool add_action(struct message *message, u32 bci)
{
	static const char *const elements[] = {
		"int", "long", "float", "double", "object", "byte/boolean", "char", "short"
	};
	enum kjvm_bytecode opcode = message->code[bci];

	switch (opcode) {
	case BC_iaload ... BC_saload:
		add(message, "Cannot load from %s array", elements[opcode - BC_iaload]);
		return true;
	case BC_iastore ... BC_sastore:
		add(message, "Cannot store to %s array", elements[opcode - BC_iastore]);
		return true;
	case BC_arraylength:
		add(message, "Cannot read the array length");
		return true;
	case BC_athrow:
		add(message, "Cannot throw exception");
		return true;
	case BC_monitorenter:
	case BC_monitorexit:
		add(message, "Cannot %s synchronized block",
		    opcode == BC_monitorenter ? "enter" : "exit");
		return true;
	case BC_getfield:
	case BC_putfield:
		add(message, "Cannot %s field \"%.*s\"", opcode == BC_getfield ? "read" : "assign",
		    KJVM_NAME_ARG(member_at(message, bci).name));
		return true;
	case BC_invokevirtual:
	case BC_invokespecial:
	case BC_invokeinterface:
		if (kjvm_name_is(member_at(message, bci).name, "<init>"))
			return false;
		add(message, "Cannot invoke \"");
		add_method(message, member_at(message, bci));
		add(message, "\"");
		return true;
	default:
		return false;
	}
}

static int compose(struct kjvm_thread *thread, struct message *message, u32 bci)
{
	int status;

	if (!add_action(message, bci))
		return kjvm_return_ref(thread, KJVM_NULL);
	status = kjvm_trace_operands(thread, message->method, &message->sources);
	if (!status)
		add_cause(message, bci);
	kjvm_arena_free(&message->sources.arena);
	if (status)
		return status;
	return kjvm_return_new(thread, kjvm_new_string(thread, (struct kjvm_name){
		message->text, message->length }));
}

static bool starts_instruction(const struct kjvm_method_info *info, int bci)
{
	u32 at = 0, length = 1;

	if (!info->code || bci < 0 || bci >= info->code_length)
		return false;
	for (; at < bci && length; at += length)
		length = kjvm_bytecode_length(info->code, info->code_length, at);
	return at == bci;
}

static int get_extended_message(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref *backtrace =
		kjvm_handle(thread, kjvm_get_ref(thread, args[0].ref, Throwable_backtrace));
	struct kjvm_trace_entry top;
	struct message *message;
	int status;

	if (!thread->vm->options->show_code_details ||
	    !kjvm_backtrace_entry(thread, *backtrace, 0, &top) ||
	    kjvm_backtrace_hides_top(thread, *backtrace) ||
	    !starts_instruction(top.method->info, top.bci))
		return kjvm_return_ref(thread, KJVM_NULL);

	message = kjvm_alloc(thread->vm->account, KJVM_USE_SCRATCH, sizeof(*message));
	if (!message)
		return -ENOMEM;
	message->method = top.method;
	message->file = top.method->class->file;
	message->code = top.method->info->code;
	status = compose(thread, message, top.bci);
	kjvm_free(message);
	return status;
}

static const struct kjvm_native methods[] = {
	{ "getExtendedNPEMessage", "()Ljava/lang/String;", get_extended_message },
};

KJVM_NATIVES(NullPointerException, "java/lang/NullPointerException", methods);
