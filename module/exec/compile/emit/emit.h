/* SPDX-License-Identifier: GPL-2.0 */
/* The compiler's back end, which makes a unit from an optimised graph. */
#ifndef KJVM_EXEC_COMPILE_EMIT_EMIT_H
#define KJVM_EXEC_COMPILE_EMIT_EMIT_H

#include "exec/compile/ir/graph.h"

/*
 * Returns the unit, which is not installed, or NULL with the graph's status set. That is -EINVAL,
 * with @error, if the checker has refused the code, and -EOPNOTSUPP if the kernel has. If @listed,
 * the eBPF is written to the VM's stdout.
 *
 * Context: May sleep. Reads nothing of the VM that a pause can change.
 */
struct kjvm_unit *kjvm_emit_unit(struct kjvm_graph *g, bool listed, struct kjvm_error *error);

#endif
