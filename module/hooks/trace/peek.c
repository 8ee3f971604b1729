// SPDX-License-Identifier: GPL-2.0
/*
 * Memory is copied in steps that never cross a page boundary, because the next page may not be
 * present.
 */
#include <linux/highmem.h>
#include <linux/hugetlb_inline.h>
#include <linux/mm.h>
#include <linux/pagemap.h>
#include <linux/uaccess.h>

#include "hooks/trace/peek.h"

#define STRING_STEP 64

/*
 * Returns the page-cache page that is mapped at @address, with a reference, or NULL. A private
 * mapping that the process has written to is skipped: the process may have its own copy of the
 * page, in swap, and the page cache would give the wrong bytes.
 */
static struct page *find_mapped_page(struct mm_struct *mm, unsigned long address)
{
	struct vm_area_struct *area;
	struct page *page = NULL;

	if (!mmap_read_trylock(mm))
		return NULL;
	area = vma_lookup(mm, address);
	if (area && area->vm_file && area->vm_flags & VM_READ && !area->anon_vma &&
	    !is_vm_hugetlb_page(area))
		page = find_get_page(area->vm_file->f_mapping,
				     area->vm_pgoff + (address - area->vm_start) / PAGE_SIZE);
	mmap_read_unlock(mm);
	return page;
}

/*
 * A path is often a constant that the program passes on without ever having read it. Its page
 * is then not mapped yet, but the page cache has it.
 */
static bool copy_from_page_cache(char *to, unsigned long from, u32 size)
{
	struct page *page = current->mm ? find_mapped_page(current->mm, from) : NULL;
	bool copied;
	void *bytes;

	if (!page)
		return false;
	bytes = kmap_local_page(page);
	copied = PageUptodate(page) &&
		 !copy_from_kernel_nofault(to, bytes + offset_in_page(from), size);
	kunmap_local(bytes);
	put_page(page);
	return copied;
}

static bool copy_step(char *to, unsigned long from, u32 size, enum kjvm_memory memory)
{
	if (from < PAGE_SIZE)
		return false;
	if (memory == KJVM_MEMORY_OF_KERNEL || (memory == KJVM_MEMORY_BY_ADDRESS && (long)from < 0))
		return !copy_from_kernel_nofault(to, (void *)from, size);
	return !copy_from_user_nofault(to, (void __user *)from, size) ||
	       (memory == KJVM_MEMORY_OF_SYSCALL && copy_from_page_cache(to, from, size));
}

u32 kjvm_peek_bytes(void *to, unsigned long from, u32 size, enum kjvm_memory memory)
{
	u32 done = 0;

	for (u32 step; done < size; done += step, from += step) {
		step = min_t(u32, size - done, PAGE_SIZE - offset_in_page(from));
		if (!copy_step(to + done, from, step, memory))
			break;
	}
	return done;
}

int kjvm_peek_string(char *to, unsigned long from, u32 room, enum kjvm_memory memory)
{
	for (u32 done = 0, step; done < room; done += step, from += step) {
		u32 length;

		step = min_t(u32, room - done, STRING_STEP - from % STRING_STEP);
		if (!copy_step(to + done, from, step, memory))
			return -1;
		length = strnlen(to + done, step);
		if (length < step)
			return done + length;
	}
	return room;
}
