/* SPDX-License-Identifier: GPL-2.0 */
/* What the compiler has to know of a method's instructions before it reads them in order. */
#ifndef KJVM_EXEC_COMPILE_BUILD_SURVEY_H
#define KJVM_EXEC_COMPILE_BUILD_SURVEY_H

#include <linux/bitmap.h>

#include "exec/compile/ir/graph.h"

/**
 * struct kjvm_survey - the live slots and the loops of one method
 * @next: another method's, in the same graph
 * @method: which
 * @code: its translation
 * @end: the index of its first gate
 * @words: the length of each bitmap in @live
 * @live: for each instruction, the slots that are read there or later, by a handler too
 * @in_handlers: the slots that some exception handler reads, other than to unlock
 * @loop_end: for the first instruction of a loop, the index after its last; otherwise 0
 * @loop_around: for each instruction, 1 plus the start of the innermost loop that has it and does
 *	not start with it; 0 if there is none
 *
 * A loop is the range from the target of backward jumps to the last of them, made longer where that
 * is needed for loops to nest.
 */
struct kjvm_survey {
	struct kjvm_survey *next;
	struct kjvm_method *method;
	struct kjvm_code *code;
	u32 end, words;
	unsigned long *live;
	DECLARE_BITMAP(in_handlers, KJVM_MAX_COMPILED_SLOTS);
	u16 *loop_end, *loop_around;
};

/* @method must have gates. Returns NULL if the graph has failed. */
struct kjvm_survey *kjvm_survey(struct kjvm_graph *g, struct kjvm_method *method);

static inline unsigned long *kjvm_live_at(const struct kjvm_survey *survey, u32 at)
{
	return survey->live + at * survey->words;
}

/* The slots that must be kept during the call at @at, for the code after it or for a handler. */
void kjvm_live_across(const struct kjvm_survey *survey, u32 at, unsigned long *live);

/* The slots that the loop which starts at @start writes. */
void kjvm_written_in_loop(const struct kjvm_survey *survey, u32 start, unsigned long *written);

/* The index of the instruction to which a jump of @bytes from @at leads, through any gate. */
u32 kjvm_jump_target(const struct kjvm_survey *survey, u32 at, s32 bytes);

/* How many slots from b up the instruction at @at reads, if that is an OPERAND_RANGE. */
u32 kjvm_range_length(const struct kjvm_survey *survey, u32 at);

#endif
