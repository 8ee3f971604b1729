/* SPDX-License-Identifier: GPL-2.0 */
/* The native methods of features that kjvm does not have. */
#ifndef KJVM_NATIVES_ABSENT_H
#define KJVM_NATIVES_ABSENT_H

struct kjvm_method;
struct kjvm_native;

/* For a native of the library that no table has: its stand-in, or NULL if it has none. */
const struct kjvm_native *kjvm_absent_native(const struct kjvm_method *method);

#endif
