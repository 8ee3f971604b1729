// SPDX-License-Identifier: GPL-2.0
/*
 * Accounted memory. An allocation is charged before it is made, at the size that the kernel really
 * uses for it, so the limit is never exceeded.
 */

#include <linux/memcontrol.h>
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/sched.h>
#include <linux/sched/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "lib/compat.h"
#include "lib/guards.h"
#include "sandbox/memory/account.h"
#include "sandbox/memory/headroom.h"
#include "sandbox/memory/quota.h"
#include "sandbox/threads/cgroup_mirror.h"

/* Above this, rounding up to a power of two would waste too much: take single pages. */
#define KMALLOC_LIMIT	SZ_32K
#define LARGEST_BLOCK	(1ULL << 40)

/* Precedes what kjvm_alloc() returns, so that kjvm_free() needs nothing else. */
struct block {
	struct kjvm_account *account;
	u64 size : 55;
	u64 from_reserve : 1;
	u64 use : 8;
	u8 bytes[];
};

static_assert(sizeof(struct block) == KJVM_ALLOC_OVERHEAD);

static struct block *block_of(const void *memory)
{
	return (struct block *)memory - 1;
}

void kjvm_account_init_shared(struct kjvm_account *account)
{
	*account = (struct kjvm_account){ .limit = S64_MAX, .class_limit = S64_MAX };
	spin_lock_init(&account->reserve_lock);
	INIT_LIST_HEAD(&account->reserve_passes);
}

void kjvm_account_init(struct kjvm_account *account, u64 limit)
{
	kjvm_account_init_shared(account);
	account->limit = limit;
	account->class_limit = limit;
	account->memcg = get_mem_cgroup_from_mm(current->mm);
}

void kjvm_account_destroy(struct kjvm_account *account)
{
	for (int use = 0; use < KJVM_NR_USES; use++)
		WARN(atomic64_read(&account->used[use]), "kjvm: leaked %lld bytes of use %d\n",
		     atomic64_read(&account->used[use]), use);
	WARN(atomic64_read(&account->reserve_used), "kjvm: leaked %lld bytes of the reserve\n",
	     atomic64_read(&account->reserve_used));
	mem_cgroup_put(account->memcg);
}

/*
 * Our own allocations never trigger the OOM killer. But if we took the last free page, somebody
 * else's next allocation would. So VMs leave some of the machine's memory unused.
 */
static bool machine_can_spare(size_t size)
{
	long reserve = min_t(long, totalram_pages() / 16, SZ_128M >> PAGE_SHIFT);

	return si_mem_available() - reserve > (long)(size >> PAGE_SHIFT);
}

static int refuse(struct kjvm_account *account, enum kjvm_limit limit)
{
	WRITE_ONCE(account->refused_by, limit);
	atomic_inc(&account->refusals);
	return -ENOMEM;
}

/*
 * The kernel's allocator does not say why it failed. If the machine has memory to spare, assume
 * that the cgroup's limit was the cause.
 */
static void note_kernel_refusal(struct kjvm_account *account, size_t size)
{
	refuse(account,
	       account->memcg && machine_can_spare(size) ? KJVM_LIMIT_CGROUP : KJVM_LIMIT_MACHINE);
}

const char *kjvm_why_no_memory(const struct kjvm_account *account)
{
#define REASON(limit, words) \
	[limit] = words,
	static const char * const reasons[KJVM_NR_LIMITS] = {
		[KJVM_LIMIT_METASPACE] = "-XX:MaxMetaspaceSize is reached",
		KJVM_LIMIT_REASONS(REASON)
	};

	/*
	 * If the account has refused nothing, the failure was in an allocation that the kernel made
	 * for itself.
	 */
	return reasons[READ_ONCE(account->refused_by) ?: KJVM_LIMIT_MACHINE];
}

/*
 * Charges the limits that the account shares with other VMs. Returns the limit that refuses, or
 * KJVM_LIMIT_NONE.
 */
