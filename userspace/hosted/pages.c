// SPDX-License-Identifier: GPL-2.0
/*
 * Pages and mappings. "Physical memory" is one sparse memfd, so a page can be mapped twice. The
 * lowest free page is handed out first. Pages that were allocated together are therefore adjacent,
 * and vm_map_ram() can map them with one mmap().
 */

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/bitmap.h>
#include <linux/mutex.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#define MEMORY_SIZE	(4 * SZ_4G)
#define NR_PAGES	(MEMORY_SIZE / PAGE_SIZE)
#define REPLICA_PAGES	256UL
#define MAX_FREED_RUN	4096

bool hosted_filler_is_writable;

static DEFINE_MUTEX(lock);	/* guards all of these */
static int memory_fd;
static u8 *direct_map;
static struct page *page_table;
static DECLARE_BITMAP(taken, NR_PAGES);
static unsigned long lowest_free;	/* no page below it is free */
static unsigned long freed_from, freed_to;	/* free, but not yet emptied */

static void *map_anonymous(void *at, size_t size, int protection)
{
	return mmap(at, size, protection,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1, 0);
}

static void create_memory(void)
{
	memory_fd = memfd_create("kjvm-pages", MFD_CLOEXEC);
	WARN(memory_fd < 0 || ftruncate(memory_fd, MEMORY_SIZE), "no memfd for the heap: %m");
	direct_map = mmap(NULL, MEMORY_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, memory_fd, 0);
	page_table = map_anonymous(NULL, NR_PAGES * sizeof(*page_table), PROT_READ | PROT_WRITE);
	WARN(direct_map == MAP_FAILED || page_table == MAP_FAILED, "no address space: %m");
	madvise(direct_map, MEMORY_SIZE, MADV_DONTDUMP);
}

/* Gives the freed run back to the host, which also zeroes it. */
static void empty_freed_run(void)
{
	if (freed_from == freed_to)
		return;
	WARN_ON(fallocate(memory_fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			  freed_from * PAGE_SIZE, (freed_to - freed_from) * PAGE_SIZE));
	freed_from = freed_to;
}

struct page *alloc_page(gfp_t gfp)
{
	struct page *page = NULL;

	if (hosted_allocation_fails())
		return NULL;
	mutex_lock(&lock);
	if (!page_table)
		create_memory();
	empty_freed_run();
	lowest_free = find_next_zero_bit(taken, NR_PAGES, lowest_free);
	if (lowest_free < NR_PAGES) {
		__set_bit(lowest_free, taken);
		page = &page_table[lowest_free];
	}
	mutex_unlock(&lock);
	return page;
}

void __free_page(struct page *page)
{
	unsigned long number = page - page_table;

	/* Not mutex_lock(): the kernel lets an atomic section free a page. */
	hosted_lock(&lock.raw);
	WARN(!__test_and_clear_bit(number, taken), "freeing a free page");
	lowest_free = min(lowest_free, number);
	if (freed_to - freed_from == MAX_FREED_RUN ||
	    (number != freed_to && number + 1 != freed_from)) {
		empty_freed_run();
		freed_from = number;
		freed_to = number;
	}
	freed_from = min(freed_from, number);
	freed_to = max(freed_to, number + 1);
	hosted_unlock(&lock.raw);
}

void *page_address(const struct page *page)
{
	return direct_map + (page - page_table) * PAGE_SIZE;
}

static bool map_neighbours(u8 *at, const struct page *first, unsigned long count)
{
	/* Populated, as in the kernel: a fault for each page would cost several times more. */
	return mmap(at, count * PAGE_SIZE, PROT_READ | PROT_WRITE,
		    MAP_SHARED | MAP_FIXED | MAP_POPULATE, memory_fd,
		    (first - page_table) * PAGE_SIZE) != MAP_FAILED;
}

static bool map_filler(u8 *at, const struct page *filler, unsigned long count)
{
	const void *content = page_address(filler);
	int protection = PROT_READ | (hosted_filler_is_writable ? PROT_WRITE : 0);
	bool ok;
	int fd;

	if (!memchr_inv(content, 0, PAGE_SIZE))
		return map_anonymous(at, count * PAGE_SIZE, protection) != MAP_FAILED;

	fd = memfd_create("kjvm-filler", MFD_CLOEXEC);
	ok = fd >= 0;
	for (unsigned long i = 0; ok && i < min(count, REPLICA_PAGES); i++)
		ok = write(fd, content, PAGE_SIZE) == PAGE_SIZE;
	for (unsigned long i = 0; ok && i < count; i += REPLICA_PAGES)
		ok = mmap(at + i * PAGE_SIZE, min(count - i, REPLICA_PAGES) * PAGE_SIZE, PROT_READ,
			  MAP_SHARED | MAP_FIXED, fd, 0) != MAP_FAILED;
	close(fd);
	return ok;
}

/* Maps as many of @pages as one step can, and returns how many, or 0. */
static unsigned long map_run(u8 *at, struct page **pages, unsigned long count)
{
	bool repeats = count > 1 && pages[1] == pages[0];
	unsigned long run = 1;

	while (run < count && pages[run] == pages[0] + (repeats ? 0 : run))
		run++;
	return (repeats ? map_filler : map_neighbours)(at, pages[0], run) ? run : 0;
}

/* A mapped range has a guard page on each side. One more page in front holds the total size. */
#define PAGES_BEFORE	2UL
#define PAGES_AFTER	1UL

void *vm_map_ram(struct page **pages, unsigned int count, int node)
{
	size_t size = (PAGES_BEFORE + count + PAGES_AFTER) * PAGE_SIZE;
	unsigned long done, run;
	u8 *area, *range;

	if (hosted_allocation_fails())
		return NULL;
	area = map_anonymous(NULL, size, PROT_NONE);
	if (area == MAP_FAILED)
		return NULL;
	if (mprotect(area, PAGE_SIZE, PROT_READ | PROT_WRITE))
		goto unmap;
	*(size_t *)area = size;
	range = area + PAGES_BEFORE * PAGE_SIZE;
	for (done = 0; done < count; done += run) {
		run = map_run(range + done * PAGE_SIZE, pages + done, count - done);
		if (!run)
			goto unmap;
	}
	return range;

unmap:
	munmap(area, size);
	return NULL;
}

void vm_unmap_ram(const void *range, unsigned int count)
{
	size_t *area;

	might_sleep();
	if (!range)
		return;
	area = (size_t *)(range - PAGES_BEFORE * PAGE_SIZE);
	munmap(area, *area);
}
