/* SPDX-License-Identifier: GPL-2.0 */
/* What the natives of ThreadMXBean share. */
#ifndef KJVM_NATIVES_MANAGEMENT_THREADS_H
#define KJVM_NATIVES_MANAGEMENT_THREADS_H

#include "natives/natives.h"
#include "runtime/thread/threads.h"

/*
 * Returns entry @index of the thread table if its Thread is alive, or NULL. This function and the
 * next need the threads' lock, or a pause.
 */
struct kjvm_thread *kjvm_live_thread(const struct kjvm_thread *self, u32 index);

/* The live thread whose Thread.getId() is @id, or NULL. */
struct kjvm_thread *kjvm_thread_by_id(const struct kjvm_thread *self, s64 id);

#endif
