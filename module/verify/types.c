// SPDX-License-Identifier: GPL-2.0
/*
 * Classes as types: numbering them, subtyping, and merging. A class is loaded only when its
 * name alone does not answer the question.
 */
#include <linux/kernel.h>

#include "verify/verifier.h"

#define FIRST_CAPACITY 128

/*
 * A class that the code mentions. Most are in classes_by_name, and stand for whatever class
 * the loader has under that name. A hidden class, and a superclass that a merge has found,
 * are kept out of that table, because the loader may have another class of the same name.
 */
struct kjvm_vclass {
	struct kjvm_entry entry;
	const void *class;	/* once it has been loaded */
	kjvm_vtype_t type;
};

static const struct kjvm_name known_classes[VT_FIRST_OTHER_CLASS] = {
	[VT_CLASS_OBJECT]	 = KJVM_NAME_INIT("java/lang/Object"),
	[VT_CLASS_CLONEABLE]	 = KJVM_NAME_INIT("java/lang/Cloneable"),
	[VT_CLASS_SERIALIZABLE]	 = KJVM_NAME_INIT("java/io/Serializable"),
	[VT_CLASS_THROWABLE]	 = KJVM_NAME_INIT("java/lang/Throwable"),
	[VT_CLASS_STRING]	 = KJVM_NAME_INIT("java/lang/String"),
	[VT_CLASS_CLASS]	 = KJVM_NAME_INIT("java/lang/Class"),
	[VT_CLASS_METHOD_TYPE]	 = KJVM_NAME_INIT("java/lang/invoke/MethodType"),
	[VT_CLASS_METHOD_HANDLE] = KJVM_NAME_INIT("java/lang/invoke/MethodHandle"),
};

static struct kjvm_vclass *class_of(struct kjvm_verifier *v, kjvm_vtype_t type)
{
	return v->classes[vt_number(type)];
}

static int add_class(struct kjvm_verifier *v, struct kjvm_name name, const void *class,
		     kjvm_vtype_t *type)
{
	struct kjvm_vclass *added;

	if (v->nr_classes > VT_MAX_NUMBER)
		return kjvm_verify_fail(v, "too complex to verify: over %u types", VT_MAX_NUMBER);
	if (v->nr_classes >= v->max_classes) {
		u32 capacity = v->max_classes ? 2 * v->max_classes : FIRST_CAPACITY;
		struct kjvm_vclass **grown = kjvm_realloc(v->request->account, KJVM_USE_SCRATCH,
							  v->classes, capacity * sizeof(*grown));

		if (!grown)
			return -ENOMEM;
		v->classes = grown;
		v->max_classes = capacity;
	}
	added = kjvm_arena_alloc(&v->class_arena, sizeof(*added));
	if (!added)
		return -ENOMEM;
	added->entry.name = name;
	added->class = class;
	added->type = VT_MAKE(VT_REFERENCE, v->nr_classes);
	v->classes[v->nr_classes++] = added;
	*type = added->type;
	return 0;
}

static struct kjvm_vclass *find_class(struct kjvm_verifier *v, struct kjvm_name name)
{
	struct kjvm_entry *entry = kjvm_table_find(&v->classes_by_name, name);

	return entry ? container_of(entry, struct kjvm_vclass, entry) : NULL;
}

static int type_named(struct kjvm_verifier *v, struct kjvm_name name, kjvm_vtype_t *type)
{
	struct kjvm_vclass *found = find_class(v, name);

	if (found) {
		*type = found->type;
		return 0;
	}
	return add_class(v, name, NULL, type) ?:
	       kjvm_table_add(&v->classes_by_name, &class_of(v, *type)->entry);
}

int kjvm_vtypes_init(struct kjvm_verifier *v)
{
	const struct kjvm_verify_request *request = v->request;
	kjvm_vtype_t type;
	int err = 0;

	kjvm_arena_init(&v->class_arena, request->account, KJVM_USE_SCRATCH);
	kjvm_table_init(&v->classes_by_name, request->account, KJVM_USE_SCRATCH);
	v->nr_classes = VT_FIRST_CLASS;
	for (u32 number = VT_FIRST_CLASS; number < VT_FIRST_OTHER_CLASS && !err; number++)
		err = type_named(v, known_classes[number], &type);
	if (err)
		return err;

	if (request->hidden)
		return add_class(v, v->file->name, request->class, &v->this_type);
	err = type_named(v, v->file->name, &v->this_type);
	if (!err)
		class_of(v, v->this_type)->class = request->class;
	return err;
}

