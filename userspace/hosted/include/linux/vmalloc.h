/* SPDX-License-Identifier: GPL-2.0 */
/* Virtually contiguous memory. */
#ifndef HOSTED_LINUX_VMALLOC_H
#define HOSTED_LINUX_VMALLOC_H

#include <linux/slab.h>

#define NUMA_NO_NODE	(-1)

#define __vmalloc	kmalloc

/*
 * A page may be mapped in several ranges at once. The heap fills unused ranges with one page
 * repeated many times, which would exceed a process's limit on mappings. Such a run is therefore
 * mapped as a read-only copy of that page. Nothing should write to it, and here a write faults.
 */
void *vm_map_ram(struct page **pages, unsigned int count, int node);
void vm_unmap_ram(const void *range, unsigned int count);

/* A test that makes stray writes on purpose sets this first. Runs of zeros are then writable. */
extern bool hosted_filler_is_writable;

#endif
