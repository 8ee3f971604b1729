// SPDX-License-Identifier: GPL-2.0
/* The arena, but with a chunk for each allocation, so that ASan sees its end. */
#include "lib/containers/arena.h"

/* The arena's own two ways to allocate get other names, and stay unused. */
typeof(kjvm_arena_alloc) bump_alloc;
typeof(kjvm_arena_array) bump_array;
#define kjvm_arena_alloc bump_alloc
#define kjvm_arena_array bump_array
#include "lib/containers/arena.c"
#undef kjvm_arena_alloc
#undef kjvm_arena_array

void *kjvm_arena_alloc(struct kjvm_arena *arena, size_t size)
{
	return add_chunk(arena, size);
}

void *kjvm_arena_array(struct kjvm_arena *arena, size_t count, size_t size)
{
	return add_chunk(arena, size_mul(count, size));
}
