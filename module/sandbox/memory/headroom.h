/* SPDX-License-Identifier: GPL-2.0 */
/* Leaving a part of each memory cgroup's limit to the processes in it. */
#ifndef KJVM_SANDBOX_MEMORY_HEADROOM_H
#define KJVM_SANDBOX_MEMORY_HEADROOM_H

#include <linux/list.h>
#include <linux/types.h>

struct mem_cgroup;

/**
 * struct kjvm_claim - an allocation that is under way, and that its cgroup does not count yet
 * @node: in the list of large claims, which the lock in headroom.c guards
 * @memcg: the cgroup that will pay, or NULL
 * @pages: the allocation's size
 */
struct kjvm_claim {
	struct list_head node;
	struct mem_cgroup *memcg;
	long pages;
};

#ifdef CONFIG_MEMCG

/**
 * kjvm_begin_claim() - find out whether a cgroup can spare some memory
 * @claim: to be passed to kjvm_end_claim() once the allocation is made, whatever the result here
 * @memcg: the cgroup that would pay, or NULL
 * @size: bytes
 *
 * Context: May sleep, to have the cgroup's memory reclaimed.
 * Return: Whether the cgroup, and each one above it, would keep its headroom.
 */
bool kjvm_begin_claim(struct kjvm_claim *claim, struct mem_cgroup *memcg, size_t size);
void kjvm_end_claim(struct kjvm_claim *claim);

/* Whether the headroom is there without reclaiming anything. Any context. */
bool kjvm_has_headroom(struct mem_cgroup *memcg);

#else

static inline bool kjvm_begin_claim(struct kjvm_claim *claim, struct mem_cgroup *memcg, size_t size)
{
	return true;
}

static inline void kjvm_end_claim(struct kjvm_claim *claim) { }
static inline bool kjvm_has_headroom(struct mem_cgroup *memcg) { return true; }

#endif

#endif
