// SPDX-License-Identifier: GPL-2.0
/* Counting a profile's stacks, in a tree of tsearch(). */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "stacks.h"

static void free_stack(void *node)
{
	struct stack *stack = node;

	strings_free(&stack->frames);
	free(stack->thread);
	free(stack);
}

static struct stack *new_stack(const struct libkjvm_sample *sample, bool with_thread)
{
	struct stack *stack = calloc(1, sizeof(*stack));

	if (!stack)
		return NULL;
	stack->thread = with_thread ? strdup(sample->thread) : NULL;
	if (sample->is_truncated || !sample->nr_frames)
		strings_add(&stack->frames, sample->nr_frames ? "[truncated]" : "[vm]");
	for (uint32_t i = sample->nr_frames; i--;)
		strings_add(&stack->frames, sample->frames[i]);
	if (stack->frames.failed || (with_thread && !stack->thread)) {
		free_stack(stack);
		return NULL;
	}
	for (char **frame = stack->frames.item; *frame; frame++)
		for (char *slash = *frame; (slash = strchr(slash, '/'));)
			*slash = '.';
	return stack;
}

static int compare_stacks(const void *left, const void *right)
{
	const struct stack *a = left, *b = right;
	int order = a->thread ? strcmp(a->thread, b->thread) : 0;

	for (size_t i = 0; !order && i < a->frames.count && i < b->frames.count; i++)
		order = strcmp(a->frames.item[i], b->frames.item[i]);
	return order ?: (int)a->frames.count - (int)b->frames.count;
}

int stacks_add(struct stacks *stacks, const struct libkjvm_sample *sample)
{
	struct stack *stack = new_stack(sample, stacks->by_thread), **found;

	if (!stack)
		return fail_no_memory();
	found = tsearch(stack, &stacks->tree, compare_stacks);
	if (!found || *found != stack)
		free_stack(stack);
	if (!found)
		return fail_no_memory();
	(*found)->count += sample->weight;
	stacks->count += sample->weight;
	return 0;
}

struct visitor {
	void (*visit)(const struct stack *stack, void *context);
	void *context;
};

static void visit_node(const void *node, VISIT turn, void *context)
{
	const struct visitor *visitor = context;

	if (turn == postorder || turn == leaf)
		visitor->visit(*(struct stack *const *)node, visitor->context);
}

void stacks_visit(const struct stacks *stacks,
		  void (*visit)(const struct stack *stack, void *context), void *context)
{
	twalk_r(stacks->tree, visit_node, &(struct visitor){ visit, context });
}

void stacks_free(struct stacks *stacks)
{
	tdestroy(stacks->tree, free_stack);
}
