/* SPDX-License-Identifier: GPL-2.0 */
/* Reading memory in a probe, which cannot wait for a page, and cannot trust any pointer. */
#ifndef KJVM_HOOKS_TRACE_PEEK_H
#define KJVM_HOOKS_TRACE_PEEK_H

#include <linux/types.h>

/* Java keeps at most one byte less than this, so a string of exactly this size was truncated. */
#define KJVM_STRING_SIZE 256

/* Whose memory an address is in; as in kjvm.trace.Value. */
enum kjvm_memory {
	KJVM_MEMORY_BY_ADDRESS,
	KJVM_MEMORY_OF_KERNEL,
	KJVM_MEMORY_OF_PROCESS,
	/* The process's memory at a system call's entry or exit, where the task holds no lock. */
	KJVM_MEMORY_OF_SYSCALL,
};

/* None of these sleeps. */

/* Returns how many bytes could be copied. */
u32 kjvm_peek_bytes(void *to, unsigned long from, u32 size, enum kjvm_memory memory);

/* Returns the length, at most @room, or -1 if the string cannot be read. */
int kjvm_peek_string(char *to, unsigned long from, u32 room, enum kjvm_memory memory);

/* Reads one variable from the kernel's memory, and says whether that worked. */
#define kjvm_peek_kernel(to, from)							\
	(kjvm_peek_bytes(to, (unsigned long)(from), sizeof(*(to)), KJVM_MEMORY_OF_KERNEL) ==	\
	 sizeof(*(to)))

#endif
