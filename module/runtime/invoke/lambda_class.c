// SPDX-License-Identifier: GPL-2.0
/*
 * Writing the class file of a lambda. It has the members that the JDK would give it, and a factory
 * method. The lambdas of library classes are not verified, so this code must be type-safe for every
 * lambda that lambda.c accepts.
 */
#include <linux/kernel.h>

#include "classfile/opcodes.h"
#include "runtime/class/loader.h"
#include "runtime/invoke/invoke.h"
#include "runtime/invoke/lambda.h"

#define OBJECT_NAME		KJVM_NAME("java/lang/Object")
#define SERIALIZED_LAMBDA	KJVM_NAME("java/lang/invoke/SerializedLambda")
#define NOT_SERIALIZABLE	KJVM_NAME("java/io/NotSerializableException")

/* Operand stack sizes: for a new object and its dup, and for all of writeReplace(). */
#define NEW_SLOTS		2
#define WRITE_REPLACE_SLOTS	16

/* A lambda, and the constants of its class that are used more than once. */
struct draft {
	struct kjvm_writer *writer;
	const struct kjvm_lambda *lambda;
	u16 class, constructor_type;
	u16 fields[KJVM_LAMBDA_PARAMETERS];
};

static const struct kjvm_name wrappers[] = {
	[KJVM_T_BOOLEAN] = KJVM_NAME_INIT("java/lang/Boolean"),
	[KJVM_T_CHAR] = KJVM_NAME_INIT("java/lang/Character"),
	[KJVM_T_FLOAT] = KJVM_NAME_INIT("java/lang/Float"),
	[KJVM_T_DOUBLE] = KJVM_NAME_INIT("java/lang/Double"),
	[KJVM_T_BYTE] = KJVM_NAME_INIT("java/lang/Byte"),
	[KJVM_T_SHORT] = KJVM_NAME_INIT("java/lang/Short"),
	[KJVM_T_INT] = KJVM_NAME_INIT("java/lang/Integer"),
	[KJVM_T_LONG] = KJVM_NAME_INIT("java/lang/Long"),
};

struct kjvm_name kjvm_wrapper_name(enum kjvm_type type)
{
	return wrappers[type];
}

enum kjvm_type kjvm_wrapped_type(const struct kjvm_class *class)
{
	for (enum kjvm_type type = KJVM_T_BOOLEAN; type <= KJVM_T_LONG; type++)
		if (kjvm_name_equal(class->name, wrappers[type]))
			return type;
	return KJVM_T_NONE;
}

static struct kjvm_name letter_of(enum kjvm_type type)
{
	return (struct kjvm_name){ &kjvm_type_infos[type].letter, 1 };
}

/* Loads and returns come in the order int, long, float, double, reference, void. */
static u8 typed(enum kjvm_bytecode int_opcode, enum kjvm_type type)
{
	static const u8 distances[KJVM_NR_TYPES] = {
		[KJVM_T_LONG] = 1, [KJVM_T_FLOAT] = 2, [KJVM_T_DOUBLE] = 3,
		[KJVM_T_REF] = 4, [KJVM_T_VOID] = 5,
	};

	return int_opcode + distances[type];
}

/* Returns the next local. */
static u32 load_local(struct kjvm_writer *writer, const struct kjvm_class *class, u32 local)
{
	kjvm_write_u8(writer, typed(BC_iload, kjvm_value_type(class)));
	kjvm_write_u8(writer, local);
	return local + kjvm_type_slots(kjvm_value_type(class));
}

static void load_field(const struct draft *draft, u32 i)
{
	kjvm_write_u8(draft->writer, BC_aload_0);
	kjvm_write_instruction(draft->writer, BC_getfield, draft->fields[i]);
}

static void load_string(struct kjvm_writer *writer, struct kjvm_name text)
{
	kjvm_write_instruction(writer, BC_ldc_w,
			       kjvm_pool_named(writer, CONSTANT_String,
					       kjvm_pool_utf8(writer, text)));
}

