// SPDX-License-Identifier: GPL-2.0
/* Recognising the methods that one operation can do without a frame. */
#include <linux/kernel.h>

#include "classfile/constants.h"
#include "classfile/opcodes.h"
#include "exec/translate/frameless.h"
#include "exec/translate/translate.h"
#include "runtime/class/classes.h"

struct frameless {
	struct kjvm_name class, name, descriptor;
	enum kjvm_op op;
};

#define FRAMELESS(op, class, name, descriptor) \
	{ KJVM_NAME_INIT(class), KJVM_NAME_INIT(name), KJVM_NAME_INIT(descriptor), OP_##op },
#define PURE_CALL(op, class, name, descriptor, result) \
	FRAMELESS(op, "java/lang/" class, name, descriptor)
#define ATOMIC_CALL(op, class, name, descriptor, atomic, result) \
	FRAMELESS(op, "java/util/concurrent/atomic/" class, name, descriptor)

#define BUILDER  "java/lang/StringBuilder"
#define HASH_MAP "java/util/concurrent/ConcurrentHashMap"

static const struct frameless library_methods[] = {
	FRAMELESS(OBJECT_INIT, "java/lang/Object", "<init>", "()V")
	FRAMELESS(GET_CLASS, "java/lang/Object", "getClass", "()Ljava/lang/Class;")
	FRAMELESS(STRING_LENGTH, "java/lang/String", "length", "()I")
	FRAMELESS(CHAR_AT, "java/lang/String", "charAt", "(I)C")
	FRAMELESS(APPEND_CHAR, BUILDER, "append", "(C)L" BUILDER ";")
	FRAMELESS(APPEND_STRING, BUILDER, "append", "(Ljava/lang/String;)L" BUILDER ";")
	FRAMELESS(SQRT, "java/lang/Math", "sqrt", "(D)D")
	FRAMELESS(CURRENT_THREAD, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;")
	FRAMELESS(CHECK_INDEX, "java/util/Objects", "checkIndex", "(II)I")
	FRAMELESS(REQUIRE_NON_NULL, "java/util/Objects", "requireNonNull",
		  "(Ljava/lang/Object;)Ljava/lang/Object;")
	FRAMELESS(SPREAD_HASH, HASH_MAP, "spread", "(I)I")
	FRAMELESS(BIN_AT, HASH_MAP, "tabAt", "([L" HASH_MAP "$Node;I)L" HASH_MAP "$Node;")
	KJVM_PURE_CALLS(PURE_CALL)
};

static const struct frameless atomic_methods[] = { KJVM_ATOMIC_CALLS(ATOMIC_CALL) };

/* The names can be trusted, because only the library can define a class under java/. */
static enum kjvm_op look_up(const struct kjvm_method *method, const struct frameless *table,
			    u32 count)
{
	if (!kjvm_name_starts(method->class->name, "java/"))
		return OP_NONE;
	for (const struct frameless *known = table; known < table + count; known++)
		if (kjvm_name_equal(known->name, method->info->name) &&
		    kjvm_name_equal(known->class, method->class->name) &&
		    kjvm_name_equal(known->descriptor, method->info->descriptor))
			return known->op;
	return OP_NONE;
}

/* Is it an ordinary instance method: one with bytecode, not synchronized, and callable? */
static bool is_plain(const struct kjvm_method *method)
{
	return method->info->code && !(method->info->access & (ACC_STATIC | ACC_SYNCHRONIZED)) &&
	       !(method->flags & (KJVM_METHOD_CONFLICT | KJVM_METHOD_NOT_PUBLIC));
}

/* A constructor that only calls Object's, as Number's and Record's do. */
static bool is_bare_constructor(const struct kjvm_method *method)
{
	const struct kjvm_classfile *file = method->class->file;
	const u8 *code = method->info->code;
	struct kjvm_member_ref ref;

	if (!is_plain(method) || method->info->code_length != 5 || code[0] != BC_aload_0 ||
	    code[1] != BC_invokespecial || code[4] != BC_return)
		return false;
	ref = kjvm_constant_member(file, kjvm_bytecode_constant(code, 1));
	return kjvm_name_is(ref.name, "<init>") && kjvm_name_is(ref.descriptor, "()V") &&
	       kjvm_name_is(kjvm_constant_class_name(file, ref.class_index), "java/lang/Object");
}

enum kjvm_op kjvm_frameless_op(const struct kjvm_method *method)
{
	enum kjvm_op op = look_up(method, library_methods, ARRAY_SIZE(library_methods));

	if (op)
		return op;
	if (is_bare_constructor(method))
		return OP_OBJECT_INIT;
	/*
	 * For a lambda that captures nothing, the factory only returns the one instance,
	 * which it gets as its argument. That is what REQUIRE_NON_NULL does.
	 */
	if (method->flags & KJVM_METHOD_INJECTED && !method->class->nr_fields)
		return OP_REQUIRE_NON_NULL;
	/* Not for the library, where an empty method may be an intrinsic that does something. */
	if (is_plain(method) && method->info->code[0] == BC_return &&
	    !(method->class->flags & KJVM_CLASS_TRUSTED))
		return OP_EMPTY_CALL;
	return OP_NONE;
}

bool kjvm_find_builder_fields(const struct kjvm_class *builder, u16 *offsets)
{
	static const struct kjvm_name fields[][2] = {
		[KJVM_BUILDER_VALUE] = { KJVM_NAME_INIT("value"), KJVM_NAME_INIT("[B") },
		[KJVM_BUILDER_CODER] = { KJVM_NAME_INIT("coder"), KJVM_NAME_INIT("B") },
		[KJVM_BUILDER_COUNT] = { KJVM_NAME_INIT("count"), KJVM_NAME_INIT("I") },
	};

	for (u32 i = 0; i < ARRAY_SIZE(fields); i++) {
		const struct kjvm_field *field;

		field = kjvm_declared_field(builder->super, fields[i][0], fields[i][1]);
		if (!field)
			return false;
		offsets[i] = field->offset;
	}
	return true;
}

/* The instance field of @method's own class that its bytecode at @bci names, or NULL. */
static const struct kjvm_field *accessed_field(const struct kjvm_method *method, u32 bci)
{
	u32 index = kjvm_bytecode_constant(method->info->code, bci);
	const struct kjvm_field *field = kjvm_locally_declared_field(method->class, index);

	/* Reading Reference.referent needs a barrier, so it is no plain getter. */
	return field && !kjvm_field_is_static(field) && field->class->kind == KJVM_KIND_PLAIN &&
	       field->class->super && !kjvm_name_is(field->info->name, "referent") ? field : NULL;
}

static struct kjvm_accessor getter(const struct kjvm_method *method)
{
	const struct kjvm_method_info *info = method->info;
	struct kjvm_name returns = kjvm_return_descriptor(info->descriptor);
	const struct kjvm_field *field;

	if (info->code[1] != BC_getfield || info->code[4] < BC_ireturn ||
	    info->code[4] > BC_areturn)
		return (struct kjvm_accessor){};
	field = accessed_field(method, 1);
	if (!field || kjvm_needs_acquire(field) || field->type != kjvm_descriptor_type(returns))
		return (struct kjvm_accessor){};
	return (struct kjvm_accessor){ kjvm_access_ops[field->type].getter, field->offset };
}

static struct kjvm_accessor setter(const struct kjvm_method *method, const struct kjvm_heap *heap)
{
	const u8 *code = method->info->code;
	const struct kjvm_field *field;
	enum kjvm_op op;

	if (method->info->code_length != 6 || code[1] < BC_iload_0 || code[1] > BC_aload_3 ||
	    kjvm_bytecode_local(code, 1) != 1 || code[2] != BC_putfield || code[5] != BC_return)
		return (struct kjvm_accessor){};
	field = accessed_field(method, 2);
	if (!field || field->info->access & (ACC_FINAL | ACC_VOLATILE))
		return (struct kjvm_accessor){};
	op = kjvm_with_barrier(kjvm_access_ops[field->type].setter, heap);
	return (struct kjvm_accessor){ op, field->offset };
}

/* These methods are final, so their operations need no form with an inline cache. */
static struct kjvm_accessor atomic_update(const struct kjvm_method *method, enum kjvm_op op)
{
	bool is_long = kjvm_name_is(method->class->name, "java/util/concurrent/atomic/AtomicLong");
	const struct kjvm_field *field;

	field = kjvm_declared_field(method->class, KJVM_NAME("value"),
				    is_long ? KJVM_NAME("J") : KJVM_NAME("I"));
	return field ? (struct kjvm_accessor){ op, field->offset } : (struct kjvm_accessor){};
}

struct kjvm_accessor kjvm_accessor_of(const struct kjvm_method *method,
				      const struct kjvm_heap *heap)
{
	enum kjvm_op atomic = look_up(method, atomic_methods, ARRAY_SIZE(atomic_methods));

	if (atomic)
		return atomic_update(method, atomic);
	if (!is_plain(method) || method->info->code[0] != BC_aload_0)
		return (struct kjvm_accessor){};
	return method->info->code_length == 5 ? getter(method) : setter(method, heap);
}
