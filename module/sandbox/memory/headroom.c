// SPDX-License-Identifier: GPL-2.0
/*
 * A VM's own allocations never wake the OOM killer. But if it took the last page below a cgroup's
 * memory.max, the next page fault of any process there would, and the victim would be the tool or
 * a neighbour, since a kernel thread cannot be one. So VMs stop short of the limit by a headroom.
 *
 * A cgroup that is close to its limit may only be full of cached files. The way to find out is to
 * have the kernel reclaim what is missing. Only cgroup v2 offers that, so v1 gets no headroom.
 */

#ifdef CONFIG_MEMCG

#include <linux/cgroup.h>
#include <linux/memcontrol.h>
#include <linux/sizes.h>
#include <linux/spinlock.h>

#include "sandbox/memory/headroom.h"
#include "sandbox/threads/cgroup_files.h"

#define HEADROOM_SHARE	16
#define LEAST_HEADROOM	(SZ_2M >> PAGE_SHIFT)
#define MOST_HEADROOM	(SZ_128M >> PAGE_SHIFT)
#define CREDIT_SHARE	4
/* Smaller claims are not listed, because many of them fit into the headroom at once. */
#define LARGE_CLAIM	(SZ_64K >> PAGE_SHIFT)

/*
 * A process that is reading files fills at once whatever has been reclaimed. So that a VM beside
 * it need not reclaim again for every page, a little more is reclaimed than is needed, and the
 * cgroup's VMs may then take that much without asking. If two cgroups share a slot, the only harm
 * is that they ask more often.
 */
static struct credit {
	u64 cgroup_serial;
	long pages;
} credits[64];

/* The lock guards the credits and the list, which has the oldest claim first. */
static DEFINE_SPINLOCK(lock);
static LIST_HEAD(large_claims);

static bool is_limited(struct mem_cgroup *memcg)
{
	return READ_ONCE(memcg->memory.max) != PAGE_COUNTER_MAX && mem_cgroup_online(memcg) &&
	       cgroup_subsys_on_dfl(memory_cgrp_subsys);
}

static long headroom_of(struct mem_cgroup *memcg)
{
	return clamp_t(long, READ_ONCE(memcg->memory.max) / HEADROOM_SHARE, LEAST_HEADROOM,
		       MOST_HEADROOM);
}

/* The pages that VMs may still take. It is negative if the headroom is in use. */
static long spare_pages(struct mem_cgroup *memcg)
{
	return READ_ONCE(memcg->memory.max) - page_counter_read(&memcg->memory) -
	       headroom_of(memcg);
}

/*
 * Two VMs may each see room for a large block when there is room for only one, and together they
 * would then fill the cgroup. So each also counts the claims that were made before its own.
 */
static long claimed_before(const struct kjvm_claim *claim, struct mem_cgroup *memcg)
{
	const struct kjvm_claim *other;
	long pages = 0;

	if (list_empty(&claim->node))
		return 0;
	spin_lock(&lock);
	list_for_each_entry(other, &large_claims, node) {
		if (other == claim)
			break;
		if (mem_cgroup_is_descendant(other->memcg, memcg))
			pages += other->pages;
	}
	spin_unlock(&lock);
	return pages;
}

static long missing_pages(const struct kjvm_claim *claim, struct mem_cgroup *memcg)
{
	return claimed_before(claim, memcg) + claim->pages - spare_pages(memcg);
}

static struct credit *credit_of(struct mem_cgroup *memcg)
{
	return &credits[memcg->css.serial_nr % ARRAY_SIZE(credits)];
}

static bool take_credit(struct mem_cgroup *memcg, long pages)
{
	struct credit *credit = credit_of(memcg);
	bool enough;

	spin_lock(&lock);
	enough = credit->cgroup_serial == memcg->css.serial_nr && credit->pages >= pages &&
		 credit->pages <= headroom_of(memcg) / CREDIT_SHARE;
	if (enough)
		credit->pages -= pages;
	spin_unlock(&lock);
	return enough;
}

static void set_credit(struct mem_cgroup *memcg, long pages)
{
	spin_lock(&lock);
	*credit_of(memcg) = (struct credit){ memcg->css.serial_nr, pages };
	spin_unlock(&lock);
}

static bool can_spare(struct mem_cgroup *memcg, const struct kjvm_claim *claim)
{
	long missing = missing_pages(claim, memcg), extra = headroom_of(memcg) / CREDIT_SHARE;

	if (missing <= 0 || take_credit(memcg, claim->pages))
		return true;
	/* Do not empty the cache for a block that could never fit. */
	if (missing > (long)page_counter_read(&memcg->memory))
		return false;
	/*
	 * Any other error means that the kernel could not be asked, as when a signal is pending or
	 * the cgroup is being removed. The limit itself then still applies.
	 */
	if (kjvm_cgroup_reclaim(memcg->css.cgroup, (u64)(missing + extra) << PAGE_SHIFT) == -EAGAIN)
		return missing_pages(claim, memcg) <= 0;
	set_credit(memcg, extra);
	return true;
}

bool kjvm_begin_claim(struct kjvm_claim *claim, struct mem_cgroup *memcg, size_t size)
{
	claim->memcg = memcg;
	claim->pages = DIV_ROUND_UP(size, PAGE_SIZE);
	INIT_LIST_HEAD(&claim->node);
	if (memcg && claim->pages >= LARGE_CLAIM) {
		spin_lock(&lock);
		list_add_tail(&claim->node, &large_claims);
		spin_unlock(&lock);
	}
	for (; memcg; memcg = parent_mem_cgroup(memcg))
		if (is_limited(memcg) && !can_spare(memcg, claim))
			return false;
	return true;
}

void kjvm_end_claim(struct kjvm_claim *claim)
{
	if (list_empty(&claim->node))
		return;
	spin_lock(&lock);
	list_del(&claim->node);
	spin_unlock(&lock);
}

bool kjvm_has_headroom(struct mem_cgroup *memcg)
{
	for (; memcg; memcg = parent_mem_cgroup(memcg))
		if (is_limited(memcg) && spare_pages(memcg) <= 0)
			return false;
	return true;
}

#endif
