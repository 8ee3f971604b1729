/* SPDX-License-Identifier: GPL-2.0 */
/* The tool's side of -XX:+HeapDumpOnOutOfMemoryError: the kernel cannot write the file itself. */
#ifndef KJVM_HEAP_DUMP_H
#define KJVM_HEAP_DUMP_H

#include <stdint.h>

#include "libkjvm.h"

/*
 * If the VM has that option, starts a thread that writes the dump when it is due. Call it before
 * the VM runs, or on attaching. It never fails, and at worst warns.
 */
void watch_for_oom(struct libkjvm *kjvm, uint32_t id);

/* Warns if a resident VM has that option, since no process will be there to write the dump. */
void warn_of_unwatched_oom(struct libkjvm *kjvm, uint32_t id);

#endif
