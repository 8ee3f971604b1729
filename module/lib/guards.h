/* SPDX-License-Identifier: GPL-2.0 */
/* A benchmark measures what polls and accounting cost, against a hosted build without them. */
#ifndef KJVM_LIB_GUARDS_H
#define KJVM_LIB_GUARDS_H

#if defined(KJVM_UNGUARDED) && !defined(__KERNEL__)
#define KJVM_GUARDED false
#else
#define KJVM_GUARDED true
#endif

#endif
