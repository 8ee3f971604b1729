/* SPDX-License-Identifier: GPL-2.0 */
/* What the cases for G1 share. */
#ifndef SELFTESTS_GC_G1_H
#define SELFTESTS_GC_G1_H

#include "gc/collectors/g1/g1.h"
#include "mock.h"

#define REGION		SZ_64K
#define the_g1		kjvm_g1_of(collector)

/* A heap of @size that never changes it, in which no cycle starts by itself. */
void boot_g1(u64 size);

/* Makes every young object old. */
void promote_all(void);

/* Runs an initial mark. The marking waits for finish_g1_cycle(), which runs the rest. */
void begin_g1_cycle(void);
void finish_g1_cycle(void);

u32 count_regions(enum kjvm_region_kind kind);

#endif
