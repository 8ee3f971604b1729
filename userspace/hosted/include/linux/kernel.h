/* SPDX-License-Identifier: GPL-2.0 */
/* What every kernel file takes for granted. */
#ifndef HOSTED_LINUX_KERNEL_H
#define HOSTED_LINUX_KERNEL_H

#include <stdarg.h>

#include <asm/byteorder.h>
#include <linux/align.h>
#include <linux/bitops.h>
#include <linux/bug.h>
#include <linux/err.h>
#include <linux/limits.h>
#include <linux/log2.h>
#include <linux/math.h>
#include <linux/minmax.h>
#include <linux/overflow.h>
#include <linux/string.h>

#define lower_32_bits(x)	((u32)(x))
#define upper_32_bits(x)	((u32)((u64)(x) >> 32))
#define u64_to_user_ptr(x)	((void __user *)(uintptr_t)(x))

/* The C library's: they know none of the kernel's %p extensions. */
__printf(3, 4) int snprintf(char *text, size_t size, const char *format, ...);
__printf(3, 0) int vsnprintf(char *text, size_t size, const char *format, va_list arguments);
__printf(3, 4) int scnprintf(char *text, size_t size, const char *format, ...);
__printf(3, 0) int vscnprintf(char *text, size_t size, const char *format, va_list arguments);

int kstrtoull(const char *text, unsigned int base, unsigned long long *result);
int kstrtouint(const char *text, unsigned int base, unsigned int *result);
#define kstrtou64 kstrtoull
#define kstrtou32 kstrtouint

/* How many spinlocks, FPU sections and the like this thread is in; kept if HOSTED_CHECKS. */
extern __thread int hosted_atomic_depth;

#define might_sleep() \
	((void)WARN(HOSTED_CHECKS && hosted_atomic_depth, "sleeping in atomic context"))

#endif
