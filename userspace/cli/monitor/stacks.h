/* SPDX-License-Identifier: GPL-2.0 */
/* The distinct stacks of a profile, and how often each was seen. */
#ifndef KJVM_STACKS_H
#define KJVM_STACKS_H

#include "cli/base/command.h"

/* The names are a program's own, so they must be escaped before they are printed. */
struct stack {
	uint64_t count;
	char *thread;		/* NULL unless the stacks are kept by thread */
	struct strings frames;	/* outermost first, such as java.lang.Thread.run; never empty */
};

/* Set @by_thread, and zero the rest. */
struct stacks {
	bool by_thread;
	uint64_t count;		/* of samples */
	void *tree;
};

int stacks_add(struct stacks *stacks, const struct libkjvm_sample *sample);

/* Visits them in order, so that stacks with the same outer frames follow each other. */
void stacks_visit(const struct stacks *stacks,
		  void (*visit)(const struct stack *stack, void *context), void *context);
void stacks_free(struct stacks *stacks);

#endif
