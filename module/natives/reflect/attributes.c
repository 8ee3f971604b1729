// SPDX-License-Identifier: GPL-2.0
/* What Java reads of a class file when it needs to: flags, annotations, signatures, parameters. */
#include "classfile/constants.h"
#include "natives/class/class.h"
#include "natives/reflect/members.h"

static int return_class_attribute(struct kjvm_thread *thread, jref mirror, enum kjvm_attribute kind)
{
	const struct kjvm_class *class = kjvm_mirrored(thread, mirror);

	if (!class->file)
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_attribute(thread, class, class->file->attributes, kind);
}

static int class_annotations(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_class_attribute(thread, args[0].ref, KJVM_ATTR_ANNOTATIONS);
}

static int class_type_annotations(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_class_attribute(thread, args[0].ref, KJVM_ATTR_TYPE_ANNOTATIONS);
}

static int class_signature(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_classfile *file = kjvm_mirrored(thread, args[0].ref)->file;
	struct kjvm_name text = {};

	if (file)
		text = kjvm_attribute_name(file, file->attributes, KJVM_ATTR_SIGNATURE);
	if (!text.bytes)
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_new(thread, kjvm_new_string(thread, text));
}

/* Returns the flags in the class file's header, and ignores the InnerClasses attribute. */
static int class_access_flags(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = kjvm_class_argument(thread, args[0].ref);

	if (IS_ERR(class))
		return PTR_ERR(class);
	return kjvm_return_int(thread, class->file ? class->file->access : class->access);
}

static int has_static_initializer(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_class_argument(thread, args[0].ref);

	if (IS_ERR(class))
		return PTR_ERR(class);
	if (!class->file)
		return kjvm_return_int(thread, false);
	/* HotSpot initialises the class here, which a program can observe, so kjvm does too. */
	return kjvm_initialize(thread, class) ?:
	       kjvm_return_int(thread, !!kjvm_declared_method(class, KJVM_NAME("<clinit>"),
							      KJVM_NAME("()V")));
}

static int field_type_annotations(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_field *field = kjvm_reflected_field(thread, args[0].ref);

	if (IS_ERR(field))
		return PTR_ERR(field);
	return kjvm_return_attribute(thread, field->class, field->info->attributes,
				     KJVM_ATTR_TYPE_ANNOTATIONS);
}

static int method_type_annotations(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_method *method = kjvm_reflected_method(thread, args[0].ref);

	if (IS_ERR(method))
		return PTR_ERR(method);
	return kjvm_return_attribute(thread, method->class, method->info->attributes,
				     KJVM_ATTR_TYPE_ANNOTATIONS);
}

static int name_parameter(struct kjvm_thread *thread, const jref *parameter,
			  const struct kjvm_classfile *file, u16 index)
{
	if (!index)
		return 0;
	if (index >= file->nr_constants)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "Constant pool index out of bounds");
	if (kjvm_constant_tag(file, index) != CONSTANT_Utf8)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "Wrong type at constant pool index");
	return kjvm_set_new(thread, parameter, Parameter_name,
			    kjvm_new_string(thread, kjvm_constant_utf8(file, index)));
}

static int method_parameters(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_method *method = kjvm_reflected_method(thread, args[0].ref);
	jref *array, *parameter = kjvm_handle(thread, KJVM_NULL);
	struct kjvm_rows table;
	int status;

	if (IS_ERR(method))
		return PTR_ERR(method);
	table = kjvm_attribute_rows(method->class->file, method->info->attributes,
				    KJVM_ATTR_METHOD_PARAMETERS);
	if (!table.rows)
		return kjvm_return_ref(thread, KJVM_NULL);
	status = kjvm_initialize_known(thread, KJVM_Parameter);
	if (status)
		return status;
	array = kjvm_handle(thread, kjvm_new_known_array(thread, KJVM_Parameter, table.count));
	if (!*array)
		return -KJVM_THROWN;

	for (u32 i = 0; i < table.count && !status; i++) {
		struct kjvm_parameter_info row = kjvm_row_parameter(table, i);

		*parameter = kjvm_new_known(thread, KJVM_Parameter);
		if (kjvm_set_new_element(thread, array, i, *parameter))
			return -KJVM_THROWN;
		kjvm_set_ref(thread, *parameter, Parameter_executable, args[0].ref);
		kjvm_set(thread, u32, *parameter, Parameter_index, i);
		kjvm_set(thread, u32, *parameter, Parameter_modifiers, row.access);
		status = name_parameter(thread, parameter, method->class->file, row.name);
	}
	return status ?: kjvm_return_ref(thread, *array);
}

static const struct kjvm_native class_methods[] = {
	{ "getRawAnnotations", "()[B", class_annotations },
	{ "getRawTypeAnnotations", "()[B", class_type_annotations },
	{ "getGenericSignature0", "()Ljava/lang/String;", class_signature },
};

KJVM_NATIVES(ClassAttributes, "java/lang/Class", class_methods);

static const struct kjvm_native reflection_methods[] = {
	{ "getClassAccessFlags", "(Ljava/lang/Class;)I", class_access_flags, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(ReflectionFlags, "jdk/internal/reflect/Reflection", reflection_methods);

static const struct kjvm_native stream_class_methods[] = {
	{ "initNative", "()V", kjvm_native_nothing },
	{ "hasStaticInitializer", "(Ljava/lang/Class;)Z", has_static_initializer },
};

KJVM_NATIVES(ObjectStreamClass, "java/io/ObjectStreamClass", stream_class_methods);

static const struct kjvm_native field_methods[] = {
	{ "getTypeAnnotationBytes0", "()[B", field_type_annotations },
};

KJVM_NATIVES(Field, "java/lang/reflect/Field", field_methods);

static const struct kjvm_native executable_methods[] = {
	{ "getTypeAnnotationBytes0", "()[B", method_type_annotations },
	{ "getParameters0", "()[Ljava/lang/reflect/Parameter;", method_parameters },
};

KJVM_NATIVES(Executable, "java/lang/reflect/Executable", executable_methods);

static int class_file_version(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_classfile *file = kjvm_mirrored(thread, args[0].ref)->file;

	return kjvm_return_int(thread, file ? (u32)file->minor << 16 | file->major :
					      KJVM_CLASS_VERSION_OF(thread->vm->java));
}

static const struct kjvm_native class_file_methods[] = {
	{ "getClassAccessFlagsRaw0", "()I", class_access_flags, KJVM_NATIVE_LEAF },
	{ "getClassFileVersion0", "()I", class_file_version, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(ClassFileFacts, "java/lang/Class", class_file_methods);
