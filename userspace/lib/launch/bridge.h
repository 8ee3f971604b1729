/* SPDX-License-Identifier: GPL-2.0 */
/* The BPF program through which a VM attaches to XDP, tc and the like. */
#ifndef LIBKJVM_BRIDGE_H
#define LIBKJVM_BRIDGE_H

#include "launch.h"
#include "lib/device/handle.h"

/*
 * Gives a VM that has grants its loader. A caller who may not load BPF programs gives none, and a
 * script that needs one is told so.
 */
void bridge_submit(struct libkjvm *kjvm, const struct libkjvm_launch *launch);

#endif
