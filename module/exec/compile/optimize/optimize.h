/* SPDX-License-Identifier: GPL-2.0 */
/* The passes that improve a graph. They read nothing of the VM but the graph. */
#ifndef KJVM_EXEC_COMPILE_OPTIMIZE_OPTIMIZE_H
#define KJVM_EXEC_COMPILE_OPTIMIZE_OPTIMIZE_H

#include "exec/compile/ir/graph.h"

/* Runs all of the passes below. Afterwards every node is one that eBPF has instructions for. */
void kjvm_optimize(struct kjvm_graph *g);

/* tidy.c */

void kjvm_remove_needless_phis(struct kjvm_graph *g);
void kjvm_resolve_inputs(struct kjvm_node *node);

/* Removes the nodes whose values nothing needs, and counts the uses of the others. */
void kjvm_tidy(struct kjvm_graph *g);

/* Removes the nodes that lack KJVM_NODE_LIVE. */
void kjvm_drop_dead_nodes(struct kjvm_graph *g);

/* values.c: removes computations, loads and checks that repeat a dominating one. */
void kjvm_number_values(struct kjvm_graph *g);

/* The kinds of memory that may differ after @node, as a bit for each. */
u64 kjvm_memory_changed_by(const struct kjvm_node *node);

/* Is its value the same whenever its inputs and the memory that it reads are? */
bool kjvm_is_repeatable(const struct kjvm_node *node);

/* loops.c */

void kjvm_find_stores_in_loops(struct kjvm_graph *g);
void kjvm_hoist_invariants(struct kjvm_graph *g);

/* Moves the checks of a loop's counter out of the loop, and turns its polls into real nodes. */
void kjvm_finish_loops(struct kjvm_graph *g);

/* floats.c: makes one call of each run of float operations that a routine exists for. */
void kjvm_fuse_floats(struct kjvm_graph *g);

#endif
