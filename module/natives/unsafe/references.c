// SPDX-License-Identifier: GPL-2.0
/*
 * Unsafe's loads, stores and exchanges of references. Each access must be exactly at an array
 * element or at a field that Java code declares. A stored value must have that place's type.
 */
#include "natives/natives.h"
#include "natives/unsafe/unsafe.h"
#include "runtime/thread/fpu.h"

/* Good until the next GC point. */
struct place {
	jref *slot;
	struct kjvm_field *field;	/* NULL for an element */
	const struct kjvm_class *type;	/* NULL if the field's has yet to be loaded */
	bool is_static;
};

/* The processor may get here with an instance field, if it only guesses that it is static. */
static jref *static_slot(const struct kjvm_field *field)
{
	const struct kjvm_class *class = field->class;

	return kjvm_zero_unless_below((jref *)(class->statics + field->offset), field->offset,
				      class->statics_size);
}

static __always_inline bool find(struct kjvm_thread *thread, jref object, u64 offset,
				 struct place *place)
{
	const struct kjvm_class *class;
	struct kjvm_field *field;

	if (unlikely(!object || offset % sizeof(jref) || offset < KJVM_FIELDS_OFFSET))
		return false;
	class = kjvm_class(thread, object);
	if (kjvm_is_array(class)) {
		*place = (struct place){ kjvm_at(thread, object, offset), NULL, class->component };
		return class->kind == KJVM_KIND_REF_ARRAY &&
		       (offset - KJVM_ELEMENTS_OFFSET) / sizeof(jref) < kjvm_length(thread, object);
	}
	if (likely(offset < class->instance_size)) {
		field = *kjvm_guarded_words_at(class, offset, sizeof(jref));
		if (unlikely(!field || (field->flags & KJVM_FIELD_INJECTED)))
			return false;
		*place = (struct place){ kjvm_at(thread, object, offset), field };
	} else {
		field = kjvm_unsafe_static(thread, object, offset);
		if (!field || field->type != KJVM_T_REF || offset != kjvm_unsafe_offset(field))
			return false;
		*place = (struct place){ static_slot(field), field, .is_static = true };
	}
	place->type = READ_ONCE(field->type_class);
	return true;
}

static __always_inline int locate(struct kjvm_thread *thread, const union kjvm_slot *args,
				  struct place *place)
{
	jref object = args[KJVM_UNSAFE_BASE].ref;
	u64 offset = args[KJVM_UNSAFE_OFFSET].bits;

	if (likely(find(thread, object, offset, place)))
		return 0;
	kjvm_unsafe_refuse(thread, object, offset, "reference");
	return -KJVM_THROWN;
}

static noinline int load_type(struct kjvm_thread *thread, struct kjvm_field *field)
{
	kjvm_close_fpu(thread);
	return kjvm_may_sleep(thread) ?: PTR_ERR_OR_ZERO(kjvm_field_type(thread, field));
}

static noinline int refuse_value(struct kjvm_thread *thread, jref value,
				 const struct kjvm_class *type)
{
	kjvm_throw(thread, KJVM_InternalError, "Unsafe: cannot store a ");
	kjvm_say_class(thread, kjvm_class(thread, value));
	kjvm_say(thread, " in place of a ");
	return kjvm_say_class(thread, type);
}

/*
 * Also checks *@value's type. The first store to a field loads its type: a GC point that can be
 * pending.
 */
static __always_inline int locate_for(struct kjvm_thread *thread, const union kjvm_slot *args,
				      const jref *value, struct place *place)
{
	for (;;) {
		int status = locate(thread, args, place);

		if (status || !*value)
			return status;
		if (likely(place->type))
			break;
		status = load_type(thread, place->field);
		if (status)
			return status;
	}
	if (likely(kjvm_is_subtype(kjvm_class(thread, *value), place->type)))
		return 0;
	return refuse_value(thread, *value, place->type);
}

static int get_reference(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct place place;
	jref value;

	if (locate(thread, args, &place))
		return -KJVM_THROWN;
	/*
	 * This also serves as the volatile load. put_reference() and exchange_reference() order
	 * earlier writes before their store, and the acquire makes those writes visible here.
	 */
	value = smp_load_acquire(place.slot);
	if (place.field && place.field->class == thread->vm->known[KJVM_Reference])
		value = kjvm_keep_alive(&thread->mutator, value);
	return kjvm_return_ref(thread, value);
}

static int put_reference(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const jref *value = &args[KJVM_UNSAFE_VALUE].ref;
	struct place place;
	int status = locate_for(thread, args, value, &place);

	if (status)
		return status;
	kjvm_release_fence();
	if (place.is_static)
		kjvm_store_static_ref(&thread->mutator, place.slot, *value);
	else
		kjvm_store_ref(&thread->mutator, args[KJVM_UNSAFE_BASE].ref,
			       args[KJVM_UNSAFE_OFFSET].u, *value);
	return 0;
}

static int put_reference_volatile(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = put_reference(thread, args);

	/*
	 * A volatile store must come before later volatile loads. Otherwise two threads that each
	 * store one field and then load the other could both see the old values.
	 */
	smp_mb();
	return status;
}

static int exchange_reference(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const jref *expected = &args[KJVM_UNSAFE_VALUE].ref;
	const jref *value = &args[KJVM_UNSAFE_VALUE + 1].ref;
	struct kjvm_mutator *self = &thread->mutator;
	struct place place;
	int status = locate_for(thread, args, value, &place);

	if (status)
		return status;
	if (place.is_static)
		return kjvm_return_ref(thread, kjvm_cmpxchg_static_ref(self, place.slot, *expected,
								       *value));
	return kjvm_return_ref(thread, kjvm_cmpxchg_ref(self, args[KJVM_UNSAFE_BASE].ref,
							args[KJVM_UNSAFE_OFFSET].u, *expected,
							*value));
}

static int compare_and_set_reference(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return exchange_reference(thread, args) ?:
	       kjvm_return_int(thread, thread->result.ref == args[KJVM_UNSAFE_VALUE].ref);
}

#define OBJECT	"Ljava/lang/Object;"
#define PLACE	"(" OBJECT "J"

static const struct kjvm_native methods[] = {
	{ "getReference", PLACE ")" OBJECT, get_reference, KJVM_NATIVE_LEAF },
	{ "getReferenceVolatile", PLACE ")" OBJECT, get_reference, KJVM_NATIVE_LEAF },
	{ "getReferenceAcquire", PLACE ")" OBJECT, get_reference, KJVM_UNSAFE_INTRINSIC },
	{ "putReference", PLACE OBJECT ")V", put_reference, KJVM_NATIVE_LEAF },
	{ "putReferenceRelease", PLACE OBJECT ")V", put_reference, KJVM_UNSAFE_INTRINSIC },
	{ "putReferenceVolatile", PLACE OBJECT ")V", put_reference_volatile, KJVM_NATIVE_LEAF },
	{ "compareAndExchangeReference", PLACE OBJECT OBJECT ")" OBJECT, exchange_reference,
	  KJVM_NATIVE_LEAF },
	{ "compareAndSetReference", PLACE OBJECT OBJECT ")Z", compare_and_set_reference,
	  KJVM_NATIVE_LEAF },
	{ "weakCompareAndSetReference", PLACE OBJECT OBJECT ")Z", compare_and_set_reference,
	  KJVM_UNSAFE_INTRINSIC },
};

KJVM_NATIVES(UnsafeReferences, "jdk/internal/misc/Unsafe", methods);
