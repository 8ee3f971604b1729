// SPDX-License-Identifier: GPL-2.0
/* java.lang.reflect.Array. */
#include "natives/class/class.h"
#include "runtime/objects/box.h"

static int refuse(struct kjvm_thread *thread, const char *reason)
{
	return kjvm_throw(thread, KJVM_IllegalArgumentException, "%s", reason);
}

static int check_array(struct kjvm_thread *thread, jref array)
{
	if (!array)
		return kjvm_throw_null(thread);
	if (!kjvm_is_array(kjvm_class(thread, array)))
		return refuse(thread, "Argument is not an array");
	return 0;
}

static bool holds_references(struct kjvm_thread *thread, jref array)
{
	return kjvm_class(thread, array)->kind == KJVM_KIND_REF_ARRAY;
}

/* Here and below, @args starts with an array and an index. */
static int check_index(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	if (args[1].u >= kjvm_length(thread, args[0].ref))
		return kjvm_throw_bare(thread, KJVM_ArrayIndexOutOfBoundsException);
	return 0;
}

static int check_primitive_element(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	if (check_array(thread, args[0].ref))
		return -KJVM_THROWN;
	if (holds_references(thread, args[0].ref))
		return refuse(thread, "Argument is not an array of primitive type");
	return check_index(thread, args);
}

static enum kjvm_type element_type(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	return kjvm_class(thread, args[0].ref)->type;
}

static void *element_address(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	return kjvm_elements(thread, args[0].ref) +
	       ((size_t)args[1].u << kjvm_class(thread, args[0].ref)->element_shift);
}

static int get_as(struct kjvm_thread *thread, const union kjvm_slot *args, enum kjvm_type type)
{
	union kjvm_slot value;

	if (check_primitive_element(thread, args))
		return -KJVM_THROWN;
	value = kjvm_load_value(element_type(thread, args), element_address(thread, args));
	if (!kjvm_widen(element_type(thread, args), type, &value))
		return refuse(thread, "argument type mismatch");
	return kjvm_return_long(thread, value.j);
}

static int set_from(struct kjvm_thread *thread, const union kjvm_slot *args, enum kjvm_type type,
		    union kjvm_slot value)
{
	if (check_primitive_element(thread, args))
		return -KJVM_THROWN;
	if (!kjvm_widen(type, element_type(thread, args), &value))
		return refuse(thread, "argument type mismatch");
	kjvm_store_value(element_type(thread, args), element_address(thread, args), value);
	return 0;
}

#define DEFINE_ACCESSORS(name, type)							\
	static int get_##name(struct kjvm_thread *thread, union kjvm_slot *args)	\
	{										\
		return get_as(thread, args, type);					\
	}										\
	static int set_##name(struct kjvm_thread *thread, union kjvm_slot *args)	\
	{										\
		return set_from(thread, args, type, args[2]);				\
	}

DEFINE_ACCESSORS(Boolean, KJVM_T_BOOLEAN)
DEFINE_ACCESSORS(Byte, KJVM_T_BYTE)
DEFINE_ACCESSORS(Char, KJVM_T_CHAR)
DEFINE_ACCESSORS(Short, KJVM_T_SHORT)
DEFINE_ACCESSORS(Int, KJVM_T_INT)
DEFINE_ACCESSORS(Long, KJVM_T_LONG)
DEFINE_ACCESSORS(Float, KJVM_T_FLOAT)
DEFINE_ACCESSORS(Double, KJVM_T_DOUBLE)

static int get_boxed(struct kjvm_thread *thread, union kjvm_slot *args)
{
	union kjvm_slot value;

	if (check_array(thread, args[0].ref) || check_index(thread, args))
		return -KJVM_THROWN;
	if (holds_references(thread, args[0].ref))
		return kjvm_return_ref(thread, kjvm_get_element(thread, args[0].ref, args[1].u));
	value = kjvm_load_value(element_type(thread, args), element_address(thread, args));
	return kjvm_return_new(thread, kjvm_box(thread, element_type(thread, args), value));
}

