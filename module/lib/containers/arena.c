// SPDX-License-Identifier: GPL-2.0
/*
 * Bump allocation from chunks. Each chunk, with its headers, is a power of two in size, so the
 * kernel's allocator wastes nothing.
 */

#include <linux/kernel.h>
#include <linux/overflow.h>
#include <linux/sched.h>
#include <linux/sizes.h>

#include "lib/containers/arena.h"

#define SMALLEST_CHUNK	SZ_512
#define LARGEST_CHUNK	SZ_32K

struct kjvm_arena_chunk {
	struct kjvm_arena_chunk *next;
	u8 bytes[];
};

#define CHUNK_OVERHEAD (KJVM_ALLOC_OVERHEAD + sizeof(struct kjvm_arena_chunk))

void kjvm_arena_init(struct kjvm_arena *arena, struct kjvm_account *account, enum kjvm_use use)
{
	*arena = (struct kjvm_arena){ .account = account, .use = use };
}

void kjvm_arena_free(struct kjvm_arena *arena)
{
	while (arena->chunks) {
		struct kjvm_arena_chunk *chunk = arena->chunks;

		arena->chunks = chunk->next;
		kjvm_free(chunk);
		cond_resched();
	}
	kjvm_arena_init(arena, arena->account, arena->use);
}

static u8 *add_chunk(struct kjvm_arena *arena, size_t room)
{
	struct kjvm_arena_chunk *chunk;

	chunk = kjvm_alloc(arena->account, arena->use, struct_size(chunk, bytes, room));
	if (!chunk)
		return NULL;
	chunk->next = arena->chunks;
	arena->chunks = chunk;
	arena->size += CHUNK_OVERHEAD + room;
	return chunk->bytes;
}

static noinline void *alloc_from_new_chunk(struct kjvm_arena *arena, size_t size)
{
	size_t whole, room;
	u8 *bytes;

	/* A large object gets a chunk to itself, and the current chunk stays in use. */
	if (size > LARGEST_CHUNK / 4)
		return add_chunk(arena, size);

	/* Growing by a half keeps the unused tail of a small arena small. */
	whole = clamp_t(size_t, arena->size / 2, SMALLEST_CHUNK, LARGEST_CHUNK);
	room = roundup_pow_of_two(max_t(size_t, whole, size + CHUNK_OVERHEAD)) - CHUNK_OVERHEAD;
	bytes = add_chunk(arena, room);
	if (bytes && room - size >= arena->end - arena->next) {
		arena->next = bytes + size;
		arena->end = bytes + room;
	}
	return bytes;
}

void *kjvm_arena_alloc(struct kjvm_arena *arena, size_t size)
{
	u8 *bytes = arena->next;

	if (size > SIZE_MAX / 2)
		return NULL;
	size = ALIGN(size, 8);
	if (unlikely(!bytes || size > arena->end - bytes))
		return alloc_from_new_chunk(arena, size);
	arena->next += size;
	return bytes;
}

void *kjvm_arena_array(struct kjvm_arena *arena, size_t count, size_t size)
{
	return kjvm_arena_alloc(arena, size_mul(count, size));
}
