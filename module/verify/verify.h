/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bytecode verifier (JVMS 4.9 and 4.10).
 *
 * What it proves rests on these duties of the runtime:
 * - Types are told apart by name, so loader constraints must be enforced, and
 *   no loader but the JDK's own may define a class whose name starts with "java/".
 * - In a hidden class, the constant at index this_class, and no other, resolves
 *   to the class itself. Any other use of that name means whatever class the
 *   loader has under it.
 * - Any object passes for an interface, so invokeinterface checks its receiver,
 *   as does an invokespecial made by an interface.
 * - baload and bastore serve both byte and boolean arrays.
 * - Where paths join, a local or a stack slot that is not used again may hold a
 *   reference on one path and a number on another.
 * - Subroutines are proved well-typed, not free of recursion: whoever inlines
 *   them needs a limit of its own.
 * - Code that cannot be reached in a class file before version 51 has passed
 *   the static checks only.
 * - Final classes and methods, access to members, and whether a member is
 *   static are checked by loading and resolution. A constructor must be
 *   declared by the very class that the reference to it names.
 */
#ifndef KJVM_VERIFY_VERIFY_H
#define KJVM_VERIFY_VERIFY_H

#include "classfile/classfile.h"

#define KJVM_EVERIFY	EILSEQ		/* VerifyError; returned negated */

/* For one method. Beyond any of them, it is refused as too complex, with -KJVM_EVERIFY. */
#define KJVM_VERIFY_MAX_MEMORY	(64 << 20)
#define KJVM_VERIFY_MAX_STEPS	(1 << 28)
#define KJVM_VERIFY_MAX_NESTING	64	/* of subroutines */

/**
 * struct kjvm_verify_ops - how the verifier learns about other classes
 * @load: Finds a class or interface, never an array, through the loader of the
 *	class being verified. It need not be linked. Returns 0 or a negative code.
 * @classfile: The parsed file of a class.
 * @super: The superclass of a class, or NULL for java.lang.Object.
 * @same_package: Whether two classes are in one run-time package.
 * @tick: Called about every 100 microseconds of work, to reschedule. Returns 0
 *	or a negative code.
 *
 * A class is whatever pointer the caller likes, the same one each time, valid
 * until the verification is done or abandoned. Negative codes end the attempt and
 * come out of kjvm_verify() unchanged; they must not be -KJVM_EVERIFY or -KJVM_EFORMAT.
 */
struct kjvm_verify_ops {
	int (*load)(void *context, struct kjvm_name name, const void **class);
	const struct kjvm_classfile *(*classfile)(const void *class);
	const void *(*super)(const void *class);
	bool (*same_package)(const void *a, const void *b);
	int (*tick)(void *context);
};

/*
 * An attempt ends early when a class has to be loaded by Java. This starts zeroed and is
 * kept between attempts, so that each goes on where the last one ended.
 */
struct kjvm_verify_progress {
	struct kjvm_verifier *suspended;	/* in the middle of @next_method, or NULL */
	u16 next_method;
	bool inferring;		/* a version 50 class has fallen back to type inference */
};

/**
 * struct kjvm_verify_request - a class to verify
 * @ops: how to learn about classes
 * @context: for @ops
 * @class: the class, with its superclasses loaded
 * @hidden: whether it is a hidden class
 * @account: pays for scratch memory, which is freed on return unless @ops->load has failed
 * @progress: where to go on from; not to be shared by concurrent attempts
 * @error: gets the reason for -KJVM_EVERIFY and -KJVM_EFORMAT
 */
struct kjvm_verify_request {
	const struct kjvm_verify_ops *ops;
	void *context;
	const void *class;
	bool hidden;
	struct kjvm_account *account;
	struct kjvm_verify_progress *progress;
	struct kjvm_error *error;
};

/**
 * kjvm_verify() - verify all methods of a class
 * @request: the class and its surroundings
 *
 * Context: May sleep.
 * Return: 0, -KJVM_EVERIFY, -KJVM_EFORMAT (a malformed StackMapTable, or a table
 * that points into the middle of an instruction), -ENOMEM, or an operation's
 * code, after which the call may be repeated.
 */
int kjvm_verify(const struct kjvm_verify_request *request);

/* Frees what @progress holds. Another attempt would begin its method anew. */
void kjvm_verify_abandon(struct kjvm_verify_progress *progress);

#endif
