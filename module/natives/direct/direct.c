// SPDX-License-Identifier: GPL-2.0
/* The table of direct memory blocks, and the delayed release of freed ones. */
#include <linux/overflow.h>
#include <linux/sched.h>
#include <linux/sizes.h>

#include "natives/direct/direct.h"
#include "runtime/stack/exception.h"

#define FIRST_CAPACITY	16
#define MAX_CAPACITY	(1U << 26)

/* Once this much has been freed, pause the VM in order to release it. */
#define FREED_LIMIT	SZ_1M

/*
 * A block must leave this much of the VM's memory. A program that has run out of direct memory can
 * then still load and translate the code with which it reports that.
 */
#define MARGIN		SZ_512K

static struct kjvm_direct_table *new_table(struct kjvm_vm *vm, u32 capacity)
{
	struct kjvm_direct_table *table;

	table = kjvm_alloc(vm->account, KJVM_USE_DIRECT, struct_size(table, blocks, capacity));
	if (table)
		table->capacity = capacity;
	return table;
}

static void release_blocks(struct kjvm_direct_block *block)
{
	struct kjvm_direct_block *next;

	for (; block; block = next) {
		next = block->next;
		kjvm_free(block);
		cond_resched();
	}
}

/* The pause brings every thread to a GC point, after which none has a pointer to a freed block. */
int kjvm_release_direct_memory(struct kjvm_thread *thread)
{
	struct kjvm_direct_memory *memory = thread->vm->direct_memory;
	struct kjvm_direct_block *freed;
	int err;

	if (!READ_ONCE(memory->freed_size))
		return 0;
	err = kjvm_pause_begin(&thread->mutator);
	if (err)
		return err;
	mutex_lock(&memory->lock);
	freed = memory->freed;
	memory->freed = NULL;
	WRITE_ONCE(memory->freed_size, 0);
	mutex_unlock(&memory->lock);
	kjvm_pause_end(&thread->mutator);

	release_blocks(freed);
	return 0;
}

int kjvm_direct_memory_init(struct kjvm_vm *vm)
{
	struct kjvm_direct_memory *memory;

	memory = kjvm_alloc(vm->account, KJVM_USE_DIRECT, sizeof(*memory));
	if (!memory)
		return -ENOMEM;
	memory->table = new_table(vm, FIRST_CAPACITY);
	if (!memory->table) {
		kjvm_free(memory);
		return -ENOMEM;
	}
	mutex_init(&memory->lock);
	vm->direct_memory = memory;
	return 0;
}

void kjvm_direct_memory_destroy(struct kjvm_vm *vm)
{
	struct kjvm_direct_memory *memory = vm->direct_memory;
	struct kjvm_direct_table *table, *older;
	u32 i;

	if (!memory)
		return;
	release_blocks(memory->freed);
	for (i = 0; i < memory->table->capacity; i++) {
		release_blocks(memory->table->blocks[i]);
		cond_resched();
	}
	for (table = memory->table; table; table = older) {
		older = table->older;
		kjvm_free(table);
	}
	mutex_destroy(&memory->lock);
	kjvm_free(memory);
	vm->direct_memory = NULL;
}

static int grow_table(struct kjvm_vm *vm)
{
	struct kjvm_direct_table *old = vm->direct_memory->table, *table;

	table = old->capacity < MAX_CAPACITY ? new_table(vm, 2 * old->capacity) : NULL;
	if (!table)
		return -ENOMEM;
	memcpy(table->blocks, old->blocks, flex_array_size(old, blocks, old->capacity));
	table->older = old;
	/*
	 * Lookups take no lock. Without the release, one could see the new table before its entries
	 * have been copied, and reject a valid address.
	 */
	smp_store_release(&vm->direct_memory->table, table);
	return 0;
}

/* Numbers are handed out round-robin, so that a stale address seldom names a new block. */
static u32 unused_number(struct kjvm_direct_memory *memory)
{
	do
		memory->cursor = (memory->cursor + 1) & (memory->table->capacity - 1);
	while (!memory->cursor || memory->table->blocks[memory->cursor]);
	return memory->cursor;
}

