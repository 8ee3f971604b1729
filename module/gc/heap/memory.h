/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The pages behind a heap and its side tables, as one mapping that is laid out
 * once. vmap() allows no holes, so what is not committed maps one page of zeros.
 */
#ifndef KJVM_GC_HEAP_MEMORY_H
#define KJVM_GC_HEAP_MEMORY_H

#include <linux/sizes.h>
#include <linux/types.h>

struct kjvm_sandbox;
struct page;

/* Spaces start and end at multiples of this, and the first one holds no object. */
#define KJVM_GRANULE SZ_64K

/* Each is indexed by heap offset, at a scale of its own. */
enum kjvm_heap_table {
	KJVM_TABLE_OBJECTS,
	KJVM_TABLE_MARKS,	/* a bit for 8 bytes: gc/heap/grey.h */
	KJVM_TABLE_FORWARDING,	/* a u32 for each 64 of those bits: gc/mark/compact.c */
	KJVM_TABLE_STARTS,	/* a u32 for each card: gc/heap/cards.h */
	KJVM_TABLE_CARDS,	/* a byte for each card */
	/* These exist only for the collectors that ask for them. */
	KJVM_TABLE_CYCLE_MARKS,	/* a second bitmap: gc/concurrent/concurrent.h */
	KJVM_TABLE_MOD_UNION,	/* a byte for each card: gc/collectors/cms/cms.h */
	KJVM_TABLE_YOUNG_SLOTS,	/* a bit for 4 bytes: gc/collectors/cms/remembered.c */
	KJVM_TABLE_REMSETS,	/* a u64 for each card: gc/collectors/g1/remset.h */
	KJVM_NR_TABLES
};

struct kjvm_range {
	u32 start, end;
};

/* A bit for each position of the mapping that is committed, and their pages in that order. */
struct kjvm_backing {
	unsigned long *positions;
	struct page **pages;
};

/**
 * struct kjvm_memory - the mapping; it changes only during a pause
 * @sandbox: who pays
 * @extra_tables: a bit for each optional table that it has; set before it is laid out
 * @base: where it is now
 * @backing: what is committed
 * @filler: the page at every position that is not committed
 * @first_page: the position of each table and, last, the count of positions
 * @page_tables: bytes charged for the kernel's own page tables
 */
struct kjvm_memory {
	struct kjvm_sandbox *sandbox;
	u32 extra_tables;
	u8 *base;
	struct kjvm_backing backing;
	struct page *filler;
	u32 first_page[KJVM_NR_TABLES + 1];
	size_t page_tables;
};

/* The largest heap that this machine can map. */
u32 kjvm_memory_max(void);

/* Lays out offsets below @size, and maps nothing yet. Returns 0 or -ENOMEM. */
int kjvm_memory_init(struct kjvm_memory *memory, struct kjvm_sandbox *sandbox, u32 size);
void kjvm_memory_destroy(struct kjvm_memory *memory);

/**
 * kjvm_memory_commit() - have pages behind these ranges of the heap, and no others
 * @memory: the mapping, which moves
 * @ranges: heap offsets; the side tables follow them
 * @count: of ranges
 *
 * What stays committed keeps its contents, and what is new holds zeros.
 *
 * Context: During a pause. May sleep.
 * Return: 0; or -ENOMEM or -EINTR, and then nothing has changed.
 */
int kjvm_memory_commit(struct kjvm_memory *memory, const struct kjvm_range *ranges, u32 count);

void *kjvm_memory_table(const struct kjvm_memory *memory, enum kjvm_heap_table table);

/* False if something has written to a range that is not committed. */
bool kjvm_memory_filler_is_intact(const struct kjvm_memory *memory);

#endif
