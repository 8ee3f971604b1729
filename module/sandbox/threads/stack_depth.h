/* SPDX-License-Identifier: GPL-2.0 */
/* How deep the module's threads have gone into their kernel stacks. */
#ifndef KJVM_SANDBOX_THREADS_STACK_DEPTH_H
#define KJVM_SANDBOX_THREADS_STACK_DEPTH_H

/* Raises the parameter deepest_stack to the most that the calling task has ever used. */
void kjvm_note_stack_depth(void);

#endif
