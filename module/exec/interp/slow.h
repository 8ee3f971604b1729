/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The slow paths, which the dispatch loop calls when a step cannot finish. Each works on
 * the instruction at thread->pc, outside any FPU section, and returns a status
 * (runtime/thread.h) for kjvm_handle_status(). After a status of 0, the loop goes on at
 * thread->pc.
 */
#ifndef KJVM_EXEC_INTERP_SLOW_H
#define KJVM_EXEC_INTERP_SLOW_H

#include <linux/ktime.h>

#include "exec/code/fuse.h"
#include "lib/arch.h"
#include "runtime/thread.h"

/* What a slow path or a step of a task takes from the countdown to the next poll. */
#define KJVM_SLOW_WORK 16

/*
 * Makes a poll due if the last one was over a millisecond ago. Call this before C code that
 * does not count all of its work, and that a class file can make slow, for example by long
 * names. Otherwise a loop around such code could go a long time without polling.
 */
static inline void kjvm_poll_soon_if_late(struct kjvm_thread *thread)
{
	if (unlikely(ktime_get_coarse_ns() > thread->last_poll + NSEC_PER_MSEC))
		thread->budget = -1;
}

typedef int kjvm_slow_path(struct kjvm_thread *thread);

/* The dispatch loop, in its three forms. */
void kjvm_dispatch(struct kjvm_thread *thread);
void kjvm_dispatch_uncaged(struct kjvm_thread *thread);
void kjvm_dispatch_by_tree(struct kjvm_thread *thread);

/*
 * Runs tasks and unwinds exceptions, as @status demands, until the thread is at an
 * instruction that can run. Returns false if the thread has ended or the VM is killed.
 */
bool kjvm_handle_status(struct kjvm_thread *thread, int status);

/* @path has given -ENOMEM: makes room, and takes it again (runtime/thread/shortage.h). */
int kjvm_slow_again(struct kjvm_thread *thread, kjvm_slow_path *path);

/* For a borrowed thread: calls @path if that cannot sleep, and otherwise parks the thread. */
int kjvm_slow_borrowed(struct kjvm_thread *thread, kjvm_slow_path *path);

/* kjvm_handle_status() for a borrowed thread. Returns false if the thread has to park. */
bool kjvm_handle_borrowed_status(struct kjvm_thread *thread, int status);

/* The poll between two instructions, which is where an overdue handler is stopped. */
int kjvm_slow_poll(struct kjvm_thread *thread);

/* Finds the handler for a failure, popping frames on the way. */
int kjvm_unwind(struct kjvm_thread *thread, int status);

/* A frame has just been pushed, and the stack or the countdown has run out. */
int kjvm_slow_enter(struct kjvm_thread *thread);

int kjvm_slow_op(struct kjvm_thread *thread);
int kjvm_slow_new(struct kjvm_thread *thread);
int kjvm_slow_new_array(struct kjvm_thread *thread);
int kjvm_slow_lock(struct kjvm_thread *thread);
int kjvm_slow_unlock(struct kjvm_thread *thread);
int kjvm_slow_leave(struct kjvm_thread *thread);
int kjvm_slow_finalizable(struct kjvm_thread *thread);
int kjvm_slow_concat(struct kjvm_thread *thread);

/* Runs a native that is neither a leaf nor atomic, on the top frame's arguments. */
int kjvm_call_slow_native(struct kjvm_thread *thread, const struct kjvm_native *native);

/* The top frame is an intrinsic that has left this case to the method's bytecode. Runs that. */
int kjvm_slow_declined(struct kjvm_thread *thread);

/* Each throws for one failed check of the dispatch loop. */
int kjvm_fail_null(struct kjvm_thread *thread);
int kjvm_fail_division(struct kjvm_thread *thread);
int kjvm_fail_bounds(struct kjvm_thread *thread);
int kjvm_fail_store(struct kjvm_thread *thread);
int kjvm_fail_cast(struct kjvm_thread *thread);
int kjvm_fail_interface(struct kjvm_thread *thread);

/* An operand is of a class that the verifier has ruled out. This bug in kjvm ends the VM. */
int kjvm_fail_wrong_class(struct kjvm_thread *thread);

int kjvm_throw_not_implemented(struct kjvm_thread *thread, const struct kjvm_class *class,
			       const struct kjvm_class *interface);

/*
 * These resolve the site at thread->pc, and return the operation to run or a failure. They
 * also publish that operation, unless its class is still being initialised.
 */
int kjvm_resolve_site(struct kjvm_thread *thread);
int kjvm_resolve_call(struct kjvm_thread *thread);

/*
 * An inline cache has missed. From now on the call looks its target up in the vtable or the
 * itable. Returns the new operation. Any context.
 */
enum kjvm_op kjvm_make_megamorphic(struct kjvm_thread *thread);

/* Links the call site whose appendix the instruction loads. */
int kjvm_resolve_appendix(struct kjvm_thread *thread);

/* Is @method written in C? If so, this makes its entry the stub that runs natives. */
bool kjvm_bind_native(struct kjvm_thread *thread, struct kjvm_method *method);

/* Has kjvm_bind_native() done that already? */
bool kjvm_is_bound_native(const struct kjvm_method *method);

/* What a CALL_LINKER's address points to. */
struct kjvm_linker_site {
	const struct kjvm_method *linker;
	struct kjvm_name descriptor;
	u64 cache;
};

/* The bytecode that the top frame is at. */
struct kjvm_site {
	struct kjvm_insn *insn;
	struct kjvm_method *method;
	struct kjvm_class *from;
	const u8 *code;
	u32 bci;
};

static inline struct kjvm_site kjvm_current_site(const struct kjvm_thread *thread)
{
	struct kjvm_method *method = kjvm_frame_of(thread->fp)->method;

	return (struct kjvm_site){ thread->pc, method, method->class, method->info->code,
				   kjvm_position_of(method, thread->pc)->bci };
}

#endif