static int install(struct kjvm_vm *vm, struct kjvm_direct_block *block, u64 *address)
{
	struct kjvm_direct_memory *memory = vm->direct_memory;
	int err = 0;

	mutex_lock(&memory->lock);
	if (memory->count >= memory->table->capacity / 2)
		err = grow_table(vm);
	if (!err) {
		u32 number = unused_number(memory);

		/*
		 * Lookups take no lock. Without the release, one could see the block before its
		 * address and size are set, and check an access against the wrong bounds.
		 */
		smp_store_release(&memory->table->blocks[number], block);
		memory->count++;
		*address = (u64)number << KJVM_DIRECT_BLOCK_SHIFT;
	}
	mutex_unlock(&memory->lock);
	if (err)
		kjvm_free(block);
	return err;
}

/* Zeroing a large block is slow, so do it in a safe region, where it delays no pause. */
static int allocate_block(struct kjvm_thread *thread, u32 size, struct kjvm_direct_block **block)
{
	struct kjvm_account *account = thread->vm->account;
	bool large = size >= SZ_256K;

	if (large)
		kjvm_enter_safe_region(&thread->mutator);
	*block = NULL;
	if (kjvm_has_room(account, KJVM_USE_DIRECT, (size_t)size + MARGIN))
		*block = kjvm_alloc(account, KJVM_USE_DIRECT, sizeof(**block) + size);
	if (large && kjvm_leave_safe_region(&thread->mutator)) {
		kjvm_free(*block);
		return -EINTR;
	}
	return *block ? 0 : -ENOMEM;
}

int kjvm_direct_allocate(struct kjvm_thread *thread, u64 size, u64 *address)
{
	struct kjvm_direct_block *block;
	int err;

	if (size > U32_MAX)
		return kjvm_throw(thread, KJVM_OutOfMemoryError,
				  "Unable to allocate %llu bytes: a block is below 4 GiB", size);
	err = allocate_block(thread, size, &block);
	if (err)
		return err;
	block->bytes = block->own;
	block->size = size;
	return install(thread->vm, block, address);
}

int kjvm_direct_map(struct kjvm_thread *thread, const void *bytes, u32 size, u64 *address)
{
	struct kjvm_direct_block *block;
	int err = allocate_block(thread, 0, &block);

	if (err)
		return err;
	block->bytes = (u8 *)bytes;
	block->size = size;
	block->read_only = true;
	return install(thread->vm, block, address);
}

int kjvm_direct_free(struct kjvm_thread *thread, u64 address)
{
	struct kjvm_direct_memory *memory = thread->vm->direct_memory;
	struct kjvm_direct_block *block;
	size_t freed_size;

	if (!address)
		return 0;
	mutex_lock(&memory->lock);
	block = kjvm_direct_block(thread->vm, address);
	if (!block || (u32)address) {
		mutex_unlock(&memory->lock);
		return kjvm_throw(thread, KJVM_InternalError,
				  "0x%llx is not the start of allocated direct memory", address);
	}
	WRITE_ONCE(memory->table->blocks[address >> KJVM_DIRECT_BLOCK_SHIFT], NULL);
	memory->count--;
	block->next = memory->freed;
	memory->freed = block;
	freed_size = memory->freed_size + sizeof(*block) + (block->read_only ? 0 : block->size);
	WRITE_ONCE(memory->freed_size, freed_size);
	mutex_unlock(&memory->lock);

	return freed_size >= FREED_LIMIT ? kjvm_release_direct_memory(thread) : 0;
}

int kjvm_throw_bad_address(struct kjvm_thread *thread, u64 address, u64 size, bool writing)
{
	struct kjvm_direct_block *block = kjvm_direct_block(thread->vm, address);

	kjvm_throw(thread, KJVM_InternalError,
		   "cannot %s %llu bytes at the direct address 0x%llx: ",
		   writing ? "write" : "read", size, address);
	if (!block)
		return kjvm_say(thread, "nothing is allocated there");
	if (writing && block->read_only)
		return kjvm_say(thread, "its block is read-only");
	return kjvm_say(thread, "its block has %u bytes", block->size);
}

int kjvm_direct_new_long(struct kjvm_thread *thread, s64 value, u64 *address)
{
	int err = kjvm_direct_allocate(thread, sizeof(value), address);
	s64 *place;

	if (err)
		return err;
	place = kjvm_direct_pointer(thread->vm, *address, sizeof(value), true);
	if (!place)
		return kjvm_throw_bad_address(thread, *address, sizeof(value), true);
	*place = value;
	return 0;
}
