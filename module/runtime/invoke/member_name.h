/* SPDX-License-Identifier: GPL-2.0 */
/*
 * java.lang.invoke.MemberName. A resolved one has two injected fields. vmholder is the mirror of
 * the declaring class, which keeps the member alive, and vmindex is the member's number in that
 * class. Java cannot write to these two, but it can change all other fields, and can have two
 * threads resolve one MemberName at once. So every value that is read from one must be checked.
 */
#ifndef KJVM_RUNTIME_INVOKE_MEMBER_NAME_H
#define KJVM_RUNTIME_INVOKE_MEMBER_NAME_H

#include "classfile/constants.h"
#include "runtime/objects/access.h"

/* MemberName.flags, above the member's modifiers. */
#define MN_IS_METHOD		BIT(16)
#define MN_IS_CONSTRUCTOR	BIT(17)
#define MN_IS_FIELD		BIT(18)
#define MN_IS_TYPE		BIT(19)
#define MN_CALLER_SENSITIVE	BIT(20)
#define MN_TRUSTED_FINAL	BIT(21)
#define MN_HIDDEN_MEMBER	BIT(22)
#define MN_REFERENCE_KIND_SHIFT	24
#define MN_REFERENCE_KIND_MASK	0xf

/* Pieces of the descriptors that java.lang.invoke is called by. */
#define J_OBJECT	"Ljava/lang/Object;"
#define J_CLASS		"Ljava/lang/Class;"
#define J_STRING	"Ljava/lang/String;"
#define J_MEMBER_NAME	"Ljava/lang/invoke/MemberName;"
#define J_METHOD_HANDLE	"Ljava/lang/invoke/MethodHandle;"
#define J_METHOD_TYPE	"Ljava/lang/invoke/MethodType;"

static inline enum kjvm_reference_kind kjvm_member_kind(u32 flags)
{
	return flags >> MN_REFERENCE_KIND_SHIFT & MN_REFERENCE_KIND_MASK;
}

static inline bool kjvm_kind_has_receiver(enum kjvm_reference_kind kind)
{
	return kind & 1;
}

/*
 * Returns the class that Java is told declares @method. If a class inherits the method from an
 * interface, that is the class through which it was named, as in HotSpot.
 */
static inline const struct kjvm_class *kjvm_apparent_owner(const struct kjvm_class *named,
							   const struct kjvm_method *method)
{
	if (kjvm_is_interface(method->class) && !kjvm_is_interface(named))
		return named;
	return method->class;
}

/* The declaring class of what @member, a MemberName, stands for; NULL if it is unresolved. */
static __always_inline struct kjvm_class *kjvm_member_holder(const struct kjvm_thread *thread,
							     jref member)
{
	jref holder = kjvm_get_ref(thread, member, MemberName_vmholder);

	return likely(holder) ? kjvm_mirrored(thread, holder) : NULL;
}

/* These take any object or null, and give NULL unless it is resolved to such a member. */
static __always_inline struct kjvm_method *kjvm_member_method(const struct kjvm_thread *thread,
							      jref member)
{
	struct kjvm_class *class;
	u32 index;

	if (unlikely(!member || kjvm_class(thread, member) != thread->vm->known[KJVM_MemberName]))
		return NULL;
	class = kjvm_member_holder(thread, member);
	index = kjvm_get(thread, u32, member, MemberName_vmindex);
	if (unlikely(!class || kjvm_get(thread, u32, member, MemberName_flags) & MN_IS_FIELD))
		return NULL;
	return kjvm_entry_at(class->methods, index, class->nr_methods);
}

static inline struct kjvm_field *kjvm_member_field(const struct kjvm_thread *thread, jref member)
{
	struct kjvm_class *class;
	u32 index;

	if (!kjvm_is_instance(thread, member, KJVM_MemberName))
		return NULL;
	class = kjvm_member_holder(thread, member);
	index = kjvm_get(thread, u32, member, MemberName_vmindex);
	if (!class || !class->file ||
	    !(kjvm_get(thread, u32, member, MemberName_flags) & MN_IS_FIELD))
		return NULL;
	return kjvm_entry_at(class->fields, index, class->file->nr_fields);
}

#endif
