/* SPDX-License-Identifier: GPL-2.0 */
/* Bump allocation, for many small objects that are freed together. */
#ifndef KJVM_LIB_CONTAINERS_ARENA_H
#define KJVM_LIB_CONTAINERS_ARENA_H

#include "lib/alloc.h"

struct kjvm_arena_chunk;

/* Not locked: the owner serialises its allocations. Chunks start small and grow. */
struct kjvm_arena {
	struct kjvm_account *account;
	enum kjvm_use use;
	struct kjvm_arena_chunk *chunks;
	u8 *next, *end;
	size_t size;		/* of all chunks */
};

void kjvm_arena_init(struct kjvm_arena *arena, struct kjvm_account *account, enum kjvm_use use);

/* Frees everything; the arena can be used again. */
void kjvm_arena_free(struct kjvm_arena *arena);

/* Zeroed and aligned to 8 bytes, or NULL. A size of 0 succeeds. May sleep. */
void *kjvm_arena_alloc(struct kjvm_arena *arena, size_t size);
void *kjvm_arena_array(struct kjvm_arena *arena, size_t count, size_t size);

#endif
