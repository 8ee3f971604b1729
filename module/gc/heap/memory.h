/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The pages behind a heap and its side tables. They form one virtual mapping, whose layout is fixed
 * when the heap is created. It has no holes: every position that is not committed maps the same
 * page of zeros. With the cage on, each part is laid out for the whole cage (object/object.h).
 */
#ifndef KJVM_GC_HEAP_MEMORY_H
#define KJVM_GC_HEAP_MEMORY_H

#include <linux/bits.h>
#include <linux/sizes.h>
#include <linux/types.h>

struct kjvm_collector;
struct kjvm_sandbox;
struct page;

/* Spaces start and end at multiples of this. The heap's first granule holds no object. */
#define KJVM_GRANULE SZ_64K

/* A mark bitmap has a byte for each 64 bytes of heap. */
#define KJVM_MARKS_SHIFT 6

/* The parts of the mapping. Each is indexed by a heap offset, divided by the table's own scale. */
enum kjvm_heap_table {
	KJVM_TABLE_OBJECTS,
	KJVM_TABLE_MARKS,	/* a bit for 8 bytes: gc/heap/grey.h */
	KJVM_TABLE_FORWARDING,	/* a u32 for each 64 of those bits: gc/mark/compact.c */
	KJVM_TABLE_STARTS,	/* a u32 for each card: gc/heap/cards.h */
	KJVM_TABLE_CARDS,	/* a byte for each card */
	/* These exist only for the collectors that ask for them. */
	KJVM_TABLE_CYCLE_MARKS,	/* a second bitmap: gc/concurrent/concurrent.h */
	KJVM_TABLE_PRIVATE_0,	/* for whatever the collector likes */
	KJVM_TABLE_PRIVATE_1,
	KJVM_NR_TABLES
};

struct kjvm_range {
	u32 start, end;
};

/*
 * A position is a page's index in the mapping. @positions has a bit for each that is committed, and
 * @pages lists their pages in the same order.
 */
struct kjvm_backing {
	unsigned long *positions;
	struct page **pages;
};

/**
 * struct kjvm_memory - the mapping; it changes only during a pause
 * @sandbox: the VM that is charged for the memory
 * @extra_tables: a bit for each optional table that it has; set before it is laid out
 * @extra_shifts: the scale of each of those tables
 * @base: where it is now
 * @backing: what is committed
 * @filler: the page at every position that is not committed
 * @first_page: the position of each table and, last, the count of positions
 * @mask: the cage's mask
 * @page_tables: bytes charged for the kernel's own page tables
 */
struct kjvm_memory {
	struct kjvm_sandbox *sandbox;
	u32 extra_tables;
	u8 extra_shifts[KJVM_NR_TABLES];
	u8 *base;
	struct kjvm_backing backing;
	struct page *filler;
	u32 first_page[KJVM_NR_TABLES + 1];
	u32 mask;
	size_t page_tables;
};

/* Asks for an optional table with a byte for each 2^@shift bytes of heap. Call this first. */
static inline void kjvm_memory_add_table(struct kjvm_memory *memory, enum kjvm_heap_table table,
					 u8 shift)
{
	memory->extra_tables |= BIT(table);
	memory->extra_shifts[table] = shift;
}

/* The largest heap that this machine can map. */
u32 kjvm_memory_max(void);

/* Returns -Xmx, or less with a warning if this machine cannot map that much. */
u32 kjvm_choose_heap_max(struct kjvm_collector *gc);

/*
 * Lays out offsets below @size, or the smallest cage that holds them, and maps nothing yet.
 * Returns 0 or -ENOMEM.
 */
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

/* After kjvm_memory_commit(), updates the pointers of @gc to the heap and its tables. */
void kjvm_follow_mapping(struct kjvm_collector *gc);

/* False if something has written to a range that is not committed. */
bool kjvm_memory_filler_is_intact(const struct kjvm_memory *memory);

#endif
