/* SPDX-License-Identifier: GPL-2.0 */
/* A launcher's part in -XX:+HeapDumpOnOutOfMemoryError. */
#ifndef KJVM_HEAP_DUMP_H
#define KJVM_HEAP_DUMP_H

#include <stdint.h>

#include "libkjvm.h"

/*
 * If the VM has that option, starts a thread that writes the dump when it is due. Call it before
 * the VM runs, or on attaching. It never fails, and at worst warns.
 */
void watch_for_shortage(struct libkjvm *kjvm, uint32_t id);

/* For a VM that is to have no launcher: warns if it has that option. */
void warn_of_unwatched_shortage(struct libkjvm *kjvm, uint32_t id);

#endif
