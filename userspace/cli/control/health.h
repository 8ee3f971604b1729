/* SPDX-License-Identifier: GPL-2.0 */
/* A VM's network namespace and kept state, in the words that the commands show. */
#ifndef KJVM_HEALTH_H
#define KJVM_HEALTH_H

#include <limits.h>

#include "cli/base/command.h"

/*
 * The texts must be escaped before they are printed. @state_problem is valid until the next
 * health_take() on the same handle.
 */
struct health {
	char network[NAME_MAX + 1];	/* "host", a name of "ip netns", "net:[INODE]", or empty */
	const char *state_problem;
};

int health_take(struct libkjvm *kjvm, uint32_t id, uint32_t check_ms, struct health *health);

/* Whether a hook decides on packets, and so belongs to the VM's network namespace. */
bool hook_is_filter(const struct libkjvm_hook *hook);

#endif
