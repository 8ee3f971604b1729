/* SPDX-License-Identifier: GPL-2.0 */
/* This process's file in /tmp/hsperfdata_USER, by which the JDK's tools list and read VMs. */
#ifndef KJVM_PERF_FILE_H
#define KJVM_PERF_FILE_H

#include "common/buffer.h"

/*
 * Makes the file, with the bytes of @image, and returns them mapped; or NULL if that is unsafe
 * or impossible, or comes after perf_file_remove(). For a thread that takes no signals.
 */
void *perf_file_create(const struct buffer *image);

/* Removes the file, but leaves it mapped. Safe in a signal handler. */
void perf_file_remove(void);

#endif
