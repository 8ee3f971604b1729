/* SPDX-License-Identifier: GPL-2.0 */
/* Copying a string in a probe, which cannot wait for a page. */
#ifndef KJVM_HOOKS_TRACE_STRINGS_H
#define KJVM_HOOKS_TRACE_STRINGS_H

#include <linux/types.h>

/* Java keeps at most one byte less than this, so a string of exactly this size was truncated. */
#define KJVM_STRING_SIZE 256

enum kjvm_string_origin {
	KJVM_STRING_OF_KERNEL,
	KJVM_STRING_OF_PROCESS,
	/*
	 * A string of the process, read at a system call's entry or exit, where the task holds no
	 * lock.
	 */
	KJVM_STRING_OF_SYSCALL,
};

/* Returns the length, at most KJVM_STRING_SIZE, or -1 if it cannot be read. Never sleeps. */
int kjvm_peek_string(char *to, unsigned long from, enum kjvm_string_origin origin);

#endif
