/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Root must be able to run "kjvm stop" whatever a policy does. That takes starting the tool,
 * starting its dynamic linker, and all that the tool then opens. Each VM that may have a policy is
 * told where those two files are, and no policy of any VM is asked about them.
 */
#ifndef KJVM_HOOKS_POLICY_EXEMPT_H
#define KJVM_HOOKS_POLICY_EXEMPT_H

#include "hooks/bridge/bridge.h"

struct file;

#if KJVM_HAS_BRIDGE

/* For device/. Both may sleep. Adding returns 0, -EMFILE if the VM has too many, or an errno. */
int kjvm_add_exemption(struct kjvm_sandbox *sandbox, int descriptor, bool is_linker);
void kjvm_drop_exemptions(struct kjvm_sandbox *sandbox);

/* Whether the current task is root's, and runs the tool. */
bool kjvm_runs_the_tool(void);

/* Whether the current task is root's, and @program is the tool, or with @or_linker its linker. */
bool kjvm_starts_the_tool(struct file *program, bool or_linker);

#else

static inline int kjvm_add_exemption(struct kjvm_sandbox *sandbox, int descriptor, bool is_linker)
{
	return 0;
}

static inline void kjvm_drop_exemptions(struct kjvm_sandbox *sandbox) {}
static inline bool kjvm_runs_the_tool(void) { return false; }
static inline bool kjvm_starts_the_tool(struct file *program, bool or_linker) { return false; }

#endif
#endif