static enum kjvm_limit charge_shared(struct kjvm_account *account, size_t size, u64 total)
{
	enum kjvm_limit limit;

	if (!kjvm_mirror_admits(account, size))
		return KJVM_LIMIT_CGROUP;
	limit = kjvm_quota_take_memory(account->quota, size);
	/*
	 * Checking the machine's free memory is slow, so do it only when the account's total
	 * crosses a page boundary.
	 */
	if (limit || offset_in_page(total - size) + size < PAGE_SIZE || machine_can_spare(size))
		return limit;
	kjvm_quota_return(account->quota, KJVM_RESOURCE_MEMORY, size);
	return KJVM_LIMIT_MACHINE;
}

/* Returns the account's new total, or -ENOMEM. */
static s64 charge_limits(struct kjvm_account *account, enum kjvm_use use, size_t size)
{
	u64 use_limit = use == KJVM_USE_CLASS ? account->class_limit : U64_MAX;
	enum kjvm_limit limit;
	s64 total;

	if (!KJVM_GUARDED)
		return 0;
	total = kjvm_add_below(&account->total, size, account->limit);
	if (total < 0)
		return refuse(account, KJVM_LIMIT_VM);
	if (kjvm_add_below(&account->used[use], size, use_limit) < 0) {
		atomic64_sub(size, &account->total);
		return refuse(account, KJVM_LIMIT_METASPACE);
	}
	limit = charge_shared(account, size, total);
	if (limit) {
		atomic64_sub(size, &account->used[use]);
		atomic64_sub(size, &account->total);
		return refuse(account, limit);
	}
	return total;
}

int kjvm_charge(struct kjvm_account *account, enum kjvm_use use, size_t size)
{
	s64 total = charge_limits(account, use, size), peak;

	if (total < 0)
		return total;
	peak = atomic64_read(&account->peak);
	while (total > peak && !atomic64_try_cmpxchg(&account->peak, &peak, total))
		;
	return 0;
}

void kjvm_uncharge(struct kjvm_account *account, enum kjvm_use use, size_t size)
{
	if (!KJVM_GUARDED)
		return;
	atomic64_sub(size, &account->used[use]);
	atomic64_sub(size, &account->total);
	kjvm_quota_return(account->quota, KJVM_RESOURCE_MEMORY, size);
}

bool kjvm_has_room(struct kjvm_account *account, enum kjvm_use use, size_t size)
{
	struct kjvm_claim claim;
	bool has_room;

	if (charge_limits(account, use, size) < 0)
		return false;
	kjvm_uncharge(account, use, size);
	has_room = kjvm_begin_claim(&claim, account->memcg, size);
	kjvm_end_claim(&claim);
	if (!has_room)
		note_kernel_refusal(account, size);
	return has_room;
}

static gfp_t gfp_of(const struct mem_cgroup *memcg)
{
	return (memcg ? GFP_KERNEL_ACCOUNT : GFP_KERNEL) |
	       KJVM_GFP_MAY_FAIL | __GFP_NOWARN | __GFP_ZERO;
}

static size_t footprint(size_t size)
{
	size += sizeof(struct block);
	return size > KMALLOC_LIMIT ? PAGE_ALIGN(size) : kmalloc_size_roundup(size);
}

static struct block *new_block(struct mem_cgroup *memcg, size_t size)
{
	struct mem_cgroup *previous = set_active_memcg(memcg);
	size_t whole = sizeof(struct block) + size;
	struct block *block;

	if (whole > KMALLOC_LIMIT)
		block = __vmalloc(whole, gfp_of(memcg));
	else
		block = kvmalloc(whole, gfp_of(memcg));
	set_active_memcg(previous);
	return block;
}

