/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What java.lang.invoke links: call sites, and the constants that Java code
 * computes. Each function is a GC point, may sleep and can be pending.
 */
#ifndef KJVM_RUNTIME_INVOKE_DYNAMIC_H
#define KJVM_RUNTIME_INVOKE_DYNAMIC_H

#include "runtime/thread.h"

/**
 * struct kjvm_call_site - one invokedynamic, or one call of a polymorphic method
 * @target: A static method of an initialised class. It takes the instruction's
 *	arguments, receiver included, and perhaps @appendix after them. Set once,
 *	last, by a release store.
 * @appendix: a cell, or NULL
 * @failure: a cell with the error that linking ended in, or NULL
 *
 * The translator makes it, zeroed, and it lasts as long as its class.
 */
struct kjvm_call_site {
	struct kjvm_method *target;
	jref *appendix;
	jref *failure;
};

/*
 * Returns 0 once @site is linked. @index is a CONSTANT_InvokeDynamic, or a
 * Methodref that resolves to a polymorphic method other than invokeBasic() and
 * the linkTo*() family.
 */
int kjvm_link_call_site(struct kjvm_thread *thread, struct kjvm_class *from, u32 index,
			struct kjvm_call_site *site);

/* The cell with a MethodType, MethodHandle or Dynamic constant; a primitive is boxed. */
jref *kjvm_resolve_dynamic(struct kjvm_thread *thread, struct kjvm_class *from, u32 index);

/* Lets method handles call @method. A GC point, and can be pending. */
int kjvm_prepare_target(struct kjvm_thread *thread, struct kjvm_method *method);

/* A linked call's result is erased: unless it is an Object or a primitive, it needs a cast. */
static inline bool kjvm_has_typed_result(struct kjvm_name descriptor)
{
	struct kjvm_name returns = kjvm_return_descriptor(descriptor);

	return kjvm_descriptor_type(returns) == KJVM_T_REF &&
	       !kjvm_name_is(returns, "Ljava/lang/Object;");
}

/* What a linker's name looks like, whichever class it is called through. */
static inline bool kjvm_is_linker_name(struct kjvm_name name)
{
	return kjvm_name_is(name, "invokeBasic") || kjvm_name_starts(name, "linkTo");
}

/* Is it invokeBasic(), or one of the linkTo*() family that can be called here? */
bool kjvm_is_linker(const struct kjvm_method *method);

/*
 * What an invokeBasic() or a linkTo*() calls, selected by its receiver if need
 * be, after checking that it may be called with @args, which match
 * @descriptor. A linkTo*()'s last argument is not passed on. No GC point if it
 * succeeds. @cache is a word of the site's own, at first 0.
 */
struct kjvm_method *kjvm_linker_target(struct kjvm_thread *thread, const struct kjvm_method *linker,
				       struct kjvm_name descriptor, union kjvm_slot *args,
				       u64 *cache);

#endif
