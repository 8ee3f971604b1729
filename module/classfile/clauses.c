// SPDX-License-Identifier: GPL-2.0
/* Building the index of an exception table, which clauses.h describes. */
#include "classfile/clauses.h"

/* Lists @clause in @node, with the link that follows @nr_links others. */
static void add_link(struct kjvm_clause_index *index, u32 nr_links, u32 node, u32 clause)
{
	if (!index)
		return;
	index->links[nr_links] = (struct kjvm_clause_link){ index->first_links[node], clause };
	index->first_links[node] = nr_links + 1;
}

/* Returns the number of links, and makes them if there is an @index. */
static u32 link_clauses(struct kjvm_clause_index *index, const struct kjvm_method_info *method)
{
	u32 count = 0;

	for (u32 i = method->nr_handlers; i--;) {
		struct kjvm_handler_info clause = kjvm_method_handler(method, i);
		u32 from = method->code_length + clause.start;
		u32 to = method->code_length + clause.end;

		/* A node at either end is listed itself if its sibling is outside the range. */
		for (; from < to; from /= 2, to /= 2) {
			if (from % 2)
				add_link(index, count++, from++, i);
			if (to % 2)
				add_link(index, count++, --to, i);
		}
	}
	return count;
}

static u32 nr_leaves(const struct kjvm_method_info *method)
{
	return method->nr_handlers ? method->code_length : 0;
}

size_t kjvm_clause_index_size(const struct kjvm_method_info *method)
{
	return 2 * nr_leaves(method) * sizeof(u32) +
	       link_clauses(NULL, method) * sizeof(struct kjvm_clause_link);
}

void kjvm_index_clauses(struct kjvm_clause_index *index, const struct kjvm_method_info *method,
			void *memory)
{
	index->nr_leaves = nr_leaves(method);
	index->first_links = memory;
	index->links = (struct kjvm_clause_link *)(index->first_links + 2 * index->nr_leaves);
	link_clauses(index, method);
}
