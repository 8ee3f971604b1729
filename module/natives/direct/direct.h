/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Direct memory: what Unsafe.allocateMemory() gives, and direct buffers use.
 *
 * An address, as Java sees it, has a block's number in its high 32 bits and an offset in its low 32
 * bits. Lookups take no lock. A freed block leaves the table at once, but its memory is released
 * only after a pause. So a pointer from a lookup stays valid until the thread's next GC point, even
 * if another thread frees the block.
 */
#ifndef KJVM_NATIVES_DIRECT_DIRECT_H
#define KJVM_NATIVES_DIRECT_DIRECT_H

#include <linux/mutex.h>

#include "runtime/thread.h"

#define KJVM_DIRECT_BLOCK_SHIFT	32

/* Constant while it is in the table. */
struct kjvm_direct_block {
	u8 *bytes;			/* points to @own, except in a read-only block */
	u32 size;
	bool read_only;
	struct kjvm_direct_block *next;	/* in the list of freed blocks */
	u8 own[] __aligned(16);
};

struct kjvm_direct_table {
	struct kjvm_direct_table *older;	/* kept, since threads may still be reading it */
	u32 capacity;
	struct kjvm_direct_block *blocks[];	/* by number; 0 is never used */
};

/**
 * struct kjvm_direct_memory - the blocks of one VM
 * @table: it and its entries are published by release stores
 * @lock: guards the rest, and changes to @table. Never held across a GC point.
 * @count: blocks in @table
 * @cursor: where the search for an unused number continues
 * @freed: blocks that wait for a pause
 * @freed_size: their memory
 */
struct kjvm_direct_memory {
	struct kjvm_direct_table *table;
	struct mutex lock;
	u32 count, cursor;
	struct kjvm_direct_block *freed;
	size_t freed_size;
};

int kjvm_direct_memory_init(struct kjvm_vm *vm);

/* May also be called if kjvm_direct_memory_init() has failed or was never called. */
void kjvm_direct_memory_destroy(struct kjvm_vm *vm);

/* Gives back the blocks that have been freed. A GC point; returns 0 or -EINTR. */
int kjvm_release_direct_memory(struct kjvm_thread *thread);

static __always_inline struct kjvm_direct_block *kjvm_direct_block(const struct kjvm_vm *vm,
								   u64 address)
{
	/* The acquire makes a new table's capacity and entries visible; see grow_table(). */
	struct kjvm_direct_table *table = smp_load_acquire(&vm->direct_memory->table);
	u32 number = address >> KJVM_DIRECT_BLOCK_SHIFT;
	struct kjvm_direct_block **entry = kjvm_entry_at(table->blocks, number, table->capacity);

	/* The acquire makes a new block's address and size visible; see install(). */
	return likely(entry) ? smp_load_acquire(entry) : NULL;
}

/**
 * kjvm_direct_pointer() - check a range of direct memory
 * @vm: the VM that owns the memory
 * @address: any value
 * @size: any value
 * @writing: whether the range is to be written
 *
 * The pointer is aligned as @address is, up to 16 bytes. It is NULL for a range outside the block
 * even while the processor speculates.
 *
 * Context: A running thread; anywhere.
 * Return: A pointer that is good until the next GC point, or NULL.
 */
static __always_inline void *kjvm_direct_pointer(const struct kjvm_vm *vm, u64 address, u64 size,
						 bool writing)
{
	struct kjvm_direct_block *block = kjvm_direct_block(vm, address);
	u64 offset = (u32)address;
	u8 *bytes;

	if (unlikely(!block || (writing && block->read_only)))
		return NULL;
	/* The first comparison refuses a size so large that the sum in the second one wraps. */
	bytes = kjvm_zero_unless_at_most(block->bytes + offset, size, U32_MAX);
	return kjvm_zero_unless_at_most(bytes, offset + size, block->size);
}

/* Throws the InternalError that says why kjvm_direct_pointer() gave NULL. No GC point. */
int kjvm_throw_bad_address(struct kjvm_thread *thread, u64 address, u64 size, bool writing);

/* These are GC points, and may sleep. They return a status. */

/* @size zeroed bytes. Throws for 4 GiB or more. */
int kjvm_direct_allocate(struct kjvm_thread *thread, u64 size, u64 *address);

/* Makes a read-only block for @bytes, without copying them. They must outlast the VM. */
int kjvm_direct_map(struct kjvm_thread *thread, const void *bytes, u32 size, u64 *address);

/* Does nothing for 0, and throws for whatever else is not the start of a block. */
int kjvm_direct_free(struct kjvm_thread *thread, u64 address);

/*
 * For a native that returns a java.nio.DirectByteBuffer over a whole block. It must call the first
 * function, which can be pending, before it allocates the block; otherwise each repeated run would
 * leak one. It then returns the result of the second.
 */
int kjvm_prepare_direct_buffer(struct kjvm_thread *thread);
int kjvm_return_direct_buffer(struct kjvm_thread *thread, u64 address);

/* Allocates a block that holds the one long @value, and sets *@address to it. A GC point. */
int kjvm_direct_new_long(struct kjvm_thread *thread, s64 value, u64 *address);

#endif