static void call(struct kjvm_writer *writer, enum kjvm_bytecode opcode, u16 class, u16 name,
		 u16 descriptor)
{
	kjvm_write_instruction(writer, opcode,
			       kjvm_pool_member(writer, CONSTANT_Methodref, class, name,
						descriptor));
}

static void begin_new(struct kjvm_writer *writer, u16 class)
{
	kjvm_write_instruction(writer, BC_new, class);
	kjvm_write_u8(writer, BC_dup);
}

static void construct(struct kjvm_writer *writer, u16 class, u16 descriptor)
{
	call(writer, BC_invokespecial, class, kjvm_pool_utf8(writer, KJVM_NAME("<init>")),
	     descriptor);
}

static void widen(struct kjvm_writer *writer, enum kjvm_type from, enum kjvm_type to)
{
	if (from == to)
		return;
	if (to == KJVM_T_LONG)
		kjvm_write_u8(writer, BC_i2l);
	else if (to == KJVM_T_FLOAT)
		kjvm_write_u8(writer, from == KJVM_T_LONG ? BC_l2f : BC_i2f);
	else if (to == KJVM_T_DOUBLE && from == KJVM_T_FLOAT)
		kjvm_write_u8(writer, BC_f2d);
	else if (to == KJVM_T_DOUBLE)
		kjvm_write_u8(writer, from == KJVM_T_LONG ? BC_l2d : BC_i2d);
}

static void box(struct kjvm_writer *writer, enum kjvm_type type)
{
	struct kjvm_name descriptor[] = {
		KJVM_NAME("("), letter_of(type), KJVM_NAME(")L"), wrappers[type], KJVM_NAME(";")
	};

	call(writer, BC_invokestatic, kjvm_pool_class(writer, wrappers[type]),
	     kjvm_pool_utf8(writer, KJVM_NAME("valueOf")),
	     kjvm_pool_joined(writer, descriptor, ARRAY_SIZE(descriptor)));
}

static void unbox(struct kjvm_writer *writer, const struct kjvm_class *from, enum kjvm_type to)
{
	enum kjvm_type type = kjvm_wrapped_type(from) ?: to;
	struct kjvm_name name[] = { kjvm_name_of(kjvm_type_name(type)), KJVM_NAME("Value") };
	struct kjvm_name descriptor[] = { KJVM_NAME("()"), letter_of(type) };
	struct kjvm_name class = wrappers[type];

	if (kjvm_wrapped_type(from) == KJVM_T_NONE) {
		if (to != KJVM_T_BOOLEAN && to != KJVM_T_CHAR)
			class = KJVM_NAME("java/lang/Number");
		kjvm_write_instruction(writer, BC_checkcast, kjvm_pool_class(writer, class));
	}
	call(writer, BC_invokevirtual, kjvm_pool_class(writer, class),
	     kjvm_pool_joined(writer, name, ARRAY_SIZE(name)),
	     kjvm_pool_joined(writer, descriptor, ARRAY_SIZE(descriptor)));
	widen(writer, type, to);
}

/* Boxes a value, and casts it to @to unless that is Object or a wrapper class. */
static void box_as(struct kjvm_writer *writer, enum kjvm_type from, const struct kjvm_class *to)
{
	enum kjvm_type type = kjvm_wrapped_type(to) ?: from;

	widen(writer, from, type);
	box(writer, type);
	if (to->super && kjvm_wrapped_type(to) == KJVM_T_NONE)
		kjvm_write_instruction(writer, BC_checkcast, kjvm_pool_class(writer, to->name));
}

static void convert(struct kjvm_writer *writer, const struct kjvm_class *from,
		    const struct kjvm_class *to)
{
	if (from == to || kjvm_value_type(to) == KJVM_T_VOID)
		return;
	if (kjvm_is_primitive(from) && kjvm_is_primitive(to))
		widen(writer, from->type, to->type);
	else if (kjvm_is_primitive(from))
		box_as(writer, from->type, to);
	else if (kjvm_is_primitive(to))
		unbox(writer, from, to->type);
	else if (!kjvm_is_subtype(from, to))
		kjvm_write_instruction(writer, BC_checkcast, kjvm_pool_class(writer, to->name));
}

