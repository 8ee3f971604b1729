/* SPDX-License-Identifier: GPL-2.0 */
/* Virtually contiguous memory. */
#ifndef HOSTED_LINUX_VMALLOC_H
#define HOSTED_LINUX_VMALLOC_H

#include <linux/slab.h>

#define VM_MAP		0
#define PAGE_KERNEL	0

#define __vmalloc	kmalloc

/*
 * A page may be mapped in several ranges at once. The heap fills unused ranges with one page
 * repeated many times, which would exceed a process's limit on mappings. Such a run is therefore
 * mapped as a read-only copy of that page. Nothing should write to it, and here a write faults.
 */
void *vmap(struct page **pages, unsigned int count, unsigned long flags, int protection);
void vunmap(const void *range);

#endif
