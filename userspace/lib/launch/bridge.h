/* SPDX-License-Identifier: GPL-2.0 */
/* What a VM needs from its launcher to attach to XDP, tc, the security hooks and the like. */
#ifndef LIBKJVM_BRIDGE_H
#define LIBKJVM_BRIDGE_H

#include "launch.h"
#include "lib/device/handle.h"

/*
 * Gives a VM that has grants its loader. A caller who may not load BPF programs gives none, and a
 * script that needs one is told so.
 */
void bridge_submit(struct libkjvm *kjvm, const struct libkjvm_launch *launch);

/*
 * Tells a VM that has grants where the tool and the dynamic linker are, so that no policy keeps
 * root from running them. Only a VM that may have a policy takes note.
 */
void exemptions_submit(struct libkjvm *kjvm, const struct libkjvm_launch *launch);

#endif
