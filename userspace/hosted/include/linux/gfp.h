/* SPDX-License-Identifier: GPL-2.0 */
/* Allocation flags, of which only zeroing matters here, and pages. */
#ifndef HOSTED_LINUX_GFP_H
#define HOSTED_LINUX_GFP_H

#include <linux/kernel.h>

#define __GFP_ZERO		1U
#define __GFP_ACCOUNT		0U
#define __GFP_NOWARN		0U
#define __GFP_NORETRY		0U
#define __GFP_RETRY_MAYFAIL	0U
#define GFP_KERNEL		0U
#define GFP_KERNEL_ACCOUNT	0U

#define PAGE_SHIFT		12
#define PAGE_SIZE		(1UL << PAGE_SHIFT)
#define PAGE_MASK		(~(PAGE_SIZE - 1))
#define PAGE_ALIGN(x)		ALIGN(x, PAGE_SIZE)
#define PAGE_ALIGN_DOWN(x)	ALIGN_DOWN(x, PAGE_SIZE)
#define PAGE_ALIGNED(x)		IS_ALIGNED((unsigned long)(x), PAGE_SIZE)
#define offset_in_page(x)	((unsigned long)(x) & ~PAGE_MASK)
#define PFN_UP(x)		(((x) + PAGE_SIZE - 1) >> PAGE_SHIFT)
#define PFN_DOWN(x)		((x) >> PAGE_SHIFT)

struct page {
	struct list_head lru;
};

/* Always zeroed. */
struct page *alloc_page(gfp_t gfp);
void __free_page(struct page *page);
void *page_address(const struct page *page);

/* The host decides what there is room for. */
static inline long si_mem_available(void) { return LONG_MAX >> PAGE_SHIFT; }
static inline unsigned long totalram_pages(void) { return si_mem_available(); }

/* For tests: if above 0, each allocation counts it down, and the one that reaches 0 fails. */
extern atomic_t hosted_allocations_until_failure;
bool hosted_allocation_fails(void);

#endif
