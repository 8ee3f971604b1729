/* SPDX-License-Identifier: GPL-2.0 */
/* The compiler's front end, which makes a graph from the interpreter's instructions. */
#ifndef KJVM_EXEC_COMPILE_BUILD_BUILD_H
#define KJVM_EXEC_COMPILE_BUILD_BUILD_H

#include "exec/compile/ir/graph.h"

#define KJVM_MAX_LESSONS 48

/* What an attempt has found out about the objects of one allocation. */
enum kjvm_lesson {
	KJVM_STAYS_VIRTUAL,
	KJVM_ESCAPES_IN_LOOPS,	/* they have to be made before they enter a loop */
	KJVM_ESCAPES,		/* they have to be made at once */
};

/**
 * struct kjvm_plan - what one attempt at a unit takes over from the attempts before it
 * @inline_budget: calls are inlined while the graph has fewer nodes than this
 * @replace_objects: whether to keep objects that do not escape in registers
 * @nr_lessons: of @lessons
 * @lessons: by the instruction that allocates
 */
struct kjvm_plan {
	u32 inline_budget;
	bool replace_objects;
	u32 nr_lessons;
	struct {
		const struct kjvm_insn *site;
		enum kjvm_lesson lesson;
	} lessons[KJVM_MAX_LESSONS];
};

/*
 * Fills the new graph @g with the code behind its gate, which is in @method. Sets the graph's
 * status to -EAGAIN if it has changed @plan and must start again.
 *
 * Context: A running mutator, so that no class can be unloaded. No GC point. May sleep.
 */
void kjvm_build_graph(struct kjvm_graph *g, struct kjvm_method *method, struct kjvm_plan *plan);

#endif
