/* SPDX-License-Identifier: GPL-2.0 */
/* What the natives of the memory beans share. */
#ifndef KJVM_NATIVES_MANAGEMENT_MEMORY_H
#define KJVM_NATIVES_MANAGEMENT_MEMORY_H

#include "gc/report/pools.h"
#include "natives/natives.h"

#define KJVM_MEMORY_USAGE "Ljava/lang/management/MemoryUsage;"
#define KJVM_COLLECTOR_BEAN "com/sun/management/internal/KernelCollector"

/* Which pool a MemoryPoolImpl stands for. No GC point. */
enum kjvm_pool_id kjvm_pool_of(struct kjvm_thread *thread, jref bean);

/* A MemoryUsage, whose class the caller has initialised. A GC point; null if it threw. */
jref kjvm_new_memory_usage(struct kjvm_thread *thread, struct kjvm_pool_usage usage);

/* Returns the figures as a MemoryUsage takes them: in order, and with -1 for no maximum. */
struct kjvm_pool_usage kjvm_usage_for_java(struct kjvm_pool_usage usage);

#endif
