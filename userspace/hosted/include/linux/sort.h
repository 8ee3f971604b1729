/* SPDX-License-Identifier: GPL-2.0 */
/* Sorting and searching arrays, by the C library. */
#ifndef HOSTED_LINUX_SORT_H
#define HOSTED_LINUX_SORT_H

#include <linux/types.h>

void sort(void *base, size_t count, size_t size, cmp_func_t compare, swap_func_t swap);
void *bsearch(const void *key, const void *base, size_t count, size_t size, cmp_func_t compare);

#endif
