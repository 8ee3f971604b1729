/* SPDX-License-Identifier: GPL-2.0 */
/*
 * KJVM_GUARDED is false only in a special hosted build, which leaves out polls and memory
 * accounting so that a benchmark can measure their cost.
 */
#ifndef KJVM_LIB_GUARDS_H
#define KJVM_LIB_GUARDS_H

#if defined(KJVM_UNGUARDED) && !defined(__KERNEL__)
#define KJVM_GUARDED false
#else
#define KJVM_GUARDED true
#endif

#endif