static int set_boxed(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref array = args[0].ref, object = args[2].ref;
	union kjvm_slot value = {};
	enum kjvm_type type;

	if (check_array(thread, array))
		return -KJVM_THROWN;
	if (!holds_references(thread, array)) {
		if (!object)
			return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
		type = kjvm_unbox(thread, object, &value);
		return set_from(thread, args, type, value);
	}
	if (check_index(thread, args))
		return -KJVM_THROWN;
	if (object &&
	    !kjvm_is_subtype(kjvm_class(thread, object), kjvm_class(thread, array)->component))
		return refuse(thread, "array element type mismatch");
	kjvm_set_element(thread, array, args[1].u, object);
	return 0;
}

static int get_length(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return check_array(thread, args[0].ref) ?:
	       kjvm_return_int(thread, kjvm_length(thread, args[0].ref));
}

/* The class of an array of @count dimensions with these @lengths, over @class. */
static struct kjvm_class *array_class(struct kjvm_thread *thread, struct kjvm_class *class,
				      const s32 *lengths, u32 count)
{
	for (u32 i = 0; i < count; i++) {
		if (lengths[i] < 0)
			return ERR_PTR(kjvm_throw(thread, KJVM_NegativeArraySizeException, "%d",
						  lengths[i]));
	}
	if (class == thread->vm->primitives[KJVM_T_VOID] ||
	    class->dimensions + count > KJVM_MAX_DIMENSIONS)
		return ERR_PTR(kjvm_throw_bare(thread, KJVM_IllegalArgumentException));
	while (count-- && !IS_ERR(class))
		class = kjvm_array_class(thread, class);
	return class;
}

static int new_array(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_class_argument(thread, args[0].ref);

	if (!IS_ERR(class))
		class = array_class(thread, class, &args[1].i, 1);
	if (IS_ERR(class))
		return PTR_ERR(class);
	return kjvm_return_new(thread, kjvm_new_array(thread, class, args[1].i));
}

static int new_multi_array(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class;
	s32 *lengths;
	int status;
	u32 count;

	if (!args[0].ref || !args[1].ref)
		return kjvm_throw_null(thread);
	count = kjvm_length(thread, args[1].ref);
	if (!count || count > KJVM_MAX_DIMENSIONS)
		return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
	lengths = kjvm_alloc_array(thread->vm->account, KJVM_USE_SCRATCH, count, sizeof(*lengths));
	if (!lengths)
		return -ENOMEM;
	memcpy(lengths, kjvm_elements(thread, args[1].ref), count * sizeof(*lengths));

	class = array_class(thread, kjvm_mirrored(thread, args[0].ref), lengths, count);
	status = PTR_ERR_OR_ZERO(class) ?:
		 kjvm_return_new(thread, kjvm_new_multi_array(thread, class, lengths, count));
	kjvm_free(lengths);
	return status;
}

#define ACCESSORS(name, letter) \
	{ "get" #name, "(Ljava/lang/Object;I)" letter, get_##name, KJVM_NATIVE_LEAF }, \
	{ "set" #name, "(Ljava/lang/Object;I" letter ")V", set_##name, KJVM_NATIVE_LEAF }

static const struct kjvm_native methods[] = {
	{ "getLength", "(Ljava/lang/Object;)I", get_length, KJVM_NATIVE_LEAF },
	{ "get", "(Ljava/lang/Object;I)Ljava/lang/Object;", get_boxed },
	{ "set", "(Ljava/lang/Object;ILjava/lang/Object;)V", set_boxed, KJVM_NATIVE_LEAF },
	ACCESSORS(Boolean, "Z"),
	ACCESSORS(Byte, "B"),
	ACCESSORS(Char, "C"),
	ACCESSORS(Short, "S"),
	ACCESSORS(Int, "I"),
	ACCESSORS(Long, "J"),
	ACCESSORS(Float, "F"),
	ACCESSORS(Double, "D"),
	{ "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", new_array, KJVM_NATIVE_ATOMIC },
	{ "multiNewArray", "(Ljava/lang/Class;[I)Ljava/lang/Object;", new_multi_array },
};

KJVM_NATIVES(Array, "java/lang/reflect/Array", methods);
