// SPDX-License-Identifier: GPL-2.0
/* jdk.internal.misc.Unsafe: allocating and freeing direct memory. */
#include "natives/direct/span.h"

static int allocate_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 address = 0;
	int err = kjvm_direct_allocate(thread, args[1].j, &address);

	return err ?: kjvm_return_long(thread, address);
}

static int copy_block(struct kjvm_thread *thread, u64 to, u64 from, u32 size)
{
	struct kjvm_span source = { .start = from, .size = size };
	struct kjvm_span target = { .start = to, .size = size };
	int err = 0;

	while (source.size && !err) {
		u8 *source_bytes = kjvm_span_bytes(thread, &source, false);
		u8 *target_bytes = kjvm_span_bytes(thread, &target, true);
		u32 piece = kjvm_span_piece(&source);

		if (!source_bytes || !target_bytes)
			return -KJVM_THROWN;
		memmove(target_bytes, source_bytes, piece);
		kjvm_span_advance(&source, piece);
		kjvm_span_advance(&target, piece);
		err = kjvm_work(thread, piece / 32);
	}
	return err;
}

static int reallocate_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u64 old = args[1].j, size = args[3].j, address = 0;
	const struct kjvm_direct_block *block = kjvm_direct_block(thread->vm, old);
	u32 kept = block ? min_t(u64, block->size, size) : 0;
	int err;

	err = kjvm_direct_allocate(thread, size, &address);
	if (err)
		return err;
	err = copy_block(thread, address, old, kept) ?: kjvm_direct_free(thread, old);
	if (err == -KJVM_THROWN)
		return kjvm_direct_free(thread, address) ?: err;
	return err ?: kjvm_return_long(thread, address);
}

static int free_memory(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_direct_free(thread, args[1].j);
}

static const struct kjvm_native methods[] = {
	{ "allocateMemory0", "(J)J", allocate_memory },
	{ "freeMemory0", "(J)V", free_memory },
	{ "reallocateMemory0", "(JJ)J", reallocate_memory },
};

KJVM_NATIVES(UnsafeMemory, "jdk/internal/misc/Unsafe", methods);
