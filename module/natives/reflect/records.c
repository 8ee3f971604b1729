// SPDX-License-Identifier: GPL-2.0
/* java.lang.Class: records and their components. */
#include "natives/natives.h"
#include "natives/reflect/members.h"

/* A record component's type and accessor. Looking them up a second time is never pending. */
struct component_parts {
	struct kjvm_class *type;
	struct kjvm_method *accessor;	/* or NULL */
};

static int find_parts(struct kjvm_thread *thread, struct kjvm_class *class, u32 i,
		      struct component_parts *parts)
{
	const struct kjvm_record_component *component = &class->file->components[i];
	u32 length = component->descriptor.length + 2;
	char *descriptor = kjvm_alloc(thread->vm->account, KJVM_USE_SCRATCH, length);

	if (!descriptor)
		return -ENOMEM;
	descriptor[0] = '(';
	descriptor[1] = ')';
	memcpy(descriptor + 2, component->descriptor.bytes, component->descriptor.length);
	parts->accessor = kjvm_declared_method(class, component->name,
					       (struct kjvm_name){ descriptor, length });
	kjvm_free(descriptor);

	parts->type = kjvm_load_type(thread, class->loader, component->descriptor);
	if (IS_ERR(parts->type))
		return PTR_ERR(parts->type);
	if (!parts->accessor)
		return kjvm_work(thread, length);
	return kjvm_prepare_method_object(thread, parts->accessor) ?: kjvm_work(thread, length);
}

static int fill_component(struct kjvm_thread *thread, const jref *object, struct kjvm_class *class,
			  u32 i)
{
	const struct kjvm_record_component *component = &class->file->components[i];
	const struct kjvm_known_offsets *offsets = &thread->vm->offsets;
	struct component_parts parts;
	int status = find_parts(thread, class, i, &parts);

	if (!status && parts.accessor)
		status = kjvm_set_new(thread, object, RecordComponent_accessor,
				      kjvm_new_method_object(thread, parts.accessor));
	if (status)
		return status;
	kjvm_set_ref(thread, *object, RecordComponent_clazz, class->mirror);
	kjvm_set_ref(thread, *object, RecordComponent_type, parts.type->mirror);

	return kjvm_set_new(thread, object, RecordComponent_name,
			    kjvm_intern_name(thread, component->name)) ?:
	       kjvm_store_signature(thread, object, offsets->RecordComponent_signature, class,
				    component->attributes) ?:
	       kjvm_store_attribute(thread, object, offsets->RecordComponent_annotations, class,
				    component->attributes, KJVM_ATTR_ANNOTATIONS) ?:
	       kjvm_store_attribute(thread, object, offsets->RecordComponent_typeAnnotations, class,
				    component->attributes, KJVM_ATTR_TYPE_ANNOTATIONS);
}

static int get_record_components(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_mirrored(thread, args[0].ref);
	jref *array, *object = kjvm_handle(thread, KJVM_NULL);
	struct component_parts parts;
	int status;
	u32 count;

	if (!class->file || !kjvm_has_attribute(class->file->attributes, KJVM_ATTR_RECORD))
		return kjvm_return_ref(thread, KJVM_NULL);
	count = class->file->nr_components;
	status = kjvm_initialize_known(thread, KJVM_RecordComponent);
	for (u32 i = 0; i < count && !status; i++)
		status = find_parts(thread, class, i, &parts);
	if (status)
		return status;

	array = kjvm_handle(thread, kjvm_new_known_array(thread, KJVM_RecordComponent, count));
	if (!*array)
		return -KJVM_THROWN;
	for (u32 i = 0; i < count && !status; i++) {
		*object = kjvm_new_known(thread, KJVM_RecordComponent);
		status = kjvm_set_new_element(thread, array, i, *object) ?:
			 fill_component(thread, object, class, i);
	}
	return status ?: kjvm_return_ref(thread, *array);
}

static int is_record(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, kjvm_is_record(kjvm_mirrored(thread, args[0].ref)));
}

static const struct kjvm_native methods[] = {
	{ "getRecordComponents0", "()[Ljava/lang/reflect/RecordComponent;", get_record_components },
	{ "isRecord0", "()Z", is_record, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(ClassRecords, "java/lang/Class", methods);
