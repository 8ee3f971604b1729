/* SPDX-License-Identifier: GPL-2.0 */
/* The library's native methods that kjvm has written in Java. */
#ifndef KJVM_NATIVES_IN_JAVA_H
#define KJVM_NATIVES_IN_JAVA_H

#include "runtime/native.h"

/* Returns NULL if @method is not one of those. */
const struct kjvm_native *kjvm_native_in_java(const struct kjvm_method *method);

#endif
