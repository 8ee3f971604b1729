/* SPDX-License-Identifier: GPL-2.0 */
/* Rounding to powers of two. */
#ifndef HOSTED_LINUX_ALIGN_H
#define HOSTED_LINUX_ALIGN_H

#define ALIGN_DOWN(x, to)	((x) & ~((typeof(x))(to) - 1))
#define ALIGN(x, to)		(((x) + ((typeof(x))(to) - 1)) & ~((typeof(x))(to) - 1))
#define IS_ALIGNED(x, to)	(!((x) & ((typeof(x))(to) - 1)))
#define PTR_ALIGN(p, to)	((typeof(p))ALIGN((unsigned long)(p), to))
#define PTR_ALIGN_DOWN(p, to)	((typeof(p))ALIGN_DOWN((unsigned long)(p), to))

#endif
