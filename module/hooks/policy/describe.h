/* SPDX-License-Identifier: GPL-2.0 */
/* Turning the arguments of a security hook into a request, in the task that asks. */
#ifndef KJVM_HOOKS_POLICY_DESCRIBE_H
#define KJVM_HOOKS_POLICY_DESCRIBE_H

#include "hooks/policy/rules.h"

/* Room for the request's path. The caller sets @large to NULL first, and frees it with kfree(). */
struct kjvm_path_buffer {
	char *large;
	char small[256];
};

/* Returns the file that a request is about, or NULL if it is about a socket. */
const struct file *kjvm_file_of_hook(enum kjvm_action action, const u64 *args);

/* Whether no rule may judge this request, whichever VM it belongs to. */
bool kjvm_is_exempt(enum kjvm_action action, const struct file *file);

/*
 * Fills in @request, apart from the IDs of the process. Returns false if its path is too long, or
 * memory is short. May sleep.
 */
bool kjvm_describe_request(struct kjvm_access *request, enum kjvm_action action, const u64 *args,
			   struct kjvm_path_buffer *buffer);

#endif
