/* SPDX-License-Identifier: GPL-2.0 */
/* Error codes in pointers. */
#ifndef HOSTED_LINUX_ERR_H
#define HOSTED_LINUX_ERR_H

#include <linux/errno.h>
#include <linux/types.h>

#define MAX_ERRNO		4095
#define IS_ERR_VALUE(value)	unlikely((unsigned long)(value) >= -(unsigned long)MAX_ERRNO)

static inline void *ERR_PTR(long error) { return (void *)error; }
static inline void *ERR_CAST(const void *pointer) { return (void *)pointer; }
static inline long PTR_ERR(const void *pointer) { return (long)pointer; }
static inline bool IS_ERR(const void *pointer) { return IS_ERR_VALUE(pointer); }
static inline bool IS_ERR_OR_NULL(const void *pointer) { return !pointer || IS_ERR(pointer); }
static inline int PTR_ERR_OR_ZERO(const void *pointer)
{
	return IS_ERR(pointer) ? (long)pointer : 0;
}

#endif
