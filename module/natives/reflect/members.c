// SPDX-License-Identifier: GPL-2.0
/* Method, Constructor and Field objects. Each names its member by class and number. */
#include "natives/natives.h"
#include "natives/reflect/members.h"
#include "runtime/class/resolve.h"

/* Method and Constructor have fields of the same names, but at different offsets. */
#define EXECUTABLE_OFFSET(thread, constructor, field) \
	((constructor) ? (thread)->vm->offsets.Constructor_##field : \
			 (thread)->vm->offsets.Method_##field)

bool kjvm_is_record(const struct kjvm_class *class)
{
	return class->file && kjvm_has_attribute(class->file->attributes, KJVM_ATTR_RECORD) &&
	       (class->access & ACC_FINAL) &&
	       kjvm_name_is(class->file->super_name, "java/lang/Record");
}

bool kjvm_is_trusted_final(const struct kjvm_field *field)
{
	return (field->info->access & ACC_FINAL) &&
	       (kjvm_field_is_static(field) || (field->class->flags & KJVM_CLASS_HIDDEN) ||
		kjvm_is_record(field->class));
}

static void *refuse_object(struct kjvm_thread *thread, jref object, const char *expected)
{
	if (!object)
		return ERR_PTR(kjvm_throw_null(thread));
	return ERR_PTR(kjvm_throw(thread, KJVM_InternalError, "not a reflected %s", expected));
}

/* Returns the class whose mirror is at @offset in @object, or NULL if it has no class file. */
static struct kjvm_class *declaring_class(struct kjvm_thread *thread, jref object, u32 offset)
{
	jref mirror = READ_ONCE(*(jref *)kjvm_at(thread, object, offset));
	struct kjvm_class *class = mirror ? kjvm_mirrored(thread, mirror) : NULL;

	return class && class->file ? class : NULL;
}

struct kjvm_method *kjvm_reflected_method(struct kjvm_thread *thread, jref object)
{
	bool constructor = kjvm_is_instance(thread, object, KJVM_Constructor);
	struct kjvm_method *method;
	struct kjvm_class *class;
	u32 slot;

	if (!constructor && !kjvm_is_instance(thread, object, KJVM_Method))
		return refuse_object(thread, object, "method");
	class = declaring_class(thread, object, EXECUTABLE_OFFSET(thread, constructor, clazz));
	slot = READ_ONCE(*(u32 *)kjvm_at(thread, object,
					 EXECUTABLE_OFFSET(thread, constructor, slot)));
	method = class ? kjvm_entry_at(class->methods, slot, class->file->nr_methods) : NULL;
	if (!method || kjvm_is_constructor(method) != constructor)
		return refuse_object(thread, object, "method");
	return method;
}

struct kjvm_field *kjvm_reflected_field(struct kjvm_thread *thread, jref object)
{
	struct kjvm_class *class;
	u32 slot;

	if (!kjvm_is_instance(thread, object, KJVM_Field))
		return refuse_object(thread, object, "field");
	class = declaring_class(thread, object, thread->vm->offsets.Field_clazz);
	slot = kjvm_get(thread, u32, object, Field_slot);
	if (!class || slot >= class->file->nr_fields)
		return refuse_object(thread, object, "field");
	return kjvm_entry_at(class->fields, slot, class->file->nr_fields);
}

int kjvm_store_signature(struct kjvm_thread *thread, const jref *holder, u32 offset,
			 const struct kjvm_class *class, struct kjvm_attributes attributes)
{
	struct kjvm_name text = kjvm_attribute_name(class->file, attributes, KJVM_ATTR_SIGNATURE);

	return text.bytes ? kjvm_store_new(thread, holder, offset, kjvm_new_string(thread, text)) :
			    0;
}

int kjvm_store_attribute(struct kjvm_thread *thread, const jref *holder, u32 offset,
			 const struct kjvm_class *class, struct kjvm_attributes attributes,
			 enum kjvm_attribute kind)
{
	struct kjvm_bytes body = kjvm_attribute_find(class->file, attributes, kind);

	if (!body.data)
		return 0;
	return kjvm_store_new(thread, holder, offset,
			      kjvm_new_bytes(thread, body.data, body.length));
}

int kjvm_return_attribute(struct kjvm_thread *thread, const struct kjvm_class *class,
			  struct kjvm_attributes attributes, enum kjvm_attribute kind)
{
	struct kjvm_bytes body = kjvm_attribute_find(class->file, attributes, kind);

	if (!body.data)
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_new(thread, kjvm_new_bytes(thread, body.data, body.length));
}

static struct kjvm_rows exceptions_of(const struct kjvm_method *method)
{
	return kjvm_attribute_rows(method->class->file, method->info->attributes,
				   KJVM_ATTR_EXCEPTIONS);
}

/* Resolves the throws clause, and stores it if there is an @array. */
static int list_exceptions(struct kjvm_thread *thread, struct kjvm_method *method,
			   const jref *array)
{
	struct kjvm_rows table = exceptions_of(method);
	int status = 0;

	for (u32 i = 0; i < table.count && !status; i++) {
		struct kjvm_class *class;

		class = kjvm_resolve_class(thread, method->class, kjvm_row_class(table, i));
		if (IS_ERR(class))
			return PTR_ERR(class);
		if (array)
			kjvm_set_element(thread, *array, i, class->mirror);
		status = kjvm_work(thread, 1);
	}
	return status;
}

int kjvm_prepare_method_object(struct kjvm_thread *thread, struct kjvm_method *method)
{
	enum kjvm_known_class id = kjvm_is_constructor(method) ? KJVM_Constructor : KJVM_Method;

	return kjvm_initialize_known(thread, id) ?:
	       PTR_ERR_OR_ZERO(kjvm_method_signature(thread, method)) ?:
	       list_exceptions(thread, method, NULL);
}

static int store_types(struct kjvm_thread *thread, const jref *object, struct kjvm_method *method,
		       bool constructor)
{
	struct kjvm_class **types = kjvm_method_signature(thread, method);
	u32 count = kjvm_parameter_count(method->info->descriptor);
	jref *array = kjvm_handle(thread, KJVM_NULL);

	if (IS_ERR(types))
		return PTR_ERR(types);
	if (!constructor)
		kjvm_set_ref(thread, *object, Method_returnType, types[count]->mirror);

	*array = kjvm_new_known_array(thread, KJVM_Class, count);
	if (kjvm_store_new(thread, object, EXECUTABLE_OFFSET(thread, constructor, parameterTypes),
			   *array))
		return -KJVM_THROWN;
	for (u32 i = 0; i < count; i++)
		kjvm_set_element(thread, *array, i, types[i]->mirror);

	*array = kjvm_new_known_array(thread, KJVM_Class, exceptions_of(method).count);
	return kjvm_store_new(thread, object,
			      EXECUTABLE_OFFSET(thread, constructor, exceptionTypes), *array) ?:
	       list_exceptions(thread, method, array);
}

static int fill_executable(struct kjvm_thread *thread, const jref *object,
			   struct kjvm_method *method, bool constructor)
{
	struct kjvm_attributes attributes = method->info->attributes;
	const struct kjvm_class *class = method->class;
	u32 *slot = kjvm_at(thread, *object, EXECUTABLE_OFFSET(thread, constructor, slot));
	u32 *access = kjvm_at(thread, *object, EXECUTABLE_OFFSET(thread, constructor, modifiers));

	*slot = method - class->methods;
	*access = method->info->access & KJVM_METHOD_MODIFIERS;
	kjvm_store_ref(&thread->mutator, *object, EXECUTABLE_OFFSET(thread, constructor, clazz),
		       class->mirror);

	return store_types(thread, object, method, constructor) ?:
	       kjvm_store_signature(thread, object,
				    EXECUTABLE_OFFSET(thread, constructor, signature),
				    class, attributes) ?:
	       kjvm_store_attribute(thread, object,
				    EXECUTABLE_OFFSET(thread, constructor, annotations),
				    class, attributes, KJVM_ATTR_ANNOTATIONS) ?:
	       kjvm_store_attribute(thread, object,
				    EXECUTABLE_OFFSET(thread, constructor, parameterAnnotations),
				    class, attributes, KJVM_ATTR_PARAMETER_ANNOTATIONS);
}

static int fill_method(struct kjvm_thread *thread, const jref *object, struct kjvm_method *method)
{
	return fill_executable(thread, object, method, false) ?:
	       kjvm_set_new(thread, object, Method_name,
			    kjvm_intern_name(thread, method->info->name)) ?:
	       kjvm_store_attribute(thread, object, thread->vm->offsets.Method_annotationDefault,
				    method->class, method->info->attributes,
				    KJVM_ATTR_ANNOTATION_DEFAULT);
}

jref kjvm_new_method_object(struct kjvm_thread *thread, struct kjvm_method *method)
{
	bool constructor = kjvm_is_constructor(method);
	jref *object;
	int status;

	object = kjvm_handle(thread,
			     kjvm_new_known(thread, constructor ? KJVM_Constructor : KJVM_Method));
	if (*object) {
		status = constructor ? fill_executable(thread, object, method, true) :
				       fill_method(thread, object, method);
		if (status)
			*object = kjvm_null_for(thread, status);
	}
	return kjvm_release(thread, object);
}

int kjvm_prepare_field_object(struct kjvm_thread *thread, struct kjvm_field *field)
{
	return kjvm_initialize_known(thread, KJVM_Field) ?:
	       PTR_ERR_OR_ZERO(kjvm_field_type(thread, field));
}

static int fill_field(struct kjvm_thread *thread, const jref *object, struct kjvm_field *field)
{
	const struct kjvm_known_offsets *offsets = &thread->vm->offsets;
	const struct kjvm_class *type = kjvm_field_type(thread, field);
	const struct kjvm_field_info *info = field->info;
	const struct kjvm_class *class = field->class;

	if (IS_ERR(type))
		return PTR_ERR(type);
	kjvm_set_ref(thread, *object, Field_clazz, class->mirror);
	kjvm_set_ref(thread, *object, Field_type, type->mirror);
	kjvm_set(thread, u32, *object, Field_slot, field - class->fields);
	kjvm_set(thread, u32, *object, Field_modifiers, info->access & KJVM_FIELD_MODIFIERS);
	kjvm_set(thread, u8, *object, Field_trustedFinal, kjvm_is_trusted_final(field));

	return kjvm_set_new(thread, object, Field_name, kjvm_intern_name(thread, info->name)) ?:
	       kjvm_store_signature(thread, object, offsets->Field_signature, class,
				    info->attributes) ?:
	       kjvm_store_attribute(thread, object, offsets->Field_annotations, class,
				    info->attributes, KJVM_ATTR_ANNOTATIONS);
}

jref kjvm_new_field_object(struct kjvm_thread *thread, struct kjvm_field *field)
{
	jref *object = kjvm_handle(thread, kjvm_new_known(thread, KJVM_Field));
	int status = *object ? fill_field(thread, object, field) : 0;

	if (status)
		*object = kjvm_null_for(thread, status);
	return kjvm_release(thread, object);
}

int kjvm_prepare_instantiation(struct kjvm_thread *thread, struct kjvm_class *class)
{
	if (class == thread->vm->known[KJVM_Class])
		return kjvm_throw(thread, KJVM_IllegalAccessException, "java.lang.Class");
	if (!class->file || (class->access & (ACC_INTERFACE | ACC_ABSTRACT))) {
		kjvm_throw(thread, KJVM_InstantiationException, "%s", "");
		return kjvm_say_class(thread, class);
	}
	return kjvm_initialize(thread, class);
}
