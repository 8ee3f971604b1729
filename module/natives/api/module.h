/* SPDX-License-Identifier: GPL-2.0 */
/* The script API's module, which a VM defines only when its program first wants it. */
#ifndef KJVM_NATIVES_API_MODULE_H
#define KJVM_NATIVES_API_MODULE_H

#include "runtime/thread.h"

/*
 * Call this before asking the boot loader for @class on a program's behalf. It defines the API's
 * module if @class belongs to it. A GC point; can be pending.
 */
int kjvm_provide_api(struct kjvm_thread *thread, struct kjvm_name class);

#endif
