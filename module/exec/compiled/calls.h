/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ways into compiled code and out of it.
 *
 * Compiled methods call each other on the C stack, to a bounded depth. For a callee without
 * compiled code, a second dispatch loop runs above them. All that time the thread counts as
 * borrowed (runtime/borrow.h), so whatever would collect or sleep parks instead. Then each compiled
 * caller takes an exit in turn, and the first dispatch loop goes on with the whole stack.
 */
#ifndef KJVM_EXEC_COMPILED_CALLS_H
#define KJVM_EXEC_COMPILED_CALLS_H

#include "exec/compiled/unit.h"

struct kjvm_linker_site;

/*
 * Runs @unit on the top frame, which is at its gate. Returns -KJVM_RETURNED if that frame's method
 * has returned, with the result in its slot 0. Any other status is for kjvm_handle_status().
 */
int kjvm_run_unit(struct kjvm_thread *thread, struct kjvm_unit *unit);

/*
 * Compiled code calls the functions below, and each returns an enum kjvm_ending. @fp is the base
 * of the callee's frame, which holds the arguments.
 */
u32 kjvm_call_method(struct kjvm_thread *thread, union kjvm_slot *fp, struct kjvm_method *method);
u32 kjvm_call_native(struct kjvm_thread *thread, union kjvm_slot *fp, struct kjvm_method *method);
u32 kjvm_call_virtual(struct kjvm_thread *thread, union kjvm_slot *fp,
		      const struct kjvm_insn *call);
u32 kjvm_call_linker(struct kjvm_thread *thread, union kjvm_slot *fp,
		     struct kjvm_linker_site *site);

/* Here @fp is the unit's first frame, and @words points to its KJVM_WORD_EXIT. */
u32 kjvm_take_exit(struct kjvm_thread *thread, union kjvm_slot *fp, const u64 *words,
		   struct kjvm_unit *unit);

/* For exit.c: interprets until the frame at @fp returns. Its caller is compiled code. */
u32 kjvm_finish_callee(struct kjvm_thread *thread, union kjvm_slot *fp);

/* Ends the callee at @fp, or the call itself if @fp is NULL, by an exit with this status. */
static inline u32 kjvm_exit_with(struct kjvm_thread *thread, union kjvm_slot *fp, int status)
{
	thread->compiled.unlinked = fp;
	thread->compiled.status = status;
	return KJVM_ENDED_BY_EXIT;
}

#endif
