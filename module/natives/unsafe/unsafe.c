// SPDX-License-Identifier: GPL-2.0
/* Unsafe: where fields and elements are, and what it does with classes. */
#include <linux/sched/loadavg.h>

#include "natives/class/class.h"
#include "natives/reflect/members.h"
#include "natives/unsafe/unsafe.h"

struct kjvm_field *kjvm_unsafe_static(struct kjvm_thread *thread, jref object, u64 offset)
{
	u64 number = (offset - KJVM_STATIC_TAG) / KJVM_STATIC_STRIDE;
	struct kjvm_field *field;
	struct kjvm_class *class;

	if (kjvm_class(thread, object) != thread->vm->known[KJVM_Class])
		return NULL;
	class = kjvm_mirrored(thread, object);
	field = class->file ? kjvm_entry_at(class->fields, number, class->file->nr_fields) : NULL;
	return field && kjvm_field_is_static(field) ? field : NULL;
}

int kjvm_unsafe_refuse(struct kjvm_thread *thread, jref object, u64 offset, const char *what)
{
	kjvm_throw(thread, KJVM_InternalError, "Unsafe: no %s at offset %lld of ", what,
		   (s64)offset);
	if (!object)
		return kjvm_say(thread, "direct memory");
	return kjvm_say_class(thread, kjvm_class(thread, object));
}

static struct kjvm_field *field_argument(struct kjvm_thread *thread, jref object, bool is_static)
{
	struct kjvm_field *field = kjvm_reflected_field(thread, object);

	if (!IS_ERR(field) && kjvm_field_is_static(field) != is_static)
		return ERR_PTR(kjvm_throw_bare(thread, KJVM_IllegalArgumentException));
	return field;
}

static int return_offset(struct kjvm_thread *thread, const struct kjvm_field *field)
{
	return IS_ERR(field) ? PTR_ERR(field) : kjvm_return_long(thread, kjvm_unsafe_offset(field));
}

static int object_field_offset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_offset(thread, field_argument(thread, args[1].ref, false));
}

static int static_field_offset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_offset(thread, field_argument(thread, args[1].ref, true));
}

static int static_field_base(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_field *field = field_argument(thread, args[1].ref, true);

	return IS_ERR(field) ? PTR_ERR(field) : kjvm_return_class(thread, field->class);
}

static struct kjvm_field *field_named(struct kjvm_thread *thread, const struct kjvm_class *class,
				      struct kjvm_name name)
{
	for (u32 i = 0; class->file && i < class->file->nr_fields; i++) {
		if (kjvm_name_equal(class->fields[i].info->name, name))
			return &class->fields[i];
	}
	return ERR_PTR(kjvm_throw(thread, KJVM_InternalError, "%.*s", KJVM_NAME_ARG(name)));
}

static int named_field_offset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_field *field;
	struct kjvm_name name;
	int status;

	if (!args[1].ref || !args[2].ref)
		return kjvm_throw_null(thread);
	status = kjvm_copy_string(thread, args[2].ref, &name);
	if (status)
		return status == -ENAMETOOLONG ? kjvm_throw_bare(thread, KJVM_InternalError) :
						 status;
	field = field_named(thread, kjvm_mirrored(thread, args[1].ref), name);
	kjvm_free(name.bytes);
	return return_offset(thread, field);
}

static struct kjvm_class *array_argument(struct kjvm_thread *thread, jref mirror)
{
	struct kjvm_class *class = kjvm_class_argument(thread, mirror);

	if (!IS_ERR(class) && !kjvm_is_array(class))
		return ERR_PTR(kjvm_throw(thread, KJVM_IllegalArgumentException,
					  "not an array class"));
	return class;
}

static int array_base_offset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return PTR_ERR_OR_ZERO(array_argument(thread, args[1].ref)) ?:
	       kjvm_return_int(thread, KJVM_ELEMENTS_OFFSET);
}

static int array_index_scale(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = array_argument(thread, args[1].ref);

	return IS_ERR(class) ? PTR_ERR(class) : kjvm_return_int(thread, 1 << class->element_shift);
}

static int should_be_initialized(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = kjvm_class_argument(thread, args[1].ref);

	if (IS_ERR(class))
		return PTR_ERR(class);
	return kjvm_return_int(thread, class->file && !kjvm_is_initialized(class));
}

static int ensure_class_initialized(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_class_argument(thread, args[1].ref);

	if (IS_ERR(class))
		return PTR_ERR(class);
	return class->file ? kjvm_initialize(thread, class) : 0;
}

static int allocate_instance(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_class_argument(thread, args[1].ref);

	return PTR_ERR_OR_ZERO(class) ?: kjvm_prepare_instantiation(thread, class) ?:
	       kjvm_return_new(thread, kjvm_new_instance(thread, class));
}

static int throw_exception(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return args[1].ref ? kjvm_throw_object(thread, args[1].ref) : kjvm_throw_null(thread);
}

/* Converts a fixed-point @load to the bits of a double. It has under 53 bits, so this is exact. */
static u64 load_as_double(u64 load)
{
	u64 top = load ? __fls(load) : 0;

	return load ? (1023 + top - FSHIFT) << 52 | ((load << (52 - top)) & (BIT_ULL(52) - 1)) : 0;
}

/* (double[] loads, int count) */
static int get_load_average(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 count = args[1].ref ? min3(args[2].u, kjvm_length(thread, args[1].ref), 3U) : 0;

	for (u32 i = 0; i < count; i++)
		((u64 *)kjvm_elements(thread, args[1].ref))[i] =
			load_as_double(READ_ONCE(avenrun[i]));
	return kjvm_return_int(thread, count);
}

/* The library never calls these, and programs have no access to them. */
static int unsupported(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw(thread, KJVM_UnsupportedOperationException,
			  "kjvm's Unsafe does not define classes or reach raw memory");
}

#define LOADER	"Ljava/lang/ClassLoader;"
#define DOMAIN	"Ljava/security/ProtectionDomain;"

static const struct kjvm_native methods[] = {
	{ "objectFieldOffset0", "(Ljava/lang/reflect/Field;)J", object_field_offset },
	{ "objectFieldOffset1", "(Ljava/lang/Class;Ljava/lang/String;)J", named_field_offset },
	{ "staticFieldOffset0", "(Ljava/lang/reflect/Field;)J", static_field_offset },
	{ "staticFieldBase0", "(Ljava/lang/reflect/Field;)Ljava/lang/Object;", static_field_base },
	{ "arrayBaseOffset0", "(Ljava/lang/Class;)I", array_base_offset },
	{ "arrayIndexScale0", "(Ljava/lang/Class;)I", array_index_scale },
	{ "shouldBeInitialized0", "(Ljava/lang/Class;)Z", should_be_initialized, KJVM_NATIVE_LEAF },
	{ "ensureClassInitialized0", "(Ljava/lang/Class;)V", ensure_class_initialized },
	{ "allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;", allocate_instance },
	{ "throwException", "(Ljava/lang/Throwable;)V", throw_exception },
	{ "getLoadAverage0", "([DI)I", get_load_average },
	{ "defineClass0", "(Ljava/lang/String;[BII" LOADER DOMAIN ")Ljava/lang/Class;",
	  unsupported },
	{ "getUncompressedObject", "(J)Ljava/lang/Object;", unsupported },
	{ "writeback0", "(J)V", unsupported },
	{ "writebackPreSync0", "()V", unsupported },
	{ "writebackPostSync0", "()V", unsupported },
};

KJVM_NATIVES(Unsafe, "jdk/internal/misc/Unsafe", methods);
