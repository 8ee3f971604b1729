/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Resolving symbolic references (JVMS 5.4.3), with access control (5.4.4) and
 * loader constraints. An answer is remembered, and so is a LinkageError. Each
 * function that takes a thread is a GC point, may sleep and can be pending.
 */
#ifndef KJVM_RUNTIME_RESOLVE_H
#define KJVM_RUNTIME_RESOLVE_H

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

/* As Class.getNestHost(): a host that cannot be validated makes @class its own. */
struct kjvm_class *kjvm_nest_host(struct kjvm_thread *thread, struct kjvm_class *class);

/* Appends "(A is in unnamed module of loader 'app'; B is in ...)" to the message being built. */
int kjvm_say_origins(struct kjvm_thread *thread, const struct kjvm_class *a,
		     const struct kjvm_class *b);

#endif
