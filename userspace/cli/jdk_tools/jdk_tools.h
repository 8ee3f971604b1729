/* SPDX-License-Identifier: GPL-2.0 */
/* Making this process look like a HotSpot VM, so that the JDK's own tools work on its pid. */
#ifndef KJVM_JDK_TOOLS_H
#define KJVM_JDK_TOOLS_H

#include <stdint.h>

/* Call this once, when the VM's program is running. It cannot fail; at worst it warns. */
void jdk_tools_start(uint32_t id);

/* Removes the hsperfdata file and the socket. Safe in a signal handler, and safe to repeat. */
void jdk_tools_stop(void);

/* The same, and then waits for the threads that served the tools. */
void jdk_tools_finish(void);

#endif
