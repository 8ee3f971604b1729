/* SPDX-License-Identifier: GPL-2.0 */
/* The caller is in this process, so these are plain copies. Only the first page gives -EFAULT. */
#ifndef HOSTED_LINUX_UACCESS_H
#define HOSTED_LINUX_UACCESS_H

#include <linux/gfp.h>

static inline unsigned long hosted_copy(void *to, const void *from, unsigned long size)
{
	might_sleep();
	if ((uintptr_t)to < PAGE_SIZE || (uintptr_t)from < PAGE_SIZE)
		return size;
	memcpy(to, from, size);
	return 0;
}

#define copy_from_user	hosted_copy
#define copy_to_user	hosted_copy

static inline int copy_struct_from_user(void *to, size_t size, const void *from, size_t given)
{
	memset(to, 0, size);
	if (copy_from_user(to, from, min(size, given)))
		return -EFAULT;
	return given > size && memchr_inv(from + size, 0, given - size) ? -E2BIG : 0;
}

#endif