static struct block *take_within_limits(struct kjvm_account *account, enum kjvm_use use,
					size_t size)
{
	struct block *block = NULL;
	struct kjvm_claim claim;

	if (kjvm_charge(account, use, footprint(size)))
		return NULL;
	if (kjvm_begin_claim(&claim, account->memcg, footprint(size)))
		block = new_block(account->memcg, size);
	kjvm_end_claim(&claim);
	if (!block) {
		kjvm_uncharge(account, use, footprint(size));
		note_kernel_refusal(account, size);
	}
	return block;
}

void kjvm_open_reserve(struct kjvm_account *account, struct kjvm_reserve_pass *pass, u64 size)
{
	pass->task = current;
	pass->size = size;
	spin_lock(&account->reserve_lock);
	list_add(&pass->node, &account->reserve_passes);
	spin_unlock(&account->reserve_lock);
}

void kjvm_close_reserve(struct kjvm_account *account, struct kjvm_reserve_pass *pass)
{
	spin_lock(&account->reserve_lock);
	list_del(&pass->node);
	spin_unlock(&account->reserve_lock);
}

static struct block *take_from_reserve(struct kjvm_account *account, size_t size)
{
	const struct kjvm_reserve_pass *pass;
	struct block *block;
	u64 most = 0;

	spin_lock(&account->reserve_lock);
	list_for_each_entry(pass, &account->reserve_passes, node)
		if (pass->task == current)
			most = max(most, pass->size);
	spin_unlock(&account->reserve_lock);

	if (kjvm_add_below(&account->reserve_used, footprint(size), most) < 0)
		return NULL;
	block = new_block(NULL, size);
	if (block)
		block->from_reserve = true;
	else
		atomic64_sub(footprint(size), &account->reserve_used);
	return block;
}

void *kjvm_alloc(struct kjvm_account *account, enum kjvm_use use, size_t size)
{
	struct block *block;

	if (size > LARGEST_BLOCK)
		return NULL;
	block = take_within_limits(account, use, size) ?: take_from_reserve(account, size);
	if (!block)
		return NULL;
	block->account = account;
	block->size = size;
	block->use = use;
	return block->bytes;
}

void *kjvm_alloc_array(struct kjvm_account *account, enum kjvm_use use, size_t count, size_t size)
{
	return kjvm_alloc(account, use, size_mul(count, size));
}

void *kjvm_realloc(struct kjvm_account *account, enum kjvm_use use, void *old, size_t size)
{
	u8 *new = kjvm_alloc(account, use, size);
	size_t kept;

	if (!new || !old)
		return new;
	kept = min_t(size_t, size, block_of(old)->size);
	for (size_t done = 0; done < kept; done += SZ_1M) {
		memcpy(new + done, old + done, min_t(size_t, kept - done, SZ_1M));
		cond_resched();
	}
	kjvm_free(old);
	return new;
}

void kjvm_free(const void *memory)
{
	struct block *block;

	might_sleep();
	if (!memory)
		return;
	block = block_of(memory);
	if (block->from_reserve)
		atomic64_sub(footprint(block->size), &block->account->reserve_used);
	else
		kjvm_uncharge(block->account, block->use, footprint(block->size));
	kvfree(block);
}

struct page *kjvm_alloc_page(struct kjvm_account *account, enum kjvm_use use)
{
	struct mem_cgroup *previous;
	struct page *page = NULL;
	struct kjvm_claim claim;

	if (kjvm_charge(account, use, PAGE_SIZE))
		return NULL;
	if (kjvm_begin_claim(&claim, account->memcg, PAGE_SIZE)) {
		previous = set_active_memcg(account->memcg);
		page = alloc_page(gfp_of(account->memcg));
		set_active_memcg(previous);
	}
	kjvm_end_claim(&claim);
	if (!page) {
		kjvm_uncharge(account, use, PAGE_SIZE);
		note_kernel_refusal(account, PAGE_SIZE);
	}
	return page;
}

void kjvm_free_page(struct kjvm_account *account, enum kjvm_use use, struct page *page)
{
	__free_page(page);
	kjvm_uncharge(account, use, PAGE_SIZE);
}
