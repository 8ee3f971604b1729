/* SPDX-License-Identifier: GPL-2.0 */
/* Copying arrays of any size. */
#ifndef KJVM_NATIVES_LANG_ARRAYCOPY_H
#define KJVM_NATIVES_LANG_ARRAYCOPY_H

#include "runtime/thread.h"

/* @array is a handle or a slot. A GC point; null if it threw. */
jref kjvm_clone_array(struct kjvm_thread *thread, const jref *array);

#endif