static void call_body(struct kjvm_writer *writer, const struct kjvm_lambda *lambda)
{
	const struct kjvm_method_info *info = lambda->body->info;
	bool in_interface = kjvm_is_interface(lambda->owner);
	u16 ref = kjvm_pool_member(writer,
				   in_interface ? CONSTANT_InterfaceMethodref : CONSTANT_Methodref,
				   kjvm_pool_class(writer, lambda->owner->name),
				   kjvm_pool_utf8(writer, info->name),
				   kjvm_pool_utf8(writer, info->descriptor));

	if (lambda->kind == REF_invokeStatic) {
		kjvm_write_instruction(writer, BC_invokestatic, ref);
	} else if (lambda->kind == REF_newInvokeSpecial) {
		kjvm_write_instruction(writer, BC_invokespecial, ref);
	} else if (!in_interface) {
		kjvm_write_instruction(writer, BC_invokevirtual, ref);
	} else {
		kjvm_write_instruction(writer, BC_invokeinterface, ref);
		kjvm_write_u8(writer, info->arg_slots);
		kjvm_write_u8(writer, 0);
	}
}

static void write_forwarder(const struct draft *draft, const struct kjvm_lambda_type *type)
{
	const struct kjvm_lambda *lambda = draft->lambda;
	u32 captured = lambda->factory.count, local = 1;
	bool is_bridge = lambda->java >= 25 && type != lambda->methods;
	struct kjvm_writer *writer = draft->writer;

	kjvm_begin_method(writer, ACC_PUBLIC | (is_bridge ? ACC_BRIDGE : 0),
			  kjvm_pool_utf8(writer, lambda->name),
			  kjvm_pool_utf8(writer, type->descriptor));
	if (lambda->kind == REF_newInvokeSpecial)
		begin_new(writer, kjvm_pool_class(writer, lambda->owner->name));
	for (u32 i = 0; i < captured; i++)
		load_field(draft, i);
	for (u32 i = 0; i < type->count; i++) {
		local = load_local(writer, type->parameters[i], local);
		convert(writer, type->parameters[i], lambda->dynamic.parameters[i]);
		convert(writer, lambda->dynamic.parameters[i],
			lambda->body_type.parameters[captured + i]);
	}
	call_body(writer, lambda);
	convert(writer, lambda->body_type.returns, type->returns);
	kjvm_write_u8(writer, typed(BC_ireturn, kjvm_value_type(type->returns)));
	kjvm_end_method(writer, lambda->body->arg_slots + NEW_SLOTS, local);
}

static void write_factory(const struct draft *draft)
{
	const struct kjvm_lambda_type *type = &draft->lambda->factory;
	struct kjvm_name returns = kjvm_return_descriptor(type->descriptor);
	struct kjvm_name identity[] = { KJVM_NAME("("), returns, KJVM_NAME(")"), returns };
	struct kjvm_writer *writer = draft->writer;
	u32 local = 0;

	kjvm_begin_method(writer, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC,
			  kjvm_pool_utf8(writer, KJVM_NAME(KJVM_LAMBDA_FACTORY)),
			  type->count ? kjvm_pool_utf8(writer, type->descriptor) :
					kjvm_pool_joined(writer, identity, ARRAY_SIZE(identity)));
	if (type->count) {
		begin_new(writer, draft->class);
		for (u32 i = 0; i < type->count; i++)
			local = load_local(writer, type->parameters[i], local);
		construct(writer, draft->class, draft->constructor_type);
	} else {
		local = load_local(writer, type->returns, local);
	}
	kjvm_write_u8(writer, BC_areturn);
	kjvm_end_method(writer, local + NEW_SLOTS, local);
}

