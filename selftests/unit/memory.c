// SPDX-License-Identifier: GPL-2.0
/* Accounts, arenas and name tables; and the stand-ins that the heap relies on. */

#include "kselftest_harness.h"

#include <linux/kthread.h>
#include <linux/percpu.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "lib/containers/arena.h"
#include "lib/containers/table.h"
#include "sandbox/memory/account.h"

FIXTURE(memory) {
	struct kjvm_account account;
};

FIXTURE_SETUP(memory)
{
	kjvm_account_init(&self->account, SZ_4M);
}

FIXTURE_TEARDOWN(memory)
{
	EXPECT_EQ(0, atomic64_read(&self->account.total));
	kjvm_account_destroy(&self->account);
}

TEST_F(memory, the_limits_hold_and_a_refusal_leaves_no_trace)
{
	struct kjvm_account *account = &self->account;
	void *block = kjvm_alloc(account, KJVM_USE_HEAP, SZ_2M);

	EXPECT_EQ(NULL, kjvm_alloc(account, KJVM_USE_HEAP, SZ_2M));
	EXPECT_EQ(NULL, kjvm_alloc(account, KJVM_USE_HEAP, SIZE_MAX));
	EXPECT_EQ(NULL, kjvm_alloc_array(account, KJVM_USE_HEAP, 1UL << 63, 2));
	EXPECT_EQ(-ENOMEM, kjvm_charge(account, KJVM_USE_HEAP, SIZE_MAX));
	account->class_limit = SZ_1K;
	EXPECT_EQ(-ENOMEM, kjvm_charge(account, KJVM_USE_CLASS, SZ_1K + 1));
	kjvm_free(block);
	EXPECT_EQ(SZ_2M + PAGE_SIZE, atomic64_read(&account->peak));
}

TEST_F(memory, growing_keeps_the_bytes_and_failing_keeps_the_block)
{
	char *block = kjvm_realloc(&self->account, KJVM_USE_CODE, NULL, 3);

	memcpy(block, "abc", 3);
	EXPECT_EQ(NULL, kjvm_realloc(&self->account, KJVM_USE_CODE, block, SZ_8M));
	block = kjvm_realloc(&self->account, KJVM_USE_CODE, block, SZ_1M);
	EXPECT_STREQ("abc", block);
	kjvm_free(block);
}

TEST_F(memory, an_arena_gives_zeroed_aligned_bytes_of_their_own)
{
	struct kjvm_arena arena;
	size_t asked = 0;

	kjvm_arena_init(&arena, &self->account, KJVM_USE_CLASS);
	for (size_t i = 0; i < 3000; i++) {
		size_t size = i % 100 == 99 ? i * 7 : i % 333;
		u8 *bytes = kjvm_arena_alloc(&arena, size);

		ASSERT_NE(NULL, bytes);
		ASSERT_TRUE(IS_ALIGNED((uintptr_t)bytes, 8));
		ASSERT_EQ(NULL, memchr_inv(bytes, 0, size));
		memset(bytes, 1, size);
		asked += size;
	}
	EXPECT_GT(asked + asked / 4, arena.size);
	EXPECT_EQ(NULL, kjvm_arena_array(&arena, 1UL << 63, 2));
	kjvm_arena_free(&arena);
}

TEST_F(memory, a_table_finds_and_walks_what_it_holds)
{
	static struct kjvm_entry entries[1000];
	static char names[ARRAY_SIZE(entries)][4];
	struct kjvm_entry *entry;
	struct kjvm_table table;
	int walked = 0;

	kjvm_table_init(&table, &self->account, KJVM_USE_SYMBOL);
	EXPECT_EQ(NULL, kjvm_table_find(&table, KJVM_NAME("0")));
	for (int i = 0; i < ARRAY_SIZE(entries); i++) {
		entries[i].name = (struct kjvm_name){ names[i], snprintf(names[i], 4, "%d", i) };
		ASSERT_EQ(0, kjvm_table_add(&table, &entries[i]));
	}
	for (int i = 0; i < ARRAY_SIZE(entries); i += 2)
		kjvm_table_remove(&table, &entries[i]);
	for (int i = 0; i < ARRAY_SIZE(entries); i++)
		EXPECT_EQ(i % 2 ? &entries[i] : NULL, kjvm_table_find(&table, entries[i].name));
	kjvm_table_for_each(entry, &table)
		walked++;
	EXPECT_EQ(500, walked);
	kjvm_table_free(&table);
}

TEST_F(memory, pages_keep_their_bytes_in_a_new_range_and_come_back_zeroed)
{
	static struct page *pages[100000];
	struct page *filler = kjvm_alloc_page(&self->account, KJVM_USE_GC);
	struct page *page = kjvm_alloc_page(&self->account, KJVM_USE_HEAP);
	u8 *old = vm_map_ram(&page, 1, NUMA_NO_NODE), *new;

	memset(page_address(filler), 0xf1, PAGE_SIZE);
	for (int i = 0; i < ARRAY_SIZE(pages); i++)
		pages[i] = i == 5 ? page : filler;
	new = vm_map_ram(pages, ARRAY_SIZE(pages), NUMA_NO_NODE);
	ASSERT_NE(NULL, new);
	old[7] = 42;
	vm_unmap_ram(old, 1);
	EXPECT_EQ(42, new[5 * PAGE_SIZE + 7]);
	EXPECT_EQ(0xf1, new[ARRAY_SIZE(pages) * PAGE_SIZE - 1]);
	vm_unmap_ram(new, ARRAY_SIZE(pages));

	kjvm_free_page(&self->account, KJVM_USE_GC, filler);
	kjvm_free_page(&self->account, KJVM_USE_HEAP, page);
	page = kjvm_alloc_page(&self->account, KJVM_USE_HEAP);
	EXPECT_EQ(NULL, memchr_inv(page_address(page), 0, PAGE_SIZE));
	kjvm_free_page(&self->account, KJVM_USE_HEAP, page);
}

#define NR_ADDERS 8
#define ADDITIONS 2000000

static atomic_t adders_done;

static int add(void *data)
{
	u64 __percpu *counter = data;

	for (int i = 0; i < ADDITIONS; i++)
		this_cpu_inc(*counter);
	atomic_inc(&adders_done);
	return 0;
}

TEST(an_unlocked_per_cpu_exchange_loses_nothing_under_preemption)
{
	u64 __percpu *counter = alloc_percpu(u64);
	struct task_struct *adders[NR_ADDERS];
	unsigned int cpu;
	u64 sum = 0;

	for (int i = 0; i < NR_ADDERS; i++) {
		adders[i] = kthread_create(add, counter, "adder");
		wake_up_process(adders[i]);
	}
	while (atomic_read(&adders_done) < NR_ADDERS)
		usleep(50);
	for (int i = 0; i < NR_ADDERS; i++)
		kthread_stop(adders[i]);
	for_each_possible_cpu(cpu)
		sum += *per_cpu_ptr(counter, cpu);
	EXPECT_EQ(NR_ADDERS * ADDITIONS, sum);
	free_percpu(counter);
}

TEST_HARNESS_MAIN
