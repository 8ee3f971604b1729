// SPDX-License-Identifier: GPL-2.0
/* The classes and fields of runtime/known.h: recognising them, and adding the VM's own fields. */

#include "lib/java.h"
#include "runtime/class/link/linkage.h"
#include "runtime/class/load/draft.h"

#define NAME(package, class) KJVM_NAME_INIT(package #class),

static const struct kjvm_name names[] = { KJVM_KNOWN_CLASSES(NAME) };

enum origin { DECLARED, INJECTED };

struct known_field {
	u16 class;
	u16 place;		/* in struct kjvm_known_offsets */
	u8 first, last;		/* the releases of Java that have it */
	u8 origin;
	struct kjvm_field_info info;
};

#define ROW(place, class, field, type, first, last, origin) {				\
	KJVM_##class, offsetof(struct kjvm_known_offsets, place), first, last, origin,	\
	{ KJVM_NAME_INIT(#field), KJVM_NAME_INIT(type), .access = ACC_PRIVATE },	\
},

#define RELEASE_FIELD(class, field, ...) ROW(class##_##field, class, field, __VA_ARGS__)
#define DECLARED_FIELD(...)	RELEASE_FIELD(__VA_ARGS__, 0, KJVM_NEWEST_JAVA, DECLARED)
#define INJECTED_FIELD(...)	RELEASE_FIELD(__VA_ARGS__, 0, KJVM_NEWEST_JAVA, INJECTED)
#define MOVED_FIELD(...)	ROW(__VA_ARGS__, KJVM_NEWEST_JAVA, DECLARED)

static const struct known_field known_fields[] = {
	KJVM_KNOWN_FIELDS(DECLARED_FIELD)
	KJVM_INJECTED_FIELDS(INJECTED_FIELD)
	KJVM_RELEASE_FIELDS(RELEASE_FIELD)
	KJVM_MOVED_FIELDS(MOVED_FIELD)
};

static bool applies(const struct known_field *field, const struct kjvm_vm *vm,
		    enum kjvm_known_class id, enum origin origin)
{
	return field->class == id && field->origin == origin && field->first <= vm->java &&
	       vm->java <= field->last;
}

/* Most classes are unknown, and for those the loop does not run at all. */
#define for_each_known_field(field, vm, id, origin)					\
	for (const struct known_field *field = known_fields;				\
	     (id) != KJVM_UNKNOWN && field < known_fields + ARRAY_SIZE(known_fields); field++) \
		if (applies(field, vm, id, origin))

enum kjvm_known_class kjvm_known_id(struct kjvm_name name)
{
	enum kjvm_known_class id = 0;

	while (id < KJVM_UNKNOWN && !kjvm_name_equal(names[id], name))
		id++;
	return id;
}

u32 kjvm_count_injected(const struct kjvm_vm *vm, enum kjvm_known_class id)
{
	u32 count = 0;

	for_each_known_field(field, vm, id, INJECTED)
		count++;
	return count;
}

void kjvm_inject_fields(const struct kjvm_vm *vm, enum kjvm_known_class id,
			struct kjvm_field *fields)
{
	for_each_known_field(field, vm, id, INJECTED)
		*fields++ = (struct kjvm_field){ .info = &field->info,
						 .flags = KJVM_FIELD_INJECTED };
}

/* Threads that race to define a class all store the same offsets. */
static void record_offset(struct kjvm_vm *vm, const struct known_field *known,
			  const struct kjvm_field *field)
{
	WRITE_ONCE(*(u16 *)((u8 *)&vm->offsets + known->place), field->offset);
}

int kjvm_record_offsets(struct kjvm_thread *thread, enum kjvm_known_class id,
			const struct kjvm_class *class)
{
	const struct kjvm_field *next_injected = &class->fields[class->file->nr_fields];

	for_each_known_field(known, thread->vm, id, INJECTED)
		record_offset(thread->vm, known, next_injected++);

	for_each_known_field(known, thread->vm, id, DECLARED) {
		const struct kjvm_field_info *info = &known->info;
		struct kjvm_field *field = kjvm_declared_field(class, info->name, info->descriptor);

		if (!field || kjvm_field_is_static(field))
			return kjvm_throw(thread, KJVM_InternalError,
					  "unsupported class library: %.*s has no field %.*s %.*s",
					  KJVM_NAME_ARG(class->name), KJVM_NAME_ARG(info->name),
					  KJVM_NAME_ARG(info->descriptor));
		record_offset(thread->vm, known, field);
	}
	return 0;
}

static void describe_soft_references(struct kjvm_vm *vm, const struct kjvm_class *class)
{
	struct kjvm_field *clock = kjvm_declared_field(class, KJVM_NAME("clock"), KJVM_NAME("J"));

	vm->heap.reference.timestamp = vm->offsets.SoftReference_timestamp;
	if (clock && kjvm_field_is_static(clock))
		vm->heap.soft_clock = (s64 *)(class->statics + clock->offset);
}

void kjvm_publish_known(struct kjvm_vm *vm, enum kjvm_known_class id, struct kjvm_class *class)
{
	if (id == KJVM_Reference) {
		vm->heap.reference.referent = vm->offsets.Reference_referent;
		vm->heap.reference.next = vm->offsets.Reference_next;
		vm->heap.reference.discovered = vm->offsets.Reference_discovered;
	} else if (id == KJVM_SoftReference) {
		describe_soft_references(vm, class);
	}
	/*
	 * kjvm_known_class() reads this without the lock. The release makes sure that a thread
	 * which sees the class also sees its contents and the offsets of its known fields.
	 */
	smp_store_release(&vm->known[id], class);
}

struct kjvm_class *kjvm_known_class(struct kjvm_thread *thread, enum kjvm_known_class id)
{
	/* The acquire makes the class and its offsets visible; see kjvm_publish_known(). */
	struct kjvm_class *class = smp_load_acquire(&thread->vm->known[id]);

	return class ?: kjvm_load_class(thread, thread->vm->boot_loader, names[id]);
}

struct kjvm_method *kjvm_known_method(struct kjvm_thread *thread, enum kjvm_known_class id,
				      const char *name, const char *descriptor)
{
	struct kjvm_class *class = kjvm_known_class(thread, id);
	struct kjvm_method *method;
	int err;

	if (IS_ERR(class))
		return ERR_CAST(class);
	err = kjvm_initialize(thread, class);
	if (err)
		return ERR_PTR(err);
	method = kjvm_declared_method(class, kjvm_name_of(name), kjvm_name_of(descriptor));
	return method ?: ERR_PTR(kjvm_throw(thread, KJVM_NoSuchMethodError, "%.*s.%s%s",
					    KJVM_NAME_ARG(class->name), name, descriptor));
}