static void write_constructor(const struct draft *draft)
{
	const struct kjvm_lambda_type *type = &draft->lambda->factory;
	struct kjvm_writer *writer = draft->writer;
	u32 local = 1;

	kjvm_begin_method(writer, ACC_PRIVATE, kjvm_pool_utf8(writer, KJVM_NAME("<init>")),
			  draft->constructor_type);
	kjvm_write_u8(writer, BC_aload_0);
	construct(writer, kjvm_pool_class(writer, OBJECT_NAME),
		  kjvm_pool_utf8(writer, KJVM_NAME("()V")));
	for (u32 i = 0; i < type->count; i++) {
		kjvm_write_u8(writer, BC_aload_0);
		local = load_local(writer, type->parameters[i], local);
		kjvm_write_instruction(writer, BC_putfield, draft->fields[i]);
	}
	kjvm_write_u8(writer, BC_return);
	kjvm_end_method(writer, 1 + kjvm_type_slots(KJVM_T_LONG), local);
}

/* The body as MethodHandleInfo would describe it: kind, class, name and descriptor. */
static void load_body_description(struct kjvm_writer *writer, const struct kjvm_lambda *lambda)
{
	const struct kjvm_class *class = kjvm_apparent_owner(lambda->owner, lambda->body);
	enum kjvm_reference_kind kind = lambda->kind;

	if (kind == REF_invokeInterface && !kjvm_is_interface(class))
		kind = REF_invokeVirtual;
	kjvm_write_instruction(writer, BC_sipush, kind);
	load_string(writer, class->name);
	load_string(writer, lambda->body->info->name);
	load_string(writer, lambda->body->info->descriptor);
}

static void load_captured_array(const struct draft *draft)
{
	const struct kjvm_lambda_type *type = &draft->lambda->factory;
	struct kjvm_writer *writer = draft->writer;

	kjvm_write_instruction(writer, BC_sipush, type->count);
	kjvm_write_instruction(writer, BC_anewarray, kjvm_pool_class(writer, OBJECT_NAME));
	for (u32 i = 0; i < type->count; i++) {
		kjvm_write_u8(writer, BC_dup);
		kjvm_write_instruction(writer, BC_sipush, i);
		load_field(draft, i);
		if (kjvm_is_primitive(type->parameters[i]))
			box(writer, type->parameters[i]->type);
		kjvm_write_u8(writer, BC_aastore);
	}
}

static void write_replacer(const struct draft *draft)
{
	const struct kjvm_lambda *lambda = draft->lambda;
	struct kjvm_writer *writer = draft->writer;
	u16 serialized = kjvm_pool_class(writer, SERIALIZED_LAMBDA);

	kjvm_begin_method(writer, ACC_PRIVATE | ACC_FINAL,
			  kjvm_pool_utf8(writer, KJVM_NAME("writeReplace")),
			  kjvm_pool_utf8(writer, KJVM_NAME("()" J_OBJECT)));
	begin_new(writer, serialized);
	kjvm_write_instruction(writer, BC_ldc_w, kjvm_pool_class(writer, lambda->caller->name));
	load_string(writer, lambda->interfaces[0]->name);
	load_string(writer, lambda->name);
	load_string(writer, lambda->methods[0].descriptor);
	load_body_description(writer, lambda);
	load_string(writer, lambda->dynamic.descriptor);
	load_captured_array(draft);
	construct(writer, serialized,
		  kjvm_pool_utf8(writer, KJVM_NAME("(" J_CLASS J_STRING J_STRING J_STRING
						   "I" J_STRING J_STRING J_STRING J_STRING
						   "[" J_OBJECT ")V")));
	kjvm_write_u8(writer, BC_areturn);
	kjvm_end_method(writer, WRITE_REPLACE_SLOTS, 1);
}

