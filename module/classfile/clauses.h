/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An index of a method's exception table. It finds the clauses that cover a bci without looking at
 * the others, so that analysing a method with many try blocks does not take quadratic time.
 *
 * The index is a binary tree in an array: node N has the children 2N and 2N + 1, and the leaves
 * are the bcis. Each clause is listed in the few nodes whose leaves together make up its range.
 * The clauses that cover a bci are therefore those on the way from its leaf to the root.
 */
#ifndef KJVM_CLASSFILE_CLAUSES_H
#define KJVM_CLASSFILE_CLAUSES_H

#include "classfile/classfile.h"

/* An element of a node's list. Links are numbered from 1, and 0 ends a list. */
struct kjvm_clause_link {
	u32 next;
	u32 clause;
};

struct kjvm_clause_index {
	u32 nr_leaves;		/* 0 if the method has no clause */
	u32 *first_links;	/* by node */
	struct kjvm_clause_link *links;
};

/* How many bytes the index of @method needs. */
size_t kjvm_clause_index_size(const struct kjvm_method_info *method);

/* Builds the index in @memory, which is zeroed and of that size. */
void kjvm_index_clauses(struct kjvm_clause_index *index, const struct kjvm_method_info *method,
			void *memory);

struct kjvm_clause_cursor {
	const struct kjvm_clause_index *index;
	u32 node, link;
	u32 clause;		/* the row of the exception table that was found last */
};

static inline struct kjvm_clause_cursor kjvm_clauses_at(const struct kjvm_clause_index *index,
							u32 bci)
{
	return (struct kjvm_clause_cursor){ index, index->nr_leaves ? index->nr_leaves + bci : 0 };
}

/* Finds another clause that covers the cursor's bci. They do not come in the table's order. */
static inline bool kjvm_next_clause(struct kjvm_clause_cursor *cursor)
{
	const struct kjvm_clause_link *link;

	for (; !cursor->link; cursor->node /= 2) {
		if (!cursor->node)
			return false;
		cursor->link = cursor->index->first_links[cursor->node];
	}
	link = &cursor->index->links[cursor->link - 1];
	cursor->clause = link->clause;
	cursor->link = link->next;
	return true;
}

#endif
