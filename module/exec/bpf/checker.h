/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The last look at a compiled method before the kernel gets it. The checker shares nothing with the
 * optimiser, and trusts no branch condition, so what it proves also holds while a processor
 * speculates past a branch.
 *
 * It follows what kind of value each register and each 8-byte stack slot holds. At the entry, r1 is
 * THREAD, r2 is FRAME and r10 is STACK. Memory can be reached through those three, through the
 * address of a cell as a 64-bit constant, and through these sequences:
 *
 *   heap	mov32 x, v; and32 x, mask; add64 x, HEAP
 *		then any access at an offset from 0 to below KJVM_CAGE_GUARD - 8
 *   card	mov32 x, v; and32 x, mask; rsh64 x, 9; add64 x, CARDS
 *		then a one-byte store at offset 0
 *   class	mov32 x, v; and32 x, class_mask; lsh64 x, 3; add64 x, CLASSES; ldx64 x, [x]
 *		then loads within a struct kjvm_class
 *
 * The and32 is not needed where the mask is U32_MAX. HEAP, CARDS and CLASSES are loaded from the
 * cells that hold them. Each of these values may be copied with mov64, spilled to the stack with 64
 * bits, and compared. Nothing else may be computed from a pointer, and none may be stored
 * elsewhere. A register or a stack slot that is not written on every path may only be copied.
 *
 * A constant always counts as a number, so the checker does not see an address that is stored as
 * one. Nor does it prove what depends on branches: that a divisor is not zero, or that a loop ends.
 */
#ifndef KJVM_EXEC_BPF_CHECKER_H
#define KJVM_EXEC_BPF_CHECKER_H

#include <linux/filter.h>
#include <linux/types.h>

#include "lib/alloc.h"
#include "lib/error.h"

/* What a load from a cell gives. */
enum kjvm_bpf_holds { KJVM_HOLDS_NUMBER, KJVM_HOLDS_HEAP, KJVM_HOLDS_CARDS, KJVM_HOLDS_CLASSES };

/* A variable outside the cage, of @size bytes, that may be accessed at offset 0. */
struct kjvm_bpf_cell {
	const void *address;
	u8 size;
	bool writable;
	enum kjvm_bpf_holds holds;
};

/*
 * A function that may be called. It clobbers r0 to r5, and returns a number. @arguments has a
 * letter for each argument:
 *
 *   t	THREAD
 *   f	FRAME plus a constant within the frame
 *   s	STACK plus a constant within the stack, through which the function only reads
 *   c	a 64-bit constant
 *   n	any number
 */
struct kjvm_bpf_function {
	const void *address;
	const char *arguments;
};

/**
 * struct kjvm_bpf_rules - what one program may touch
 * @mask: confines an offset to the heap's range
 * @class_mask: confines a class's number to the table of classes
 * @stack_bytes: how much lies below STACK
 * @frame_bytes: how much lies above FRAME
 * @thread_start: the first byte of THREAD that may be read and written
 * @thread_end: the byte after the last
 * @cells: the only memory that a 64-bit constant may lead to
 * @nr_cells: how many
 * @functions: the only functions that may be called
 * @nr_functions: how many
 */
struct kjvm_bpf_rules {
	u32 mask, class_mask;
	u32 stack_bytes, frame_bytes;
	u32 thread_start, thread_end;
	const struct kjvm_bpf_cell *cells;
	u32 nr_cells;
	const struct kjvm_bpf_function *functions;
	u32 nr_functions;
};

/**
 * kjvm_bpf_check() - prove that a program keeps the rules
 * @account: pays for the scratch memory
 * @insns: the program
 * @count: its length
 * @rules: the rules
 * @error: gets the number of the offending instruction, and what is wrong with it
 *
 * Context: May sleep.
 * Return: 0, -EINVAL or -ENOMEM.
 */
int kjvm_bpf_check(struct kjvm_account *account, const struct bpf_insn *insns, u32 count,
		   const struct kjvm_bpf_rules *rules, struct kjvm_error *error);

#endif
