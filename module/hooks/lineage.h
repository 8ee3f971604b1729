/* SPDX-License-Identifier: GPL-2.0 */
/* A lineage is a VM together with all those that replace it, one after the other. */
#ifndef KJVM_HOOKS_LINEAGE_H
#define KJVM_HOOKS_LINEAGE_H

#include "sandbox/sandbox.h"

/* Returns the ID of the first VM of the lineage. Any context. */
u32 kjvm_lineage_of(const struct kjvm_sandbox *sandbox);

/* Context: Before the VM of @new has started. */
void kjvm_join_lineage(struct kjvm_sandbox *new, const struct kjvm_sandbox *old);

#endif