void kjvm_vtypes_free(struct kjvm_verifier *v)
{
	kjvm_table_free(&v->classes_by_name);
	kjvm_arena_free(&v->class_arena);
	kjvm_free(v->classes);
}

/* "V" gives VT_TOP. */
int kjvm_vtype_of_descriptor(struct kjvm_verifier *v, struct kjvm_name descriptor,
			     kjvm_vtype_t *type)
{
	u32 dimensions = kjvm_descriptor_dimensions(descriptor);
	struct kjvm_name element = kjvm_name_slice(descriptor, dimensions, descriptor.length);
	enum kjvm_type basic = kjvm_descriptor_type(element);
	int err = kjvm_verify_spend(v, descriptor.length);

	*type = VT_TOP;
	if (err || basic == KJVM_T_VOID)
		return err;
	if (basic == KJVM_T_REF)
		err = type_named(v, kjvm_descriptor_class_name(element), type);
	else
		*type = dimensions ? VT_MAKE(VT_REFERENCE, basic) : vt_primitive(basic);
	*type += dimensions * VT_DIMENSION;
	return err;
}

/* Of a CONSTANT_Class. */
int kjvm_vtype_of_constant(struct kjvm_verifier *v, u32 index, kjvm_vtype_t *type)
{
	struct kjvm_name name = kjvm_constant_class_name(v->file, index);

	if (index == v->file->this_class) {
		*type = v->this_type;
		return 0;
	}
	if (kjvm_name_starts(name, "["))
		return kjvm_vtype_of_descriptor(v, name, type);
	return kjvm_verify_spend(v, name.length) ?: type_named(v, name, type);
}

/* Whether @type, which comes from a constant, is the class that the loader has under @name. */
bool kjvm_vtype_is_named(struct kjvm_verifier *v, kjvm_vtype_t type, struct kjvm_name name)
{
	if (vt_dimensions(type) || (v->request->hidden && type == v->this_type))
		return false;
	return kjvm_name_equal(class_of(v, type)->entry.name, name);
}

/* The class of a VT_REFERENCE, or of its innermost elements. */
int kjvm_vtype_load(struct kjvm_verifier *v, kjvm_vtype_t type, const void **class)
{
	struct kjvm_vclass *known = class_of(v, type);
	int err = 0;

	*class = known->class;
	if (!*class)
		err = v->ops->load(v->request->context, known->entry.name, class);
	if (err)
		v->suspended = true;
	else
		known->class = *class;
	return err;
}

/* Ignores the dimensions. */
static int is_subclass(struct kjvm_verifier *v, kjvm_vtype_t from, kjvm_vtype_t to)
{
	const void *class, *wanted;
	int err = kjvm_vtype_load(v, to, &wanted);

	if (err)
		return err;
	if (v->ops->classfile(wanted)->access & ACC_INTERFACE)
		return true;
	err = kjvm_vtype_load(v, from, &class);
	for (; !err && class && class != wanted; class = v->ops->super(class))
		err = kjvm_verify_spend(v, 1);
	return err ?: class == wanted;
}

int kjvm_vtype_is_assignable(struct kjvm_verifier *v, kjvm_vtype_t from, kjvm_vtype_t to)
{
	u32 wanted = vt_number(to);

	if (from == to || to == VT_TOP)
		return true;
	if (vt_kind(to) != VT_REFERENCE)
		return false;
	if (vt_kind(from) != VT_REFERENCE)
		return from == VT_NULL;

	if (vt_ends_in_primitive(to) || vt_reference_dimensions(from) < vt_dimensions(to))
		return false;
	if (wanted == VT_CLASS_OBJECT)
		return true;
	if (vt_dimensions(from) > vt_dimensions(to))
		return wanted == VT_CLASS_CLONEABLE || wanted == VT_CLASS_SERIALIZABLE;
	return is_subclass(v, from, to);
}

static u32 depth_of(struct kjvm_verifier *v, const void *class)
{
	u32 depth = 0;

	while ((class = v->ops->super(class)))
		depth++;
	return depth;
}

