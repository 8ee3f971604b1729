/* SPDX-License-Identifier: GPL-2.0 */
#define KJVM_LACKS_SOCKETS "Permission denied; the program lacks --allow socket"

/* The native methods of features that kjvm does not have. */
#ifndef KJVM_NATIVES_ABSENT_H
#define KJVM_NATIVES_ABSENT_H

struct kjvm_method;
struct kjvm_native;

/* Returns a stub for a native of the library that no table implements, or NULL if there is none. */
const struct kjvm_native *kjvm_absent_native(const struct kjvm_method *method);

#endif
