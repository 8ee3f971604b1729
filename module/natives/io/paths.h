/* SPDX-License-Identifier: GPL-2.0 */
/* Paths, as Java passes them to natives. */
#ifndef KJVM_NATIVES_IO_PATHS_H
#define KJVM_NATIVES_IO_PATHS_H

#include "natives/io/errors.h"
#include "sandbox/host/host.h"

/* A String, which may be null, or a C string in direct memory. Valid until the next GC point. */
struct kjvm_path_source {
	u64 address;
	jref string;
	bool is_in_memory;
	bool is_link_text;	/* it stays as it is, even if it is relative */
};

static inline struct kjvm_path_source kjvm_path_in_string(jref string)
{
	return (struct kjvm_path_source){ .string = string };
}

static inline struct kjvm_path_source kjvm_path_in_memory(u64 address)
{
	return (struct kjvm_path_source){ .address = address, .is_in_memory = true };
}

/* A relative path starts at user.dir. Returns 0, an errno or a status. No GC point. */
int kjvm_path_fill(struct kjvm_thread *thread, struct kjvm_path *path,
		   struct kjvm_path_source source);

/* Removes "//", "." and ".." without any lookup, which is right where there are no symlinks. */
void kjvm_path_normalize(struct kjvm_path *path);

#endif
