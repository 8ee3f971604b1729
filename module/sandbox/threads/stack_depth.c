// SPDX-License-Identifier: GPL-2.0
/*
 * Measuring the use of kernel stacks. The kernel zeroes a task's stack at its start, so the deepest
 * non-zero word shows how much of it was ever used, also by the kernel's own functions. This needs
 * no debug option.
 */

#include <linux/atomic.h>
#include <linux/moduleparam.h>
#include <linux/sched.h>
#include <linux/sched/task_stack.h>

#include "sandbox/threads/stack_depth.h"

static unsigned int deepest_stack;
module_param(deepest_stack, uint, 0444);
MODULE_PARM_DESC(deepest_stack, "Most bytes of kernel stack that a finished thread has used");

void kjvm_note_stack_depth(void)
{
	const unsigned long *end = end_of_stack(current);
	/* The first word is the kernel's canary. */
	const unsigned long *word = end + 1;
	unsigned int depth, record;

	while (!READ_ONCE_NOCHECK(*word))
		word++;
	depth = THREAD_SIZE - (word - end) * sizeof(*word);
	do {
		record = READ_ONCE(deepest_stack);
	} while (depth > record && cmpxchg(&deepest_stack, record, depth) != record);
}
