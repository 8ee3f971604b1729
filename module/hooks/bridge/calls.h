/* SPDX-License-Identifier: GPL-2.0 */
/* What the bridges' programs call, and the table in which that call finds its bridge. */
#ifndef KJVM_HOOKS_BRIDGE_CALLS_H
#define KJVM_HOOKS_BRIDGE_CALLS_H

#include <linux/bpf.h>

#include "hooks/bridge/bridge.h"

/* The kfuncs. They return @neutral if the bridge has been closed. */
long kjvm_bridge_call(void *context__ign, u32 id, long neutral);
long kjvm_bridge_call_and_sleep(void *context__ign, u32 id, long neutral);

/* Gives @bridge its ID, and lets programs find it. Returns 0 or -EMFILE. Both may sleep. */
int kjvm_bridge_publish(struct kjvm_bridge *bridge);
void kjvm_bridge_withdraw(struct kjvm_bridge *bridge);

/* The verifier asks this of every program that calls one of the kfuncs. */
bool kjvm_bridge_has_written(const struct bpf_prog *program);

#endif
