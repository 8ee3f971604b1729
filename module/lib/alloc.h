/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Allocating memory that is charged to an account. This is all that a container or a parser needs
 * to know; sandbox/memory/account.h has the accounts and their limits.
 */
#ifndef KJVM_LIB_ALLOC_H
#define KJVM_LIB_ALLOC_H

#include <linux/types.h>

struct kjvm_account;

/* What memory is for: the categories of HotSpot's native memory tracking. */
enum kjvm_use {
	KJVM_USE_HEAP,
	KJVM_USE_CLASS,		/* Metaspace: parsed and linked classes */
	KJVM_USE_CODE,		/* translated methods */
	KJVM_USE_THREAD,	/* kernel stacks, VM stacks, lock records */
	KJVM_USE_GC,		/* card tables, bitmaps, work queues */
	KJVM_USE_SYMBOL,	/* name tables, interned strings */
	KJVM_USE_COMPILER,	/* the translator's scratch */
	KJVM_USE_SCRATCH,	/* the parser's and the verifier's scratch */
	KJVM_USE_DIRECT,	/* Unsafe.allocateMemory() */
	KJVM_USE_INTERNAL,	/* streams, submitted files, monitors */
	KJVM_NR_USES
};

/*
 * kjvm_alloc() adds a header of this size. A request for a power of two minus this wastes the least
 * memory.
 */
#define KJVM_ALLOC_OVERHEAD 16

/**
 * kjvm_alloc() - allocate zeroed, accounted memory of any size
 * @account: who pays
 * @use: what for
 * @size: bytes
 *
 * Context: May sleep.
 * Return: Memory aligned to 8 bytes, or NULL.
 */
void *kjvm_alloc(struct kjvm_account *account, enum kjvm_use use, size_t size);
void *kjvm_alloc_array(struct kjvm_account *account, enum kjvm_use use, size_t count, size_t size);

/* Like krealloc(), with the new tail zeroed. On failure @old stays valid. */
void *kjvm_realloc(struct kjvm_account *account, enum kjvm_use use, void *old, size_t size);

/* Accepts NULL. May sleep. */
void kjvm_free(const void *memory);

#endif
