/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Resolving symbolic references (JVMS 5.4.3), with access control (5.4.4) and
 * loader constraints. An answer is remembered, and so is a LinkageError. Each
 * function that takes a thread is a GC point, may sleep and can be pending.
 */
#ifndef KJVM_RUNTIME_CLASS_RESOLVE_H
#define KJVM_RUNTIME_CLASS_RESOLVE_H

#include "runtime/thread.h"

/* @index is a constant of @from's, with the right tag. */
struct kjvm_class *kjvm_resolve_class(struct kjvm_thread *thread, struct kjvm_class *from,
				      u32 index);

/* The cell that holds the interned string. */
jref *kjvm_resolve_string(struct kjvm_thread *thread, struct kjvm_class *from, u32 index);

/*
 * Whether the member must be static is the instruction's business. The class
 * that the reference names is linked. A signature polymorphic method resolves
 * to its one declaration, whatever the descriptor.
 */
struct kjvm_field *kjvm_resolve_field(struct kjvm_thread *thread, struct kjvm_class *from,
				      u32 index);
struct kjvm_method *kjvm_resolve_method(struct kjvm_thread *thread, struct kjvm_class *from,
					u32 index);

/* The same by name, as method handles need. With a NULL @from there is no access control. */
struct kjvm_field *kjvm_lookup_field(struct kjvm_thread *thread, struct kjvm_class *from,
				     struct kjvm_class *class, struct kjvm_name name,
				     struct kjvm_name descriptor);
struct kjvm_method *kjvm_lookup_method(struct kjvm_thread *thread, struct kjvm_class *from,
				       struct kjvm_class *class, struct kjvm_name name,
				       struct kjvm_name descriptor);

/* What an invokespecial in @from calls, given the class that it names and the resolved method. */
struct kjvm_method *kjvm_select_special(struct kjvm_thread *thread, struct kjvm_class *from,
					struct kjvm_class *class, struct kjvm_method *method);

/* IncompatibleClassChangeErrors: a class for an interface or the reverse; likewise for static. */
int kjvm_throw_wrong_kind(struct kjvm_thread *thread, const struct kjvm_class *class);
int kjvm_check_staticness(struct kjvm_thread *thread, const struct kjvm_method *method,
			  bool is_static);

/* An IllegalAccessError unless code in @from may use @class. */
int kjvm_check_class_access(struct kjvm_thread *thread, struct kjvm_class *from,
			    struct kjvm_class *class);

/*
 * The outcome of a constant that Java computes; the first one stands. None of
 * these three is a GC point. This one gives its cell, throws its error again,
 * or gives NULL if it is not settled.
 */
jref *kjvm_settled_constant(struct kjvm_thread *thread, struct kjvm_class *from, u32 index);
int kjvm_settle_constant(struct kjvm_thread *thread, struct kjvm_class *from, u32 index,
			 jref value);

/*
 * Remembers the exception just thrown, if it is a LinkageError. Returns
 * -KJVM_THROWN, or 0 and clears the exception if the constant was settled first.
 */
int kjvm_fail_constant(struct kjvm_thread *thread, struct kjvm_class *from, u32 index);

/* As Class.getNestHost(): a host that cannot be validated makes @class its own. */
struct kjvm_class *kjvm_nest_host(struct kjvm_thread *thread, struct kjvm_class *class);

/* Appends "(A is in unnamed module of loader 'app'; B is in ...)" to the message being built. */
int kjvm_say_origins(struct kjvm_thread *thread, const struct kjvm_class *a,
		     const struct kjvm_class *b);

#endif
