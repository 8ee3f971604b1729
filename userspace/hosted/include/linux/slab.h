/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's allocators are all malloc(). */
#ifndef HOSTED_LINUX_SLAB_H
#define HOSTED_LINUX_SLAB_H

#include <linux/gfp.h>

void *kmalloc(size_t size, gfp_t gfp);
void kfree(const void *memory);

/* Approximates the kernel's rounding, so that a VM reaches its memory limit at the same point. */
static inline size_t kmalloc_size_roundup(size_t size) { return roundup_pow_of_two(size); }

#define kzalloc(size, gfp)	kmalloc(size, (gfp) | __GFP_ZERO)
#define kvmalloc		kmalloc
#define kvzalloc		kzalloc
#define kvfree			kfree

#endif
