// SPDX-License-Identifier: GPL-2.0
/* A stand-in for the arena. Each allocation is one of its own, so that ASan sees its end. */
#include <linux/overflow.h>

#include "lib/containers/arena.h"

struct kjvm_arena_chunk {
	struct kjvm_arena_chunk *next;
	u8 bytes[];
};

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
	}
	arena->size = 0;
}

void *kjvm_arena_alloc(struct kjvm_arena *arena, size_t size)
{
	struct kjvm_arena_chunk *chunk;

	chunk = kjvm_alloc(arena->account, arena->use, struct_size(chunk, bytes, size));
	if (!chunk)
		return NULL;
	chunk->next = arena->chunks;
	arena->chunks = chunk;
	arena->size += size;
	return chunk->bytes;
}

void *kjvm_arena_array(struct kjvm_arena *arena, size_t count, size_t size)
{
	return kjvm_arena_alloc(arena, size_mul(count, size));
}
