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
 * @appendix: a cell with the extra last argument, or NULL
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

/* Prepares @method for calls through method handles. A GC point, and can be pending. */
int kjvm_prepare_target(struct kjvm_thread *thread, struct kjvm_method *method);

/*
 * Does the result of a linked call need a cast? The target's return type is erased to Object, so it
 * does if @descriptor returns any other reference type.
 */
static inline bool kjvm_has_typed_result(struct kjvm_name descriptor)
{
	struct kjvm_name returns = kjvm_return_descriptor(descriptor);

	return kjvm_descriptor_type(returns) == KJVM_T_REF &&
	       !kjvm_name_is(returns, "Ljava/lang/Object;");
}

/* Is @name that of invokeBasic() or a linkTo*() method? These are called linkers. */
static inline bool kjvm_is_linker_name(struct kjvm_name name)
{
	return kjvm_name_is(name, "invokeBasic") || kjvm_name_starts(name, "linkTo");
}

/* Is @method invokeBasic(), or one of the linkTo*() methods that kjvm implements? */
bool kjvm_is_linker(const struct kjvm_method *method);

/*
 * Returns the method that a call of @linker must run, selected by the receiver if need be. First
 * checks that the method may be called with @args, which match @descriptor. The last argument of a
 * linkTo*() names the target, and is not passed on. No GC point if it succeeds. @cache is a word
 * that belongs to the call site, and starts as 0.
 */
struct kjvm_method *kjvm_linker_target(struct kjvm_thread *thread, const struct kjvm_method *linker,
				       struct kjvm_name descriptor, union kjvm_slot *args,
				       u64 *cache);

/**
 * struct kjvm_linker_kind - what the compiler needs to know of a call site that has run
 * @by_handle: a MethodHandle names the target, and not a MemberName
 * @dispatches: the receiver selects the method
 * @name: the argument that names the target
 */
struct kjvm_linker_kind {
	bool by_handle, dispatches;
	u32 name;
};

struct kjvm_linker_kind kjvm_linker_kind_of(u64 cache);

/* The method that @name leads to, if a site with this @cache may call it. Otherwise NULL. */
struct kjvm_method *kjvm_fitting_target(const struct kjvm_thread *thread, u64 cache, jref name);

/*
 * Check number @i for such a target: the argument at *@slot must be of this class. NULL at the end.
 */
const struct kjvm_class *kjvm_linker_check(const struct kjvm_method *target, u32 i, u32 *slot);

#endif
