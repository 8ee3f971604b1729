/* SPDX-License-Identifier: GPL-2.0 */
/* Naming a file as the machine's first process would. */
#ifndef KJVM_HOOKS_POLICY_PATHS_H
#define KJVM_HOOKS_POLICY_PATHS_H

#include "hooks/policy/request.h"

/* Room for a request's path. Most paths fit into @small. */
struct kjvm_path_buffer {
	char *large;
	char small[256];
};

/* Notes which folder is the machine's root, for kjvm_describe_path(). May sleep. */
void kjvm_note_machine_root(void);

/*
 * Gives @request the absolute path of @file, on which a chroot has no effect. If the path is too
 * long, or memory is short, the request's path is NULL. Afterwards the caller must pass
 * @buffer->large to kfree(). May sleep.
 */
void kjvm_describe_path(struct kjvm_access *request, const struct path *file,
			struct kjvm_path_buffer *buffer);

#endif
