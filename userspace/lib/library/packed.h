/* SPDX-License-Identifier: GPL-2.0 */
/* The class library as one file, to which the kernel's sign-file can append a signature. */
#ifndef LIBKJVM_PACKED_H
#define LIBKJVM_PACKED_H

#include "common/file.h"
#include "uapi/kjvm_library.h"

/* @load is the request that hands @file to the kernel. The rest is copied from its header. */
struct packed_library {
	struct mapping file;
	struct kjvm_ioc_library_load load;
	struct buffer identity, java_home, module_names;
};

int packed_write(const struct kjvm_ioc_library_submit *parts, int descriptor);

/* Only the kernel checks the signature. Close @library even after a failure. */
int packed_open(struct packed_library *library, const char *path);
void packed_close(struct packed_library *library);

#endif