static int common_superclass(struct kjvm_verifier *v, const void *a, const void *b,
			     const void **common)
{
	u32 depth_a = depth_of(v, a), depth_b = depth_of(v, b);

	for (u32 depth = depth_a; depth > depth_b; depth--)
		a = v->ops->super(a);
	for (u32 depth = depth_b; depth > depth_a; depth--)
		b = v->ops->super(b);
	while (a != b) {
		a = v->ops->super(a);
		b = v->ops->super(b);
	}
	*common = a;
	return kjvm_verify_spend(v, 4 * (depth_a + depth_b));
}

static int type_of_class(struct kjvm_verifier *v, const void *class, kjvm_vtype_t *type)
{
	struct kjvm_name name = v->ops->classfile(class)->name;
	struct kjvm_vclass *named = find_class(v, name);

	if (!v->ops->super(class))
		*type = VT_OBJECT;
	else if (named && named->class == class)
		*type = named->type;
	else
		return add_class(v, name, class, type);
	return 0;
}

/* Of two classes, or of two arrays of classes with the same dimensions. */
static int merge_classes(struct kjvm_verifier *v, kjvm_vtype_t old, kjvm_vtype_t new,
			 kjvm_vtype_t *merged)
{
	const void *old_class, *new_class, *common;
	int err = kjvm_vtype_load(v, old, &old_class) ?:
		  kjvm_vtype_load(v, new, &new_class) ?:
		  common_superclass(v, old_class, new_class, &common);

	*merged = old;
	if (err || common == old_class)
		return err;
	err = type_of_class(v, common, merged);
	*merged += vt_dimensions(old) * VT_DIMENSION;
	return err;
}

/* The result is @old or a wider type. Types only ever widen, so inference comes to an end. */
int kjvm_vtype_merge(struct kjvm_verifier *v, kjvm_vtype_t old, kjvm_vtype_t new,
		     kjvm_vtype_t *merged)
{
	bool both_references = vt_kind(old) == VT_REFERENCE && vt_kind(new) == VT_REFERENCE;

	if (both_references && old != new && vt_dimensions(old) == vt_dimensions(new) &&
	    vt_number(old) > VT_CLASS_OBJECT && vt_number(new) > VT_CLASS_OBJECT)
		return merge_classes(v, old, new, merged);

	if (old == new || (new == VT_NULL && vt_kind(old) == VT_REFERENCE))
		*merged = old;
	else if (old == VT_NULL && vt_kind(new) == VT_REFERENCE)
		*merged = new;
	else if (both_references)
		*merged = VT_OBJECT + VT_DIMENSION * min(vt_reference_dimensions(old),
							 vt_reference_dimensions(new));
	else
		*merged = VT_TOP;
	return 0;
}

/* As in Java source. @text has KJVM_TYPE_TEXT_SIZE bytes, and may go unused. */
const char *kjvm_vtype_text(struct kjvm_verifier *v, kjvm_vtype_t type, char *text)
{
	static const char *const plain[] = {
		[VT_TOP] = "no usable value",
		[VT_INT] = "int",
		[VT_FLOAT] = "float",
		[VT_LONG] = "long",
		[VT_DOUBLE] = "double",
		[VT_HALF] = "half of a long or double",
		[VT_RETURN_ADDRESS] = "a return address",
		[VT_NULL] = "null",
		[VT_UNINITIALIZED_THIS] = "uninitialized this",
	};
	struct kjvm_name name;
	int used;

	if (plain[vt_kind(type)])
		return plain[vt_kind(type)];
	if (vt_kind(type) == VT_UNINITIALIZED) {
		scnprintf(text, KJVM_TYPE_TEXT_SIZE, "the uninitialized object from %u",
			  vt_number(type));
		return text;
	}
	name = vt_ends_in_primitive(type) ? kjvm_name_of(kjvm_type_name(vt_number(type))) :
					    class_of(v, type)->entry.name;
	used = scnprintf(text, KJVM_TYPE_TEXT_SIZE, "%.*s", KJVM_NAME_ARG(name));
	for (u32 i = 0; i < vt_dimensions(type); i++)
		used += scnprintf(text + used, KJVM_TYPE_TEXT_SIZE - used, "[]");
	strreplace(text, '/', '.');
	return text;
}
