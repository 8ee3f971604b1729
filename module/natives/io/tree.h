/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file operations for all that is not the host's: the VM's own read-only tree, and a few
 * devices. Natives reach these through natives/io/operations.h.
 */
#ifndef KJVM_NATIVES_IO_TREE_H
#define KJVM_NATIVES_IO_TREE_H

#include "natives/io/files.h"
#include "natives/io/paths.h"

/* Whether @path is one of the VM's own devices, such as /dev/null. No grant hides those. */
bool kjvm_is_own_device(const struct kjvm_path *path);

/*
 * A GC point, which waits for the launcher in a safe region. A text comes back in @text, and lasts
 * as long as @path. @is_above_grant makes a folder of a path that the tree lacks.
 */
s64 kjvm_tree_on_path(struct kjvm_thread *thread, struct kjvm_file_request *request,
		      struct kjvm_path *path, bool is_above_grant, struct kjvm_name *text);

/* Neither reads nor writes; natives/io/transfer.h does that. No GC point. */
s64 kjvm_tree_on_fd(struct kjvm_thread *thread, struct kjvm_file_request *request,
		    struct kjvm_name *text);

/* Returns -KJVM_EUNWRITABLE, and notes the path that @request would need a grant for. */
int kjvm_refuse_change(struct kjvm_thread *thread, const struct kjvm_file_request *request,
		       struct kjvm_path *path);

static inline u32 kjvm_node_size(const struct kjvm_node *node)
{
	return node->kind == KJVM_NODE_FILE ? kjvm_file_size(node->file) : 0;
}

#endif