static void write_refusal(struct kjvm_writer *writer, const char *name, const char *descriptor)
{
	u16 exception = kjvm_pool_class(writer, NOT_SERIALIZABLE);

	kjvm_begin_method(writer, ACC_PRIVATE | ACC_FINAL,
			  kjvm_pool_utf8(writer, kjvm_name_of(name)),
			  kjvm_pool_utf8(writer, kjvm_name_of(descriptor)));
	begin_new(writer, exception);
	load_string(writer, KJVM_NAME("Non-serializable lambda"));
	construct(writer, exception, kjvm_pool_utf8(writer, KJVM_NAME("(" J_STRING ")V")));
	kjvm_write_u8(writer, BC_athrow);
	kjvm_end_method(writer, NEW_SLOTS + 1, 2);
}

static u16 pool_numbered(struct kjvm_writer *writer, struct kjvm_name stem, const char *infix,
			 u32 number)
{
	char suffix[sizeof("$$Lambda$4294967295")];
	struct kjvm_name pieces[] = {
		stem, { suffix, snprintf(suffix, sizeof(suffix), "%s%u", infix, number) }
	};

	return kjvm_pool_joined(writer, pieces, ARRAY_SIZE(pieces));
}

static void write_fields(struct draft *draft)
{
	const struct kjvm_lambda_type *type = &draft->lambda->factory;
	struct kjvm_writer *writer = draft->writer;
	struct kjvm_name part;
	u32 i = 0;

	kjvm_write_u16(writer, type->count);
	kjvm_for_each_parameter(part, type->descriptor) {
		u16 name = pool_numbered(writer, KJVM_NAME("arg"), "$", i + 1);
		u16 descriptor = kjvm_pool_utf8(writer, part);

		kjvm_write_u16(writer, ACC_PRIVATE | ACC_FINAL);
		kjvm_write_u16(writer, name);
		kjvm_write_u16(writer, descriptor);
		kjvm_write_u16(writer, 0);
		draft->fields[i++] = kjvm_pool_member(writer, CONSTANT_Fieldref, draft->class, name,
						      descriptor);
	}
}

static void write_methods(const struct draft *draft)
{
	const struct kjvm_lambda *lambda = draft->lambda;
	struct kjvm_writer *writer = draft->writer;

	kjvm_write_u16(writer, 2 + lambda->nr_methods + lambda->serializable +
			       2 * lambda->refuses_serialization);
	write_factory(draft);
	write_constructor(draft);
	for (u32 i = 0; i < lambda->nr_methods; i++)
		write_forwarder(draft, &lambda->methods[i]);
	if (lambda->serializable)
		write_replacer(draft);
	if (lambda->refuses_serialization) {
		write_refusal(writer, "writeObject", "(Ljava/io/ObjectOutputStream;)V");
		write_refusal(writer, "readObject", "(Ljava/io/ObjectInputStream;)V");
	}
}

void kjvm_write_lambda(struct kjvm_writer *writer, const struct kjvm_lambda *lambda, u32 number)
{
	struct kjvm_name factory = lambda->factory.descriptor;
	struct kjvm_name constructor[] = {
		kjvm_name_slice(factory, 0,
				factory.length - kjvm_return_descriptor(factory).length),
		KJVM_NAME("V"),
	};
	struct kjvm_name name[] = { lambda->caller->name, KJVM_NAME("$$Lambda") };
	struct draft draft = { writer, lambda };

	/* Only Java 17 has a number in the name. */
	draft.class = kjvm_pool_named(writer, CONSTANT_Class, lambda->java < 21 ?
				      pool_numbered(writer, name[0], "$$Lambda$", number) :
				      kjvm_pool_joined(writer, name, ARRAY_SIZE(name)));
	draft.constructor_type = kjvm_pool_joined(writer, constructor, ARRAY_SIZE(constructor));

	kjvm_write_u16(writer, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC);
	kjvm_write_u16(writer, draft.class);
	kjvm_write_u16(writer, kjvm_pool_class(writer, OBJECT_NAME));
	kjvm_write_u16(writer, lambda->nr_interfaces);
	for (u32 i = 0; i < lambda->nr_interfaces; i++)
		kjvm_write_u16(writer, kjvm_pool_class(writer, lambda->interfaces[i]->name));
	write_fields(&draft);
	write_methods(&draft);
	kjvm_write_u16(writer, 0);	/* attributes */
}
