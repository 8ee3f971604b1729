/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Resolving symbolic references (JVMS 5.4.3), with access control (5.4.4) and
 * loader constraints. An answer is remembered, and so is a LinkageError. Each
 * function that takes a thread is a GC point, may sleep and can be pending.
 */
#ifndef KJVM_RUNTIME_CLASS_RESOLVE_H
#define KJVM_RUNTIME_CLASS_RESOLVE_H

#include "runtime/thread.h"

/* @index must be a constant of @from that has the right tag. */
struct kjvm_class *kjvm_resolve_class(struct kjvm_thread *thread, struct kjvm_class *from,
				      u32 index);

/* The cell that holds the interned string. */
jref *kjvm_resolve_string(struct kjvm_thread *thread, struct kjvm_class *from, u32 index);

/*
 * These also link the class that the reference names. They do not check whether the member is
 * static, which is up to the instruction. A signature polymorphic method resolves to its one
 * declaration, whatever the descriptor.
 */
struct kjvm_field *kjvm_resolve_field(struct kjvm_thread *thread, struct kjvm_class *from,
				      u32 index);
struct kjvm_method *kjvm_resolve_method(struct kjvm_thread *thread, struct kjvm_class *from,
					u32 index);

/* What those two have answered for an instruction's constant, or NULL. No GC point. */
struct kjvm_field *kjvm_resolved_field(const struct kjvm_class *from, u32 index);
struct kjvm_method *kjvm_resolved_method(const struct kjvm_class *from, u32 index);

/* These look a member up by name, for method handles. A NULL @from skips access control. */
struct kjvm_field *kjvm_lookup_field(struct kjvm_thread *thread, struct kjvm_class *from,
				     struct kjvm_class *class, struct kjvm_name name,
				     struct kjvm_name descriptor);
struct kjvm_method *kjvm_lookup_method(struct kjvm_thread *thread, struct kjvm_class *from,
				       struct kjvm_class *class, struct kjvm_name name,
				       struct kjvm_name descriptor);

/* What an invokespecial in @from calls, given the class that it names and the resolved method. */
struct kjvm_method *kjvm_select_special(struct kjvm_thread *thread, struct kjvm_class *from,
					struct kjvm_class *class, struct kjvm_method *method);

/*
 * Both throw an IncompatibleClassChangeError: the first for a class where an interface was expected
 * or the reverse, and the second if whether @method is static differs from @is_static.
 */
int kjvm_throw_wrong_kind(struct kjvm_thread *thread, const struct kjvm_class *class);
int kjvm_check_staticness(struct kjvm_thread *thread, const struct kjvm_method *method,
			  bool is_static);

/* An IllegalAccessError unless code in @from may use @class. */
int kjvm_check_class_access(struct kjvm_thread *thread, struct kjvm_class *from,
			    struct kjvm_class *class);

/*
 * The next three functions keep the outcome of a constant that Java code computes. If threads race,
 * the first outcome that is recorded wins. None of them is a GC point.
 *
 * kjvm_recorded_constant() returns the cell with the value, throws the recorded error again, or
 * returns NULL if nothing has been recorded yet.
 */
jref *kjvm_recorded_constant(struct kjvm_thread *thread, struct kjvm_class *from, u32 index);
int kjvm_record_constant(struct kjvm_thread *thread, struct kjvm_class *from, u32 index,
			 jref value);

/*
 * Records the exception that was just thrown, if it is a LinkageError, and returns -KJVM_THROWN. If
 * another thread has recorded an outcome first, clears the exception and returns 0.
 */
int kjvm_fail_constant(struct kjvm_thread *thread, struct kjvm_class *from, u32 index);

/* As Class.getNestHost(). If the declared host cannot be validated, @class is its own host. */
struct kjvm_class *kjvm_nest_host(struct kjvm_thread *thread, struct kjvm_class *class);

/* Appends "(A is in unnamed module of loader 'app'; B is in ...)" to the message being built. */
int kjvm_say_origins(struct kjvm_thread *thread, const struct kjvm_class *a,
		     const struct kjvm_class *b);

#endif
