/* SPDX-License-Identifier: GPL-2.0 */
/* The life of the main thread: it boots the library, runs main() and ends the VM. */
#ifndef KJVM_NATIVES_BOOT_H
#define KJVM_NATIVES_BOOT_H

#include "runtime/task.h"

extern const struct kjvm_task_type kjvm_main_task;

#endif
