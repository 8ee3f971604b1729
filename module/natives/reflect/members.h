/* SPDX-License-Identifier: GPL-2.0 */
/* Method, Constructor and Field objects, and the members that they stand for. */
#ifndef KJVM_NATIVES_REFLECT_MEMBERS_H
#define KJVM_NATIVES_REFLECT_MEMBERS_H

#include "runtime/thread.h"

/* The access flags that Java gets to see. */
#define KJVM_METHOD_MODIFIERS	(ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | \
				 ACC_FINAL | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | \
				 ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC)
#define KJVM_FIELD_MODIFIERS	(ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | \
				 ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT | ACC_SYNTHETIC | \
				 ACC_ENUM)

static inline bool kjvm_is_constructor(const struct kjvm_method *method)
{
	return kjvm_name_is(method->info->name, "<init>");
}

bool kjvm_is_record(const struct kjvm_class *class);

/* Final, and not to be written even after setAccessible(). */
bool kjvm_is_trusted_final(const struct kjvm_field *field);

/*
 * These take any object or null, and throw if it is not a Method or a
 * Constructor, or not a Field. No GC point. The member lives as long as @object.
 */
struct kjvm_method *kjvm_reflected_method(struct kjvm_thread *thread, jref object);
struct kjvm_field *kjvm_reflected_field(struct kjvm_thread *thread, jref object);

/*
 * These load every class that the member's reflection object refers to. GC points; can be pending.
 */
int kjvm_prepare_method_object(struct kjvm_thread *thread, struct kjvm_method *method);
int kjvm_prepare_field_object(struct kjvm_thread *thread, struct kjvm_field *field);

/*
 * For a member that has been prepared: a new Method, Constructor or Field. A GC
 * point; null if it threw.
 */
jref kjvm_new_method_object(struct kjvm_thread *thread, struct kjvm_method *method);
jref kjvm_new_field_object(struct kjvm_thread *thread, struct kjvm_field *field);

/*
 * These store an attribute, if it is there, at @offset in *@holder: a Signature
 * as a String, another as a byte[]. GC points.
 */
int kjvm_store_signature(struct kjvm_thread *thread, const jref *holder, u32 offset,
			 const struct kjvm_class *class, struct kjvm_attributes attributes);
int kjvm_store_attribute(struct kjvm_thread *thread, const jref *holder, u32 offset,
			 const struct kjvm_class *class, struct kjvm_attributes attributes,
			 enum kjvm_attribute kind);

/* A native's result: an attribute as a byte[], or null. A GC point. */
int kjvm_return_attribute(struct kjvm_thread *thread, const struct kjvm_class *class,
			  struct kjvm_attributes attributes, enum kjvm_attribute kind);

/* Throws unless reflection may make an instance of @class, then initialises it. */
int kjvm_prepare_instantiation(struct kjvm_thread *thread, struct kjvm_class *class);

#endif
