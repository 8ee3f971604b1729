/* SPDX-License-Identifier: GPL-2.0 */
/* Virtually contiguous memory. */
#ifndef HOSTED_LINUX_VMALLOC_H
#define HOSTED_LINUX_VMALLOC_H

#include <linux/slab.h>

#define VM_MAP		0
#define PAGE_KERNEL	0

#define __vmalloc	kmalloc

/*
 * A page may be in several ranges at once. But a process has few mappings, so a
 * run of one page over and over becomes a read-only copy of it: such a filler is
 * never meant to be written, and here that faults at once.
 */
void *vmap(struct page **pages, unsigned int count, unsigned long flags, int protection);
void vunmap(const void *range);

#endif
