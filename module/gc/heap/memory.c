// SPDX-License-Identifier: GPL-2.0
/*
 * Committing and returning a heap's pages. A module cannot change part of a mapping, so each change
 * builds the list of all pages and maps it anew, at a new address. Between changes only the
 * committed pages are listed, so a small heap pays little for a large -Xmx.
 */
#include "gc/heap/memory.h"

#include <linux/bitmap.h>
#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/string.h>
#include <linux/vmalloc.h>

#include "gc/heap/collector.h"

/* Bytes of heap for each byte of a table, as a power of two. */
static const u8 table_shift[KJVM_NR_TABLES] = {
	[KJVM_TABLE_OBJECTS]	= 0,
	[KJVM_TABLE_MARKS]	= KJVM_MARKS_SHIFT,
	[KJVM_TABLE_FORWARDING]	= 7,
	[KJVM_TABLE_STARTS]	= 7,
	[KJVM_TABLE_CARDS]	= 9,
};

static bool has_table(const struct kjvm_memory *memory, enum kjvm_heap_table table)
{
	return table < KJVM_TABLE_CYCLE_MARKS || memory->extra_tables & BIT(table);
}

static u32 shift_of(const struct kjvm_memory *memory, enum kjvm_heap_table table)
{
	return table_shift[table] ?: memory->extra_shifts[table];
}

static u32 nr_pages(const struct kjvm_memory *memory)
{
	return memory->first_page[KJVM_NR_TABLES];
}

static enum kjvm_use use_of(const struct kjvm_memory *memory, u32 position)
{
	return position < memory->first_page[KJVM_TABLE_OBJECTS + 1] ? KJVM_USE_HEAP : KJVM_USE_GC;
}

u32 kjvm_memory_max(void)
{
	/* The side tables need some of the machine's memory too. */
	u64 mappable = (u64)totalram_pages() * PAGE_SIZE / 16 * 15;

	/* Every offset must fit in 32 bits, even that of the last space's end. */
	return round_down(min_t(u64, mappable, U32_MAX), KJVM_GRANULE);
}

u32 kjvm_choose_heap_max(struct kjvm_collector *gc)
{
	u64 wanted = round_up(gc->options->max_heap_size, KJVM_GRANULE);
	u32 most = kjvm_memory_max() - KJVM_GRANULE;

	/* The optional tables need memory too. */
	if (gc->memory.extra_tables && most < KJVM_HEAP_MAX - 2 * KJVM_GRANULE)
		most = round_down(most - most / 16, KJVM_GRANULE);
	/*
	 * A heap of 4 GiB always loses its first and its last granule, which is not worth a
	 * warning.
	 */
	if (wanted > (u64)most + 2 * KJVM_GRANULE)
		kjvm_log(gc->sandbox, KJVM_STREAM_STDERR,
			 "kjvm: warning: -Xmx is cut to %um, as this machine has no more memory\n",
			 most / SZ_1M);
	return min_t(u64, wanted, most);
}

int kjvm_memory_init(struct kjvm_memory *memory, struct kjvm_sandbox *sandbox, u32 size)
{
	u64 span = size;
	size_t page_tables;

	memory->sandbox = sandbox;
	memory->mask = U32_MAX;
	if (sandbox->options.use_cage) {
		memory->mask = roundup_pow_of_two(span) - 1;
		span = (u64)memory->mask + 1 + KJVM_CAGE_GUARD;
		memory->first_page[KJVM_TABLE_OBJECTS] = DIV_ROUND_UP(KJVM_CAGE_GUARD, PAGE_SIZE);
	}
	for (int table = 0; table < KJVM_NR_TABLES; table++) {
		u64 bytes = has_table(memory, table) ? span >> shift_of(memory, table) : 0;

		memory->first_page[table + 1] = memory->first_page[table] +
						DIV_ROUND_UP(bytes, PAGE_SIZE);
	}

	page_tables = nr_pages(memory) * sizeof(u64);
	if (kjvm_charge(&sandbox->account, KJVM_USE_GC, page_tables))
		return -ENOMEM;
	memory->page_tables = page_tables;
	memory->filler = kjvm_alloc_page(&sandbox->account, KJVM_USE_GC);
	return memory->filler ? 0 : -ENOMEM;
}

static bool covers(const struct kjvm_backing *backing, u32 position)
{
	return backing->positions && test_bit(position, backing->positions);
}

/* Frees @backing, with its pages at those positions that @kept does not cover. */
static void release(struct kjvm_memory *memory, const struct kjvm_backing *backing,
		    const struct kjvm_backing *kept)
{
	struct page **next = backing->pages;

	for (u32 i = 0; next && i < nr_pages(memory); i++) {
		struct page *page = covers(backing, i) ? *next++ : NULL;

		if (!page || covers(kept, i))
			continue;
		kjvm_free_page(&memory->sandbox->account, use_of(memory, i), page);
		cond_resched();
	}
	kjvm_free(backing->pages);
	kjvm_free(backing->positions);
}

