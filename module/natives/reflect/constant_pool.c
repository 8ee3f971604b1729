// SPDX-License-Identifier: GPL-2.0
/*
 * jdk.internal.reflect.ConstantPool, through which Java reads annotations. A ConstantPool object
 * holds the mirror of its class. Every index comes from annotation bytes that nothing has
 * validated, so it is checked here. The methods that annotations do not need are left out: see
 * natives/absent.c.
 */
#include "classfile/constants.h"
#include "natives/class/class.h"

enum { MIRROR = 1, INDEX };

static int get_constant_pool(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref pool;
	int status;

	if (!kjvm_mirrored(thread, args[0].ref)->file)
		return kjvm_return_ref(thread, KJVM_NULL);
	status = kjvm_initialize_known(thread, KJVM_ConstantPool);
	if (status)
		return status;
	pool = kjvm_new_known(thread, KJVM_ConstantPool);
	if (pool)
		kjvm_set_ref(thread, pool, ConstantPool_constantPoolOop, args[0].ref);
	return kjvm_return_new(thread, pool);
}

static struct kjvm_class *owner(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	jref mirror = args[MIRROR].ref;

	if (!kjvm_is_instance(thread, mirror, KJVM_Class) || !kjvm_mirrored(thread, mirror)->file)
		return ERR_PTR(kjvm_throw(thread, KJVM_InternalError, "not a constant pool"));
	return kjvm_mirrored(thread, mirror);
}

/* The pool's class, if the index is that of a constant with this @tag. */
static struct kjvm_class *check(struct kjvm_thread *thread, const union kjvm_slot *args,
				enum kjvm_constant_tag tag)
{
	struct kjvm_class *class = owner(thread, args);
	u32 index = args[INDEX].u;

	if (IS_ERR(class))
		return class;
	if (!index || index >= class->file->nr_constants)
		return ERR_PTR(kjvm_throw(thread, KJVM_IllegalArgumentException,
					  "Constant pool index out of bounds"));
	kjvm_speculation_barrier();
	if (kjvm_constant_tag(class->file, index) != tag)
		return ERR_PTR(kjvm_throw(thread, KJVM_IllegalArgumentException,
					  "Wrong type at constant pool index"));
	return class;
}

static int get_size(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = owner(thread, args);

	return IS_ERR(class) ? PTR_ERR(class) : kjvm_return_int(thread, class->file->nr_constants);
}

static int return_constant(struct kjvm_thread *thread, const union kjvm_slot *args,
			   enum kjvm_constant_tag tag)
{
	struct kjvm_class *class = check(thread, args, tag);
	u32 index = args[INDEX].u;
	struct kjvm_name text;

	if (IS_ERR(class))
		return PTR_ERR(class);
	kjvm_speculation_barrier();
	switch (tag) {
	case CONSTANT_Utf8:
		text = kjvm_constant_utf8(class->file, index);
		return kjvm_return_new(thread, kjvm_new_string(thread, text));
	case CONSTANT_Long:
	case CONSTANT_Double:
		return kjvm_return_long(thread, kjvm_constant_u64(class->file, index));
	default:
		return kjvm_return_int(thread, kjvm_constant_u32(class->file, index));
	}
}

static int get_int(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_constant(thread, args, CONSTANT_Integer);
}

static int get_float(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_constant(thread, args, CONSTANT_Float);
}

static int get_long(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_constant(thread, args, CONSTANT_Long);
}

static int get_double(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_constant(thread, args, CONSTANT_Double);
}

static int get_utf8(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_constant(thread, args, CONSTANT_Utf8);
}

#define AT "(Ljava/lang/Object;I)"

static const struct kjvm_native pool_methods[] = {
	{ "getSize0", "(Ljava/lang/Object;)I", get_size },
	{ "getIntAt0", AT "I", get_int },
	{ "getFloatAt0", AT "F", get_float },
	{ "getLongAt0", AT "J", get_long },
	{ "getDoubleAt0", AT "D", get_double },
	{ "getUTF8At0", AT "Ljava/lang/String;", get_utf8 },
};

KJVM_NATIVES(ConstantPool, "jdk/internal/reflect/ConstantPool", pool_methods);

static const struct kjvm_native class_methods[] = {
	{ "getConstantPool", "()Ljdk/internal/reflect/ConstantPool;", get_constant_pool },
};

KJVM_NATIVES(ClassConstantPool, "java/lang/Class", class_methods);
