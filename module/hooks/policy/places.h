/* SPDX-License-Identifier: GPL-2.0 */
/* A place is a file or a folder that a VM holds on to, and by which a policy knows its files. */
#ifndef KJVM_HOOKS_POLICY_PLACES_H
#define KJVM_HOOKS_POLICY_PLACES_H

#include <linux/dcache.h>
#include <linux/path.h>

#include "runtime/thread.h"

/* Whether @file, which may be NULL, is @place or lies beneath it on its file system. Needs RCU. */
static inline bool kjvm_lies_within(const struct dentry *file, const struct dentry *place)
{
	if (!file || file->d_sb != place->d_sb)
		return false;
	for (const struct dentry *child = NULL; file != child; file = READ_ONCE(file->d_parent)) {
		if (d_inode_rcu(file) == d_inode(place))
			return true;
		child = file;
	}
	return false;
}

/* The same for the place that has the number @id. Never sleeps. */
bool kjvm_is_in_place(const struct dentry *file, u32 id);

/* Gets references to the VM's place that has the number @id, if there is one. May sleep. */
bool kjvm_get_place(const struct kjvm_sandbox *sandbox, u32 id, struct path *place);

/*
 * Follows the path that the byte[] in @name has, from the machine's root. If that leads nowhere,
 * @found is left as it was, and with @must_exist this throws. The caller must put @found, whatever
 * the result. A GC point. Returns a status.
 */
int kjvm_find_file(struct kjvm_thread *thread, const union kjvm_slot *name, struct path *found,
		   bool must_exist);

#endif
