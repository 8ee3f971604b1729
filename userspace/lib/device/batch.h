/* SPDX-License-Identifier: GPL-2.0 */
/* Files that go to the kernel in one request. */
#ifndef LIBKJVM_BATCH_H
#define LIBKJVM_BATCH_H

#include <stdint.h>
#include <sys/stat.h>

#include "common/buffer.h"
#include "uapi/kjvm.h"

/* A zeroed one is empty. It owns what its specs point to. */
struct batch {
	struct buffer specs;	/* of struct kjvm_file_spec */
	struct strings paths;
	struct buffer mappings;	/* of struct mapping */
};

/* Adds the bytes of the host's file @source, to appear at @path. */
int batch_add_file(struct batch *batch, const char *path, const char *source);

/* Adds a stub: a file or folder whose contents the VM will ask for when it needs them. */
int batch_add_stub(struct batch *batch, const char *path, const struct stat *status);

/* Adds an entry without contents: a folder or, if @error is set, the reason why a stub failed. */
int batch_add_empty(struct batch *batch, const char *path, uint32_t flags, int error);

static inline size_t batch_count(const struct batch *batch)
{
	return batch->specs.size / sizeof(struct kjvm_file_spec);
}

void batch_free(struct batch *batch);

#endif
