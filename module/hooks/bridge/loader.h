/* SPDX-License-Identifier: GPL-2.0 */
/* Making bpf() calls through a VM's loader, which uapi/kjvm_bridge.h describes. */
#ifndef KJVM_HOOKS_BRIDGE_LOADER_H
#define KJVM_HOOKS_BRIDGE_LOADER_H

#include <linux/bpf.h>

#include "hooks/bridge/bridge.h"

struct kjvm_bpf_loader;

/* Returns NULL if the launcher has given none. The loader lasts as long as the sandbox. */
const struct kjvm_bpf_loader *kjvm_bpf_loader_of(struct kjvm_sandbox *sandbox);

/*
 * These two put descriptors into the table that all kernel threads share, and the caller must close
 * them. Both sleep.
 */

/*
 * Returns the command's result. The call is made in @net, unless that is NULL. Only the first
 * KJVM_LOADER_DATA_SIZE bytes of @attributes count.
 */
int kjvm_bpf_loader_call(const struct kjvm_bpf_loader *loader, enum bpf_cmd command,
			 const union bpf_attr *attributes, struct net *net);

/*
 * Returns a function's ID in BTF, or an error. For a module's function, *@btf is a descriptor of
 * that module's BTF. Otherwise it is 0.
 */
int kjvm_bpf_loader_find(const struct kjvm_bpf_loader *loader, const char *function, int *btf);

#endif
