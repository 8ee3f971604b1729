/* SPDX-License-Identifier: GPL-2.0 */
/* Answering the JDK's jcmd, jmap and jstack for a VM, as if this process were java. */
#ifndef KJVM_ATTACH_SOCKET_H
#define KJVM_ATTACH_SOCKET_H

#include <stdbool.h>
#include <stdint.h>

/* From here on SIGQUIT is answered. Returns whether tools can attach; at worst it warns. */
bool attach_socket_start(uint32_t id);

/* Removes the socket, if there is one. Safe in a signal handler. */
void attach_socket_remove(void);

#endif
