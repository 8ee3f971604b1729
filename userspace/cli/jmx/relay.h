/* SPDX-License-Identifier: GPL-2.0 */
/* Carrying the JMX bridge's requests to a VM, since Java cannot use /dev/kjvm. */
#ifndef KJVM_JMX_RELAY_H
#define KJVM_JMX_RELAY_H

#include "cli/base/command.h"

/* A program. After a replacement it is in another VM, which has the same owner and name. */
struct jmx_target {
	uint32_t id, owner;
	char *name;		/* empty if it has none */
};

/* Returns 0 when the bridge closes its end of @socket, and fails when the program has ended. */
int relay_jmx(struct libkjvm *kjvm, struct jmx_target *target, int socket);

#endif