void kjvm_memory_destroy(struct kjvm_memory *memory)
{
	if (memory->base)
		vm_unmap_ram(memory->base, nr_pages(memory));
	release(memory, &memory->backing, &(struct kjvm_backing){});
	if (memory->filler)
		kjvm_free_page(&memory->sandbox->account, KJVM_USE_GC, memory->filler);
	if (memory->page_tables)
		kjvm_uncharge(&memory->sandbox->account, KJVM_USE_GC, memory->page_tables);
}

/*
 * Sets the positions of @backing that the heap and the tables need for @ranges. It gets no pages
 * yet.
 */
static int plan(struct kjvm_memory *memory, struct kjvm_backing *backing,
		const struct kjvm_range *ranges, u32 count)
{
	struct kjvm_account *account = &memory->sandbox->account;

	backing->positions = kjvm_alloc_array(account, KJVM_USE_GC, BITS_TO_LONGS(nr_pages(memory)),
					      sizeof(*backing->positions));
	if (!backing->positions)
		return -ENOMEM;
	for (int table = 0; table < KJVM_NR_TABLES; table++) {
		u32 shift = shift_of(memory, table) + PAGE_SHIFT;

		for (u32 i = 0; i < count && has_table(memory, table); i++) {
			u32 first = ranges[i].start >> shift, last = (ranges[i].end - 1) >> shift;

			bitmap_set(backing->positions, memory->first_page[table] + first,
				   last + 1 - first);
		}
	}
	backing->pages = kjvm_alloc_array(account, KJVM_USE_GC,
					  bitmap_weight(backing->positions, nr_pages(memory)),
					  sizeof(*backing->pages));
	return backing->pages ? 0 : -ENOMEM;
}

/*
 * Gives @backing a page for each position: the current one if there is one, or else a new one.
 * Fills @map with the page of every position in the mapping.
 */
static int populate(struct kjvm_memory *memory, struct kjvm_backing *backing, struct page **map)
{
	struct page **present = memory->backing.pages, **next = backing->pages;

	for (u32 i = 0; i < nr_pages(memory); i++) {
		struct page *page = covers(&memory->backing, i) ? *present++ : NULL;

		if (!covers(backing, i)) {
			map[i] = memory->filler;
			continue;
		}
		if (!page) {
			cond_resched();
			if (kjvm_killed(memory->sandbox))
				return -EINTR;
			page = kjvm_alloc_page(&memory->sandbox->account, use_of(memory, i));
			if (!page)
				return -ENOMEM;
		}
		map[i] = page;
		*next++ = page;
	}
	return 0;
}

int kjvm_memory_commit(struct kjvm_memory *memory, const struct kjvm_range *ranges, u32 count)
{
	struct kjvm_backing backing = {};
	struct page **map;
	u8 *base = NULL;
	int err;

	map = kjvm_alloc_array(&memory->sandbox->account, KJVM_USE_GC, nr_pages(memory),
			       sizeof(*map));
	if (!map)
		return -ENOMEM;
	err = plan(memory, &backing, ranges, count) ?: populate(memory, &backing, map);
	/* Unlike vmap(), this accepts a cage with more positions than the machine has pages. */
	if (!err)
		base = vm_map_ram(map, nr_pages(memory), NUMA_NO_NODE);
	kjvm_free(map);
	if (!base) {
		release(memory, &backing, &memory->backing);
		return err ?: -ENOMEM;
	}

	if (memory->base)
		vm_unmap_ram(memory->base, nr_pages(memory));
	release(memory, &memory->backing, &backing);
	memory->base = base;
	memory->backing = backing;
	return 0;
}

void *kjvm_memory_table(const struct kjvm_memory *memory, enum kjvm_heap_table table)
{
	return memory->base + (size_t)memory->first_page[table] * PAGE_SIZE;
}

void kjvm_follow_mapping(struct kjvm_collector *gc)
{
	gc->heap->objects.base = kjvm_memory_table(&gc->memory, KJVM_TABLE_OBJECTS);
	gc->heap->objects.mask = gc->memory.mask;
	gc->heap->cards = kjvm_memory_table(&gc->memory, KJVM_TABLE_CARDS);
	gc->starts = kjvm_memory_table(&gc->memory, KJVM_TABLE_STARTS);
	gc->forwarding = kjvm_memory_table(&gc->memory, KJVM_TABLE_FORWARDING);
	gc->grey.marks = kjvm_memory_table(&gc->memory, KJVM_TABLE_MARKS);
	gc->cycle_marks = kjvm_memory_table(&gc->memory, KJVM_TABLE_CYCLE_MARKS);
}

bool kjvm_memory_filler_is_intact(const struct kjvm_memory *memory)
{
	return !memchr_inv(page_address(memory->filler), 0, PAGE_SIZE);
}
